/* What a scan does with the tree's structdb.yaml before it reads the units. */
#ifndef STRUCTDB_TOOLS_SCAN_CONFIGURE_H
#define STRUCTDB_TOOLS_SCAN_CONFIGURE_H

#include "frontend/config/config.h"

/* The file in the root, or else in the current folder if that is part of the tree and no root was
 * given; or NULL. The caller frees the path. */
char *structdb_scan_find_config(const char *root, bool root_was_given);

/* Writes the config's questions into `folder` and stores their path, if it has any. Adds to `units`
 * one for its `declare`, which is written there too. */
bool structdb_scan_prepare_config(const structdb_config *config, const char *root,
                                  const char *folder, GPtrArray *units, char **questions,
                                  GError **error);

#endif
