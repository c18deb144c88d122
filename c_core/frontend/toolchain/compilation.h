/* What a command line comes to, as the compiler's own driver resolves it with -###. Long options,
 * -Wp, and spec files have all become plain flags, in the order in which they count. */
#ifndef STRUCTDB_FRONTEND_TOOLCHAIN_COMPILATION_H
#define STRUCTDB_FRONTEND_TOOLCHAIN_COMPILATION_H

#include "frontend/toolchain/invocation.h"

G_BEGIN_DECLS

/* It owns all that it holds but the invocation. */
typedef struct structdb_compilation {
  char *target;                          /* the compiler's own name for it */
  const structdb_invocation *invocation; /* lent */
  const char *language;                  /* never a preprocessed one */
  bool is_clang, is_preprocessed;
  GPtrArray *program; /* the compiler proper, after any -wrapper */
  GPtrArray *macros;  /* -D, -U, -imacros and -include, each followed by its value */
  GPtrArray *machine; /* all else that may matter, but for -I and its like */
  GPtrArray *search;  /* `machine` with -I and its like in their places */
} structdb_compilation;

/* Fails, saying what the user can do, if the compiler is not GCC or Clang. */
structdb_compilation *structdb_compilation_resolve(const structdb_invocation *invocation,
                                                   const char *language, GError **error);
void structdb_compilation_free(structdb_compilation *compilation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(structdb_compilation, structdb_compilation_free)

/* Appends the #define or #undef line that does what a -D or -U flag with this value does. */
void structdb_append_directive(GString *directives, const char *flag, const char *value);

/* Adds the variables that GCC's driver sets for the compiler proper. A toolchain that was unpacked
 * elsewhere than it was built for finds its headers by them. */
bool structdb_driver_environment(const structdb_invocation *invocation, GPtrArray *changes,
                                 GError **error);

/* Fails with the line of a compiler's output that names what went wrong. */
bool structdb_compiler_failed(const char *compiler, const char *output, const GError *cause,
                              GError **error);

G_END_DECLS
#endif
