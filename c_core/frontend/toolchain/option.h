/* The checker's option Compiler, which names a compiler where there is no `scan` to ask it. */
#ifndef STRUCTDB_FRONTEND_TOOLCHAIN_OPTION_H
#define STRUCTDB_FRONTEND_TOOLCHAIN_OPTION_H

#include "frontend/toolchain/profile.h"

G_BEGIN_DECLS

/* What Clang itself was told. The compiler gets it too, unless the option says otherwise. */
typedef struct structdb_clang_settings {
  const char *language;
  const char *triple, *cpu, *abi; /* the last two may be "" */
  unsigned pack_bytes;
  bool short_enums;
} structdb_clang_settings;

structdb_profile *structdb_option_probe(const char *command,
                                        const structdb_clang_settings *settings, GError **error);

G_END_DECLS
#endif
