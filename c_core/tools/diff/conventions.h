/* Names that by custom carry no data. docs/ci.md lists them. */
#ifndef STRUCTDB_TOOLS_DIFF_CONVENTIONS_H
#define STRUCTDB_TOOLS_DIFF_CONVENTIONS_H

#include "library/model/model.h"

/* Space that is kept for later use. */
bool structdb_is_reserved(const structdb_member *member);

/* Whether it is a last enumerator that only counts the others. */
bool structdb_is_sentinel(const structdb_type *type, const structdb_item *item);

#endif
