/* Prints each record of a file as JSON, and then one value from it by path.
 *
 *   client firmware.xml motor_status 'phase[2].amps' capture.bin */
#include <structdb/structdb.h>

#include <stdlib.h>

static void check(structdb_error *error) {
  if (!error)
    return;
  fprintf(stderr, "client: %s\n", structdb_error_message(error));
  structdb_error_free(error);
  exit(2);
}

int main(int count, char **words) {
  FILE *capture = count == 5 ? fopen(words[4], "rb") : NULL;
  if (!capture) {
    fputs("usage: client DB TYPE PATH READABLE_FILE\n", stderr);
    return 2;
  }
  structdb_db *db = NULL;
  const structdb_type *type = NULL;
  structdb_decoder *decoder = NULL;
  check(structdb_db_open(words[1], &db));
  check(structdb_db_find(db, words[2], &type));
  check(structdb_decoder_create(db, type, NULL, &decoder));

  unsigned char bytes[4096];
  size_t size = (size_t)structdb_type_size_bytes(type);
  while (size && size <= sizeof bytes && fread(bytes, 1, size, capture) == size) {
    double value = 0;
    check(structdb_decoder_print(decoder, bytes, size, STRUCTDB_FORMAT_JSON, stdout));
    check(structdb_decoder_read_double(decoder, bytes, size, words[3], &value));
    printf("%s = %g\n", words[3], value);
  }
  structdb_decoder_destroy(decoder);
  structdb_db_close(db);
  fclose(capture);
  return 0;
}
