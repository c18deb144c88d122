#include "cli/live.h"
#include "tools/peek/peek.h"

static int run(structdb_call *call) {
  structdb_live_request asked = {0};
  const GOptionEntry entries[] = {STRUCTDB_LIVE_OPTIONS(asked),
                                  STRUCTDB_LIVE_TIMEOUT(asked),
                                  STRUCTDB_ALLOW_UNCERTAIN(&asked.allows_uncertain),
                                  {0}};
  if (!structdb_cli_parse(call, entries, 3, G_MAXUINT))
    return STRUCTDB_EXIT_FAILED;
  structdb_peek_options options = {.program = call->operands[1], .expressions = call->operands + 2};
  structdb_cli_read_live(call, &asked, &options);
  if (!structdb_peek_is_live(&options))
    structdb_cli_misuse(call, "it needs a live target; give --openocd or --gdb");
  g_autoptr(structdb_db) db = structdb_cli_open(call, call->operands[0]);
  return db && structdb_poke(db, &options, &call->error) ? STRUCTDB_EXIT_OK : STRUCTDB_EXIT_FAILED;
}

const structdb_command structdb_command_poke = {
    "poke", "DB FIRMWARE.elf EXPRESSION=VALUE...", "Write variables on a live target",
    "structdb poke firmware.xml firmware.elf pid.kp=0.25 drive.mode=MODE_IDLE --openocd "
    "localhost:6666",
    run};
