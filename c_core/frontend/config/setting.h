/* Errors about a setting, which start with its file and line. */
#ifndef STRUCTDB_FRONTEND_CONFIG_SETTING_H
#define STRUCTDB_FRONTEND_CONFIG_SETTING_H

#include "frontend/config/config.h"

/* Each of these returns false. */
bool structdb_setting_fail(structdb_setting setting, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
bool structdb_setting_blame(structdb_setting setting, GError **error);

/* The index of its text among `words`, which may hold NULLs; else -1, and an error that names the
 * nearest. `what` is such as "a framing". */
int structdb_setting_choose(structdb_setting setting, const char *what, const char *const *words,
                            size_t count, GError **error);

#endif
