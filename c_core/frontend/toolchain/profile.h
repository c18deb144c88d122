/* A profile is all that was learnt by asking one compiler with one set of flags. `scan` asks once,
 * and hands the answer to every unit in a file. */
#ifndef STRUCTDB_FRONTEND_TOOLCHAIN_PROFILE_H
#define STRUCTDB_FRONTEND_TOOLCHAIN_PROFILE_H

#include "frontend/layout/abi.h"
#include "library/base/fail.h"

G_BEGIN_DECLS

/* It owns all that it holds. */
typedef struct structdb_profile {
  char *target;       /* the compiler's own name for it */
  char *macros;       /* a "#define" line for each that is predefined */
  GPtrArray *folders; /* where it looks for <headers> */
  GPtrArray *flags;   /* what the driver passed to the compiler proper */
  GTree *facts;       /* what the probe measured, such as "size_int", to its number */
} structdb_profile;

structdb_profile *structdb_profile_create(void);
void structdb_profile_free(structdb_profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(structdb_profile, structdb_profile_free)

/* Writes it into `folder`, named by its contents. The caller frees the path. */
char *structdb_profile_write(const structdb_profile *profile, const char *folder, GError **error);
structdb_profile *structdb_profile_read(const char *path, GError **error);

/* The value of an integer macro; 1 for any other that is defined; else 0. */
long structdb_profile_macro(const structdb_profile *profile, const char *name);

/* The last flag that matches either pattern, if it matches `on`; else NULL. `off` may be NULL. */
const char *structdb_profile_flag(const structdb_profile *profile, const char *on, const char *off);

/* The names that the probe gives to each structdb_scalar. */
extern const char *const structdb_scalar_names[STRUCTDB_SCALAR_COUNT];

void structdb_profile_abi(const structdb_profile *profile, structdb_abi *abi);

/* Clang's name for the compiler's target. The caller frees it. */
char *structdb_profile_triple(const structdb_profile *profile);

G_END_DECLS
#endif
