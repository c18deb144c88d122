/* Where a compilation looks for headers, as the compiler itself lists it. So CPATH, -iwithprefix
 * and paths in the system root mean what they mean there. */
#ifndef STRUCTDB_FRONTEND_TOOLCHAIN_SEARCH_H
#define STRUCTDB_FRONTEND_TOOLCHAIN_SEARCH_H

#include "frontend/toolchain/compilation.h"
#include "frontend/toolchain/profile.h"

/* Replaces the profile's system folders. Adds the project's own to `flags`, as Clang takes them. */
bool structdb_search_learn(structdb_profile *profile, const structdb_compilation *compilation,
                           GPtrArray *flags, GError **error);

#endif
