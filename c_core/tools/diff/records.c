#include "tools/diff/records.h"

#include "tools/diff/hints.h"
#include "tools/diff/renames.h"
#include "tools/diff/uses.h"

#include <inttypes.h>
#include <string.h>

typedef struct comparison {
  structdb_differ *differ;
  const structdb_type *before, *after;
  GArray *old, *new;
  const structdb_pairing *pairing;
  structdb_change *root; /* the latest change that explains why later members moved */
  bool explained;        /* a held type changed size, and is reported itself */
  GPtrArray *moved;
} comparison;

static char *place(uint64_t offset_bits) {
  return offset_bits % 8 ? g_strdup_printf("bit %" PRIu64, offset_bits)
                         : g_strdup_printf("byte %" PRIu64, offset_bits / 8);
}

/* Appends the members that the root change pushed along to its text. */
static void settle(comparison *self) {
  if (self->root && self->moved->len) {
    structdb_change_add_names(self->root, ", which moves ", self->moved);
    self->root->severity = STRUCTDB_BREAKING;
  }
  g_ptr_array_set_size(self->moved, 0);
}

static void set_root(comparison *self, structdb_change *change) {
  settle(self);
  self->root = change;
}

static void note_move(comparison *self, const structdb_leaf *old, const structdb_leaf *new) {
  const char *label = structdb_member_label(new->member);
  if (self->root) {
    g_ptr_array_add(self->moved, (char *)label);
  } else if (!self->explained) {
    g_autofree char *from = place(old->offset_bits);
    g_autofree char *to = place(new->offset_bits);
    set_root(self, structdb_diff_note(self->differ, STRUCTDB_BREAKING, STRUCTDB_CHANGE_MEMBER_MOVED,
                                      self->after, new->member, "member '%s' moved from %s to %s",
                                      label, from, to));
  }
}

/* Those that were noted in the type, or in any that it holds. */
static GPtrArray *changes_in(const structdb_differ *differ, const structdb_type *type) {
  g_autoptr(GHashTable) inside = g_hash_table_new(NULL, NULL);
  structdb_type_reach(type, inside);
  g_autoptr(GList) types = g_hash_table_get_keys(inside);
  GPtrArray *changes = g_ptr_array_new();
  for (const GList *each = types; each; each = each->next) {
    GPtrArray *of_type = g_hash_table_lookup(differ->by_cause, each->data);
    if (of_type)
      g_ptr_array_extend(changes, of_type, NULL, NULL);
  }
  return changes;
}

/* A held type that only grew at its end still breaks a holder that has more after it. */
static void follow_growth(comparison *self, const structdb_leaf *old, const structdb_leaf *new) {
  const structdb_type *held = structdb_use_element(new->member->use)->ref;
  bool displaces = new->member->use->kind == STRUCTDB_USE_ARRAY &&new->member->use->count != 1;
  for (size_t i = 0; i < self->old->len; i++) {
    const structdb_leaf *later = structdb_leaf_at(self->old, i);
    displaces |= later->offset_bits >= structdb_leaf_end_bits(old) && later->match &&
                 later->match->offset_bits != later->offset_bits;
  }
  g_autoptr(GPtrArray) changes = changes_in(self->differ, held);
  for (size_t i = 0; i < changes->len; i++) {
    structdb_change *change = changes->pdata[i];
    if (change->severity == STRUCTDB_COMPATIBLE || !change->cause)
      continue;
    self->explained = true;
    if (!displaces || change->severity != STRUCTDB_GROWTH)
      continue;
    g_string_append_printf(change->text, ", which moves what follows it in '%s'", self->after->id);
    change->severity = STRUCTDB_BREAKING;
  }
}

static structdb_difference find_difference(const comparison *self, const structdb_leaf *old,
                                           const structdb_leaf *new) {
  if (structdb_hints_make_alike(old->member, new->member))
    return (structdb_difference){0};
  structdb_use old_use = *old->member->use;
  structdb_use new_use = *new->member->use;
  bool has_width = old->member->is_bitfield || new->member->is_bitfield;
  if (has_width)
    new_use.size_bits = old_use.size_bits = 0; /* only the width decodes */
  structdb_difference difference = structdb_diff_uses(self->differ, &old_use, &new_use);
  if (difference.text)
    return difference;
  uint64_t old_bits = structdb_member_bits(old->member);
  uint64_t new_bits = structdb_member_bits(new->member);
  if (has_width && old_bits != new_bits)
    return (structdb_difference){
        .text =
            g_strdup_printf("was resized from %" PRIu64 " to %" PRIu64 " bits", old_bits, new_bits),
        .is_resize = true};
  bool whole_kept_order = self->before->reversed == self->after->reversed;
  if (whole_kept_order && old->owner->reversed != new->owner->reversed)
    difference.text = g_strdup("changed its byte order");
  return difference;
}

/* For two members that are alike but for their place, and for what is inside a type that they hold.
 */
static void compare_places(comparison *self, const structdb_leaf *old, const structdb_leaf *new) {
  const structdb_use *old_held = structdb_use_element(old->member->use);
  const structdb_use *new_held = structdb_use_element(new->member->use);
  bool held_resized = old_held->ref && new_held->ref &&
                      structdb_pairing_held_bits(self->pairing, 0, old_held) !=
                          structdb_pairing_held_bits(self->pairing, 1, new_held);
  if (held_resized)
    follow_growth(self, old, new);
  if (old->offset_bits == new->offset_bits)
    return;
  /* Growth that raises the held type's alignment moves the member itself, and that is news. */
  bool explained = self->explained;
  self->explained &= !held_resized;
  note_move(self, old, new);
  self->explained = explained;
}

static void compare_names(const comparison *self, const structdb_leaf *old,
                          const structdb_leaf *new) {
  const char *before = structdb_member_label(old->member);
  const char *after = structdb_member_label(new->member);
  if (old->member->role == new->member->role && !strcmp(before, after))
    return;
  if (new->has_only_its_place)
    structdb_diff_note(self->differ, STRUCTDB_BREAKING, STRUCTDB_CHANGE_MEMBER_RENAMED, self->after,
                       new->member, "member '%s' gave its place to '%s'" STRUCTDB_RENAME_ADVICE,
                       before, after, before);
  else
    structdb_diff_note(self->differ, STRUCTDB_COMPATIBLE, STRUCTDB_CHANGE_MEMBER_RENAMED,
                       self->after, new->member, "member '%s' was renamed to '%s'", before, after);
}

static void compare_pair(comparison *self, const structdb_leaf *old, const structdb_leaf *new) {
  const char *label = structdb_member_label(new->member);
  compare_names(self, old, new);
  structdb_holder outer = self->differ->holder;
  const structdb_scope *scopes = self->pairing->scopes;
  self->differ->holder = (structdb_holder){
      {&scopes[0], &scopes[1]},
      {scopes[0].offset_bits + old->memory_bits, scopes[1].offset_bits + new->memory_bits}};
  structdb_difference difference = find_difference(self, old, new);
  self->differ->holder = outer;
  if (difference.text) {
    structdb_change_kind kind =
        difference.is_resize ? STRUCTDB_CHANGE_MEMBER_RESIZED : STRUCTDB_CHANGE_MEMBER_CHANGED;
    set_root(self, structdb_diff_note(self->differ, STRUCTDB_BREAKING, kind, self->after,
                                      new->member, "member '%s' %s", label, difference.text));
    g_free(difference.text);
  } else {
    compare_places(self, old, new);
  }
  structdb_diff_hints(self->pairing, old, new);
}

static bool overlaps_old(const comparison *self, const structdb_leaf *new) {
  for (size_t i = 0; i < self->old->len; i++) {
    const structdb_leaf *old = structdb_leaf_at(self->old, i);
    bool open = structdb_use_is_open(old->member->use) && i + 1 == self->old->len;
    uint64_t old_end_bits = open ? UINT64_MAX : structdb_leaf_end_bits(old);
    bool overlaps =
        new->offset_bits < old_end_bits && old->offset_bits < structdb_leaf_end_bits(new);
    bool stayed = old->match && old->match->offset_bits == old->offset_bits;
    if (overlaps && !stayed)
      return true;
  }
  return false;
}

static void note_addition(comparison *self, const structdb_leaf *new) {
  const char *label = structdb_member_label(new->member);
  g_autofree char *where = place(new->offset_bits);
  bool beyond = structdb_leaf_end_bits(new) > self->pairing->sizes_bytes[0] * 8 ||
                structdb_use_is_open(new->member->use);
  if (overlaps_old(self, new))
    set_root(self, structdb_diff_note(self->differ, STRUCTDB_BREAKING,
                                      STRUCTDB_CHANGE_MEMBER_INSERTED, self->after, new->member,
                                      "member '%s' was inserted at %s", label, where));
  else if (beyond)
    set_root(self, structdb_diff_note(
                       self->differ, STRUCTDB_GROWTH, STRUCTDB_CHANGE_MEMBER_APPENDED, self->after,
                       new->member,
                       "member '%s' was added at the end, so the size went from %" PRIu64
                       " to %" PRIu64 " bytes",
                       label, self->pairing->sizes_bytes[0], self->pairing->sizes_bytes[1]));
  else
    structdb_diff_note(
        self->differ, STRUCTDB_COMPATIBLE, STRUCTDB_CHANGE_MEMBER_ADDED, self->after, new->member,
        new->owner->kind == STRUCTDB_UNION ? "member '%s' was added to a union at %s"
                                           : "member '%s' was added in unused space at %s",
        label, where);
}

/* Notes the old members, from `*next` on, that have no match and come before one that has. */
static void note_removals(comparison *self, size_t *next, const structdb_leaf *until) {
  for (; *next < self->old->len && (!until || structdb_leaf_at(self->old, *next) < until);
       ++*next) {
    const structdb_leaf *old = structdb_leaf_at(self->old, *next);
    if (old->match)
      continue;
    set_root(self, structdb_diff_note(
                       self->differ, STRUCTDB_BREAKING, STRUCTDB_CHANGE_MEMBER_REMOVED, self->after,
                       NULL, "member '%s' was removed", structdb_member_label(old->member)));
    self->root->member = structdb_member_label(old->member);
  }
}

static void compare_wholes(const comparison *self) {
  const structdb_type *before = self->before;
  const structdb_type *after = self->after;
  uint64_t old_bytes = self->pairing->sizes_bytes[0];
  uint64_t new_bytes = self->pairing->sizes_bytes[1];
  bool is_told = self->root || self->explained;
  /* What grew does not explain a loss. */
  if (new_bytes < old_bytes)
    is_told = self->root ? self->root->severity == STRUCTDB_BREAKING
                         : self->explained && !self->pairing->dropped_reserves;
  if (old_bytes != new_bytes && !is_told)
    structdb_diff_note(self->differ, new_bytes > old_bytes ? STRUCTDB_GROWTH : STRUCTDB_BREAKING,
                       STRUCTDB_CHANGE_TYPE_RESIZED, after, NULL,
                       "its size changed from %" PRIu64 " to %" PRIu64 " bytes", old_bytes,
                       new_bytes);
  if (before->reversed != after->reversed ||
      (after->reversed && self->pairing->is_wired[0] != self->pairing->is_wired[1]))
    structdb_diff_note(self->differ, STRUCTDB_BREAKING, STRUCTDB_CHANGE_BYTE_ORDER_CHANGED, after,
                       NULL, "its byte order changed");
  if (!structdb_id_hints_equal(before->hints->id, after->hints->id))
    structdb_diff_note(
        self->differ, before->hints->id.text ? STRUCTDB_BREAKING : STRUCTDB_COMPATIBLE,
        STRUCTDB_CHANGE_MESSAGE_ID_CHANGED, after, NULL, "its message id changed from %s to %s",
        before->hints->id.text ? before->hints->id.text : "none",
        after->hints->id.text ? after->hints->id.text : "none");
}

/* For a type that one protocol sends member by member, and another as it lies in memory. */
static void compare_in_memory(comparison *self) {
  bool is_broken = self->root && self->root->severity == STRUCTDB_BREAKING;
  if (is_broken || !self->pairing->is_wired[0] ||
      !g_hash_table_contains(self->differ->unwired, self->before))
    return;
  for (size_t i = 0; i < self->new->len; i++) {
    const structdb_leaf *new = structdb_leaf_at(self->new, i);
    if (!new->match || new->match->memory_bits == new->memory_bits)
      continue;
    structdb_diff_note(
        self->differ, STRUCTDB_BREAKING, STRUCTDB_CHANGE_MEMBER_MOVED, self->after, new->member,
        "member '%s' moved in memory, which is how a protocol with no 'wire' sends it",
        structdb_member_label(new->member));
    return;
  }
}

void structdb_diff_records(structdb_differ *differ, const structdb_type *before,
                           const structdb_type *after) {
  g_auto(structdb_pairing) pairing;
  structdb_pairing_init(&pairing, differ, before, after);
  const GArray *new = pairing.new;
  g_autoptr(GPtrArray) moved = g_ptr_array_new();
  comparison self = {differ, before, after, pairing.old, pairing.new, &pairing, NULL, false, moved};
  size_t next_old = 0;
  for (size_t i = 0; i < new->len; i++) {
    const structdb_leaf *item = structdb_leaf_at(new, i);
    if (item->match) {
      note_removals(&self, &next_old, item->match);
      compare_pair(&self, item->match, item);
    } else {
      note_addition(&self, item);
    }
  }
  note_removals(&self, &next_old, NULL);
  settle(&self);
  compare_in_memory(&self);
  structdb_diff_cases(&pairing);
  compare_wholes(&self);
}
