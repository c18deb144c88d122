/* Works out an expression of C in the target's memory. */
#ifndef STRUCTDB_TOOLS_PEEK_EXPRESSION_H
#define STRUCTDB_TOOLS_PEEK_EXPRESSION_H

#include "tools/peek/object.h"

bool structdb_peek_evaluate(structdb_look *look, const char *text, structdb_object *object,
                            GError **error);

#endif
