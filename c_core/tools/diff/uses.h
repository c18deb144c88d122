/* Compares what two members or typedefs hold. */
#ifndef STRUCTDB_TOOLS_DIFF_USES_H
#define STRUCTDB_TOOLS_DIFF_USES_H

#include "tools/diff/change.h"

typedef struct structdb_difference {
  char *text; /* such as "was resized from 2 to 3 elements"; NULL if nothing differs */
  bool is_resize;
} structdb_difference;

/* What differs here, rather than inside a held type. The caller frees its text. */
structdb_difference structdb_diff_uses(structdb_differ *differ, const structdb_use *before,
                                       const structdb_use *after);

/* Whether the two have different names, and that is no rename: one database has both. */
bool structdb_diff_are_two_types(const structdb_differ *differ, const structdb_type *before,
                                 const structdb_type *after);

/* Whether `after` is not `before` in a new shape or under a new name, but another type, whose
 * values go by other names. */
bool structdb_diff_is_other_type(const structdb_differ *differ, const structdb_type *before,
                                 const structdb_type *after);

#endif
