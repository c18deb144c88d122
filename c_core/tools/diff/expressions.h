/* Compares the paths and expressions of hints and protocols by what they read. */
#ifndef STRUCTDB_TOOLS_DIFF_EXPRESSIONS_H
#define STRUCTDB_TOOLS_DIFF_EXPRESSIONS_H

#include "library/model/query.h"

/* Whether the two have one tree, and read the same numbers from the same bits. Either may be NULL.
 * `scopes` are where the old and the new one find their members. A protocol's path may have an
 * index, and a hint's may not. */
bool structdb_diff_mean_the_same(const structdb_scope scopes[2], const char *before,
                                 const char *after, bool takes_indices);

#endif
