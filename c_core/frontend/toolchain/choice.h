/* The firmware's compiler, where the checker runs with no `scan` to ask one for it. It is the first
 * of these: the option Compiler, scan-build's compiler, the source's entry in a compile database,
 * and `compiler` in structdb.yaml. */
#ifndef STRUCTDB_FRONTEND_TOOLCHAIN_CHOICE_H
#define STRUCTDB_FRONTEND_TOOLCHAIN_CHOICE_H

#include "frontend/toolchain/profile.h"

G_BEGIN_DECLS

/* What the checker was told. */
typedef struct structdb_clang_settings {
  const char *option;          /* Compiler; may be "" */
  const GPtrArray *configured; /* the words of structdb.yaml's `compiler`, or NULL */
  const char *source;
  /* Clang's own. A compiler that is named without the build's command gets them too. */
  const char *language;
  const char *triple, *cpu, *abi; /* the last two may be "" */
  unsigned pack_bytes;
  bool short_enums;
} structdb_clang_settings;

/* It owns all that it holds. */
typedef struct structdb_compiler_choice {
  bool is_known;             /* something names the compiler */
  structdb_profile *profile; /* NULL if nothing does, or if it is this Clang with its own flags */
  /* Each list has a flag and its path in turn: -I or -iquote, and -include or -imacros. */
  GPtrArray *folders, *forced_files;
  /* The command's -D and -U, as lines. The profile is made without them, so `-D__clang__` does not
   * make GCC's layouts Clang's. */
  GString *directives;
  bool replaces_clangs_flags; /* Clang was given only a part of that same command */
} structdb_compiler_choice;

/* Call structdb_compiler_choice_deinit even if this fails. */
bool structdb_compiler_choose(structdb_compiler_choice *choice,
                              const structdb_clang_settings *settings, GError **error);
void structdb_compiler_choice_deinit(structdb_compiler_choice *choice);

G_END_DECLS
#endif
