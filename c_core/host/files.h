/* Folders of files. */
#ifndef STRUCTDB_HOST_FILES_H
#define STRUCTDB_HOST_FILES_H

#include "library/base/fail.h"

/* Adds `path` itself if it is not a folder; else, in sorted order, each file below it whose name
 * `wanted` accepts. Hidden folders are passed over. `paths` owns its strings. */
bool structdb_files_find(const char *path, bool (*wanted)(const char *name), GPtrArray *paths,
                         GError **error);

/* All of a file or a pipe; NULL if it cannot be read, or has more than `most_bytes`. */
GByteArray *structdb_file_read(const char *path, size_t most_bytes, GError **error);
bool structdb_file_is_xml(const char *name);

/* Whether it may be run. A folder may not. */
bool structdb_file_is_program(const char *path);

/* Whether two paths, either of which may be NULL, lead to one regular file. */
bool structdb_files_are_one(const char *a, const char *b);

/* Removes the files in a folder that have not changed for `seconds`, then the folder if empty. */
void structdb_folder_prune(const char *folder, int64_t seconds);

#endif
