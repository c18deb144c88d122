#include "tools/monitor/monitor.h"

#include "cli/live.h"
#include "cli/source.h"

static const double usual_period_seconds = 0.1;

typedef struct request {
  structdb_source_request source;
  structdb_live_request live;
  char *listen, *program, *watch;
  gboolean no_open, allows_send, raw;
} request;

static void read_variables(structdb_call *call, const request *asked,
                           structdb_peek_options *options) {
  *options =
      (structdb_peek_options){.program = asked->program, .watch_seconds = usual_period_seconds};
  structdb_cli_read_live(call, &asked->live, options);
  if (asked->watch)
    options->watch_seconds = structdb_cli_seconds(call, "--watch", asked->watch);
  if (!asked->program != !structdb_peek_is_live(options) || (asked->watch && !asked->program))
    structdb_cli_misuse(call, "variables need both --elf and a live target, by --openocd or --gdb");
}

static int run(structdb_call *call) {
  request asked = {0};
  structdb_cli_source_init(call, &asked.source);
  const GOptionEntry entries[] = {
      STRUCTDB_TEXT("listen", 0, &asked.listen, "PORT",
                    "The page's port on loopback (default: any that is free)"),
      STRUCTDB_FLAG("no-open", &asked.no_open, "Only print the page's address"),
      STRUCTDB_FLAG("allow-send", &asked.allows_send, "Let the page send messages to the device"),
      STRUCTDB_FLAG("raw", &asked.raw, "Show numbers as they are stored, unscaled"),
      STRUCTDB_ALLOW_UNCERTAIN(&asked.live.allows_uncertain),
      STRUCTDB_TEXT("elf", 0, &asked.program, "FILE",
                    "The firmware, whose variables can then be plotted too"),
      STRUCTDB_TEXT("watch", 0, &asked.watch, "SECONDS", "Sample them this often (default: 0.1)"),
      STRUCTDB_LIVE_OPTIONS(asked.live),
      STRUCTDB_ALLOW_HALT(&asked.live.allows_halts),
      {0}};
  if (!structdb_cli_parse(call, entries, 2, 3))
    return STRUCTDB_EXIT_FAILED;
  structdb_monitor_options options = {
      .database = call->operands[0],
      .subject = call->operands[1],
      .flags = (asked.raw ? STRUCTDB_DECODE_RAW : 0U) |
               (asked.live.allows_uncertain ? STRUCTDB_DECODE_ALLOW_UNCERTAIN : 0U),
      .port = (uint16_t)structdb_cli_number(call, "--listen", asked.listen, 0, UINT16_MAX),
      .opens_browser = !asked.no_open,
      .allows_send = asked.allows_send,
      .report = structdb_cli_report};
  read_variables(call, &asked, &options.variables);
  if (call->error ||
      !structdb_cli_source_options(call, &asked.source, call->operands[2], &options.source))
    return STRUCTDB_EXIT_FAILED;
  options.source.input.flushes_output = false;
  return structdb_monitor(&options, &call->error) ? STRUCTDB_EXIT_OK : STRUCTDB_EXIT_FAILED;
}

const structdb_command structdb_command_monitor = {
    "monitor", "DB TYPE_OR_PROTOCOL [SOURCE]", "Show a link or a capture in the browser",
    "structdb monitor firmware.xml telemetry /dev/ttyUSB0 --baud 115200 --allow-send\n"
    "  structdb monitor firmware.xml tlog flight.tlog",
    run};
