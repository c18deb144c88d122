/* The options that reach a live target, which `peek`, `poke` and `monitor` share. */
#ifndef STRUCTDB_CLI_LIVE_H
#define STRUCTDB_CLI_LIVE_H

#include "cli/cli.h"
#include "tools/peek/options.h"

typedef struct structdb_live_request {
  char *gdb, *openocd, *timeout;
  gboolean resume, no_resume, allows_mismatch, allows_halts, allows_uncertain;
} structdb_live_request;

#define STRUCTDB_LIVE_OPTIONS(asked)                                                               \
  STRUCTDB_TEXT("openocd", 0, &(asked).openocd, "HOST:PORT",                                       \
                "OpenOCD's Tcl port, usually 6666, which needs no halt"),                          \
      STRUCTDB_TEXT("gdb", 0, &(asked).gdb, "HOST:PORT",                                           \
                    "A GDB server, such as pyOCD, J-Link or QEMU"),                                \
      STRUCTDB_FLAG("resume", &(asked).resume,                                                     \
                    "Let the target run afterwards, however it was found"),                        \
      STRUCTDB_FLAG("no-resume", &(asked).no_resume, "Leave the target halted"),                   \
      STRUCTDB_FLAG(                                                                               \
          "allow-mismatch", &(asked).allows_mismatch,                                              \
          "Do not check that the database, the ELF file and the memory are of one build")

#define STRUCTDB_LIVE_TIMEOUT(asked)                                                               \
  STRUCTDB_TEXT("timeout", 0, &(asked).timeout, "SECONDS",                                         \
                "Time limit for each of the server's answers (default: 5)")

#define STRUCTDB_ALLOW_HALT(target)                                                                \
  STRUCTDB_FLAG("allow-halt", target, "Let a GDB server halt the target for each sample")

/* Fills in what those options say, and the defaults. A misuse sets the call's error. */
void structdb_cli_read_live(structdb_call *call, const structdb_live_request *asked,
                            structdb_peek_options *options);

#endif
