/* What a viewer or an exporter learns through the public API. compat/v1/types.c is the truth. */
#include "sample.h"

static void walks_types(void **state) {
  const fixture *self = *state;
  assert_string_equal(structdb_type_id(self->type), "struct sample");
  assert_int_equal(structdb_type_kind(self->type), STRUCTDB_STRUCT);
  assert_string_equal(structdb_type_message_id(self->type), "33");
  assert_string_equal(structdb_type_description(self->type), "One of everything.");
  assert_null(structdb_type_uncertainty(self->type));
  assert_null(structdb_type_member_at(self->type, 99));
  assert_non_null(structdb_db_type_at(self->db, 0));
  assert_null(structdb_db_type_at(self->db, 999));
  const structdb_member *trim = structdb_type_member_at(self->type, 1);
  assert_string_equal(structdb_member_name(trim), "trim");
  assert_string_equal(structdb_member_type_name(trim), "int8_t");
  assert_string_equal(structdb_member_description(trim), "degrees");
  assert_int_equal(structdb_member_offset_bits(trim), 8);
  assert_int_equal(structdb_member_size_bits(trim), 5);
  int64_t value = 0;
  assert_string_equal(
      structdb_type_enumerator_at(structdb_member_held_type(structdb_type_member_at(self->type, 0)),
                                  0, &value),
      "REVERSE");
  assert_int_equal(value, -1);
}

static const structdb_member *member_named(const structdb_type *type, const char *name) {
  const structdb_member *member = NULL;
  for (size_t i = 0; (member = structdb_type_member_at(type, i)); i++)
    if (!g_strcmp0(structdb_member_name(member), name))
      break;
  assert_non_null(member);
  return member;
}

static const structdb_use *use_of(const structdb_type *type, const char *name) {
  return structdb_member_use(member_named(type, name));
}

static void gives_the_released_fingerprint(void **state) {
  const fixture *self = *state;
  g_autofree char *text = NULL;
  assert_true(g_file_get_contents(COMPAT_DIR "/v1/database.xml", &text, NULL, NULL));
  char *stated = strstr(text, "fingerprint=\"") + strlen("fingerprint=\"");
  g_autofree char *released = g_strndup(stated, 16);
  assert_string_equal(structdb_db_fingerprint(self->db), released);

  /* It is worked out from the types, and not taken from the attribute. */
  strstr(text, "name=\"trim\"")[strlen("name=\"")] = 'b';
  structdb_db *changed = NULL;
  assert_null(structdb_db_open_memory(text, strlen(text), &changed));
  assert_string_not_equal(structdb_db_fingerprint(changed), released);
  structdb_db_close(changed);
}

static void describes_the_target(void **state) {
  const structdb_db *db = ((fixture *)*state)->db;
  assert_string_equal(structdb_db_triple(db), "arm-none-eabi");
  assert_string_equal(structdb_db_compiler(db), "gcc");
  assert_false(structdb_db_is_big_endian(db));
  assert_int_equal(structdb_db_pointer_bits(db), 32);
  assert_null(structdb_db_missing_unit_at(db, 0));
}

static void describes_types(void **state) {
  const fixture *self = *state;
  uint32_t line = 0;
  assert_string_equal(structdb_type_name(self->type), "sample");
  assert_string_equal(structdb_type_file(self->type, &line), "types.c");
  assert_int_equal(line, 14);
  assert_int_equal(structdb_type_align_bytes(self->type), 8);
  assert_null(structdb_type_target(self->type));
  const structdb_type *direction = structdb_use_type(use_of(self->type, "direction"));
  assert_int_equal(structdb_type_encoding(direction), STRUCTDB_ENCODING_SIGNED);
  assert_null(structdb_type_enumerator_description(direction, 0));
  const structdb_type *alias = NULL;
  assert_null(structdb_db_find(self->db, "uint16_t", &alias));
  assert_int_equal(structdb_use_encoding(structdb_type_target(alias)), STRUCTDB_ENCODING_UNSIGNED);
  assert_int_equal(structdb_use_size_bits(structdb_type_target(alias)), 16);
}

static void describes_members(void **state) {
  const structdb_type *sample = ((fixture *)*state)->type;
  assert_true(structdb_member_is_bitfield(member_named(sample, "trim")));
  assert_false(structdb_member_is_bitfield(member_named(sample, "ratio")));
  assert_int_equal(structdb_member_role(member_named(sample, "ratio")), STRUCTDB_ROLE_FIELD);
  assert_int_equal(structdb_use_encoding(use_of(sample, "ratio")), STRUCTDB_ENCODING_FLOAT);
  assert_false(structdb_member_is_big_endian(member_named(sample, "serial")));
  assert_true(structdb_member_is_big_endian(
      member_named(structdb_use_type(use_of(sample, "peer")), "port")));

  const structdb_use *row = structdb_use_inner(use_of(sample, "grid"));
  assert_int_equal(structdb_use_get_kind(row), STRUCTDB_USE_ARRAY);
  assert_int_equal(structdb_use_count(row), 2);
  assert_string_equal(structdb_use_name(structdb_use_inner(row)), "int8_t");
  assert_int_equal(structdb_use_form(use_of(sample, "samples")), STRUCTDB_FORM_FLEXIBLE);
  assert_int_equal(structdb_use_get_kind(use_of(sample, "next")), STRUCTDB_USE_POINTER);
  assert_ptr_equal(structdb_use_type(structdb_use_inner(use_of(sample, "next"))), sample);
}

static void gives_hints(void **state) {
  const structdb_type *sample = ((fixture *)*state)->type;
  assert_string_equal(structdb_member_counted_by(member_named(sample, "samples")), "count");
  assert_null(structdb_member_counted_by(member_named(sample, "grid")));
  assert_string_equal(structdb_type_id(structdb_member_shown_as_enum(member_named(sample, "kind"))),
                      "enum kind");
  const structdb_member *choice = member_named(sample, NULL);
  assert_string_equal(structdb_member_selected_by(choice), "kind");
  const structdb_member *supply = member_named(structdb_member_held_type(choice), "millivolts");
  int64_t value = 0;
  assert_true(structdb_member_case_at(supply, 0, &value));
  assert_int_equal(value, 1);
  assert_false(structdb_member_case_at(supply, 1, &value));
  assert_false(structdb_member_is_default_case(supply));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(walks_types),          cmocka_unit_test(gives_the_released_fingerprint),
      cmocka_unit_test(describes_the_target), cmocka_unit_test(describes_types),
      cmocka_unit_test(describes_members),    cmocka_unit_test(gives_hints)};
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
