/* Reads units in batches; see frontend/unit/batch.h. */
#ifndef STRUCTDB_TOOLS_SCAN_BATCHES_H
#define STRUCTDB_TOOLS_SCAN_BATCHES_H

#include "tools/scan/command.h"
#include "tools/scan/job.h"
#include "tools/scan/pool.h"

typedef struct structdb_batching {
  const structdb_checker_run *run;
  structdb_pool_limits limits;
  void *context;
  /* Gets the number of jobs that are done. It may be NULL. */
  void (*progress)(void *context, unsigned count);
} structdb_batching;

/* Marks the jobs that it tries, which then have a manifest if all went well. Returns the signal
 * that came, or 0. */
int structdb_batches_run(const structdb_batching *batching, const GPtrArray *jobs);

#endif
