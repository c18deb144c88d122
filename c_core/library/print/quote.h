/* Any bytes as a string of one of the formats. */
#ifndef STRUCTDB_LIBRARY_PRINT_QUOTE_H
#define STRUCTDB_LIBRARY_PRINT_QUOTE_H

#include "library/decode/bits.h"
#include "library/print/sink.h"
#include "structdb/decode.h"

/* Quotes and escapes them as the format needs. */
void structdb_print_string(structdb_sink *sink, structdb_bytes text, structdb_format format);

/* The caller frees the result. */
char *structdb_json_quote(const char *text);

static inline structdb_bytes structdb_bytes_of(const char *text) {
  return (structdb_bytes){(const uint8_t *)text, strlen(text)};
}

#endif
