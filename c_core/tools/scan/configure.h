/* What a scan does with the tree's structdb.yaml. */
#ifndef STRUCTDB_TOOLS_SCAN_CONFIGURE_H
#define STRUCTDB_TOOLS_SCAN_CONFIGURE_H

#include "tools/scan/scan.h"

/* Before the units are read: finds and reads the file, writes its questions, and adds a unit for
 * its `declare`. */
bool structdb_scan_read_config(structdb_scan *scan, GError **error);

/* Afterwards: replaces the sealed database. */
bool structdb_scan_apply_config(structdb_scan *scan, GError **error);

#endif
