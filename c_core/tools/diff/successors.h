/* Finds the new name of a type that has lost its old one. */
#ifndef STRUCTDB_TOOLS_DIFF_SUCCESSORS_H
#define STRUCTDB_TOOLS_DIFF_SUCCESSORS_H

#include "tools/diff/change.h"

/* An index of the types that have no namesake in the old database. */
GHashTable *structdb_successors_new(void);
void structdb_successors_add(GHashTable *index, const structdb_type *type);

/* The first that is not paired yet and decodes alike; or else has the same id, name or enumerator.
 */
const structdb_type *structdb_successors_find(GHashTable *index, const structdb_differ *differ,
                                              const structdb_type *type);

#endif
