/* Shell patterns. */
#ifndef STRUCTDB_HOST_GLOB_H
#define STRUCTDB_HOST_GLOB_H

#include <glib.h>
#include <stdbool.h>

G_BEGIN_DECLS

/* Whether a glob matches. Unlike GLib's, it takes any bytes. A `*` also matches a slash. */
bool structdb_text_matches(const char *pattern, const char *text);

G_END_DECLS
#endif
