/* Joining databases. Any order and any grouping of the same inputs gives the same result. */
#ifndef STRUCTDB_LIBRARY_MODEL_MERGE_H
#define STRUCTDB_LIBRARY_MODEL_MERGE_H

#include "library/model/model.h"

G_BEGIN_DECLS

/* Copies all of `from` into the unsealed `into`. Fails, with `into` unchanged, if the two are for
 * different architectures. */
bool structdb_merge(structdb_db *into, const structdb_db *from, GError **error);

/* Copies some types of another database, and all that they hold by value. */
void structdb_merge_types(structdb_db *into, const GPtrArray *types);

/* Records that the database lacks a unit. */
void structdb_merge_missing(structdb_db *into, const char *unit);

G_END_DECLS
#endif
