/* Which member of the new layout takes each of the old one's values. */
#ifndef STRUCTDB_TOOLS_MIGRATE_MATCH_H
#define STRUCTDB_TOOLS_MIGRATE_MATCH_H

#include "tools/migrate/outline.h"

typedef struct structdb_match {
  structdb_outline from, to;
  GHashTable *targets; /* an old node to its new structdb_part, unless it is dropped */
  GHashTable *renames; /* lent: an old path or enumerator to the new one, which is "" to drop it */
} structdb_match;

/* Fails if a member's new form cannot take its values, or if a rename names nothing. Call
 * structdb_match_deinit either way. */
bool structdb_match_init(structdb_match *match, const structdb_plan *from, const structdb_plan *to,
                         GHashTable *renames, GError **error);
void structdb_match_deinit(structdb_match *match);

static inline const structdb_part *structdb_match_target(const structdb_match *match,
                                                         const structdb_node *old) {
  return g_hash_table_lookup(match->targets, old);
}

#endif
