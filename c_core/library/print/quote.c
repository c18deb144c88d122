#include "library/print/quote.h"

/* The length of the printable UTF-8 character at `at`, or 0. */
static size_t printable_length(const uint8_t *at, size_t left) {
  if (*at < 0x80)
    return *at >= ' ' && *at != 0x7f;
  gunichar character = g_utf8_get_char_validated((const char *)at, (gssize)MIN(left, 4));
  return character <= 0x10ffff ? (size_t)g_utf8_skip[*at] : 0;
}

/* A terminal obeys these. */
static bool is_c1_control(const uint8_t *at, size_t length) {
  return length == 2 && at[0] == 0xc2 && at[1] < 0xa0;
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
    if (format != STRUCTDB_FORMAT_JSON && is_c1_control(at, length))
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
