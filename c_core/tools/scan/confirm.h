/* Has the real compiler check what Clang made of units. It compiles them into a scratch folder
 * with DWARF for every type, and compares. That serves --confirm, and a unit that only GCC can
 * parse without errors, whose types are "unproven" until then. */
#ifndef STRUCTDB_TOOLS_SCAN_CONFIRM_H
#define STRUCTDB_TOOLS_SCAN_CONFIRM_H

#include "frontend/rules/finding.h"
#include "tools/scan/pool.h"
#include "tools/scan/setup.h"

typedef struct structdb_confirmer structdb_confirmer;

/* `folder` holds the chunks. Units and setups must outlive the result. */
structdb_confirmer *structdb_confirmer_create(const char *folder, structdb_pool_limits limits);
void structdb_confirmer_free(structdb_confirmer *confirmer);

/* Each offers a unit's types, by the names of its chunks. */
void structdb_confirmer_add(structdb_confirmer *confirmer, const structdb_unit *unit,
                            const structdb_setup *setup, const GPtrArray *chunks);
bool structdb_confirmer_add_unproven(structdb_confirmer *confirmer, const structdb_unit *unit,
                                     const structdb_setup *setup, const GPtrArray *chunks,
                                     GError **error);

/* Compiles each unproven unit, or else just enough units to cover every type. Returns the signal
 * that cut it short, or 0. */
int structdb_confirmer_run(structdb_confirmer *confirmer, bool unproven);

/* Why an unproven unit cannot be trusted, or NULL if it can. */
const char *structdb_confirmer_objection(const structdb_confirmer *confirmer,
                                         const structdb_unit *unit);

/* Makes uncertain what such a unit defines but the compiler gave no DWARF for. */
void structdb_confirmer_mark_unproven(const structdb_confirmer *confirmer, structdb_db *db,
                                      GPtrArray *findings);

/* Fails with the differences, if there are any. Else it lifts the doubt from each confirmed type,
 * and notes the count. `db` is sealed. */
bool structdb_confirmer_conclude(const structdb_confirmer *confirmer, structdb_db *db,
                                 GPtrArray *findings, GPtrArray *notes, GError **error);

#endif
