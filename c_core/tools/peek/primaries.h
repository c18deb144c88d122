/* The objects that an expression starts from: numbers, variables, macros and enumerators. */
#ifndef STRUCTDB_TOOLS_PEEK_PRIMARIES_H
#define STRUCTDB_TOOLS_PEEK_PRIMARIES_H

#include "tools/peek/names.h"
#include "tools/peek/object.h"

/* For a term that has no operands to work out. */
bool structdb_peek_primary(structdb_look *look, const structdb_term *term, structdb_object *object,
                           GError **error);
bool structdb_peek_variable(structdb_look *look, structdb_placed placed, structdb_object *object,
                            GError **error);

#endif
