#include "tools/peek/peek.h"
#include "cli/live.h"

typedef struct request {
  structdb_live_request live;
  char *core, *format, *follow, *watch, *count;
  char **dumps, **against;
  gboolean lists, shows_hex;
} request;

static void check_combinations(structdb_call *call, const request *asked,
                               const structdb_peek_options *options) {
  bool is_live = structdb_peek_is_live(options);
  if (options->follow && options->format == STRUCTDB_FORMAT_CSV)
    structdb_cli_misuse(call, "CSV has fixed columns, so it cannot go with --follow; name the "
                              "members, as in list->next->id");
  if (is_live && (asked->dumps || asked->core))
    structdb_cli_misuse(call, "a live target cannot go with --memory or --core");
  if (!is_live && asked->watch)
    structdb_cli_misuse(call, "--watch needs a live target; give --openocd or --gdb");
  if (!asked->watch && (asked->count || asked->live.allows_halts))
    structdb_cli_misuse(call, "--count and --allow-halt need --watch");
  if ((asked->lists || asked->against) &&
      (asked->watch || asked->follow || (asked->lists && asked->against)))
    structdb_cli_misuse(
        call, "--list and --against cannot go with each other, with --watch or with --follow");
  if (asked->core && asked->against && asked->against[1])
    structdb_cli_misuse(call, "with --core, --against takes one core file");
}

static bool read_options(structdb_call *call, const request *asked,
                         structdb_peek_options *options) {
  if (!structdb_cli_check_operands(call, asked->lists || asked->against ? 2 : 3,
                                   asked->lists ? 3 : G_MAXUINT))
    return false;
  *options = (structdb_peek_options){.program = call->operands[1],
                                     .expressions = call->operands + 2,
                                     .dumps = asked->dumps,
                                     .core = asked->core,
                                     .shows_hex = asked->shows_hex,
                                     .format = structdb_cli_format(call, asked->format)};
  structdb_cli_read_live(call, &asked->live, options);
  options->follow =
      (unsigned)structdb_cli_number(call, "--follow", asked->follow, 0, STRUCTDB_MAX_FOLLOW);
  options->count = structdb_cli_count(call, asked->count);
  options->watch_seconds = structdb_cli_seconds(call, "--watch", asked->watch);
  check_combinations(call, asked, options);
  return !call->error;
}

static int compare(structdb_call *call, const structdb_db *db, const structdb_peek_options *options,
                   char **against) {
  structdb_peek_options later = *options;
  later.probe.gdb = later.probe.openocd = NULL;
  later.core = options->core ? *against : NULL;
  later.dumps = options->core ? NULL : against;
  bool differs = false;
  if (!structdb_peek_compare(db, options, &later, &differs, &call->error))
    return STRUCTDB_EXIT_FAILED;
  return differs ? STRUCTDB_EXIT_FOUND : STRUCTDB_EXIT_OK;
}

static int run(structdb_call *call) {
  request asked = {0};
  const GOptionEntry entries[] = {
      STRUCTDB_LIST("memory", &asked.dumps, "FILE@ADDRESS",
                    "A copy of memory, raw or as text; repeatable"),
      STRUCTDB_TEXT("core", 0, &asked.core, "FILE", "An ELF core file"),
      STRUCTDB_LIVE_OPTIONS(asked.live),
      STRUCTDB_LIVE_TIMEOUT(asked.live),
      STRUCTDB_FLAG("list", &asked.lists, "List the variables, or those that fit a pattern"),
      STRUCTDB_LIST("against", &asked.against, "FILE@ADDRESS",
                    "Show what differs in this later dump or core file; repeatable"),
      STRUCTDB_TEXT("format", 'f', &asked.format, "FORMAT", "text (the default), json or csv"),
      STRUCTDB_FLAG("hex", &asked.shows_hex, "Show integers in hexadecimal"),
      STRUCTDB_TEXT("follow", 0, &asked.follow, "N",
                    "Open pointers to this depth, and show char * as text"),
      STRUCTDB_TEXT("watch", 0, &asked.watch, "SECONDS", "Sample the live target this often"),
      STRUCTDB_TEXT("count", 0, &asked.count, "N", "Stop after N samples"),
      STRUCTDB_ALLOW_HALT(&asked.live.allows_halts),
      STRUCTDB_ALLOW_UNCERTAIN(&asked.live.allows_uncertain),
      {0}};
  structdb_peek_options options;
  if (!structdb_cli_parse(call, entries, 2, G_MAXUINT) || !read_options(call, &asked, &options))
    return STRUCTDB_EXIT_FAILED;
  g_autoptr(structdb_db) db = structdb_cli_open(call, call->operands[0]);
  if (db && asked.against)
    return compare(call, db, &options, asked.against);
  bool ok = db && (asked.lists ? structdb_peek_list : structdb_peek)(db, &options, &call->error);
  return ok ? STRUCTDB_EXIT_OK : STRUCTDB_EXIT_FAILED;
}

const structdb_command structdb_command_peek = {
    "peek", "DB FIRMWARE.elf EXPRESSION...", "Read variables from a dump or a live target",
    "structdb peek firmware.xml firmware.elf --list 'motor*'\n"
    "  structdb peek firmware.xml firmware.elf 'tasks[*].level' --memory ram.bin@0x20000000\n"
    "  structdb peek firmware.xml firmware.elf status.rpm --openocd localhost:6666 --watch 0.5",
    run};
