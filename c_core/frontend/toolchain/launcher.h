/* What may stand before the compiler in a command: ccache and its like, `env`, `cmake -E env`
 * and NAME=VALUE. */
#ifndef STRUCTDB_FRONTEND_TOOLCHAIN_LAUNCHER_H
#define STRUCTDB_FRONTEND_TOOLCHAIN_LAUNCHER_H

#include "library/base/fail.h"

G_BEGIN_DECLS

/* Returns the words from the compiler on. Adds what the others do to the environment to `changes`,
 * as structdb_process_run_with takes them, and replaces `*folder` if they change it. */
char *const *structdb_launchers_skip(char *const *words, GPtrArray *changes, char **folder);

/* ccache and its like. */
bool structdb_is_launcher(const char *word);

G_END_DECLS
#endif
