#include "tools/diff/hints.h"

#include "tools/diff/conventions.h"

#include <inttypes.h>

/* The member that a decoder shows; NULL if it shows them all. With no `selector`, that is for any
 * value that no case names. */
static const structdb_leaf *chosen(const GArray *leaves, const uint64_t *selector,
                                   unsigned width_bits) {
  const structdb_leaf *fallback = NULL;
  for (size_t i = 0; i < leaves->len; i++) {
    const structdb_leaf *item = structdb_leaf_at(leaves, i);
    const structdb_case_hint *cases = &item->member->hints->cases;
    for (size_t v = 0; selector && v < cases->value_count; v++)
      if (structdb_case_matches(cases->values[v], *selector, width_bits))
        return item;
    fallback = cases->is_default ? item : fallback;
  }
  return fallback;
}

/* `blamed` has the members, old and new, that a break was told of. */
static void compare_value(const structdb_pairing *pairing, const uint64_t *selector,
                          unsigned width_bits, GHashTable *blamed) {
  const structdb_leaf *old = chosen(pairing->old, selector, width_bits);
  const structdb_leaf *new = chosen(pairing->new, selector, width_bits);
  if (!old || !old->match || old->match == new || g_hash_table_contains(blamed, old))
    return;
  if (structdb_is_reserved(old->member, pairing->differ->read))
    return;
  g_hash_table_add(blamed, (structdb_leaf *)old);
  g_hash_table_add(blamed, (structdb_leaf *)new);
  g_autofree char *value =
      selector ? g_strdup_printf("%" PRId64, (int64_t)*selector) : g_strdup("default");
  g_autofree char *now =
      new ? g_strdup_printf("'%s'", structdb_member_label(new->member)) : g_strdup("nothing");
  structdb_diff_note(pairing->differ, STRUCTDB_BREAKING, STRUCTDB_CHANGE_HINT_CHANGED,
                     pairing->after, (new ? new : old->match)->member,
                     "case=%s chose '%s', and now chooses %s", value,
                     structdb_member_label(old->member), now);
}

/* A union may have several holders, so each width of selector that can hold the value is tried. */
static void compare_in_each_width(const structdb_pairing *pairing, uint64_t selector,
                                  GHashTable *blamed) {
  for (unsigned width_bits = 8; width_bits <= 64; width_bits *= 2) {
    bool fits = width_bits == 64 || !(selector >> width_bits) || !(~selector >> (width_bits - 1));
    if (fits)
      compare_value(pairing, &selector, width_bits, blamed);
  }
}

static void compare_values(const structdb_pairing *pairing, const GArray *leaves,
                           GHashTable *blamed) {
  for (size_t i = 0; i < leaves->len; i++) {
    const structdb_case_hint *cases = &structdb_leaf_at(leaves, i)->member->hints->cases;
    for (size_t v = 0; v < cases->value_count; v++)
      compare_in_each_width(pairing, cases->values[v], blamed);
  }
}

void structdb_diff_cases(const structdb_pairing *pairing) {
  g_autoptr(GHashTable) blamed = g_hash_table_new(NULL, NULL);
  compare_values(pairing, pairing->old, blamed);
  compare_values(pairing, pairing->new, blamed);
  compare_value(pairing, NULL, 0, blamed);
  for (size_t i = 0; i < pairing->old->len; i++) {
    const structdb_leaf *old = structdb_leaf_at(pairing->old, i);
    if (!old->match || g_hash_table_contains(blamed, old) ||
        g_hash_table_contains(blamed, old->match))
      continue;
    const char *before = old->member->hints->cases.text;
    const char *after = old->match->member->hints->cases.text;
    structdb_diff_note_hint(pairing, old->match,
                            (structdb_hint_change){"case", before, after, true});
  }
}
