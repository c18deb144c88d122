/* Compares hints by what they make a decoder show. */
#ifndef STRUCTDB_TOOLS_DIFF_HINTS_H
#define STRUCTDB_TOOLS_DIFF_HINTS_H

#include "tools/diff/leaves.h"

typedef struct structdb_hint_change {
  const char *key, *before, *after;
  bool is_harmless;
} structdb_hint_change;

/* It notes nothing if that is harmless and has one text on both sides. */
void structdb_diff_note_hint(const structdb_pairing *pairing, const structdb_leaf *new,
                             structdb_hint_change change);

/* All but case=, for two members that match. */
void structdb_diff_hints(const structdb_pairing *pairing, const structdb_leaf *old,
                         const structdb_leaf *new);

/* Whether an as= hint makes two types show the same, as `uint8_t[2]` with as=le and `uint16_t` may.
 */
bool structdb_hints_make_alike(const structdb_member *old, const structdb_member *new);

/* Which member of a union each value of the selector chooses. */
void structdb_diff_cases(const structdb_pairing *pairing);

#endif
