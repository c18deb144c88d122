/* Response files. They are opened here and not by the driver, which would pass their include
 * paths on in a temporary file of its own. */
#ifndef STRUCTDB_FRONTEND_TOOLCHAIN_RESPONSE_H
#define STRUCTDB_FRONTEND_TOOLCHAIN_RESPONSE_H

#include "library/base/fail.h"

/* Adds `words`, which end with NULL, to `expanded`, with each @FILE replaced by what it holds. */
bool structdb_responses_expand(char *const *words, const char *folder, GPtrArray *expanded,
                               GError **error);

/* Splits text as GCC does: quotes of either kind group, and a backslash protects any character.
 * Unlike a shell it has no comments. The driver's -### prints commands in this way too. */
char **structdb_response_split(const char *text);

#endif
