/* Lua's literals. Each function appends `key=VALUE,` to a table that is being written. */
#ifndef STRUCTDB_TOOLS_EXPORT_LITERALS_H
#define STRUCTDB_TOOLS_EXPORT_LITERALS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* These two write nothing for NULL and false, which Lua reads as nil. A text may hold any
 * bytes, and is written in printable ASCII. */
void structdb_lua_text(GString *lua, const char *key, const char *text);
void structdb_lua_flag(GString *lua, const char *key, bool is_set);

void structdb_lua_integer(GString *lua, const char *key, int64_t number);
void structdb_lua_real(GString *lua, const char *key, double number);

/* As the string that Wireshark's UInt64:tohex gives, since a Lua number has only 53 bits. */
void structdb_lua_hex(GString *lua, const char *key, uint64_t number);

#endif
