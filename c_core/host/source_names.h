/* What a file's name says that it holds. */
#ifndef STRUCTDB_HOST_SOURCE_NAMES_H
#define STRUCTDB_HOST_SOURCE_NAMES_H

#include <glib.h>
#include <stdbool.h>

G_BEGIN_DECLS

bool structdb_file_is_header(const char *file);
bool structdb_file_is_source(const char *file);
bool structdb_file_is_assembly(const char *file);

/* As -x names it; NULL for assembly and all else. */
const char *structdb_file_language(const char *file);

G_END_DECLS
#endif
