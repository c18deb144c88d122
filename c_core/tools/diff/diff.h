/* Will a decoder that has the old database still read the new firmware?
 *
 * Each change is reported once, in the type whose definition changed. What follows from it, such as
 * the members that an insertion pushed along, or the records that hold the type, is folded in. */
#ifndef STRUCTDB_TOOLS_DIFF_DIFF_H
#define STRUCTDB_TOOLS_DIFF_DIFF_H

#include "tools/diff/change.h"

#include <stdio.h>

/* Returns the structdb_changes, which the list owns. If `old_roots` is given, only those types and
 * what they hold are compared, and `new_roots` are their like in the new database. */
GPtrArray *structdb_diff(const structdb_db *before, const structdb_db *after,
                         const GPtrArray *old_roots, const GPtrArray *new_roots,
                         bool with_protocols);

/* Stores the roots of the old database and of the new: the types that `names` name and, with
 * `messages`, those that are sent. The caller frees both lists, even if this fails. */
bool structdb_diff_find_roots(structdb_db *const dbs[2], bool messages, char **names,
                              GPtrArray *roots[2], GError **error);

typedef enum structdb_diff_format {
  STRUCTDB_DIFF_TEXT,
  STRUCTDB_DIFF_JSON,
  STRUCTDB_DIFF_MARKDOWN
} structdb_diff_format;

void structdb_diff_print(const GPtrArray *changes, bool passes, structdb_diff_format format,
                         FILE *stream);

#endif
