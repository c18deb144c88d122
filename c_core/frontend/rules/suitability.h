/* Whether a member's hints suit it. */
#ifndef STRUCTDB_FRONTEND_RULES_SUITABILITY_H
#define STRUCTDB_FRONTEND_RULES_SUITABILITY_H

#include "library/base/nearest.h"
#include "library/model/query.h"

/* A sentence for each hint that does not, which starts with its `key=`. Free the list. */
GPtrArray *structdb_hint_faults(const structdb_scope *scope, const structdb_member *member);

/* Offers the names of a record's members, and those that count as its own. */
void structdb_offer_members(structdb_nearest *search, const structdb_type *record);

#endif
