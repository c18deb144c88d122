#include "cli/live.h"

enum { DEFAULT_LIMIT_SECONDS = 5 };

void structdb_cli_read_live(structdb_call *call, const structdb_live_request *asked,
                            structdb_peek_options *options) {
  options->probe =
      (structdb_probe_options){.gdb = asked->gdb,
                               .openocd = asked->openocd,
                               .limit_seconds = DEFAULT_LIMIT_SECONDS,
                               .allows_halts = asked->allows_halts,
                               .resuming = asked->resume      ? STRUCTDB_RESUME_ALWAYS
                                           : asked->no_resume ? STRUCTDB_RESUME_NEVER
                                                              : STRUCTDB_RESUME_IF_IT_RAN,
                               .report = structdb_cli_report};
  options->allows_mismatch = asked->allows_mismatch;
  options->allows_uncertain = asked->allows_uncertain;
  options->count = UINT64_MAX;
  options->out = stdout;
  if (asked->timeout)
    options->probe.limit_seconds = structdb_cli_seconds(call, "--timeout", asked->timeout);
  if (asked->gdb && asked->openocd)
    structdb_cli_misuse(call, "--gdb cannot go with --openocd");
  if (asked->resume && asked->no_resume)
    structdb_cli_misuse(call, "--resume cannot go with --no-resume");
  if (!asked->gdb && (asked->resume || asked->no_resume))
    structdb_cli_misuse(call, "--resume and --no-resume need --gdb HOST:PORT");
}
