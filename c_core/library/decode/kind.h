/* What each structdb_value_kind is good for. Nothing may depend on the order of that enum. */
#ifndef STRUCTDB_LIBRARY_DECODE_KIND_H
#define STRUCTDB_LIBRARY_DECODE_KIND_H

#include "structdb/decode.h"

#include <stdbool.h>

/* A plain integer, or an enum's number. */
static inline bool structdb_kind_is_integer(structdb_value_kind kind) {
  switch (kind) {
  case STRUCTDB_VALUE_SIGNED:
  case STRUCTDB_VALUE_UNSIGNED:
  case STRUCTDB_VALUE_BOOL:
  case STRUCTDB_VALUE_ENUM: return true;
  default: return false;
  }
}

/* structdb_value_bits gives all of it. */
static inline bool structdb_kind_fits_64_bits(structdb_value_kind kind) {
  return structdb_kind_is_integer(kind) || kind == STRUCTDB_VALUE_POINTER;
}

static inline bool structdb_kind_is_number(structdb_value_kind kind) {
  return structdb_kind_fits_64_bits(kind) || kind == STRUCTDB_VALUE_FLOAT ||
         kind == STRUCTDB_VALUE_WIDE;
}

/* Other values follow it, and then an END. */
static inline bool structdb_kind_is_container(structdb_value_kind kind) {
  return kind == STRUCTDB_VALUE_RECORD || kind == STRUCTDB_VALUE_ARRAY;
}

#endif
