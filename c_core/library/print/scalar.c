#include "library/print/scalar.h"

#include "library/decode/number.h"
#include "library/print/exact.h"
#include "library/print/quote.h"

#include "library/print/plain.h"
#include <inttypes.h>

static const char *enumerator(const structdb_enumeration *enumeration, uint64_t value) {
  size_t low = 0;
  for (size_t high = enumeration->count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (enumeration->sorted[middle]->value < value)
      low = middle + 1;
    else
      high = middle;
  }
  return low < enumeration->count && enumeration->sorted[low]->value == value
             ? enumeration->sorted[low]->name
             : NULL;
}

static void print_flags(structdb_sink *sink, const structdb_enumeration *enumeration,
                        uint64_t bits) {
  const char *separator = "";
  for (uint64_t left = bits & enumeration->flags; left; left &= left - 1) {
    structdb_sink_text(sink, separator);
    structdb_sink_text(sink, enumerator(enumeration, left & (0 - left)));
    separator = "|";
  }
  char unknown[24];
  snprintf(unknown, sizeof unknown, "|0x%" PRIx64, bits & ~enumeration->flags);
  if (bits & ~enumeration->flags)
    structdb_sink_text(sink, unknown);
}

static void print_word(structdb_sink *sink, const char *word, bool quoted) {
  structdb_sink_text(sink, quoted ? "\"" : "");
  structdb_sink_text(sink, word);
  structdb_sink_text(sink, quoted ? "\"" : "");
}

static void print_hex(structdb_sink *sink, uint64_t bits, uint64_t width_bits,
                      structdb_format format) {
  char text[24];
  snprintf(text, sizeof text, "0x%0*" PRIx64, (int)MIN(width_bits / 4, 16), bits);
  print_word(sink, text, format == STRUCTDB_FORMAT_JSON);
}

static void print_enum(structdb_sink *sink, const structdb_value *value, structdb_format format) {
  const structdb_enumeration *enumeration = value->node->enumeration;
  uint64_t bits = structdb_value_bits(value);
  const char *name = enumerator(enumeration, bits);
  uint64_t width_bits = value->node->size_bits;
  uint64_t stored = bits & structdb_low_bits(width_bits);
  if (name && format == STRUCTDB_FORMAT_TEXT)
    structdb_sink_text(sink, name);
  else if (name)
    structdb_print_string(sink, structdb_bytes_of(name), format);
  else if (format == STRUCTDB_FORMAT_TEXT && stored & enumeration->flags)
    print_flags(sink, enumeration, stored);
  else if (value->node->shows_hex)
    print_hex(sink, stored, width_bits, format);
  else
    structdb_sink_decimal(sink, bits, value->node->is_signed);
}

void structdb_print_scalar(structdb_sink *sink, const structdb_value *value,
                           structdb_format format) {
  bool json = format == STRUCTDB_FORMAT_JSON;
  char text[STRUCTDB_NUMBER_BYTES];
  if (structdb_print_plain(sink, value) ||
      (value->node->is_exact && structdb_print_if_inexact(sink, value, format)))
    return;
  switch (value->kind) {
  case STRUCTDB_VALUE_BOOL:
    structdb_sink_text(sink, structdb_value_bits(value) ? "true" : "false");
    break;
  case STRUCTDB_VALUE_NONE:
    structdb_sink_text(sink, json ? "null" : format == STRUCTDB_FORMAT_TEXT ? "(none)" : "");
    break;
  case STRUCTDB_VALUE_ENUM: print_enum(sink, value, format); break;
  case STRUCTDB_VALUE_POINTER:
    print_hex(sink, structdb_value_bits(value), value->node->size_bits, format);
    break;
  case STRUCTDB_VALUE_FLOAT:
  case STRUCTDB_VALUE_WIDE:
    print_word(sink, text, !structdb_number_text(value, text) && json);
    break;
  case STRUCTDB_VALUE_STRING:
    structdb_print_string(sink, structdb_value_span(value), format);
    break;
  case STRUCTDB_VALUE_OPAQUE: structdb_print_bytes(sink, structdb_value_span(value), json); break;
  default: break;
  }
}

GString *structdb_scalar_text(const structdb_value *value, structdb_format format) {
  structdb_sink sink;
  structdb_sink_init(&sink, NULL, g_string_new(NULL));
  structdb_print_scalar(&sink, value, format);
  structdb_sink_drain(&sink);
  return sink.string;
}
