/* Graphviz's language, and Graphviz itself. */
#ifndef STRUCTDB_HOST_DOT_H
#define STRUCTDB_HOST_DOT_H

#include "library/base/fail.h"

/* Appends `text` as a quoted string in which every character stands for itself. */
void structdb_dot_quote(GString *dot, const char *text);

/* Opens a digraph in the product's style. */
GString *structdb_dot_begin(const char *name);

/* Writes DOT as it is, or drawn by Graphviz. `format` is "dot", "svg" or "png"; if NULL, the
 * path's extension decides, and standard output gets DOT. */
bool structdb_dot_write(const char *dot, const char *path, const char *format, GError **error);

#endif
