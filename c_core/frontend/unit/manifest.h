/* What one unit tells `scan`. The cache keeps it, and so it also says what the unit depended on. */
#ifndef STRUCTDB_FRONTEND_UNIT_MANIFEST_H
#define STRUCTDB_FRONTEND_UNIT_MANIFEST_H

#include "frontend/calls/callgraph.h"
#include "frontend/rules/finding.h"

#include <string.h>

G_BEGIN_DECLS

/* Paths, each with what was seen there. A rescan goes through hundreds for each unit, so they are
 * one run of strings: a path, then what was seen, and so on. */
typedef struct structdb_file_states {
  GString *texts;
  GHashTable *paths; /* that this process has added */
} structdb_file_states;

/* The path after `path`, or the first if that is NULL; NULL after the last. */
const char *structdb_file_states_next(const structdb_file_states *file_states, const char *path);

static inline const char *structdb_file_state_of(const char *path) {
  return path + strlen(path) + 1;
}

/* It owns all that it holds. */
typedef struct structdb_manifest {
  GPtrArray *chunks;          /* their names; see structdb_unit_write_chunks */
  structdb_file_states files; /* each path that was read, with the hash of its contents */
  structdb_file_states
      places; /* each path that was looked at, with what structdb_manifest_place gave */
  GPtrArray *findings;
  GPtrArray *passed_over; /* errors that touch no type, each as "FILE:LINE: MESSAGE" */
  char *errors; /* Clang's, if only the real compiler can say that they harm no type; else "" */
  structdb_callgraph *calls; /* that this process has added */
  GVariant *stored_calls;    /* that were read; see structdb_callgraph_load */
} structdb_manifest;

structdb_manifest *structdb_manifest_create(void);
void structdb_manifest_free(structdb_manifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(structdb_manifest, structdb_manifest_free)

/* What is at a path now: "" for nothing, "folder", or the file that it leads to. Free the text. */
char *structdb_manifest_place(const char *path);

/* Each of these copies what it is given. A file or a place that is there already stays as it is. */
void structdb_manifest_add_file(structdb_manifest *manifest, const char *path, const char *bytes,
                                size_t size_bytes);
void structdb_manifest_add_place(structdb_manifest *manifest, const char *path);

/* One line for all the errors that were passed over, with the first. The caller frees it. */
char *structdb_passed_over_text(size_t count, const char *first);

bool structdb_manifest_write(const structdb_manifest *manifest, const char *path, GError **error);
structdb_manifest *structdb_manifest_read(const char *path, GError **error);

G_END_DECLS
#endif
