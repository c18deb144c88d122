/* The push parser. `struct note` of compat/v1 is the header, and `struct endpoint` the payload. */
#include "sample.h"

#include <inttypes.h>

#define FRAME(port) "\xa5\x03\x02\x00\x00\x00\x00" port

static structdb_parser *create(const fixture *self, structdb_framing framing) {
  structdb_parser_options options = {.id = "id",
                                     .length = "length",
                                     .sync = "0xa5",
                                     .maps = (const char *[]){"3=endpoint", NULL},
                                     .framing = framing};
  structdb_parser *parser = NULL;
  assert_null(structdb_db_find(self->db, "note", &options.type));
  assert_null(structdb_parser_create(self->db, &options, &parser));
  return parser;
}

/* Appends "OFFSET:PORT " for each frame, and "(CODE) " for each stretch of damage. */
static const char *drain(structdb_parser *parser, GString *seen) {
  for (;;) {
    const structdb_frame *frame = NULL;
    structdb_error *damage = structdb_parser_next(parser, &frame);
    if (damage) {
      g_string_append_printf(
          seen, "(%s) ", structdb_error_code(damage) == STRUCTDB_ERROR_TOO_SHORT ? "short" : "bad");
      structdb_error_free(damage);
      continue;
    }
    if (!frame)
      return seen->str;
    const void *bytes = NULL;
    size_t size_bytes = 0;
    int64_t port = 0;
    const structdb_decoder *decoder = structdb_frame_payload(frame, &bytes, &size_bytes);
    assert_null(structdb_decoder_read_integer(decoder, bytes, size_bytes, "port", &port));
    g_string_append_printf(seen, "%" PRIu64 ":%" PRId64 " ", structdb_frame_offset_bytes(frame),
                           port);
  }
}

static void expect_in_any_pieces(const fixture *self, structdb_framing framing, const char *bytes,
                                 size_t size_bytes, const char *expected) {
  for (size_t piece_bytes = 1; piece_bytes <= size_bytes; piece_bytes++) {
    structdb_parser *parser = create(self, framing);
    g_autoptr(GString) seen = g_string_new(NULL);
    for (size_t at = 0; at < size_bytes; at += piece_bytes) {
      structdb_parser_feed(parser, bytes + at, MIN(piece_bytes, size_bytes - at));
      drain(parser, seen);
    }
    assert_false(structdb_parser_is_done(parser));
    structdb_parser_finish(parser);
    assert_string_equal(drain(parser, seen), expected);
    assert_true(structdb_parser_is_done(parser));
    structdb_parser_destroy(parser);
  }
}

static void the_size_of_the_pieces_does_not_matter(void **state) {
  const char bare[] = FRAME("\1") "junk" FRAME("\2") FRAME("\3") FRAME("");
  expect_in_any_pieces(*state, STRUCTDB_FRAMING_NONE, bare, sizeof bare - 1,
                       "0:1 (bad) 12:2 20:3 (short) ");
  /* The first frame has lost its last byte. */
  const char nested[] = "\xa5\x03\x02\x00\x00\x00\x00" FRAME("\4") FRAME("\5");
  expect_in_any_pieces(*state, STRUCTDB_FRAMING_NONE, nested, sizeof nested - 1, "(bad) 7:4 15:5 ");
  const char slip[] = "\xc0" FRAME("\xdb\xdc") "\xc0" FRAME("\xdb") "\xc0" FRAME("\5") "\xc0\xa5";
  expect_in_any_pieces(*state, STRUCTDB_FRAMING_SLIP, slip, sizeof slip - 1,
                       "1:192 (bad) 20:5 (short) ");
}

static void a_pause_lets_the_last_frame_out(void **state) {
  structdb_parser *parser = create(*state, STRUCTDB_FRAMING_NONE);
  g_autoptr(GString) seen = g_string_new(NULL);
  structdb_parser_feed(parser, FRAME("\7"), 8);
  assert_string_equal(drain(parser, seen), "");
  structdb_parser_pause(parser);
  assert_string_equal(drain(parser, seen), "0:7 ");
  structdb_parser_destroy(parser);
}

static void a_frame_tells_of_its_header(void **state) {
  structdb_parser *parser = create(*state, STRUCTDB_FRAMING_NONE);
  int64_t number = 0;
  assert_string_equal(structdb_type_name(structdb_parser_message_at(parser, 1, &number)),
                      "endpoint");
  assert_int_equal(number, 3);
  assert_null(structdb_parser_message_at(parser, 3, NULL));
  structdb_parser_feed(parser, FRAME("\7"), 8);
  structdb_parser_finish(parser);
  const structdb_frame *frame = NULL;
  assert_null(structdb_parser_next(parser, &frame));
  assert_int_equal(structdb_frame_id(frame), 3);
  assert_string_equal(structdb_type_name(structdb_frame_type(frame)), "endpoint");
  const void *bytes = NULL;
  size_t size_bytes = 0;
  const structdb_decoder *decoder = structdb_frame_header(frame, &bytes, &size_bytes);
  assert_null(structdb_decoder_read_integer(decoder, bytes, size_bytes, "length", &number));
  assert_int_equal(number, 2);
  structdb_parser_destroy(parser);
}

static void refuses_options_that_cannot_work(void **state) {
  const fixture *self = *state;
  const struct {
    structdb_parser_options options;
    structdb_code code;
    const char *words;
  } cases[] = {
      {{.id = "kind"}, STRUCTDB_ERROR_INVALID, "no type"},
      {{.type = self->type, .framing = 7}, STRUCTDB_ERROR_INVALID, "no such framing"},
      {{.type = self->type, .length = "count"}, STRUCTDB_ERROR_INVALID, "needs an id"},
      {{.type = self->type, .id = "ratio"}, STRUCTDB_ERROR_INVALID, "not an integer"},
      {{.type = self->type, .id = "absent"}, STRUCTDB_ERROR_NOT_FOUND, "no member"},
      {{.type = self->type, .trailer_bytes = SIZE_MAX}, STRUCTDB_ERROR_LIMIT, "limit"},
  };
  structdb_parser *parser = NULL;
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    expect_error(structdb_parser_create(self->db, &cases[i].options, &parser), cases[i].code,
                 cases[i].words);
  assert_null(parser);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_size_of_the_pieces_does_not_matter),
                                     cmocka_unit_test(a_pause_lets_the_last_frame_out),
                                     cmocka_unit_test(a_frame_tells_of_its_header),
                                     cmocka_unit_test(refuses_options_that_cannot_work)};
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
