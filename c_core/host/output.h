/* A file that appears whole or not at all. */
#ifndef STRUCTDB_HOST_OUTPUT_H
#define STRUCTDB_HOST_OUTPUT_H

#include "library/base/fail.h"

#include <stdio.h>

G_BEGIN_DECLS

typedef struct structdb_output {
  FILE *stream;
  char *path;
  char *temporary; /* NULL for standard output, a device or a pipe */
  bool durable;    /* wait for the disk before the rename; a cache entry need not */
} structdb_output;

/* NULL and "-" mean standard output. A symbolic link is followed, not replaced. */
bool structdb_output_open(structdb_output *output, const char *path, GError **error);

/* Puts the file in place, or leaves the old one and fails. Either way `output` is finished. */
bool structdb_output_commit(structdb_output *output, GError **error);

/* Leaves the old file, and finishes `output`. What went to a stream cannot be taken back. */
void structdb_output_abandon(structdb_output *output);
bool structdb_output_write(const char *path, const char *bytes, size_t size_bytes, GError **error);

G_END_DECLS

#endif
