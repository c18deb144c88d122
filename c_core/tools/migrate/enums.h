/* Carries an enum's value by its name. */
#ifndef STRUCTDB_TOOLS_MIGRATE_ENUMS_H
#define STRUCTDB_TOOLS_MIGRATE_ENUMS_H

#include "library/decode/walk.h"

/* The number that means in `target` what the value means in its own enum. `renames` is a match's.
 */
bool structdb_migrate_enum(const structdb_value *value, const structdb_type *target,
                           GHashTable *renames, uint64_t *number, GError **error);

#endif
