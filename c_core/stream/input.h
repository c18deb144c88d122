/* A window on a file, a pipe or a serial device. It holds only what has not been consumed. */
#ifndef STRUCTDB_STREAM_INPUT_H
#define STRUCTDB_STREAM_INPUT_H

#include "decode/bits.h"
#include "stream/hex.h"

#include <stdio.h>

typedef struct structdb_input {
  int descriptor;
  const char *name;
  FILE *flush; /* flushed before each wait, so that records show as they arrive */
  GByteArray *bytes;
  size_t start;
  uint64_t offset; /* of the window, in the whole input */
  GString *text;   /* hexadecimal that has no newline yet; NULL for binary input */
  size_t text_start, text_searched;
  structdb_hex hex;
  bool drained;  /* the descriptor has no more */
  bool ended;    /* nor has the text */
  GError *error; /* what ended it early */
} structdb_input;

/* NULL and "-" mean standard input. A serial device is set to raw mode, and to `baud` if not 0. */
bool structdb_input_open(structdb_input *input, const char *path, bool hex, uint64_t baud,
                         GError **error);
void structdb_input_close(structdb_input *input);

/* Waits until the window has `size_bytes`, the input ends, or `patience_ms` pass in silence.
 * A patience of -1 has no end. The result is valid until the next call. */
structdb_bytes structdb_input_peek(structdb_input *input, size_t size_bytes, int patience_ms);
void structdb_input_consume(structdb_input *input, size_t size_bytes);

/* Returns false if the input ends first. */
bool structdb_input_skip(structdb_input *input, uint64_t size_bytes);

#endif
