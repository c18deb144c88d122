#include "frontend/toolchain/charset.h"

#include <string.h>

static const char *unless_utf8(const char *name) {
  bool is_utf8 = name && (!g_ascii_strcasecmp(name, "UTF-8") || !g_ascii_strcasecmp(name, "UTF8"));
  return is_utf8 ? NULL : name;
}

structdb_charsets structdb_charsets_of(const structdb_profile *profile) {
  structdb_abi abi = structdb_profile_abi(profile);
  const char *input = structdb_profile_flag_value(profile, "-finput-charset=");
  return (structdb_charsets){
      .input = profile->is_preprocessed ? NULL : unless_utf8(input),
      .narrow = unless_utf8(structdb_profile_flag_value(profile, "-fexec-charset=")),
      .wide = structdb_profile_flag_value(profile, "-fwide-exec-charset="),
      .wide_bytes = (unsigned)abi.scalars[STRUCTDB_SCALAR_WCHAR].size_bits / 8,
      .big_endian = abi.big_endian};
}

char *structdb_charsets_read(const structdb_charsets *charsets, const char *bytes,
                             size_t size_bytes, size_t *converted_bytes) {
  return g_convert(bytes, (gssize)size_bytes, "UTF-8", charsets->input, NULL, converted_bytes,
                   NULL);
}

typedef struct converter {
  const char *charset;
  unsigned unit_bytes;
  bool big_endian;
  GString *pending; /* characters that are still to be converted, in UTF-8 */
  GString *result;
  bool failed;
} converter;

static void flush(converter *self) {
  if (!self->pending->len)
    return;
  gsize size_bytes = 0;
  g_autofree guchar *bytes = (guchar *)g_convert(self->pending->str, (gssize)self->pending->len,
                                                 self->charset, "UTF-8", NULL, &size_bytes, NULL);
  self->failed |= !bytes || size_bytes % self->unit_bytes;
  for (size_t at = 0; !self->failed && at < size_bytes; at += self->unit_bytes) {
    uint32_t unit = 0;
    for (unsigned i = 0; i < self->unit_bytes; i++)
      unit = unit << 8 | bytes[at + (self->big_endian ? i : self->unit_bytes - 1 - i)];
    g_string_append_printf(self->result, "\\x%x", unit);
  }
  g_string_truncate(self->pending, 0);
}

/* `at` follows the backslash. A number gives a value itself, and so is not converted. */
static const char *take_escape(converter *self, const char *at) {
  static const char letters[] = "abefnrtv";
  static const char controls[] = "\a\b\033\f\n\r\t\v";
  bool is_hex = *at == 'x';
  size_t digits =
      is_hex ? 1 + strspn(at + 1, "0123456789abcdefABCDEF") : MIN(strspn(at, "01234567"), 3);
  if (digits) {
    flush(self);
    g_string_append_len(g_string_append_c(self->result, '\\'), at, (gssize)digits);
    return at + digits;
  }
  if (*at == 'u' || *at == 'U') {
    g_autofree char *code = g_strndup(at + 1, *at == 'u' ? 4 : 8);
    g_string_append_unichar(self->pending, (gunichar)g_ascii_strtoull(code, NULL, 16));
    return at + 1 + strlen(code);
  }
  const char *letter = strchr(letters, *at);
  g_string_append_c(self->pending, letter ? controls[letter - letters] : *at);
  return at + 1;
}

static void take_body(converter *self, const char *at, const char *end, bool is_raw) {
  while (at < end) {
    if (*at == '\\' && !is_raw)
      at = take_escape(self, at + 1);
    else
      g_string_append_c(self->pending, *at++);
  }
  flush(self);
}

static bool is_plain_ascii(const char *charset, const char *spelling) {
  if (!g_str_is_ascii(spelling) || strstr(spelling, "\\u") || strstr(spelling, "\\U"))
    return false;
  gsize size_bytes = 0;
  g_autofree char *bytes = g_convert(spelling, -1, charset, "UTF-8", NULL, &size_bytes, NULL);
  return bytes && size_bytes == strlen(spelling) && !memcmp(bytes, spelling, size_bytes);
}

bool structdb_charsets_respell(const structdb_charsets *charsets, const char *spelling,
                               char **respelled) {
  *respelled = NULL;
  bool is_wide = *spelling == 'L';
  const char *charset = is_wide ? charsets->wide : charsets->narrow;
  bool is_unicode = *spelling == 'u' || *spelling == 'U';
  if (!charset || is_unicode || (!is_wide && is_plain_ascii(charset, spelling)))
    return true;
  bool is_raw = spelling[is_wide] == 'R';
  const char *opening = spelling + is_wide + is_raw;
  const char *closing = strrchr(opening, *opening);
  size_t fence_bytes = is_raw ? strcspn(opening, "(") : 0;
  g_autoptr(GString) pending = g_string_new(NULL);
  g_autoptr(GString) result = g_string_append_c(g_string_new(is_wide ? "L" : ""), *opening);
  converter self = {
      charset, is_wide ? charsets->wide_bytes : 1, charsets->big_endian, pending, result, false};
  take_body(&self, opening + 1 + fence_bytes, closing - fence_bytes, is_raw);
  if (!self.failed)
    *respelled = g_strconcat(result->str, closing, NULL);
  return !self.failed;
}
