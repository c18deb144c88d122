#include "cli/cli.h"
#include "host/output.h"
#include "tools/views/views.h"

#include <string.h>

static int run(structdb_call *call) {
  gboolean header = FALSE;
  gboolean messages = FALSE;
  char *output = NULL;
  const GOptionEntry entries[] = {
      STRUCTDB_FLAG("header", &header, "Write a C header that firmware can send it from"),
      STRUCTDB_FLAG("messages", &messages,
                    "Cover only the messages, what they hold, and the protocols"),
      STRUCTDB_TEXT("output", 'o', &output, "FILE", "Where to write (default: standard output)"),
      {0}};
  if (!structdb_cli_parse(call, entries, 1, 1) ||
      !structdb_cli_protect(call, output, call->operands[0]))
    return STRUCTDB_EXIT_FAILED;
  g_autoptr(structdb_db) db = structdb_cli_open(call, call->operands[0]);
  if (!db)
    return STRUCTDB_EXIT_FAILED;
  const char *digits = messages ? db->messages_fingerprint : db->fingerprint;
  if (!digits) {
    structdb_error_set(&call->error,
                       "%s has no id= hint and no protocol, so --messages would cover nothing",
                       call->operands[0]);
    return STRUCTDB_EXIT_FAILED;
  }
  if (messages && !db->protocols->len)
    structdb_cli_report("note", "no protocol is stored, so the frame's header is not covered");
  g_autofree char *text =
      header ? structdb_fingerprint_header(digits) : g_strconcat(digits, "\n", NULL);
  structdb_output_write(output, text, strlen(text), &call->error);
  return STRUCTDB_EXIT_OK;
}

const structdb_command structdb_command_fingerprint = {
    "fingerprint", "DB", "Print the number that ties a database to its firmware",
    "structdb fingerprint firmware.xml --header -o structdb_fingerprint.h", run};
