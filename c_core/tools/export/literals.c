#include "tools/export/literals.h"

#include <inttypes.h>
#include <math.h>

void structdb_lua_text(GString *lua, const char *key, const char *text) {
  if (!text)
    return;
  g_string_append_printf(lua, "%s=\"", key);
  for (const char *at = text; *at; at++) {
    if (g_ascii_isprint(*at) && *at != '"' && *at != '\\')
      g_string_append_c(lua, *at);
    else
      g_string_append_printf(lua, "\\%03u", (unsigned char)*at);
  }
  g_string_append(lua, "\",");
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
