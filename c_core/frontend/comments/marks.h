/* The comments of a unit that hold hints, so that none is lost without a word. */
#ifndef STRUCTDB_FRONTEND_COMMENTS_MARKS_H
#define STRUCTDB_FRONTEND_COMMENTS_MARKS_H

#include "library/base/fail.h"

G_BEGIN_DECLS

/* Where "structdb:", in any case, starts hints in the text; else NULL. */
const char *structdb_marker_find(const char *begin, const char *end);
enum { STRUCTDB_MARKER_BYTES = sizeof "structdb:" - 1 };

typedef struct structdb_mark {
  const char *begin, *end; /* of the comment, in its file's text */
  uint32_t origin;         /* of its marker; see structdb_type.origin */
  bool is_claimed;         /* by some declaration */
} structdb_mark;

/* A tree of marks, by `begin`. */
GTree *structdb_marks_new(void);

/* Adds a comment that the preprocessor did not skip, if it has a marker. `origin` is its start's.
 */
void structdb_marks_note(GTree *marks, const char *begin, const char *end, uint32_t origin);

/* The last one that begins before `at`, or NULL. */
structdb_mark *structdb_marks_before(GTree *marks, const char *at);

/* Lends those that no declaration has claimed. Free the list. */
GPtrArray *structdb_marks_unclaimed(GTree *marks);

G_END_DECLS

#endif
