#include "library/model/lookup.h"
#include "library/model/merge.h"
#include "library/xml/xml.h"
#include "unit.h"

#include <stdlib.h>

static structdb_db *create(void) {
  structdb_db *db = structdb_db_create();
  db->target = (structdb_target){"arm-none-eabi", "gcc", NULL, 32, false};
  return db;
}

/* Adds `struct KEY { struct TARGET *MEMBER; }`. */
static void add_node(structdb_db *db, const char *key, const char *member_name,
                     const char *target) {
  structdb_arena *arena = &db->arena;
  structdb_use *uses = structdb_arena_alloc(arena, 2, sizeof *uses);
  target = structdb_arena_text(arena, target);
  uses[0] = (structdb_use){
      .kind = STRUCTDB_USE_POINTER, .written = "pointer", .size_bits = 32, .inner = &uses[1]};
  uses[1] = (structdb_use){
      .kind = STRUCTDB_USE_STRUCT, .written = target, .ref_key = target, .by_name = true};
  structdb_member member = {.name = member_name, .use = uses, .hints = &structdb_no_hints};
  structdb_db_add(db,
                  &(structdb_type){.key = structdb_arena_text(arena, key),
                                   .size_bytes = 4,
                                   .align_bytes = 4,
                                   .hints = &structdb_no_hints,
                                   .members = structdb_arena_copy(arena, &member, 1, sizeof member),
                                   .member_count = 1});
}

static const structdb_type *target_of(const structdb_type *type) {
  return type->members->use->inner->ref;
}

static void binds_a_pointer_only_to_a_single_definition(G_GNUC_UNUSED void **state) {
  g_autoptr(structdb_db) db = create();
  add_node(db, "struct a", "to", "struct b");
  add_node(db, "struct b", "to", "struct a");
  add_node(db, "struct b", "to", "struct a");
  add_node(db, "struct c", "to", "struct twice");
  add_node(db, "struct twice", "one", "struct twice");
  add_node(db, "struct twice", "other", "struct twice");
  structdb_db_seal(db);
  const structdb_type *a = structdb_db_lookup(db, "struct a", NULL);
  assert_ptr_equal(target_of(target_of(a)), a);
  assert_true(target_of(structdb_db_lookup(db, "struct c", NULL))->incomplete);
  const structdb_type *first = structdb_db_definitions(db, STRUCTDB_STRUCT, "struct twice");
  assert_ptr_equal(target_of(first), first);
  assert_ptr_equal(target_of(first->rival), first->rival);
  assert_string_not_equal(first->id, first->rival->id);
  assert_null(structdb_db_lookup(db, "struct twice", NULL));
}

static char *text_of(const structdb_db *db) {
  char *text = NULL;
  size_t size_bytes = 0;
  FILE *stream = open_memstream(&text, &size_bytes);
  structdb_xml_write(db, stream);
  fclose(stream);
  return text;
}

static void a_long_chain_survives_writing_reading_and_merging(G_GNUC_UNUSED void **state) {
  g_autoptr(structdb_db) db = create();
  for (int i = 0; i < 30000; i++) {
    g_autofree char *key = g_strdup_printf("struct n%d", i);
    g_autofree char *next = g_strdup_printf("struct n%d", i + 1);
    add_node(db, key, "next", next);
  }
  structdb_db_seal(db);
  g_autofree char *text = text_of(db);
  g_autoptr(structdb_db) loaded = structdb_xml_read_memory(text, strlen(text), NULL);
  assert_non_null(loaded);
  g_autoptr(structdb_db) merged = structdb_db_create();
  assert_true(structdb_merge(merged, loaded, NULL) && structdb_merge(merged, db, NULL));
  structdb_db_seal(merged);
  g_autofree char *again = text_of(merged);
  assert_true(!strcmp(text, again));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(binds_a_pointer_only_to_a_single_definition),
      cmocka_unit_test(a_long_chain_survives_writing_reading_and_merging)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
