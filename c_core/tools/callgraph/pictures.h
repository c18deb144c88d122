/* One call graph for each file of a scan, written into the current folder. */
#ifndef STRUCTDB_TOOLS_CALLGRAPH_PICTURES_H
#define STRUCTDB_TOOLS_CALLGRAPH_PICTURES_H

#include "tools/scan/scan.h"

typedef struct structdb_picture_options {
  const char *format; /* "png" or "svg"; NULL for no picture */
  bool keep_dot;
} structdb_picture_options;

/* Stores the number of files. If no picture can be drawn it writes DOT instead, and fails. */
bool structdb_draw_each_file(const structdb_scan *scan, structdb_picture_options options,
                             unsigned *count, GError **error);

#endif
