/* The databases that a merge is asked to join. */
#ifndef STRUCTDB_TOOLS_MERGE_INPUTS_H
#define STRUCTDB_TOOLS_MERGE_INPUTS_H

#include "library/base/fail.h"

/* Adds each file of `operands`, and the databases in each folder, to `paths`, which owns them. */
bool structdb_merge_find_inputs(char *const *operands, const char *output, GPtrArray *paths,
                                GError **error);

#endif
