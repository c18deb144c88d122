/* Runs a profile's compiler proper on a text of ours. It leaves no file behind. */
#ifndef STRUCTDB_FRONTEND_TOOLCHAIN_ASK_H
#define STRUCTDB_FRONTEND_TOOLCHAIN_ASK_H

#include "frontend/toolchain/profile.h"

typedef struct structdb_question {
  const char *folder;     /* where it runs; NULL is the current one */
  const GPtrArray *flags; /* NULL for the profile's own */
  const char *source;
  const char *const *more_flags; /* they go first, and end with NULL */
  bool compiles;                 /* to assembly; else it only preprocesses */
} structdb_question;

/* Returns the compiler's output, and stores its messages if `messages` is given. Free both. */
char *structdb_profile_ask(const structdb_profile *profile, const structdb_question *question,
                           char **messages, GError **error);

#endif
