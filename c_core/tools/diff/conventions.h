/* Names that by custom carry no data. docs/ci.md lists them. */
#ifndef STRUCTDB_TOOLS_DIFF_CONVENTIONS_H
#define STRUCTDB_TOOLS_DIFF_CONVENTIONS_H

#include "library/model/model.h"

bool structdb_has_reserved_name(const structdb_member *member);

/* Adds to a set the members that a hint's path or a protocol reads. */
void structdb_find_read_members(const structdb_db *db, GHashTable *read);

/* Space that is kept for later use: it has such a name, no hint gives it a meaning, and nothing
 * reads it. */
bool structdb_is_reserved(const structdb_member *member, GHashTable *read);

/* Whether it is a last enumerator that only counts the others. */
bool structdb_is_sentinel(const structdb_type *type, const structdb_item *item);

#endif
