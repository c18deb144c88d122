/* Where finished records go. A file gets all of them or none. */
#ifndef STRUCTDB_TOOLS_ENCODE_OUTLET_H
#define STRUCTDB_TOOLS_ENCODE_OUTLET_H

#include "host/output.h"

typedef struct structdb_outlet {
  structdb_output output;
  bool hex; /* a line of text for each record */
  bool is_port;
} structdb_outlet;

/* NULL and "-" mean standard output. */
bool structdb_outlet_open(structdb_outlet *outlet, const char *path, bool hex, GError **error);
void structdb_outlet_put(structdb_outlet *outlet, const void *bytes, size_t size_bytes);
/* Returns whether all is written, which it cannot be unless `is_whole`. */
bool structdb_outlet_close(structdb_outlet *outlet, bool is_whole, GError **error);

#endif
