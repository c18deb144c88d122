/* Errors inside the core are GErrors. Only their message matters. */
#ifndef STRUCTDB_BASE_FAIL_H
#define STRUCTDB_BASE_FAIL_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

G_BEGIN_DECLS

/* Sets *error, unless it is set already: the first cause is the one worth reading. */
void structdb_error_set(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* For `return structdb_fail(error, ...)` in a function that returns bool. */
#define structdb_fail(...) (structdb_error_set(__VA_ARGS__), false)

G_END_DECLS
#endif
