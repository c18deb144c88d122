/* Units with the same flags, which one start of Clang reads.
 *
 * The process reads what all its units have in common, and then forks: each child goes on with the
 * units that share their next step. A unit's first step is its command's macros, and the others are
 * the lines of its opening. So every unit ends in a process of its own, whose state is that of a
 * plain run. Only one of the processes works at a time.
 *
 * A unit that writes no manifest, for whatever reason, is read again by itself. */
#ifndef STRUCTDB_FRONTEND_UNIT_BATCH_H
#define STRUCTDB_FRONTEND_UNIT_BATCH_H

#include "library/base/fail.h"

G_BEGIN_DECLS

/* The batch's command defines this where a unit's own macros belong. */
#define STRUCTDB_MACROS_PLACE "__STRUCTDB_MACROS__"

typedef struct structdb_sharer {
  char *source, *manifest;
  char *macros;        /* as directives */
  GPtrArray *opening;  /* see opening.h */
  uint64_t neighbours; /* a bit for each of those lines whose header lies beside the source */
  uint64_t size_bytes;
} structdb_sharer;

/* Returns false, with nothing to free, if the source cannot be read. `path` is its full one. */
bool structdb_sharer_init(structdb_sharer *sharer, const char *path, const char *source,
                          const char *manifest, const char *macros);
void structdb_sharer_deinit(structdb_sharer *sharer);

/* An order in which units that share steps are neighbours. */
int structdb_sharer_compare(const structdb_sharer *a, const structdb_sharer *b);

/* The units are in that order. Each may take `limit_seconds`. */
bool structdb_batch_write(const GPtrArray *sharers, double limit_seconds, const char *path,
                          GError **error);

typedef struct structdb_batch {
  GArray *all;
  double limit_seconds;
  const structdb_sharer *first; /* of those that this process serves */
  size_t count;
  size_t step_count; /* that it has taken, or is to take now */
} structdb_batch;

structdb_batch *structdb_batch_read(const char *path, GError **error);
void structdb_batch_free(structdb_batch *batch);

/* Returns in one process after another, each with its own units. If that is just one, `step_count`
 * stays; else it takes in all the steps that they share. */
void structdb_batch_divide(structdb_batch *batch);

G_END_DECLS

#endif
