/* Puts a config's hints and protocols into a database. */
#ifndef STRUCTDB_FRONTEND_CONFIG_APPLY_H
#define STRUCTDB_FRONTEND_CONFIG_APPLY_H

#include "frontend/config/config.h"
#include "library/model/model.h"

G_BEGIN_DECLS

typedef enum structdb_coverage {
  STRUCTDB_SEEN_WHOLE, /* a type or constant that does not exist is a mistake */
  STRUCTDB_SEEN_PART   /* it may be in another unit, so what needs it is left out */
} structdb_coverage;

/* Returns a new sealed database. Removes the `findings` that the config answers or silences. */
structdb_db *structdb_config_apply(const structdb_config *config, const structdb_db *db,
                                   structdb_coverage seen, GPtrArray *findings, GError **error);

G_END_DECLS

#endif
