#include "tools/views/views.h"

/* Macros only: a type in here would change the fingerprint that it states. */
char *structdb_fingerprint_header(const char *fingerprint) {
  GString *text = g_string_new(NULL);
  g_string_printf(text,
                  "/* Written by structdb. It names the database that decodes this firmware. */\n"
                  "#ifndef STRUCTDB_FINGERPRINT\n"
                  "#define STRUCTDB_FINGERPRINT 0x%sULL\n"
                  "#define STRUCTDB_FINGERPRINT_TEXT \"%s\"\n"
                  "#define STRUCTDB_FINGERPRINT_BYTES {",
                  fingerprint, fingerprint);
  for (const char *pair = fingerprint; *pair; pair += 2)
    g_string_append_printf(text, "0x%.2s%s", pair, pair[2] ? ", " : "}\n#endif\n");
  return g_string_free(text, FALSE);
}
