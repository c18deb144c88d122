/* One unit on its way through a scan. */
#ifndef STRUCTDB_TOOLS_SCAN_JOB_H
#define STRUCTDB_TOOLS_SCAN_JOB_H

#include "frontend/unit/manifest.h"
#include "tools/scan/setup.h"

typedef struct structdb_job {
  const structdb_unit *unit;
  const structdb_setup *setup;
  char *manifest_path;
  structdb_manifest *manifest; /* only while it is unproven */
  bool is_cached;
  bool was_batched; /* so a manifest at that path is fresh */
} structdb_job;

#endif
