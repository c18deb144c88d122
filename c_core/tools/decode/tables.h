/* One file for each type of message, written as its frames come. */
#ifndef STRUCTDB_TOOLS_DECODE_TABLES_H
#define STRUCTDB_TOOLS_DECODE_TABLES_H

#include "library/base/fail.h"
#include "structdb/structdb.h"

typedef struct structdb_tables structdb_tables;

/* Makes the folder. `format` is JSON or CSV. `input` is a path, or NULL, that must not be written.
 */
structdb_tables *structdb_tables_open(const char *folder, structdb_format format, const char *input,
                                      GError **error);

/* `fields` chooses among the payload's members, or is NULL. */
bool structdb_tables_add(structdb_tables *tables, const structdb_frame *frame,
                         const structdb_decoder *fields, GError **error);

/* Accepts NULL. */
bool structdb_tables_close(structdb_tables *tables, GError **error);

#endif
