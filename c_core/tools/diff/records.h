/* Compares the members of two records that are known to be counterparts. */
#ifndef STRUCTDB_TOOLS_DIFF_RECORDS_H
#define STRUCTDB_TOOLS_DIFF_RECORDS_H

#include "tools/diff/change.h"

void structdb_diff_records(structdb_differ *differ, const structdb_type *before,
                           const structdb_type *after);

#endif
