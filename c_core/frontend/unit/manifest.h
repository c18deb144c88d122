/* What one unit tells `scan`. The cache keeps it, and so it also says what the unit depended on. */
#ifndef STRUCTDB_FRONTEND_UNIT_MANIFEST_H
#define STRUCTDB_FRONTEND_UNIT_MANIFEST_H

#include "frontend/calls/callgraph.h"
#include "frontend/rules/finding.h"

G_BEGIN_DECLS

/* It owns all that it holds. */
typedef struct structdb_manifest {
  GPtrArray *chunks;  /* their names; see structdb_unit_write_chunks */
  GHashTable *files;  /* each path that was read, to the hash of its contents */
  GHashTable *places; /* each path that was looked at, to what structdb_manifest_place gave */
  GPtrArray *findings;
  GPtrArray *notes; /* about errors that were passed over */
  char *errors;     /* Clang's, if only the real compiler can say that they harm no type; else "" */
  structdb_callgraph *calls;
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
void structdb_manifest_add_note(structdb_manifest *manifest, const char *message);
void structdb_manifest_add_finding(structdb_manifest *manifest, const structdb_finding *finding);

bool structdb_manifest_write(const structdb_manifest *manifest, const char *path, GError **error);
structdb_manifest *structdb_manifest_read(const char *path, GError **error);

G_END_DECLS
#endif
