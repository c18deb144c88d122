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

/* Fails unless the enumerators of that name, in all enums, have one value. */
bool structdb_db_enumerator(const structdb_db *db, const char *name, uint64_t *value,
                            GError **error);

/* NULL if the type has no such enumerator. */
const structdb_item *structdb_enum_item(const structdb_type *type, const char *name);

/* In an enum of macros, units may give one name several values. */
bool structdb_item_has_other_value(const structdb_type *type, const structdb_item *item);

G_END_DECLS
#endif
