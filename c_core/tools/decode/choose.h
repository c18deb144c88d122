/* Finds the database that belongs to some firmware. */
#ifndef STRUCTDB_TOOLS_DECODE_CHOOSE_H
#define STRUCTDB_TOOLS_DECODE_CHOOSE_H

#include "library/base/fail.h"
#include "structdb/database.h"

/* The path of the first database in `folder` that has the fingerprint. The caller frees it. The
 * error lists what the folder does hold. */
char *structdb_choose_database(const char *folder, const char *fingerprint, GError **error);

/* Whether it is that of the whole database, or that of its messages. */
bool structdb_has_fingerprint(const structdb_db *db, const char *fingerprint);

/* Both, for an error. The caller frees the text. */
char *structdb_fingerprints_text(const structdb_db *db);

#endif
