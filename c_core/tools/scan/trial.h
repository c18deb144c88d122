/* A scan of a small file, which proves that the plugin loads and that a compiler can be asked. */
#ifndef STRUCTDB_TOOLS_SCAN_TRIAL_H
#define STRUCTDB_TOOLS_SCAN_TRIAL_H

#include "library/base/fail.h"

/* Describes the target that was found; the caller frees the text. NULL is our own Clang. */
char *structdb_scan_trial(char *compiler, char **flags, GError **error);

#endif
