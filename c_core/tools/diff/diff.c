/* Finds each type's counterpart in the other database, and what each change reaches. */
#include "tools/diff/diff.h"

#include "library/model/sent.h"
#include "tools/diff/conventions.h"
#include "tools/diff/groups.h"
#include "tools/diff/protocols.h"
#include "tools/diff/successors.h"
#include "tools/diff/types.h"

#include <string.h>

static void free_change(void *pointer) {
  structdb_change *change = pointer;
  g_string_free(change->text, TRUE);
  g_ptr_array_unref(change->reaches);
  g_free(change);
}

/* A nameless member is compared through its parent, and macros through the hint that names them. A
 * typedef of a number or a pointer shows in the members that have it, and a system type matters
 * only where the project's own types hold it. */
static bool stands_alone(const structdb_type *type) {
  if (type->incomplete || structdb_type_is_system(type) || structdb_type_is_of_macros(type))
    return false;
  if (type->kind == STRUCTDB_TYPEDEF)
    return type->use->kind == STRUCTDB_USE_ARRAY ||
           (type->use->by_name && strcmp(type->key, type->use->ref_key) != 0);
  return type->anonymous != STRUCTDB_ANONYMOUS_MEMBER;
}

/* Among rivals the one with the same shape is best, and next the one in the same file. */
static const structdb_type *namesake(const structdb_db *db, const structdb_type *type) {
  const structdb_type *best = NULL;
  int best_rank = -1;
  for (const structdb_type *other = structdb_db_definitions(db, type->kind, type->key); other;
       other = other->rival) {
    int rank =
        2 * (other->decoding_hash == type->decoding_hash) + !g_strcmp0(other->file, type->file);
    bool wins_tie = best && rank == best_rank && strcmp(other->id, best->id) < 0;
    if (rank > best_rank || wins_tie) {
      best = other;
      best_rank = rank;
    }
  }
  return best;
}

/* All types that stand alone, or the roots. */
static GPtrArray *candidates(const structdb_db *db, const GPtrArray *roots) {
  GPtrArray *types = g_ptr_array_new();
  const GPtrArray *from = roots ? roots : db->types;
  for (size_t i = from->len; i-- > 0;)
    if (roots ? !((structdb_type *)from->pdata[i])->incomplete : stands_alone(from->pdata[i]))
      g_ptr_array_add(types, from->pdata[i]);
  return types;
}

static void pair_all(structdb_differ *differ, const GPtrArray *old, const GPtrArray *new) {
  for (size_t i = 0; i < old->len; i++) {
    const structdb_type *other = namesake(differ->after, old->pdata[i]);
    if (other)
      structdb_diff_types(differ, old->pdata[i], other);
  }
  g_autoptr(GPtrArray) all_new = candidates(differ->after, NULL);
  g_autoptr(GHashTable) unpaired = structdb_successors_new();
  for (size_t i = 0; i < all_new->len; i++)
    if (!namesake(differ->before, all_new->pdata[i]))
      structdb_successors_add(unpaired, all_new->pdata[i]);
  for (size_t i = 0; i < old->len; i++) {
    const structdb_type *other =
        g_hash_table_contains(differ->compared, old->pdata[i])
            ? NULL
            : structdb_successors_find(unpaired, differ, old->pdata[i], true);
    if (other)
      structdb_diff_types(differ, old->pdata[i], other);
  }
  for (size_t i = 0; i < old->len; i++) {
    const structdb_type *type = old->pdata[i];
    if (g_hash_table_contains(differ->compared, type))
      continue;
    const structdb_type *other = structdb_successors_find(unpaired, differ, type, false);
    if (other)
      structdb_diff_types(differ, type, other);
    else if (!type->use || !type->use->by_name || namesake(differ->after, type->use->ref))
      structdb_diff_note(differ, STRUCTDB_BREAKING, STRUCTDB_CHANGE_TYPE_REMOVED, type, NULL,
                         "it was removed")
          ->cause = NULL;
  }
  for (size_t i = 0; i < new->len; i++) {
    const structdb_type *type = new->pdata[i];
    if (g_hash_table_contains(differ->paired, type))
      continue;
    /* A second definition of an old name: some unit now lays it out in another way. */
    const structdb_type *rival = namesake(differ->before, type);
    if (rival && !g_strcmp0(rival->file, type->file))
      structdb_diff_types(differ, rival, type);
    else if (!type->use || !type->use->by_name ||
             g_hash_table_contains(differ->paired, type->use->ref))
      structdb_diff_note(differ, STRUCTDB_COMPATIBLE, STRUCTDB_CHANGE_TYPE_ADDED, type, NULL,
                         "it was added")
          ->cause = NULL;
  }
}

static void add_holder(GHashTable *holders, const structdb_type *held,
                       const structdb_type *holder) {
  if (held)
    g_ptr_array_add(structdb_group_of(holders, held), (structdb_type *)holder);
}

static int messages_first(const void *left, const void *right) {
  const structdb_type *a = *(const structdb_type *const *)left;
  const structdb_type *b = *(const structdb_type *const *)right;
  return !a->hints->id.text != !b->hints->id.text ? (a->hints->id.text ? -1 : 1)
                                                  : strcmp(a->id, b->id);
}

static void climb(const structdb_type *type, GHashTable *holders, GHashTable *seen,
                  GPtrArray *reaches) {
  const GPtrArray *list = g_hash_table_lookup(holders, type);
  for (size_t i = 0; list && i < list->len; i++) {
    structdb_type *holder = list->pdata[i];
    if (!g_hash_table_add(seen, holder))
      continue;
    if (holder->anonymous != STRUCTDB_ANONYMOUS_MEMBER)
      g_ptr_array_add(reaches, holder);
    climb(holder, holders, seen, reaches);
  }
}

static void find_reach(const structdb_differ *differ) {
  g_autoptr(GHashTable) holders = structdb_groups_new(NULL, NULL);
  for (size_t i = 0; i < differ->after->types->len; i++) {
    const structdb_type *type = structdb_db_type(differ->after, i);
    bool counts =
        type->anonymous == STRUCTDB_ANONYMOUS_MEMBER || g_hash_table_contains(differ->paired, type);
    for (size_t m = 0; counts && m < type->member_count; m++) {
      add_holder(holders, structdb_use_element(type->members[m].use)->ref, type);
      add_holder(holders, type->members[m].hints->enumeration, type);
    }
  }
  for (size_t i = 0; i < differ->changes->len; i++) {
    structdb_change *change = differ->changes->pdata[i];
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    climb(change->cause, holders, seen, change->reaches);
    g_ptr_array_sort(change->reaches, messages_first);
  }
}

static int by_severity(const void *left, const void *right) {
  const structdb_change *a = *(const structdb_change *const *)left;
  const structdb_change *b = *(const structdb_change *const *)right;
  return a->severity != b->severity ? (int)a->severity - (int)b->severity
                                    : g_strcmp0(a->type, b->type);
}

GPtrArray *structdb_diff(const structdb_db *before, const structdb_db *after,
                         const GPtrArray *old_roots, const GPtrArray *new_roots,
                         bool with_protocols) {
  g_autoptr(GHashTable) compared = structdb_groups_new(NULL, NULL);
  g_autoptr(GHashTable) paired = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) by_cause = structdb_groups_new(NULL, NULL);
  g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
  structdb_find_read_members(before, read);
  structdb_find_read_members(after, read);
  g_autoptr(GHashTable) bounds = g_hash_table_new(g_str_hash, g_str_equal);
  structdb_find_bounds(before, bounds);
  structdb_find_bounds(after, bounds);
  g_autoptr(GHashTable) old_wired = structdb_db_types_by_wire(before, true);
  g_autoptr(GHashTable) new_wired = structdb_db_types_by_wire(after, true);
  g_autoptr(GHashTable) unwired = structdb_db_types_by_wire(before, false);
  g_autoptr(GHashTable) packed_sizes = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) own_sizes = g_hash_table_new(NULL, NULL);
  structdb_differ differ = {.before = before,
                            .after = after,
                            .changes = g_ptr_array_new_with_free_func(free_change),
                            .compared = compared,
                            .paired = paired,
                            .by_cause = by_cause,
                            .read = read,
                            .bounds = bounds,
                            .wired = {old_wired, new_wired},
                            .unwired = unwired,
                            .packed_sizes = packed_sizes,
                            .own_sizes = own_sizes,
                            .compare_held = structdb_diff_types};
  if (before->target.big_endian != after->target.big_endian)
    structdb_diff_note(&differ, STRUCTDB_BREAKING, STRUCTDB_CHANGE_BYTE_ORDER_CHANGED, NULL, NULL,
                       "the target's byte order changed to %s-endian",
                       after->target.big_endian ? "big" : "little");
  g_autoptr(GPtrArray) old = candidates(before, old_roots);
  g_autoptr(GPtrArray) new = candidates(after, new_roots);
  if (with_protocols)
    structdb_diff_protocols(&differ);
  pair_all(&differ, old, new);
  structdb_diff_shared_ids(&differ, new);
  find_reach(&differ);
  if (with_protocols)
    structdb_diff_excuse_lengths(&differ);
  g_ptr_array_sort(differ.changes, by_severity);
  return differ.changes;
}
