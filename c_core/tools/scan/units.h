/* The translation units that a command is asked to read. */
#ifndef STRUCTDB_TOOLS_SCAN_UNITS_H
#define STRUCTDB_TOOLS_SCAN_UNITS_H

#include "frontend/toolchain/invocation.h"

typedef struct structdb_unit {
  char *path;    /* resolved */
  char *written; /* as the compiler was given it */
  const char *language;
  structdb_invocation *invocation;
  char *failure; /* why it cannot be analysed, if that is known before trying */
  bool is_spare; /* a header found in a folder: read alone only if no source includes it */
} structdb_unit;

typedef struct structdb_inputs {
  char *commands; /* -p: compile_commands.json or its folder */
  char **paths;   /* files and folders */
  char *compiler; /* --cc */
  char **flags;   /* after -- */
  char **includes, **excludes;
  char **objects; /* patterns for the units' object files */
  char *root;
  gboolean no_headers;
} structdb_inputs;

/* Returns the units, which the list owns, and the folder that stored paths are relative to.
 * `clang` compiles the files for which nothing names a compiler. */
GPtrArray *structdb_units_find(const structdb_inputs *inputs, const char *clang, char **root,
                               GError **error);

#endif
