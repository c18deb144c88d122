/* Runs programs side by side, each under a time limit. */
#ifndef STRUCTDB_TOOLS_SCAN_POOL_H
#define STRUCTDB_TOOLS_SCAN_POOL_H

#include "library/base/fail.h"

typedef struct structdb_pool structdb_pool;

/* `failure` is NULL if the program exited with 0, and else says how it ended, as if it were Clang.
 * `output` is the start of what it printed. Neither outlives the call. */
typedef void structdb_pool_done(void *context, void *job, const char *failure, const char *output);

typedef struct structdb_pool_limits {
  unsigned width;
  double seconds;
} structdb_pool_limits;

/* While a pool exists it takes SIGINT, SIGTERM and SIGHUP for itself. */
structdb_pool *structdb_pool_create(structdb_pool_limits limits, structdb_pool_done *done,
                                    void *context);

/* Has `call` called with the context a few times a second. */
void structdb_pool_call_while_waiting(structdb_pool *pool, void (*call)(void *context));

/* Waits for a free place, and starts the program with those changes to the environment. Returns
 * false once a signal has come. */
bool structdb_pool_start(structdb_pool *pool, const GPtrArray *command, const char *folder,
                         const GPtrArray *environment, void *job);

/* The signal that has come, or 0. */
int structdb_pool_signal(structdb_pool *pool);

/* Waits for all, or after a signal kills all, and frees the pool. Returns the signal, or 0. */
int structdb_pool_finish(structdb_pool *pool);

#endif
