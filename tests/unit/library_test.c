/* The public API, on the bytes that arm-none-eabi-gcc laid down for compat/v1/types.c. */
#include "structdb/structdb.h"
#include "unit.h"

#include <glib.h>
#include <string.h>

typedef struct fixture {
  structdb_db *db;
  const structdb_type *type;
  structdb_decoder *decoder;
  char *bytes;
  gsize size_bytes;
} fixture;

static int set_up(void **state) {
  fixture *self = *state = g_new0(fixture, 1);
  return structdb_db_open(COMPAT_DIR "/v1/database.xml", &self->db) ||
         structdb_db_find(self->db, "sample_t", &self->type) ||
         structdb_decoder_create(self->db, self->type, NULL, &self->decoder) ||
         !g_file_get_contents(COMPAT_DIR "/v1/sample.bin", &self->bytes, &self->size_bytes, NULL);
}

static int tear_down(void **state) {
  fixture *self = *state;
  structdb_decoder_destroy(self->decoder);
  structdb_db_close(self->db);
  g_free(self->bytes);
  g_free(self);
  return 0;
}

static void expect_error(structdb_error *error, const char *words) {
  assert_non_null(error);
  assert_non_null(strstr(structdb_error_message(error), words));
  structdb_error_free(error);
}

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

static void reads_by_path(void **state) {
  const fixture *self = *state;
  int64_t integer = 0;
  double real = 0;
  assert_null(structdb_decoder_read_integer(self->decoder, self->bytes, self->size_bytes,
                                            "samples[2]", &integer));
  assert_int_equal(integer, -300);
  assert_null(structdb_decoder_read_double(self->decoder, self->bytes, self->size_bytes,
                                           "phase[1].amps", &real));
  assert_true(real == -2.25);
  const char *const failures[][2] = {{"samples[3]", "has no"},
                                     {"celsius", "has no"},
                                     {"phase[2]", "2 elements"},
                                     {"nope", "no member"},
                                     {"phase[0].amps", "not an integer"}};
  for (size_t i = 0; i < G_N_ELEMENTS(failures); i++)
    expect_error(structdb_decoder_read_integer(self->decoder, self->bytes, self->size_bytes,
                                               failures[i][0], &integer),
                 failures[i][1]);
  assert_int_equal(integer, -300);
}

static int transcribe(void *context, const structdb_value *value) {
  char text[64];
  structdb_value_text(value, text, sizeof text);
  const char *name = structdb_value_name(value);
  structdb_value_kind kind = structdb_value_get_kind(value);
  g_string_append_printf(context, "%s%s%s ", name ? name : "",
                         kind == STRUCTDB_VALUE_END      ? ")"
                         : kind >= STRUCTDB_VALUE_RECORD ? "("
                                                         : "=",
                         text);
  return kind == STRUCTDB_VALUE_STRING;
}

static void visits_until_told_to_stop(void **state) {
  const fixture *self = *state;
  g_autoptr(GString) seen = g_string_new(NULL);
  assert_null(
      structdb_decoder_visit(self->decoder, self->bytes, self->size_bytes, NULL, transcribe, seen));
  assert_string_equal(seen->str, "( direction=REVERSE trim=-7 ready=true name=\"pump\" ");
  assert_null(structdb_decoder_visit(self->decoder, self->bytes, self->size_bytes, "phase",
                                     transcribe, g_string_truncate(seen, 0)));
  assert_string_equal(seen->str, "phase( ( amps=0.1 ) ( amps=-2.25 ) ) ");
}

static void refuses_every_shorter_record(void **state) {
  const fixture *self = *state;
  size_t whole_bytes = 0;
  assert_null(structdb_decoder_measure(self->decoder, self->bytes, self->size_bytes, &whole_bytes));
  for (size_t size_bytes = 0; size_bytes < whole_bytes; size_bytes++) {
    g_autofree void *part = g_memdup2(self->bytes, size_bytes);
    expect_error(structdb_decoder_visit(self->decoder, part, size_bytes, NULL, transcribe, NULL),
                 "needs");
  }
  structdb_db *db = NULL;
  expect_error(structdb_db_open_memory("<structdb", 9, &db), "(memory):1:");
  expect_error(structdb_db_open_memory("", 0, &db), "(memory)");
  assert_null(db);
}

static void *print_many(void *context) {
  const fixture *self = context;
  char *text = NULL;
  size_t size_bytes = 0;
  FILE *stream = open_memstream(&text, &size_bytes);
  for (int i = 0; i < 200; i++) {
    structdb_decoder *own = NULL;
    structdb_error_free(structdb_decoder_create(self->db, self->type, NULL, &own));
    structdb_error_free(structdb_decoder_print(i % 2 ? own : self->decoder, self->bytes,
                                               self->size_bytes, (structdb_format)(i % 4), stream));
    structdb_decoder_destroy(own);
  }
  fclose(stream);
  return text;
}

static void serves_many_threads(void **state) {
  g_autofree char *alone = print_many(*state);
  assert_non_null(strstr(alone, "\"trim\":-7"));
  GThread *threads[8];
  for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
    threads[i] = g_thread_new(NULL, print_many, *state);
  for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
    g_autofree char *text = g_thread_join(threads[i]);
    assert_true(!strcmp(text, alone));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(walks_types), cmocka_unit_test(reads_by_path),
                                     cmocka_unit_test(visits_until_told_to_stop),
                                     cmocka_unit_test(refuses_every_shorter_record),
                                     cmocka_unit_test(serves_many_threads)};
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
