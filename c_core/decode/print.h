/* Decoded values as text, JSON and CSV. */
#ifndef STRUCTDB_DECODE_PRINT_H
#define STRUCTDB_DECODE_PRINT_H

#include "decode/walk.h"

#include "decode/sink.h"

/* One value that is not a record or an array. */
void structdb_print_scalar(structdb_sink *sink, const structdb_value *value,
                           structdb_format format);

/* Quotes and escapes any bytes as the format needs. */
void structdb_print_string(structdb_sink *sink, structdb_bytes text, structdb_format format);

/* A record that structdb_take_record accepted, with no final newline. Text is indented by `depth`.
 */
void structdb_print_record(structdb_sink *sink, const structdb_decoder *decoder,
                           structdb_bytes record, structdb_format format, unsigned depth);

/* Fails if the type has too many columns for CSV. */
bool structdb_print_check(const structdb_decoder *decoder, structdb_format format, GError **error);

/* The caller frees the result. */
char *structdb_json_quote(const char *text);

static inline structdb_bytes structdb_bytes_of(const char *text) {
  return (structdb_bytes){(const uint8_t *)text, strlen(text)};
}

#endif
