/* Decoding through the public API. */
#include "sample.h"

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
  const struct {
    const char *path, *words;
    structdb_code code;
  } failures[] = {{"samples[3]", "has no", STRUCTDB_ERROR_NOT_FOUND},
                  {"celsius", "has no", STRUCTDB_ERROR_NOT_FOUND},
                  {"phase[2]", "2 elements", STRUCTDB_ERROR_NOT_FOUND},
                  {"nope", "no member", STRUCTDB_ERROR_NOT_FOUND},
                  {"phase[x]", "decimal", STRUCTDB_ERROR_INVALID},
                  {"phase[0].amps", "not an integer", STRUCTDB_ERROR_INVALID}};
  for (size_t i = 0; i < G_N_ELEMENTS(failures); i++)
    expect_error(structdb_decoder_read_integer(self->decoder, self->bytes, self->size_bytes,
                                               failures[i].path, &integer),
                 failures[i].code, failures[i].words);
  assert_int_equal(integer, -300);
}

static int transcribe(void *context, const structdb_value *value) {
  char text[64];
  structdb_value_text(value, text, sizeof text);
  const char *name = structdb_value_name(value);
  structdb_value_kind kind = structdb_value_get_kind(value);
  bool opens = kind == STRUCTDB_VALUE_RECORD || kind == STRUCTDB_VALUE_ARRAY;
  g_string_append_printf(context, "%s%s%s ", name ? name : "",
                         kind == STRUCTDB_VALUE_END ? ")"
                         : opens                    ? "("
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
                 STRUCTDB_ERROR_TOO_SHORT, "needs");
  }
}

static void says_why_a_database_does_not_open(G_GNUC_UNUSED void **state) {
  structdb_db *db = NULL;
  expect_error(structdb_db_open_memory("<structdb", 9, &db), STRUCTDB_ERROR_MALFORMED,
               "(memory):1:");
  expect_error(structdb_db_open_memory(NULL, 0, &db), STRUCTDB_ERROR_MALFORMED, "(memory)");
  const char *later = "<structdb version='99'/>";
  expect_error(structdb_db_open_memory(later, strlen(later), &db), STRUCTDB_ERROR_UNSUPPORTED,
               "newer");
  expect_error(structdb_db_open(COMPAT_DIR "/absent.xml", &db), STRUCTDB_ERROR_IO, "cannot read");
  expect_error(structdb_db_open(COMPAT_DIR, &db), STRUCTDB_ERROR_IO, "cannot read");
  assert_null(db);
  assert_int_equal(structdb_error_code(NULL), STRUCTDB_OK);
}

static void says_why_a_type_is_not_found(G_GNUC_UNUSED void **state) {
  const char *text =
      "<structdb version='1'><target triple='avr' compiler='gcc' endian='little' "
      "pointerBits='16'/><structs>"
      "<struct id='struct x' name='x' size='0' align='1' fieldCount='0'/>"
      "<union id='union x' name='x' size='0' align='1' fieldCount='0'/></structs></structdb>";
  structdb_db *db = NULL;
  assert_null(structdb_db_open_memory(text, strlen(text), &db));
  const structdb_type *type = NULL;
  expect_error(structdb_db_find(db, "x", &type), STRUCTDB_ERROR_AMBIGUOUS, "2 definitions");
  expect_error(structdb_db_find(db, "nothing", &type), STRUCTDB_ERROR_NOT_FOUND, "no type");
  structdb_db_close(db);
}

typedef struct span {
  const char *bytes;
  size_t size_bytes;
} span;

static int take_bytes(void *context, const structdb_value *value) {
  span *found = context;
  found->bytes = structdb_value_bytes(value, &found->size_bytes);
  return 0;
}

static void lends_the_bytes_of_a_string(void **state) {
  const fixture *self = *state;
  span found = {NULL, 0};
  assert_null(structdb_decoder_visit(self->decoder, self->bytes, self->size_bytes, "name",
                                     take_bytes, &found));
  assert_ptr_equal(found.bytes, memmem(self->bytes, self->size_bytes, "pump", 4));
  assert_int_equal(found.size_bytes, 4);
  assert_null(structdb_decoder_visit(self->decoder, self->bytes, self->size_bytes, "serial",
                                     take_bytes, &found));
  assert_null(found.bytes);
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
  const struct CMUnitTest tests[] = {cmocka_unit_test(says_why_a_database_does_not_open),
                                     cmocka_unit_test(says_why_a_type_is_not_found),
                                     cmocka_unit_test(lends_the_bytes_of_a_string),
                                     cmocka_unit_test(reads_by_path),
                                     cmocka_unit_test(visits_until_told_to_stop),
                                     cmocka_unit_test(refuses_every_shorter_record),
                                     cmocka_unit_test(serves_many_threads)};
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
