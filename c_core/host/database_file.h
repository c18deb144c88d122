/* A database on disk. */
#ifndef STRUCTDB_HOST_DATABASE_FILE_H
#define STRUCTDB_HOST_DATABASE_FILE_H

#include "library/base/fail.h"
#include "structdb/database.h"

G_BEGIN_DECLS

/* Writes a sealed database, whole or not at all. NULL and "-" mean standard output. */
bool structdb_xml_write_file(const structdb_db *db, const char *path, GError **error);

G_END_DECLS
#endif
