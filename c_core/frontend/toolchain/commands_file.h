/* compile_commands.json. */
#ifndef STRUCTDB_FRONTEND_TOOLCHAIN_COMMANDS_FILE_H
#define STRUCTDB_FRONTEND_TOOLCHAIN_COMMANDS_FILE_H

#include "library/base/fail.h"

/* It owns all that it holds. */
typedef struct structdb_compile_command {
  char *directory; /* resolved */
  char *file;
  char *output; /* NULL if the entry does not say */
  GPtrArray *arguments;
  bool output_was_removed; /* by the build itself; only structdb-scan-build records this */
} structdb_compile_command;

/* An empty list that owns its structdb_compile_commands. */
GPtrArray *structdb_commands_new(void);

/* Adds a command with no arguments yet, and lends it. */
structdb_compile_command *structdb_commands_add(GPtrArray *commands, const char *directory,
                                                const char *file, const char *output);

/* Clang's driver starts itself again with -cc1, and some recorders list that run too. */
bool structdb_command_is_internal(const GPtrArray *words);

GPtrArray *structdb_commands_read(const char *path, GError **error);

/* Every text must be valid UTF-8. */
bool structdb_commands_write(const GPtrArray *commands, const char *path, GError **error);

#endif
