/* The parser and its framings. The first three bytes choose the options and the size of a piece. */
#include "fuzz.h"
#include "structdb/structdb.h"

#include <glib.h>

static void print_frames(structdb_parser *parser, structdb_format format) {
  for (;;) {
    const structdb_frame *frame = NULL;
    structdb_error *damage = structdb_parser_next(parser, &frame);
    if (!damage && !frame)
      return;
    structdb_error_free(damage);
    if (frame && structdb_frame_print(frame, format, nowhere()))
      g_error("a frame that was accepted cannot be printed");
  }
}

static structdb_parser *create_parser(const uint8_t *choices) {
  static structdb_db *db;
  if (!db && structdb_db_open(COMPAT_DIR "/v1/database.xml", &db))
    g_error("the fuzz target's own database cannot be read");
  unsigned bits = choices[0];
  bool mixed = bits & 1;
  structdb_parser_options options = {.id = mixed ? "id" : NULL,
                                     .length = mixed && bits & 2 ? "length" : NULL,
                                     .sync = bits & 4 ? "1" : NULL,
                                     .maps = mixed ? (const char *[]){"3=endpoint", NULL} : NULL,
                                     .length_includes_header = mixed && bits & 8,
                                     .padded = bits & 16,
                                     .trailer_bytes = bits >> 6,
                                     .framing = (structdb_framing)(choices[1] % 3)};
  structdb_parser *parser = NULL;
  if (structdb_db_find(db, mixed || bits & 2 ? "note" : "sample", &options.type) ||
      structdb_parser_create(db, &options, &parser))
    g_error("the fuzz target's own options are wrong");
  return parser;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
  if (size_bytes < 3)
    return 0;
  structdb_parser *parser = create_parser(data);
  structdb_format format = (structdb_format)(data[1] / 3 % 3);
  size_t piece_bytes = data[2] ? data[2] : size_bytes;
  for (size_t at = 3; at < size_bytes; at += piece_bytes) {
    structdb_parser_feed(parser, data + at, MIN(piece_bytes, size_bytes - at));
    if (data[0] & 32)
      structdb_parser_pause(parser);
    print_frames(parser, format);
  }
  structdb_parser_finish(parser);
  print_frames(parser, format);
  if (!structdb_parser_is_done(parser))
    g_error("the parser is not done at the end of its stream");
  structdb_parser_destroy(parser);
  return 0;
}
