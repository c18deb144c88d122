/* The bytes of a file, a pipe or a serial device, piece by piece. */
#ifndef STRUCTDB_HOST_INPUT_H
#define STRUCTDB_HOST_INPUT_H

#include "host/hex.h"

#include <stdio.h>

typedef struct structdb_input {
  int descriptor;
  const char *name;
  FILE *flush;       /* flushed before each wait, so that records show as they arrive */
  GByteArray *bytes; /* the latest piece */
  GString *text;     /* hexadecimal that is not converted yet; NULL for binary input */
  size_t text_start, text_searched;
  structdb_hex hex;
  bool drained;  /* the descriptor has no more */
  GError *error; /* what ended the input early */
} structdb_input;

typedef enum structdb_input_event {
  STRUCTDB_INPUT_BYTES,
  STRUCTDB_INPUT_SILENCE,
  STRUCTDB_INPUT_END
} structdb_input_event;

enum { STRUCTDB_WAIT_FOREVER = -1 };

/* NULL and "-" mean standard input. A serial device is set to raw mode, and to `baud` if not 0.
 * Call structdb_input_close even if this fails. */
bool structdb_input_open(structdb_input *input, const char *path, bool hex, uint64_t baud,
                         GError **error);
void structdb_input_close(structdb_input *input);

/* Replaces input->bytes with the next piece, which has at least one byte, unless the input ends or
 * `patience_ms` pass in silence. */
structdb_input_event structdb_input_read(structdb_input *input, int patience_ms);

#endif
