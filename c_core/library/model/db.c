/* The set of types: one entry for each key and shape. */
#include "library/model/macros.h"
#include "library/model/model.h"
#include "library/model/variable.h"

const char *const structdb_encoding_names[STRUCTDB_ENCODING_COUNT] = {
    NULL,    "signed", "unsigned", "bool",     "signed-char", "unsigned-char",
    "float", "x87",    "bfloat",   "arm-half", "opaque"};
const char *const structdb_form_names[STRUCTDB_FORM_COUNT] = {NULL, "flexible", "vector",
                                                              "complex"};
const char *const structdb_role_names[STRUCTDB_ROLE_COUNT] = {"field", "base", "virtualBase",
                                                              "vptr"};
const char *const structdb_anonymous_names[STRUCTDB_ANONYMOUS_COUNT] = {NULL, "member", "alone"};
const char *const structdb_kind_names[STRUCTDB_KIND_COUNT] = {"struct", "union", "enum", "typedef"};

structdb_db *structdb_db_create(void) {
  structdb_db *db = g_new0(structdb_db, 1);
  structdb_arena_init(&db->arena);
  db->tags = g_hash_table_new(g_str_hash, g_str_equal);
  db->typedefs = g_hash_table_new(g_str_hash, g_str_equal);
  db->types = g_ptr_array_new();
  db->units = g_hash_table_new(g_str_hash, g_str_equal);
  db->missing = g_ptr_array_new();
  db->variables = g_ptr_array_new();
  db->variable_index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  db->protocols = g_ptr_array_new();
  db->constants =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
  return db;
}

void structdb_db_close(structdb_db *db) {
  if (!db)
    return;
  g_hash_table_unref(db->tags);
  g_hash_table_unref(db->typedefs);
  g_ptr_array_unref(db->types);
  g_hash_table_unref(db->units);
  g_ptr_array_unref(db->missing);
  g_ptr_array_unref(db->variables);
  g_hash_table_unref(db->variable_index);
  g_ptr_array_unref(db->protocols);
  g_hash_table_unref(db->constants);
  structdb_arena_deinit(&db->arena);
  g_free(db);
}

static GHashTable *index_for(const structdb_db *db, structdb_kind kind) {
  return kind == STRUCTDB_TYPEDEF ? db->typedefs : db->tags;
}

structdb_type *structdb_db_definitions(const structdb_db *db, structdb_kind kind, const char *key) {
  return g_hash_table_lookup(index_for(db, kind), key);
}

bool structdb_type_precedes(const structdb_type *a, const structdb_type *b) {
  if (!a->uncertain != !b->uncertain)
    return a->uncertain != NULL;
  int by_file = g_strcmp0(a->file, b->file);
  if (by_file)
    return by_file < 0;
  if (a->line != b->line)
    return a->line < b->line;
  return a->detail_hash < b->detail_hash;
}

structdb_type *structdb_db_add(structdb_db *db, const structdb_type *type) {
  structdb_type added = *type;
  structdb_type *first = structdb_db_definitions(db, type->kind, type->key);
  bool unites = structdb_type_is_of_macros(type) && (!first || structdb_type_is_of_macros(first));
  if (unites)
    structdb_macros_unite(&added, first, &db->arena);
  structdb_type_hash(&added);
  if (unites && first) {
    added.rival = first->rival;
    *first = added;
    return first;
  }
  for (structdb_type *known = first; known; known = known->rival) {
    if (known->shape_hash != added.shape_hash)
      continue;
    added.rival = known->rival;
    if (structdb_type_precedes(&added, known))
      *known = added;
    return known;
  }
  added.rival = first;
  structdb_type *stored = structdb_arena_copy(&db->arena, &added, 1, sizeof added);
  g_hash_table_insert(index_for(db, type->kind), (char *)stored->key, stored);
  g_ptr_array_add(db->types, stored);
  return stored;
}

static bool is_too_derived(const structdb_use *use) {
  unsigned levels = 0;
  for (; use && use->inner; use = use->inner)
    levels++;
  return levels >= STRUCTDB_MAX_DERIVED;
}

bool structdb_db_check_limits(const structdb_db *db, GError **error) {
  for (size_t i = 0; i < db->types->len + db->variables->len; i++) {
    const structdb_type *type = i < db->types->len
                                    ? structdb_db_type(db, i)
                                    : &structdb_db_variable(db, i - db->types->len)->holder;
    bool too_derived = is_too_derived(type->use);
    for (size_t m = 0; m < type->member_count; m++)
      too_derived |= is_too_derived(type->members[m].use);
    if (type->depth > STRUCTDB_MAX_NESTING)
      return structdb_fail_as(error, STRUCTDB_ERROR_LIMIT,
                              "'%s' nests deeper than the limit of %d levels", type->key,
                              STRUCTDB_MAX_NESTING);
    if (too_derived)
      return structdb_fail_as(error, STRUCTDB_ERROR_LIMIT,
                              "'%s' has more than %d array and pointer levels", type->key,
                              STRUCTDB_MAX_DERIVED);
    if (type->size_bytes > STRUCTDB_MAX_BITS / 8 ||
        (type->use && type->use->size_bits > STRUCTDB_MAX_BITS))
      return structdb_fail_as(error, STRUCTDB_ERROR_LIMIT,
                              "'%s' is larger than the limit of 2^53 bytes", type->key);
  }
  return true;
}
