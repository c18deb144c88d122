/* Turns one old record into JSON for the new layout's encoder. */
#ifndef STRUCTDB_TOOLS_MIGRATE_CARRY_H
#define STRUCTDB_TOOLS_MIGRATE_CARRY_H

#include "library/decode/walk.h"
#include "tools/migrate/match.h"

typedef struct structdb_cargo {
  GString *json;
  GArray *floats;      /* the values that become floats, which an encoder rounds without a word */
  GPtrArray *warnings; /* of what is left behind, though no value is */
} structdb_cargo;

void structdb_cargo_deinit(structdb_cargo *cargo);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(structdb_cargo, structdb_cargo_deinit)

/* `record` is of the match's old plan, which must be an exact one. */
bool structdb_cargo_load(structdb_cargo *cargo, const structdb_match *match, structdb_bytes record,
                         GError **error);
/* Fails if a float in the finished record is not the number that it came from. */
bool structdb_cargo_check_floats(const structdb_cargo *cargo, const structdb_plan *plan,
                                 structdb_bytes record, GError **error);

#endif
