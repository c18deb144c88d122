/* The input as JSON for each type and for a protocol, and as a record that must survive a round
 * trip. */
#include "fuzz.h"
#include "structdb/structdb.h"

#include <glib.h>
#include <stdlib.h>

static bool succeeded(structdb_error *error) {
  structdb_error_free(error);
  return !error;
}

/* NULL if the bytes are no record. The caller frees the text. */
static char *exact_json(const structdb_decoder *decoder, const void *bytes, size_t size_bytes) {
  char *json = NULL;
  size_t json_bytes = 0;
  FILE *stream = open_memstream(&json, &json_bytes);
  bool ok =
      succeeded(structdb_decoder_print(decoder, bytes, size_bytes, STRUCTDB_FORMAT_JSON, stream));
  fclose(stream);
  if (!ok)
    g_clear_pointer(&json, free);
  return json;
}

static void try_type(const structdb_db *db, const structdb_type *type, const uint8_t *data,
                     size_t size_bytes) {
  structdb_encoder *encoder = NULL;
  structdb_decoder *decoder = NULL;
  if (!succeeded(structdb_encoder_create(db, type, 0, &encoder)) ||
      structdb_decoder_create_with(db, type, NULL, STRUCTDB_DECODE_EXACT, &decoder))
    return;
  const void *bytes = NULL;
  size_t record_bytes = 0;
  succeeded(
      structdb_encoder_encode(encoder, (const char *)data, size_bytes, &bytes, &record_bytes));
  g_autofree char *json = exact_json(decoder, data, MIN(size_bytes, 256));
  structdb_error *error =
      json ? structdb_encoder_encode(encoder, json, strlen(json), &bytes, &record_bytes) : NULL;
  if (error)
    g_error("%s cannot be encoded: %s", json, structdb_error_message(error));
  g_autofree char *again = json ? exact_json(decoder, bytes, record_bytes) : NULL;
  if (g_strcmp0(json, again))
    g_error("%s came back as %s", json, again);
  structdb_decoder_destroy(decoder);
  structdb_encoder_destroy(encoder);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
  static structdb_db *databases[2];
  static structdb_encoder *framer;
  if (!framer && (structdb_db_open(COMPAT_DIR "/v1/database.xml", &databases[0]) ||
                  structdb_db_open(COMPAT_DIR "/v2/database.xml", &databases[1]) ||
                  structdb_encoder_open(databases[1], "checked", 0, &framer)))
    g_error("the fuzz target's own databases cannot be read");
  const void *bytes = NULL;
  size_t frame_bytes = 0;
  succeeded(structdb_encoder_encode(framer, (const char *)data, size_bytes, &bytes, &frame_bytes));
  for (size_t which = 0; which < G_N_ELEMENTS(databases); which++)
    for (size_t i = 0; structdb_db_type_at(databases[which], i); i++)
      try_type(databases[which], structdb_db_type_at(databases[which], i), data, size_bytes);
  return 0;
}
