/* A profile is all that was learnt by asking one compiler with one set of flags. `scan` asks once,
 * and hands the answer to every unit in a file. */
#ifndef STRUCTDB_FRONTEND_TOOLCHAIN_PROFILE_H
#define STRUCTDB_FRONTEND_TOOLCHAIN_PROFILE_H

#include "frontend/layout/abi.h"
#include "library/base/fail.h"

G_BEGIN_DECLS

/* The compiler that the source was written for, if it is not the one that was asked. */
typedef enum structdb_dialect {
  STRUCTDB_DIALECT_NONE,
  STRUCTDB_DIALECT_IAR,
  STRUCTDB_DIALECT_KEIL
} structdb_dialect;

/* It owns all that it holds. */
typedef struct structdb_profile {
  char *target;                 /* the compiler's own name for it */
  char *macros;                 /* a "#define" line for each that is predefined */
  char *visible_macros;         /* those of them that a unit sees, which -undef makes fewer */
  char *doubt;                  /* why no layout under these flags can be trusted; else "" */
  GPtrArray *folders;           /* where it looks for system headers */
  GPtrArray *toolchain_folders; /* those of them that no -isystem or its like has added */
  GPtrArray *program, *flags, *environment; /* how to run the compiler proper, to ask it more */
  GTree *facts; /* what was measured or asked, such as "size_int", to its number */
  char *path;   /* that it was read from, or NULL */
  structdb_dialect dialect;
  bool is_preprocessed; /* the unit is a .i file */
} structdb_profile;

structdb_profile *structdb_profile_create(void);
void structdb_profile_free(structdb_profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(structdb_profile, structdb_profile_free)

/* Writes it into `folder`, named by its contents. The caller frees the path. */
char *structdb_profile_write(const structdb_profile *profile, const char *folder, GError **error);
structdb_profile *structdb_profile_read(const char *path, GError **error);

/* The value of an integer macro; 1 for any other that is defined; else 0. */
long structdb_profile_macro(const structdb_profile *profile, const char *name);

/* The text of a macro up to the end of its line, or NULL. The caller frees it. */
char *structdb_profile_macro_text(const structdb_profile *profile, const char *name);

/* Adds each `"fact:NAME NUMBER` in the compiler's output. Any marks before the number are skipped.
 */
void structdb_profile_read_facts(structdb_profile *profile, const char *output);

/* 0 if it was not measured. */
uint64_t structdb_profile_fact(const structdb_profile *profile, const char *format, ...)
    G_GNUC_PRINTF(2, 3);

/* What follows the last flag that starts with `name`, such as "-finput-charset="; else NULL. */
const char *structdb_profile_flag_value(const structdb_profile *profile, const char *name);

/* The last flag that matches either pattern, if it matches `on`; else NULL. `off` may be NULL. */
const char *structdb_profile_flag(const structdb_profile *profile, const char *on, const char *off);

structdb_abi structdb_profile_abi(const structdb_profile *profile);

/* The compiler's target, named as Clang would name it. The caller frees it. */
char *structdb_profile_triple(const structdb_profile *profile);

G_END_DECLS
#endif
