/* Paths such as motor.phase[2].amps, resolved against a plan. */
#ifndef STRUCTDB_LIBRARY_DECODE_PATH_H
#define STRUCTDB_LIBRARY_DECODE_PATH_H

#include "library/decode/walk.h"

typedef struct structdb_step {
  const structdb_node *node;
  uint64_t index; /* if the step before is an array */
} structdb_step;

typedef struct structdb_path {
  const char *text;
  const structdb_step *steps; /* the first is the root */
  size_t step_count;
} structdb_path;

/* Returns the path's structdb_steps. An empty text is the whole record. */
GArray *structdb_path_parse(const structdb_plan *plan, const char *text, GError **error);

/* Adds the steps to a named member of the last step's node, or to one of its elements. */
void structdb_path_push(GArray *steps, const structdb_node *node, uint64_t index);

/* A path that lives in `arena`. The whole record is named "value". */
structdb_path structdb_path_keep(structdb_arena *arena, const char *text, const GArray *steps);

/* Parses a path and keeps it. If that fails, it leaves `path` alone. */
bool structdb_path_find(const structdb_plan *plan, const char *text, structdb_arena *arena,
                        structdb_path *path, GError **error);

/* False if this record lacks the value: its union member is not selected, or its array is short. */
bool structdb_locate(const structdb_path *path, structdb_bytes record, structdb_value *value);

/* The same from a value of the path's first node, which it replaces. */
bool structdb_descend(const structdb_path *path, structdb_value *value);
/* Whether no count or selector decides if it is there. */
bool structdb_path_is_in_every_record(const structdb_path *path);
/* Whether it is also at one place in every record, which is: */
bool structdb_path_is_fixed(const structdb_path *path);
uint64_t structdb_path_offset_bits(const structdb_path *path);

static inline const structdb_node *structdb_path_end(const structdb_path *path) {
  return path->steps[path->step_count - 1].node;
}

#endif
