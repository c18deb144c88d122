/* Text files as people save them. */
#ifndef STRUCTDB_HOST_TEXT_FILE_H
#define STRUCTDB_HOST_TEXT_FILE_H

#include "library/base/fail.h"

G_BEGIN_DECLS

/* A whole text file, without its byte order mark. The caller frees it. */
char *structdb_text_read(const char *path, size_t *size_bytes, GError **error);

G_END_DECLS
#endif
