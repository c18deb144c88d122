/* Which name of the new database stands for which of the old.
 *
 * Bytes cannot tell a rename from a new meaning. So two names are one only if was= says so, or if
 * they differ just in their spelling. */
#ifndef STRUCTDB_TOOLS_DIFF_RENAMES_H
#define STRUCTDB_TOOLS_DIFF_RENAMES_H

#include "library/model/model.h"

typedef struct structdb_name {
  const char *text; /* NULL if it is to have no match */
  const char *was;
  const void *owner; /* what has the name */
  size_t stem_bytes; /* at its start, which a respelling may add or drop */
  struct structdb_name *match;
} structdb_name;

/* Sets each `match` in two arrays of structdb_name: by was=, then by name, and then, if it
 * `takes_respellings`, by those. A was= that the old namesake has too is left over from an earlier
 * rename, and says nothing. */
void structdb_names_pair(GArray *old, GArray *new, bool takes_respellings);

static inline structdb_name *structdb_name_at(const GArray *names, size_t index) {
  return &g_array_index(names, structdb_name, index);
}

/* For each enumerator of `before`, the one of `after` that stands for it, or NULL. `IDLE` and `RUN`
 * may also become `MODE_IDLE` and `MODE_RUN`, or the reverse, but one prefix in place of another is
 * no respelling. The caller frees the list. */
const structdb_item **structdb_enum_heirs(const structdb_type *before, const structdb_type *after);

/* In lower case and without underscores, so `MaxSpeed` and `max_speed` give one text. The caller
 * frees it. */
char *structdb_plain_spelling(const char *name);
/* The same for a type, whose `_t` or its like does not count either. */
char *structdb_plain_type_spelling(const char *name);

/* Whether was= or the spelling shows that `after` is `before` under a new name. */
bool structdb_type_is_renamed(const structdb_type *before, const structdb_type *after);

/* What a finding says after the two names. It takes the old one. */
#define STRUCTDB_RENAME_ADVICE "; if the meaning is the same, add the hint was=%s"

#endif
