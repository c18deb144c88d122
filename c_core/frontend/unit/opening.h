/* The #include lines that a source file opens with, which other units may open with too.
 *
 * Only comments and blank lines may lie between them. Anything else ends the opening, and so does
 * whatever is not plain at a glance, such as a trigraph or a joined line. */
#ifndef STRUCTDB_FRONTEND_UNIT_OPENING_H
#define STRUCTDB_FRONTEND_UNIT_OPENING_H

#include <glib.h>

G_BEGIN_DECLS

/* Adds up to `most` lines to `lines`, each less its comments, and returns the offset of the text
 * that follows the last one's newline. */
size_t structdb_opening_read(const char *text, size_t size_bytes, size_t most, GPtrArray *lines);

/* Where the line's header is looked for first, if that is beside the source; else NULL. Free it. */
char *structdb_opening_neighbour(const char *line, const char *source);

G_END_DECLS

#endif
