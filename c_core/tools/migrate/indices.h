/* Where the elements go of an array that an enum indexes. */
#ifndef STRUCTDB_TOOLS_MIGRATE_INDICES_H
#define STRUCTDB_TOOLS_MIGRATE_INDICES_H

#include "tools/migrate/enums.h"

typedef struct structdb_destination {
  uint64_t index;
  const char *obstacle; /* why the element has no place; else NULL */
  bool is_dropped;      /* as the user asked */
} structdb_destination;

typedef struct structdb_reindexing {
  const structdb_type *enumeration;         /* the new one */
  const structdb_destination *destinations; /* one for each old element */
} structdb_reindexing;

/* Stores NULL if each element keeps its index. It is enough that one of the two databases names
 * the enum, since older ones never do. The result lives in `arena`. */
bool structdb_reindexing_create(const structdb_db *const dbs[2], const structdb_node *old,
                                const structdb_node *new, const structdb_renames *renames,
                                structdb_arena *arena, structdb_reindexing **reindexing,
                                GError **error);

#endif
