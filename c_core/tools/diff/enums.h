/* Compares two enums that are known to be counterparts. */
#ifndef STRUCTDB_TOOLS_DIFF_ENUMS_H
#define STRUCTDB_TOOLS_DIFF_ENUMS_H

#include "tools/diff/change.h"

void structdb_diff_enums(structdb_differ *differ, const structdb_type *before,
                         const structdb_type *after);

#endif
