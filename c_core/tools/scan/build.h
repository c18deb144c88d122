/* Learns a tree's compile commands by watching its own build. */
#ifndef STRUCTDB_TOOLS_SCAN_BUILD_H
#define STRUCTDB_TOOLS_SCAN_BUILD_H

#include "library/base/fail.h"

/* Runs `command` and appends each run of `compiler`, or of its C++ twin, to the file `log`. */
bool structdb_build_watch(char *const *command, const char *compiler, const char *log,
                          int *wait_status, GError **error);

/* Folds a log into the compilation database at `path`, which carries the units of earlier builds.
 * Adds to `unseen` each object that was linked though no recorded compile made it. */
bool structdb_build_update(const char *log, const char *path, GPtrArray *unseen, GError **error);

#endif
