#include "cli/cli.h"
#include "host/output.h"
#include "tools/views/views.h"

static int run(structdb_call *call) {
  char *path = NULL;
  const GOptionEntry entries[] = {
      STRUCTDB_TEXT("output", 'o', &path, "PAGE", "The page to write (default: standard output)"),
      {0}};
  if (!structdb_cli_parse(call, entries, 1, 1) ||
      !structdb_cli_protect(call, path, call->operands[0]))
    return STRUCTDB_EXIT_FAILED;
  g_autoptr(structdb_db) db = structdb_cli_open(call, call->operands[0]);
  structdb_output output;
  if (!db || !structdb_output_open(&output, path, &call->error))
    return STRUCTDB_EXIT_FAILED;
  g_autofree char *title = g_path_get_basename(call->operands[0]);
  structdb_report_write(db, title, output.stream);
  structdb_output_commit(&output, &call->error);
  return STRUCTDB_EXIT_OK;
}

const structdb_command structdb_command_report = {
    "report", "DB", "Write one HTML page that shows every type",
    "structdb report firmware.xml -o firmware.html", run};
