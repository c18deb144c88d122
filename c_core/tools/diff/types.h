/* Compares two types that are known to be counterparts. */
#ifndef STRUCTDB_TOOLS_DIFF_TYPES_H
#define STRUCTDB_TOOLS_DIFF_TYPES_H

#include "tools/diff/change.h"

/* Also compares all that they hold. A pair is compared only once. */
void structdb_diff_types(structdb_differ *differ, const structdb_type *before,
                         const structdb_type *after);

#endif
