/* A flag is modelled, or known to be harmless, or it makes layouts uncertain. */
#ifndef STRUCTDB_FRONTEND_TOOLCHAIN_HARMLESS_H
#define STRUCTDB_FRONTEND_TOOLCHAIN_HARMLESS_H

#include "frontend/toolchain/profile.h"

G_BEGIN_DECLS

/* Why the profile's flags leave no layout certain, or "". The caller frees it. */
char *structdb_flags_doubt(const structdb_profile *profile);

/* For an option of `#pragma GCC optimize`, given as a flag. It may run the compiler. */
bool structdb_optimization_is_harmless(const structdb_profile *profile, const char *flag);

G_END_DECLS
#endif
