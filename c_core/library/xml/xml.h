/* The database as XML. docs/format.md describes it. */
#ifndef STRUCTDB_LIBRARY_XML_XML_H
#define STRUCTDB_LIBRARY_XML_XML_H

#include "library/model/model.h"

#include <stdio.h>

G_BEGIN_DECLS

/* The baseType of a bit-field. In the model, being one is a property of the member. */
enum { STRUCTDB_BASE_TYPE_BITFIELD = 4 };

/* Both return a sealed, consistent database, or an error with the file and line. */
structdb_db *structdb_xml_read_file(const char *path, GError **error);
structdb_db *structdb_xml_read_memory(const void *bytes, size_t size_bytes, GError **error);

/* `db` must be sealed. A write error is left on the stream for whoever closes it. */
void structdb_xml_write(const structdb_db *db, FILE *stream);

G_END_DECLS
#endif
