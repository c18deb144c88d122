/* Tells what a migration adds, drops and converts. */
#ifndef STRUCTDB_TOOLS_MIGRATE_LISTING_H
#define STRUCTDB_TOOLS_MIGRATE_LISTING_H

#include "tools/migrate/match.h"

/* One line for each member. The list owns them. */
GPtrArray *structdb_match_listing(const structdb_match *match);

#endif
