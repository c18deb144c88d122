/* What Clang must be told so that it reads a unit as the unit's own compiler does.
 *
 * The compiler is asked on every scan. Its answers depend on spec files, wrappers and programs that
 * cannot all be listed, so stored ones could be stale. Within a scan each question is asked once.
 */
#ifndef STRUCTDB_TOOLS_SCAN_SETUP_H
#define STRUCTDB_TOOLS_SCAN_SETUP_H

#include "frontend/toolchain/profile.h"
#include "tools/scan/units.h"

/* The environment variables that add folders to a compiler's search for headers. */
#define STRUCTDB_INCLUDE_VARIABLES                                                                 \
  "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "OBJC_INCLUDE_PATH", "OBJCPLUS_INCLUDE_PATH"

typedef struct structdb_setup {
  GPtrArray *flags;
  /* For a batch: `flags` less the macros that may differ among its units, and those as directives.
   */
  GPtrArray *batch_flags;
  char *batch_key; /* equal where units may be in one batch */
  GString *macros;
  GPtrArray *environment; /* changes */
  const char *language;
  /* As in the profile. They are empty if the compiler is the checker's own Clang. */
  GPtrArray *system_folders, *toolchain_folders;
  uint64_t machine; /* equal where the compiler and the flags that can move a member are */
  bool is_clang;
  bool
      is_given; /* the compiler is the Clang that runs the checker, so `flags` are the unit's own */
  GError *error; /* why it cannot be had */
} structdb_setup;

typedef struct structdb_setups structdb_setups;

/* Profiles are written into `folder`. The texts must outlive the result. */
structdb_setups *structdb_setups_create(const char *clang, const char *folder,
                                        structdb_dialect dialect);
void structdb_setups_free(structdb_setups *setups);

/* Lends the unit's setup. */
const structdb_setup *structdb_setups_find(structdb_setups *setups, const structdb_unit *unit);

/* Adds an argument for the plugin to Clang's command. `value` may be NULL. */
void structdb_scan_pass(GPtrArray *command, const char *name, const char *value);

#endif
