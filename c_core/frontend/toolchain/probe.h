/* Asks a compiler about itself: once through its preprocessor, once through its assembly. */
#ifndef STRUCTDB_FRONTEND_TOOLCHAIN_PROBE_H
#define STRUCTDB_FRONTEND_TOOLCHAIN_PROBE_H

#include "frontend/toolchain/compilation.h"
#include "frontend/toolchain/profile.h"

G_BEGIN_DECLS

/* The profile has no folders yet: see search.h. */
structdb_profile *structdb_profile_probe(const structdb_compilation *compilation, GError **error);

G_END_DECLS
#endif
