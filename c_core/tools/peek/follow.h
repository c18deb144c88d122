/* Prints a value with its pointers opened. */
#ifndef STRUCTDB_TOOLS_PEEK_FOLLOW_H
#define STRUCTDB_TOOLS_PEEK_FOLLOW_H

#include "library/print/sink.h"
#include "tools/peek/object.h"

/* A pointer that cannot be followed stays an address, and the first such sets `error`. */
void structdb_peek_print(structdb_look *look, const structdb_object *object,
                         const structdb_value *value, unsigned depth, structdb_format format,
                         structdb_sink *sink, GError **error);

#endif
