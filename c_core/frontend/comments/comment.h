/* Finds the comments that stand beside a declaration, in the raw text of its file. */
#ifndef STRUCTDB_FRONTEND_COMMENTS_COMMENT_H
#define STRUCTDB_FRONTEND_COMMENTS_COMMENT_H

#include "frontend/comments/marks.h"

G_BEGIN_DECLS

typedef struct structdb_source {
  const char *begin;
  const char *end;
} structdb_source;

typedef struct structdb_comments {
  GString *text;       /* without comment markers; one line of it for each line of source */
  const char *hint_at; /* where "structdb:" first stands in the source, or NULL */
  GTree *marks;        /* the unit's, of which those that are found get claimed; may be NULL */
  GHashTable *taken;   /* a set that keeps a comment from being found twice; may be NULL */
} structdb_comments;

/* Each of these appends what it finds. */

/* The comments on the lines just above the line on which `at` stands, or before `at` on it. One
 * with a hint counts across blank lines and directives too. */
void structdb_comments_before(structdb_comments *found, structdb_source source, const char *at);

/* The comments that follow `at` on its line, once the declaration that ends there is closed. */
void structdb_comments_after(structdb_comments *found, structdb_source source, const char *at);

/* The comments that follow an opening brace directly. `at` is just after the brace. */
void structdb_comments_inside(structdb_comments *found, structdb_source source, const char *at);

G_END_DECLS
#endif
