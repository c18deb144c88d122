/* Reads a stream of records, or of a protocol's frames. Prints each as JSON and then, if it has
 * one, its value at PATH.
 *
 *   client firmware.xml motor_status 'phase[2].amps' capture.bin
 *   client firmware.xml telemetry rpm telemetry.bin */
#include <structdb/structdb.h>

#include <stdlib.h>
#include <string.h>

static void report(structdb_error *error) {
  fprintf(stderr, "client: %s\n", structdb_error_message(error));
  structdb_error_free(error);
}

static void check(structdb_error *error) {
  if (!error)
    return;
  report(error);
  exit(2);
}

static void show(const structdb_frame *frame, const char *path) {
  check(structdb_frame_print(frame, STRUCTDB_FORMAT_JSON, stdout));
  const void *bytes = NULL;
  size_t size_bytes = 0;
  const structdb_decoder *decoder = structdb_frame_payload(frame, &bytes, &size_bytes);
  double value = 0;
  structdb_error *error = structdb_decoder_read_double(decoder, bytes, size_bytes, path, &value);
  if (!error)
    printf("%s = %g\n", path, value);
  else if (structdb_error_code(error) == STRUCTDB_ERROR_NOT_FOUND)
    structdb_error_free(error); /* it belongs to another message */
  else
    check(error);
}

/* Returns false if the stream was damaged. */
static bool show_all(structdb_parser *parser, FILE *capture, const char *path) {
  bool intact = true;
  while (!structdb_parser_is_done(parser)) {
    const structdb_frame *frame = NULL;
    structdb_error *damage = structdb_parser_next(parser, &frame);
    if (damage) {
      report(damage);
      intact = false;
    } else if (frame) {
      show(frame, path);
    } else {
      unsigned char piece[4096];
      size_t size_bytes = fread(piece, 1, sizeof piece, capture);
      structdb_parser_feed(parser, piece, size_bytes);
      if (size_bytes < sizeof piece)
        structdb_parser_finish(parser);
    }
  }
  return intact && !ferror(capture);
}

static structdb_parser *create_parser(const structdb_db *db, const char *name) {
  structdb_parser *parser = NULL;
  structdb_error *error = structdb_parser_open(db, name, 0, &parser);
  if (structdb_error_code(error) != STRUCTDB_ERROR_NOT_FOUND) {
    check(error);
    return parser;
  }
  structdb_error_free(error);
  structdb_parser_options options;
  memset(&options, 0, sizeof options);
  check(structdb_db_find(db, name, &options.type));
  check(structdb_parser_create(db, &options, &parser));
  return parser;
}

int main(int count, char **words) {
  FILE *capture = count == 5 ? fopen(words[4], "rb") : NULL;
  if (!capture) {
    fputs("usage: client DB TYPE_OR_PROTOCOL PATH READABLE_FILE\n", stderr);
    return 2;
  }
  structdb_db *db = NULL;
  check(structdb_db_open(words[1], &db));
  structdb_parser *parser = create_parser(db, words[2]);
  bool intact = show_all(parser, capture, words[3]);
  structdb_parser_destroy(parser);
  structdb_db_close(db);
  fclose(capture);
  return intact ? 0 : 2;
}
