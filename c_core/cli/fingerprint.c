#include "base/output.h"
#include "cli/cli.h"

#include <string.h>

/* Macros only: a type in here would change the fingerprint that it states. */
static char *header_text(const char *fingerprint) {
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

static int run(structdb_call *call) {
  gboolean header = FALSE;
  char *output = NULL;
  const GOptionEntry entries[] = {
      STRUCTDB_FLAG("header", &header, "Write a C header that firmware can send it from"),
      STRUCTDB_TEXT("output", 'o', &output, "FILE", "Where to write (default: standard output)"),
      {0}};
  if (!structdb_cli_parse(call, entries, NULL, 1, 1) ||
      !structdb_cli_protect(call, output, call->operands[0]))
    return STRUCTDB_EXIT_FAILED;
  g_autoptr(structdb_db) db = structdb_cli_open(call, call->operands[0]);
  if (!db)
    return STRUCTDB_EXIT_FAILED;
  g_autofree char *text =
      header ? header_text(db->fingerprint) : g_strconcat(db->fingerprint, "\n", NULL);
  structdb_output_write(output, text, strlen(text), &call->error);
  return STRUCTDB_EXIT_OK;
}

const structdb_command structdb_command_fingerprint = {
    "fingerprint", "DB", "Print the number that ties a database to its firmware",
    "structdb fingerprint firmware.xml --header -o structdb_fingerprint.h", run};
