/* Asks a compiler about itself: once through its preprocessor, once through its assembly. */
#ifndef STRUCTDB_FRONTEND_TOOLCHAIN_PROBE_H
#define STRUCTDB_FRONTEND_TOOLCHAIN_PROBE_H

#include "frontend/toolchain/compilation.h"
#include "frontend/toolchain/profile.h"

G_BEGIN_DECLS

/* The profile has no folders yet: see search.h. */
structdb_profile *structdb_profile_probe(const structdb_compilation *compilation, GError **error);

/* Applies a command's -D and -U flags to the macros that a unit sees. What the profile knows of the
 * compiler stays as it is, so `-D__clang__` does not make GCC's layouts Clang's. */
bool structdb_profile_define(structdb_profile *profile, const GPtrArray *definitions,
                             const char *folder, GError **error);

G_END_DECLS
#endif
