/* Puts a config's hints and protocols into a database. */
#ifndef STRUCTDB_FRONTEND_CONFIG_APPLY_H
#define STRUCTDB_FRONTEND_CONFIG_APPLY_H

#include "frontend/config/config.h"
#include "frontend/config/coverage.h"
#include "library/model/model.h"

G_BEGIN_DECLS

/* Returns a new sealed database. Removes the `findings` that the config answers or silences. */
structdb_db *structdb_config_apply(const structdb_config *config, const structdb_db *db,
                                   structdb_coverage seen, GPtrArray *findings, GError **error);

G_END_DECLS

#endif
