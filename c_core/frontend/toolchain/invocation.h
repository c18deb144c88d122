/* A GCC or Clang command line, sorted by what each flag can do to a type. */
#ifndef STRUCTDB_FRONTEND_TOOLCHAIN_INVOCATION_H
#define STRUCTDB_FRONTEND_TOOLCHAIN_INVOCATION_H

#include "library/base/fail.h"

G_BEGIN_DECLS

typedef struct structdb_invocation {
  char *compiler; /* without ccache and its like; a path if it could be found */
  char *folder;
  char *language;          /* from -x, or NULL */
  char *output;            /* from -o, or NULL */
  GPtrArray *inputs;       /* as written */
  GPtrArray *preprocessor; /* macros and include paths, which Clang takes as they are */
  GPtrArray *machine;      /* all else that may matter, which only the real compiler is asked */
  unsigned response_files;
  bool compiles; /* false for -E, -M and -fsyntax-only */
} structdb_invocation;

/* `words` end with NULL. Flags for warnings, dependencies, debugging and linking are dropped. */
structdb_invocation *structdb_invocation_parse(char *const *words, const char *folder,
                                               GError **error);
void structdb_invocation_free(structdb_invocation *invocation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(structdb_invocation, structdb_invocation_free)

/* "c", "c++", "objective-c" or "objective-c++"; NULL for assembly and all else. */
const char *structdb_invocation_language(const structdb_invocation *invocation, const char *file);

/* ccache and its like. */
bool structdb_is_launcher(const char *word);

G_END_DECLS
#endif
