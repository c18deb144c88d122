/* The parser under stored protocols. The first byte chooses them, and the second the size of a
 * piece. The frames must be the same in pieces as when the bytes come all at once. */
#include "fuzz.h"
#include "structdb/structdb.h"

#include <glib.h>

static uint64_t take_frames(structdb_parser *parser, uint64_t hash) {
  for (;;) {
    const structdb_frame *frame = NULL;
    structdb_error *damage = structdb_parser_next(parser, &frame);
    if (!damage && !frame)
      return hash;
    structdb_error_free(damage);
    if (!frame)
      continue;
    if (structdb_frame_print(frame, STRUCTDB_FORMAT_JSON, nowhere()) ||
        structdb_frame_print_row(frame, NULL, STRUCTDB_FORMAT_CSV, nowhere()))
      g_error("a frame that was accepted cannot be printed");
    hash = hash * 1000003 + structdb_frame_offset_bytes(frame) + 1;
  }
}

static uint64_t parse(const char *protocols, const uint8_t *data, size_t size_bytes,
                      size_t piece_bytes, bool pauses) {
  static structdb_db *db;
  structdb_parser *parser = NULL;
  if ((!db && structdb_db_open(COMPAT_DIR "/v2/database.xml", &db)) ||
      structdb_parser_open(db, protocols, 0, &parser))
    g_error("the fuzz target's own database cannot be read");
  uint64_t hash = 0;
  for (size_t at = 0; at < size_bytes; at += piece_bytes) {
    structdb_parser_feed(parser, data + at, MIN(piece_bytes, size_bytes - at));
    if (pauses)
      structdb_parser_pause(parser);
    hash = take_frames(parser, hash);
  }
  structdb_parser_finish(parser);
  hash = take_frames(parser, hash);
  if (!structdb_parser_is_done(parser))
    g_error("the parser is not done at the end of its stream");
  structdb_parser_destroy(parser);
  return hash;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
  /* With the last four, how soon a wrong length is given up may depend on what has come. */
  static const char *const choices[] = {
      "unchecked", "bare", "stuffed", "checked", "summed", "checked,summed", "unchecked,checked"};
  if (size_bytes < 2)
    return 0;
  size_t choice = data[0] % 64 % G_N_ELEMENTS(choices);
  const char *protocols = choices[choice];
  bool pauses = data[0] & 64;
  uint64_t in_pieces = parse(protocols, data + 2, size_bytes - 2, data[1] + 1U, pauses);
  bool must_agree = !pauses && choice < 3;
  if (must_agree && in_pieces != parse(protocols, data + 2, size_bytes - 2, size_bytes, false))
    g_error("the frames depend on the size of the pieces");
  return 0;
}
