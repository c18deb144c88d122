/* Scratch and cache files, which only the build of StructDB that wrote them reads. Each is one
 * GVariant, so a path or a flag may be any bytes. */
#ifndef STRUCTDB_HOST_STORE_H
#define STRUCTDB_HOST_STORE_H

#include "library/base/fail.h"

G_BEGIN_DECLS

/* Takes a floating `value`. The file appears whole, but is not waited for. */
bool structdb_store_write(GVariant *value, const char *path, GError **error);

/* The same into `folder`, under a name made of its contents and `extension`. The caller frees the
 * path. */
char *structdb_store_add(GVariant *value, const char *folder, const char *extension,
                         GError **error);

/* Fails unless the file is whole and unchanged. `type` is a GVariant type string. */
GVariant *structdb_store_read(const char *path, const char *type, GError **error);

/* A list of strings as the type "aay", and back. The second adds copies to `words`. */
GVariant *structdb_store_words(const GPtrArray *words);
void structdb_store_take_words(GVariant *stored, GPtrArray *words);

G_END_DECLS
#endif
