/* Single values in each format. */
#include "decode/number.h"
#include "decode/print.h"

#include <inttypes.h>

/* The length of the printable UTF-8 character at `at`, or 0. */
static size_t printable_length(const uint8_t *at, size_t left) {
  if (*at < 0x80)
    return *at >= ' ' && *at != 0x7f;
  gunichar character = g_utf8_get_char_validated((const char *)at, (gssize)MIN(left, 4));
  return character <= 0x10ffff ? (size_t)g_utf8_skip[*at] : 0;
}

static void print_escape(structdb_sink *sink, uint8_t byte, structdb_format format) {
  const char *known = byte ? strchr("\n\r\t", byte) : NULL;
  char text[8];
  if (known && format == STRUCTDB_FORMAT_CSV)
    snprintf(text, sizeof text, "%c", byte);
  else if (known)
    snprintf(text, sizeof text, "\\%c", byte == '\n' ? 'n' : byte == '\r' ? 'r' : 't');
  else
    snprintf(text, sizeof text, format == STRUCTDB_FORMAT_JSON ? "\\u%04x" : "\\x%02x", byte);
  structdb_sink_text(sink, text);
}

static bool reads_as_formula(structdb_bytes text) {
  size_t i = 0;
  while (i < text.size_bytes && text.data[i] == ' ')
    i++;
  return i < text.size_bytes && text.data[i] && strchr("=+-@\t\r\n", text.data[i]);
}

static bool needs_csv_quotes(structdb_bytes text) {
  for (size_t i = 0; i < text.size_bytes; i++)
    if (text.data[i] <= ' ' || strchr(",;\"", text.data[i]))
      return true;
  return !text.size_bytes;
}

void structdb_print_string(structdb_sink *sink, structdb_bytes text, structdb_format format) {
  bool csv = format == STRUCTDB_FORMAT_CSV;
  bool quoted = !csv || needs_csv_quotes(text);
  if (quoted)
    structdb_sink_char(sink, '"');
  if (csv && reads_as_formula(text))
    structdb_sink_char(sink, '\'');
  for (size_t i = 0; i < text.size_bytes;) {
    const uint8_t *at = text.data + i;
    size_t length = printable_length(at, text.size_bytes - i);
    /* A terminal obeys the C1 controls. */
    if (length == 2 && at[0] == 0xc2 && at[1] < 0xa0 && format != STRUCTDB_FORMAT_JSON)
      length = 0;
    if (*at == '"' || (*at == '\\' && !csv))
      structdb_sink_char(sink, csv ? '"' : '\\');
    if (length)
      structdb_sink_bytes(sink, (const char *)at, length);
    else
      print_escape(sink, *at, format);
    i += MAX(length, 1);
  }
  if (quoted)
    structdb_sink_char(sink, '"');
}

char *structdb_json_quote(const char *text) {
  structdb_sink sink;
  structdb_sink_init(&sink, NULL, g_string_new(NULL));
  structdb_print_string(&sink, structdb_bytes_of(text), STRUCTDB_FORMAT_JSON);
  structdb_sink_drain(&sink);
  return g_string_free(sink.string, FALSE);
}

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

static void print_enum(structdb_sink *sink, const structdb_value *value, structdb_format format) {
  const structdb_enumeration *enumeration = value->node->enumeration;
  uint64_t bits = structdb_value_bits(value);
  const char *name = enumerator(enumeration, bits);
  uint64_t width_bits = value->node->size_bits;
  uint64_t stored = width_bits < 64 ? bits & ((UINT64_C(1) << width_bits) - 1) : bits;
  if (name && format == STRUCTDB_FORMAT_TEXT)
    structdb_sink_text(sink, name);
  else if (name)
    structdb_print_string(sink, structdb_bytes_of(name), format);
  else if (format == STRUCTDB_FORMAT_TEXT && stored & enumeration->flags)
    print_flags(sink, enumeration, stored);
  else
    structdb_sink_decimal(sink, bits, value->node->is_signed);
}

static void print_word(structdb_sink *sink, const char *word, bool quoted) {
  structdb_sink_text(sink, quoted ? "\"" : "");
  structdb_sink_text(sink, word);
  structdb_sink_text(sink, quoted ? "\"" : "");
}

static void print_opaque(structdb_sink *sink, structdb_bytes bytes, bool quoted) {
  structdb_sink_text(sink, quoted ? "\"bytes:" : "bytes:");
  for (size_t i = 0; i < bytes.size_bytes; i++) {
    char digits[3];
    snprintf(digits, sizeof digits, "%02x", bytes.data[i]);
    structdb_sink_text(sink, digits);
  }
  structdb_sink_text(sink, quoted ? "\"" : "");
}

void structdb_print_scalar(structdb_sink *sink, const structdb_value *value,
                           structdb_format format) {
  bool json = format == STRUCTDB_FORMAT_JSON;
  char text[STRUCTDB_NUMBER_BYTES];
  switch (value->kind) {
  case STRUCTDB_VALUE_SIGNED:
  case STRUCTDB_VALUE_UNSIGNED:
    structdb_sink_decimal(sink, structdb_value_bits(value), value->node->is_signed);
    break;
  case STRUCTDB_VALUE_BOOL:
    structdb_sink_text(sink, structdb_value_bits(value) ? "true" : "false");
    break;
  case STRUCTDB_VALUE_ENUM: print_enum(sink, value, format); break;
  case STRUCTDB_VALUE_POINTER:
    snprintf(text, sizeof text, "0x%0*" PRIx64, (int)(value->node->size_bits / 4),
             structdb_value_bits(value));
    print_word(sink, text, json);
    break;
  case STRUCTDB_VALUE_FLOAT:
  case STRUCTDB_VALUE_WIDE:
    print_word(sink, text, !structdb_number_text(value, text) && json);
    break;
  case STRUCTDB_VALUE_STRING:
    structdb_print_string(sink, structdb_value_span(value), format);
    break;
  case STRUCTDB_VALUE_OPAQUE: print_opaque(sink, structdb_value_span(value), json); break;
  default: break;
  }
}
