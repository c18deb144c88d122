/* The commonest values, printed with no detour. They look the same in every format. */
#ifndef STRUCTDB_LIBRARY_PRINT_PLAIN_H
#define STRUCTDB_LIBRARY_PRINT_PLAIN_H

#include "library/decode/shortest.h"
#include "library/decode/walk.h"
#include "library/print/sink.h"
#include <math.h>

static inline bool structdb_print_plain_float(structdb_sink *sink, const structdb_value *value) {
  const structdb_node *node = value->node;
  bool single = node->size_bits == 32;
  if (node->encoding != STRUCTDB_ENCODING_FLOAT || node->scale || node->is_exact ||
      (!single && node->size_bits != 64))
    return false;
  uint64_t bits =
      structdb_bits_read(value->record, value->offset_bits, single ? 32 : 64, node->big_endian);
  double number = single ? (union {
                             uint32_t bits;
                             float number;
                           }){(uint32_t)bits}
                               .number
                         : (union {
                             uint64_t bits;
                             double number;
                           }){bits}
                               .number;
  if (!isfinite(number))
    return false;
  char *at = structdb_sink_room(sink, STRUCTDB_SHORTEST_BYTES);
  structdb_sink_advance(sink, structdb_shortest_write_with_point(at, number, single));
  return true;
}

/* Returns false, having printed nothing, for a value of any other kind. */
static inline bool structdb_print_plain(structdb_sink *sink, const structdb_value *value) {
  if (value->kind == STRUCTDB_VALUE_FLOAT)
    return structdb_print_plain_float(sink, value);
  if (value->kind != STRUCTDB_VALUE_SIGNED && value->kind != STRUCTDB_VALUE_UNSIGNED)
    return false;
  structdb_sink_decimal(sink, structdb_value_bits(value), value->node->is_signed);
  return true;
}

/* With a comma between each two. */
void structdb_print_byte_numbers(structdb_sink *sink, structdb_bytes bytes);

#endif
