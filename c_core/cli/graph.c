#include "cli/cli.h"
#include "host/dot.h"
#include "library/model/lookup.h"
#include "tools/views/views.h"

static int run(structdb_call *call) {
  char *output = NULL;
  char *format = NULL;
  int depth = -1;
  gboolean users = FALSE;
  const GOptionEntry entries[] = {
      STRUCTDB_TEXT("output", 'o', &output, "FILE",
                    "A .dot, .svg or .png file (default: standard output)"),
      STRUCTDB_TEXT("format", 'f', &format, "FORMAT",
                    "dot, svg or png, whatever the file is named"),
      {"depth", 0, 0, G_OPTION_ARG_INT, &depth, "Follow at most N links from TYPE", "N"},
      STRUCTDB_FLAG("used-by", &users, "Draw what contains or points to TYPE instead"),
      {0}};
  if (!structdb_cli_parse(call, entries, 1, 2) ||
      !structdb_cli_protect(call, output, call->operands[0]))
    return STRUCTDB_EXIT_FAILED;
  g_autoptr(structdb_db) db = structdb_cli_open(call, call->operands[0]);
  const structdb_type *root =
      db && call->operands[1] ? structdb_db_lookup(db, call->operands[1], &call->error) : NULL;
  if (call->error)
    return STRUCTDB_EXIT_FAILED;
  g_autofree char *dot = structdb_type_graph(db, root, depth, users);
  structdb_dot_write(dot, output, format, &call->error);
  return STRUCTDB_EXIT_OK;
}

const structdb_command structdb_command_graph = {
    "graph", "DB [TYPE]", "Draw which types contain and point to which",
    "structdb graph firmware.xml motor_status -o types.svg", run};
