/* The decoder and its framings. The first two bytes choose the options. */
#include "stream/stream.h"
#include "fuzz.h"
#include "xml/xml.h"

static void ignore(G_GNUC_UNUSED const char *problem) {}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
  static structdb_db *db;
  db = db ? db : structdb_xml_read_file(COMPAT_DIR "/v1/database.xml", NULL);
  if (size_bytes < 2)
    return 0;
  unsigned bits = data[0];
  bool mixed = bits & 1;
  structdb_stream_options options = {
      .type = structdb_db_lookup(db, mixed || bits & 2 ? "note" : "sample", NULL),
      .id = mixed ? "id" : NULL,
      .length = mixed && bits & 2 ? "length" : NULL,
      .sync = bits & 4 ? "1" : NULL,
      .maps = mixed ? (char *[]){"3=endpoint", NULL} : NULL,
      .length_includes_header = (bits & 8) != 0,
      .padded = (bits & 16) != 0,
      .trailer_bytes = bits >> 6,
      .count = UINT64_MAX,
      .framing = (structdb_framing)(data[1] % 3),
      .format = (structdb_format)(data[1] / 3 % (mixed ? 2 : 3)),
      .out = nowhere(),
      .report = ignore};
  structdb_input input = {.name = "", .bytes = g_byte_array_sized_new(1), .drained = true};
  g_byte_array_append(input.bytes, data + 2, (unsigned)size_bytes - 2);
  structdb_stream stream;
  if (!structdb_stream_init(&stream, db, &options, NULL))
    g_error("the fuzz target's own options are wrong");
  structdb_stream_run(&stream, &input);
  structdb_stream_deinit(&stream);
  structdb_input_close(&input);
  return 0;
}
