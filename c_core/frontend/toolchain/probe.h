/* Asks a compiler about itself: once through its preprocessor, once through its assembly. */
#ifndef STRUCTDB_FRONTEND_TOOLCHAIN_PROBE_H
#define STRUCTDB_FRONTEND_TOOLCHAIN_PROBE_H

#include "frontend/toolchain/invocation.h"
#include "frontend/toolchain/profile.h"

G_BEGIN_DECLS

/* Fails, saying what the user can do, if it is not GCC or Clang. */
structdb_profile *structdb_profile_probe(const structdb_invocation *invocation,
                                         const char *language, GError **error);

G_END_DECLS
#endif
