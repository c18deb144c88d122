/* The command that runs the checker on a unit. */
#ifndef STRUCTDB_TOOLS_SCAN_COMMAND_H
#define STRUCTDB_TOOLS_SCAN_COMMAND_H

#include "tools/scan/setup.h"

typedef struct structdb_checker_run {
  const char *clang, *plugin, *root;
  const char *chunk_folder;
  const char *questions;       /* a file of a config's, or NULL */
  const char *html, *disabled; /* as in structdb_scan_options */
  bool calls, pedantic, variables;
} structdb_checker_run;

/* The Clang command for a unit, less its manifest. */
GPtrArray *structdb_scan_clang_command(const structdb_checker_run *run, const structdb_unit *unit,
                                       const structdb_setup *setup);

/* The one for a batch of units with that setup, which the file at `batch` names. */
GPtrArray *structdb_scan_batch_command(const structdb_checker_run *run, const structdb_setup *setup,
                                       const char *batch);

#endif
