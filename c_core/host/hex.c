#include "host/hex.h"
#include "host/glob.h"
#include "library/base/text.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_REPEATED_BYTES = 1 << 26 };

static const char digits[] = "0123456789abcdefABCDEF";
static const char separators[] = " \t,;:-{}[]\"'";

static void append_pairs(GByteArray *bytes, const char *at, size_t length) {
  for (size_t i = 0; i + 1 < length; i += 2) {
    uint8_t byte = (uint8_t)(g_ascii_xdigit_value(at[i]) << 4 | g_ascii_xdigit_value(at[i + 1]));
    g_byte_array_append(bytes, &byte, 1);
  }
}

/* Checks that a dump's offset follows on, and fills in the lines that a `*` stood for. */
static bool reach_offset(structdb_hex *hex, uint64_t offset, GByteArray *bytes, GError **error) {
  uint64_t gap = offset - hex->next_offset;
  bool starts_new_dump = !offset && !hex->repeating;
  if (hex->repeating && offset > hex->next_offset && gap % hex->row_bytes == 0) {
    if (gap > MAX_REPEATED_BYTES)
      return structdb_fail(error, "'*' stands for more than the limit of %d bytes",
                           MAX_REPEATED_BYTES);
    for (; gap; gap -= hex->row_bytes)
      g_byte_array_append(bytes, hex->row, (unsigned)hex->row_bytes);
  } else if (hex->in_dump && gap && !starts_new_dump) {
    return structdb_fail(
        error, "the offset is 0x%" PRIx64 " where 0x%" PRIx64 " should follow; a line is missing",
        offset, hex->next_offset);
  }
  hex->in_dump = true;
  hex->repeating = false;
  hex->next_offset = offset;
  return true;
}

/* The text beside the bytes tells a plain dump from one of little-endian words, as xxd -e makes. */
static bool text_agrees(const char *text, const uint8_t *row, size_t count) {
  size_t length = strlen(text);
  for (size_t i = 0; length >= count && i < count; i++)
    if (g_ascii_isalnum(row[i]) && text[length - count + i] != (char)row[i] &&
        !memchr(row, ' ', count))
      return false;
  return true;
}

static bool read_dump_line(structdb_hex *hex, const char *line, bool is_xxd, GByteArray *bytes,
                           GError **error) {
  char *at = NULL;
  if (!reach_offset(hex, g_ascii_strtoull(line, &at, 16), bytes, error))
    return false;
  at += *at == ':';
  at += strspn(at, " ");
  const char *end = is_xxd ? strstr(at, "  ") : strchr(at, '|');
  end = end ? end : at + strlen(at);
  unsigned first = bytes->len;
  size_t widest = 0;
  for (size_t length; at < end; at += length + strspn(at + length, " ")) {
    length = strspn(at, digits);
    bool ends_word = !at[length] || at[length] == ' ';
    if (!length || length % 2 || !ends_word)
      return structdb_fail(error, "'%.*s' is not whole bytes in hexadecimal", (int)strcspn(at, " "),
                           at);
    append_pairs(bytes, at, length);
    widest = MAX(widest, length);
  }
  size_t count = bytes->len - first;
  if (count > sizeof hex->row)
    return structdb_fail(error, "a line of a dump cannot hold more than %zu bytes",
                         sizeof hex->row);
  /* Plain xxd joins bytes in pairs, and that alone is not ambiguous. */
  bool is_plain_xxd = is_xxd && widest != 8 && text_agrees(end, bytes->data + first, count);
  if (widest > 2 && !is_plain_xxd)
    return structdb_fail(
        error, "this dump shows words, whose byte order is ambiguous; use plain xxd or hexdump -C");
  if (count)
    memcpy(hex->row, bytes->data + first, hex->row_bytes = count);
  hex->next_offset += count;
  return true;
}

/* 0x, or the \x of a C string. */
static bool has_prefix(const char *at) {
  return (at[0] == '0' || at[0] == '\\') && g_ascii_tolower(at[1]) == 'x';
}

static bool read_token(const char *at, size_t length, GByteArray *bytes, GError **error) {
  bool prefixed = length > 2 && has_prefix(at);
  const char *number = at + (prefixed ? 2 : 0);
  size_t count = length - (prefixed ? 2 : 0);
  int shown = (int)MIN(length, 40);
  if (strspn(number, digits) < count)
    return structdb_fail(error, "'%.*s' is not hexadecimal", shown, at);
  if (prefixed && count > 2)
    return structdb_fail(error, "'%.*s' is more than a byte, so its byte order is ambiguous", shown,
                         at);
  if (!prefixed && count % 2)
    return structdb_fail(error, "'%.*s' has an odd number of digits, so its bytes are ambiguous",
                         shown, at);
  if (count == 1)
    append_pairs(bytes, (char[]){'0', *number}, 2);
  else
    append_pairs(bytes, number, count);
  return true;
}

static void blank_comments(char *line) {
  for (char *open, *close; (open = strstr(line, "/*")) && (close = strstr(open + 2, "*/"));
       line = close + 2)
    memset(open, ' ', (size_t)(close + 2 - open));
  line[strcspn(line, "#")] = '\0';
  char *comment = strstr(line, "//");
  if (comment)
    *comment = '\0';
}

/* A dash between two bytes only divides them. */
static bool follows_minus_sign(const char *line, const char *at) {
  if (at == line || at[-1] != '-')
    return false;
  return at - 1 == line || strchr(separators, at[-2]);
}

static bool read_list(char *line, GByteArray *bytes, GError **error) {
  blank_comments(line);
  /* The first and last lines of a C array, as xxd -i writes one. */
  if (structdb_text_matches("*_len = *;", line))
    return true;
  if (structdb_text_matches("*]*=*", line))
    line = strchr(line, '=') + 1;
  size_t tokens = 0;
  size_t prefixed = 0;
  size_t pairs = 0;
  size_t first_length = 0;
  for (const char *at = line; *(at += strspn(at, separators)); tokens++) {
    size_t length = 1;
    while (at[length] && at[length] != '\\' && !strchr(separators, at[length]))
      length++;
    if (follows_minus_sign(line, at))
      return structdb_fail(error, "a negative number is not a byte");
    if (!read_token(at, length, bytes, error))
      return false;
    first_length = tokens ? first_length : length;
    prefixed += length > 2 && g_ascii_tolower(at[1]) == 'x';
    pairs += length == 2;
    at += length;
  }
  if (prefixed && prefixed != tokens)
    return structdb_fail(error,
                         "some numbers have 0x and some do not, so the others may be decimal");
  bool rest_are_bytes = tokens > 2 && pairs == tokens - 1;
  if (!prefixed && first_length >= 4 && rest_are_bytes)
    return structdb_fail(error,
                         "the first number may be an offset or data; put a colon after an offset");
  return true;
}

static bool read_line(structdb_hex *hex, char *line, GByteArray *bytes, GError **error) {
  size_t length = strspn(line, digits);
  bool has_offset = length >= 4 && length <= 16;
  if (has_offset && line[length] == ':' && line[length + 1] == ' ')
    return read_dump_line(hex, line, true, bytes, error);
  bool is_final_offset = !line[length] && hex->in_dump;
  bool is_hexdump_row = length >= 7 && g_str_has_prefix(line + length, "  ") && strchr(line, '|');
  if (has_offset && (is_final_offset || is_hexdump_row))
    return read_dump_line(hex, line, false, bytes, error);
  if (!strcmp(line, "*") && hex->in_dump && hex->row_bytes)
    return hex->repeating = true;
  unsigned before = bytes->len;
  if (!read_list(line, bytes, error))
    return false;
  return !hex->in_dump || bytes->len == before ||
         structdb_fail(error, "this line has no offset, unlike the dump before it");
}

bool structdb_hex_line(structdb_hex *hex, const char *line, size_t length, GByteArray *bytes,
                       GError **error) {
  g_autofree char *copy = g_strndup(line, length);
  char *text = copy + (!hex->line++ && g_str_has_prefix(copy, "\xef\xbb\xbf") ? 3 : 0);
  unsigned before = bytes->len;
  /* Web pages and chat programs put no-break spaces in what is copied from them. */
  bool is_text = strlen(copy) == length;
  char *to = text;
  for (const char *from = text; *from; from++) {
    bool no_break = from[0] == '\xc2' && from[1] == '\xa0';
    from += no_break;
    *to = *from;
    if (no_break)
      *to = ' ';
    to++;
  }
  *to = '\0';
  if (is_text ? read_line(hex, g_strstrip(text), bytes, error)
              : structdb_fail(error, "this is binary or UTF-16, not hexadecimal text"))
    return true;
  g_byte_array_set_size(bytes, before);
  g_prefix_error(error, "line %u: ", hex->line);
  return false;
}

bool structdb_hex_end(const structdb_hex *hex, GError **error) {
  return !hex->repeating ||
         structdb_fail(error,
                       "line %u: the dump ends after '*', so the number of repeats is unknown",
                       hex->line);
}
