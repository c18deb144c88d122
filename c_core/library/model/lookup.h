/* From the names that a user types to the types of a sealed database, which lends them. */
#ifndef STRUCTDB_LIBRARY_MODEL_LOOKUP_H
#define STRUCTDB_LIBRARY_MODEL_LOOKUP_H

#include "library/model/model.h"

G_BEGIN_DECLS

/* What TYPE on a command line means: a tag, "struct tag", a typedef name or an id. */
const structdb_type *structdb_db_lookup(const structdb_db *db, const char *name, GError **error);

/* The types that are sent if `with_sent`, and those that `names` (which may be NULL) name, each
 * once. A name with rival definitions gives them all. */
GPtrArray *structdb_db_messages(const structdb_db *db, bool with_sent, char *const *names,
                                GError **error);

G_END_DECLS
#endif
