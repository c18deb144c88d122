/* What C++ base classes mean for a pointer. */
#ifndef STRUCTDB_TOOLS_PEEK_CLASSES_H
#define STRUCTDB_TOOLS_PEEK_CLASSES_H

#include "library/model/model.h"

/* Fails if the object behind a pointer to `target` may not have that type's layout. */
bool structdb_peek_check_target(const structdb_use *target, GError **error);
/* The bytes that a cast adds to a pointer, which wrap if it takes them away. They are 0 unless one
 * target is a base of the other. */
bool structdb_peek_cast_distance(const structdb_use *from, const structdb_use *to,
                                 uint64_t *distance_bytes, GError **error);

#endif
