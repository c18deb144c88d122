/* Prints a value with its pointers opened. */
#ifndef STRUCTDB_TOOLS_PEEK_FOLLOW_H
#define STRUCTDB_TOOLS_PEEK_FOLLOW_H

#include "tools/peek/object.h"

/* As structdb_peek_show, for an object that is no list. A pointer that cannot be followed stays an
 * address, and the first such sets `error`. */
GString *structdb_peek_show_single(structdb_look *look, const structdb_object *object,
                                   unsigned depth, structdb_format format, GError **error);

#endif
