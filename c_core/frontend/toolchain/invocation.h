/* A GCC or Clang command line, less its inputs and outputs. What its other flags mean is for the
 * compiler to say: see compilation.h. */
#ifndef STRUCTDB_FRONTEND_TOOLCHAIN_INVOCATION_H
#define STRUCTDB_FRONTEND_TOOLCHAIN_INVOCATION_H

#include "library/base/fail.h"

G_BEGIN_DECLS

typedef struct structdb_invocation {
  char *compiler; /* without ccache and its like; a path if it could be found */
  char *folder;
  char *output;           /* from -o, or NULL */
  GPtrArray *environment; /* changes, as structdb_process_run_with takes them */
  GPtrArray *inputs;      /* as written */
  GPtrArray *languages;   /* for each input the -x that it stands under, or ""; then the last -x */
  GPtrArray *flags; /* in order, without those for warnings, debugging, linking and side files */
  bool compiles;    /* false for -E, -M, -fsyntax-only and their like */
} structdb_invocation;

structdb_invocation *structdb_invocation_parse(const GPtrArray *command, const char *folder,
                                               GError **error);
void structdb_invocation_free(structdb_invocation *invocation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(structdb_invocation, structdb_invocation_free)

/* Removes each flag that one of the `patterns` matches, with its value. A pattern is a glob, and
 * `-mfix` also matches `-mfix=1`. The list may be NULL. */
void structdb_invocation_drop_flags(structdb_invocation *invocation, char *const *patterns);

/* Makes the paths in a command absolute, where they name something from `folder`. */
void structdb_command_anchor(GPtrArray *words, const char *folder);

/* What -x says of the file, or NULL. */
const char *structdb_invocation_stated_language(const structdb_invocation *invocation,
                                                const char *file);

/* "c", "c++", "objective-c", "objective-c++", "cpp-output" or "c++-cpp-output"; NULL for assembly
 * and all else. */
const char *structdb_invocation_language(const structdb_invocation *invocation, const char *file);

G_END_DECLS
#endif
