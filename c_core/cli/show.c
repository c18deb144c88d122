#include "cli/cli.h"
#include "library/model/lookup.h"
#include "tools/views/views.h"

#include <string.h>
#include <unistd.h>

static void print_json(json_t *json) {
  json_dumpf(json, stdout, JSON_INDENT(2));
  json_decref(json);
  putchar('\n');
}

static void list(const structdb_db *db, const char *pattern, bool all, int order, bool json,
                 structdb_style style) {
  g_autoptr(GPtrArray) types = structdb_select_types(db, pattern, all, (structdb_order)order);
  if (!json) {
    structdb_show_list(types, style, stdout);
    if (!pattern)
      structdb_show_protocols(db, stdout);
    return;
  }
  json_t *array = json_array();
  for (size_t i = 0; i < types->len; i++)
    json_array_append_new(array, structdb_type_json(db, types->pdata[i], style.expand, false));
  print_json(array);
}

static bool wants_colour(void) {
  const char *no_colour = g_getenv("NO_COLOR");
  if (no_colour && *no_colour)
    return false;
  return isatty(STDOUT_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static int run(structdb_call *call) {
  char *format = NULL;
  char *sort = NULL;
  gboolean expand = FALSE;
  gboolean all = FALSE;
  const GOptionEntry entries[] = {
      STRUCTDB_FLAG("expand", &expand, "Open nested records"),
      STRUCTDB_TEXT("format", 'f', &format, "FORMAT", "text (the default) or json"),
      STRUCTDB_TEXT("sort", 0, &sort, "ORDER", "List by name (the default), size or wasted"),
      STRUCTDB_FLAG("all", &all, "Also list typedefs, nameless members and undefined types"),
      {0}};
  if (!structdb_cli_parse(call, entries, 1, 2))
    return STRUCTDB_EXIT_FAILED;
  int json =
      structdb_cli_choice(call, "--format", format, (const char *const[]){"text", "json", NULL});
  int order = structdb_cli_choice(call, "--sort", sort,
                                  (const char *const[]){"name", "size", "wasted", NULL});
  g_autoptr(structdb_db) db = structdb_cli_open(call, call->operands[0]);
  if (!db)
    return STRUCTDB_EXIT_FAILED;
  structdb_style style = {wants_colour(), expand};
  const char *name = call->operands[1];
  const structdb_protocol *protocol = name ? structdb_db_protocol(db, name) : NULL;
  if (protocol && json)
    print_json(structdb_protocol_json(db, protocol));
  else if (protocol)
    structdb_show_protocol(db, protocol, stdout);
  if (protocol)
    return STRUCTDB_EXIT_OK;
  /* An id such as typeof(*handle) looks like a pattern, so it gets the first try. */
  const structdb_type *type =
      name ? structdb_db_lookup(db, name, strpbrk(name, "*?[") ? NULL : &call->error) : NULL;
  if (type && json)
    print_json(structdb_type_json(db, type, true, expand));
  else if (type)
    structdb_show_type(type, style, stdout);
  else if (!call->error)
    list(db, name, all, order, json, style);
  return STRUCTDB_EXIT_OK;
}

const structdb_command structdb_command_show = {
    "show", "DB [TYPE_PROTOCOL_OR_PATTERN]", "List types, or print one with its layout",
    "structdb show firmware.xml 'motor*' --sort wasted\n  structdb show firmware.xml motor_status "
    "--expand",
    run};
