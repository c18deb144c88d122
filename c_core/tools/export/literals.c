#include "tools/export/literals.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

void structdb_lua_string(GString *lua, const char *bytes, size_t size_bytes) {
  g_string_append_c(lua, '"');
  for (size_t i = 0; i < size_bytes; i++) {
    if (g_ascii_isprint(bytes[i]) && bytes[i] != '"' && bytes[i] != '\\')
      g_string_append_c(lua, bytes[i]);
    else
      g_string_append_printf(lua, "\\%03u", (unsigned char)bytes[i]);
  }
  g_string_append_c(lua, '"');
}

void structdb_lua_text(GString *lua, const char *key, const char *text) {
  if (!text)
    return;
  g_string_append_printf(lua, "%s=", key);
  structdb_lua_string(lua, text, strlen(text));
  g_string_append_c(lua, ',');
}

void structdb_lua_flag(GString *lua, const char *key, bool is_set) {
  if (is_set)
    g_string_append_printf(lua, "%s=true,", key);
}

void structdb_lua_integer(GString *lua, const char *key, int64_t number) {
  g_string_append_printf(lua, "%s=%" PRId64 ",", key, number);
}

void structdb_lua_real(GString *lua, const char *key, double number) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  g_string_append_printf(lua, "%s=%s,", key,
                         isinf(number) ? (number < 0 ? "-math.huge" : "math.huge")
                                       : g_ascii_dtostr(text, sizeof text, number));
}

void structdb_lua_hex(GString *lua, const char *key, uint64_t number) {
  g_string_append_printf(lua, "%s=\"%016" PRIx64 "\",", key, number);
}
