#include "tools/diff/leaves.h"

#include "library/decode/placement.h"
#include "tools/diff/conventions.h"
#include "tools/diff/renames.h"

#include <inttypes.h>

enum { MAX_LEAVES = 1 << 20 };

/* An anonymous record with a selector or cases decodes as a whole, so it is compared as one. */
static bool counts_as_its_members(const structdb_member *member) {
  if (member->role != STRUCTDB_ROLE_FIELD || !structdb_member_is_transparent(member))
    return false;
  bool is_selected = member->hints->select || member->hints->cases.text ||
                     structdb_record_has_cases(member->use->ref);
  return member->use->size_bits && !is_selected;
}

uint64_t structdb_pairing_held_bits(const structdb_pairing *pairing, int side,
                                    const structdb_use *use) {
  return pairing->is_wired[side] ? structdb_use_packed_bits(use, pairing->differ->packed_sizes)
                                 : use->size_bits;
}

/* `whole` says where the record lies. Its members lie where a decoder would place them. */
static void flatten(const structdb_pairing *self, int side, const structdb_type *record,
                    structdb_leaf whole) {
  GArray *leaves = side ? self->new : self->old;
  structdb_placement wire =
      record->member_count && record->members->big_endian ? STRUCTDB_PLACED_BE : STRUCTDB_PLACED_LE;
  structdb_node node = {.is_union = record->kind == STRUCTDB_UNION};
  structdb_placer placer = {.node = &node,
                            .record = record,
                            .placement = self->is_wired[side] ? wire : STRUCTDB_PLACED_AS_COMPILED};
  for (size_t i = 0; i < record->member_count && leaves->len < MAX_LEAVES; i++) {
    const structdb_member *member = &record->members[i];
    structdb_node child = {.offset_bits = member->offset_bits,
                           .reach_bits = member->is_bitfield
                                             ? member->width_bits
                                             : structdb_pairing_held_bits(self, side, member->use),
                           .flows = structdb_member_has_own_size(member, self->differ->own_sizes)};
    structdb_placer_add(&placer, i, &child, NULL);
    structdb_leaf next = {.member = member,
                          .owner = record,
                          .offset_bits = whole.offset_bits + child.offset_bits,
                          .size_bits = child.reach_bits,
                          .memory_bits = whole.memory_bits + member->offset_bits};
    if (counts_as_its_members(member))
      flatten(self, side, member->use->ref, next);
    else if (member->name || !member->is_bitfield)
      g_array_append_val(leaves, next);
  }
}

/* Two members with one such text lie alike. The caller frees it. */
static char *layout_of(const structdb_leaf *item) {
  const structdb_member *member = item->member;
  return g_strdup_printf("%" PRIu64 " %" PRIu64 " %d %d %d", item->offset_bits, item->size_bits,
                         member->role, member->use->kind,
                         structdb_use_element(member->use)->encoding);
}

static char *layout_and_name_of(const structdb_leaf *item) {
  g_autofree char *layout = layout_of(item);
  return g_strconcat(layout, " ", structdb_member_label(item->member), NULL);
}

static GHashTable *index_layouts_and_names(const GArray *leaves) {
  GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (size_t i = 0; i < leaves->len; i++)
    if (structdb_has_reserved_name(structdb_leaf_at(leaves, i)->member))
      g_hash_table_add(index, layout_and_name_of(structdb_leaf_at(leaves, i)));
  return index;
}

/* Drops each reserved member that `others` lack, and notes those of the old record. */
static void drop_reserves(structdb_pairing *self, GArray *leaves, GHashTable *others) {
  unsigned kept = 0;
  for (unsigned i = 0; i < leaves->len; i++) {
    const structdb_leaf *item = structdb_leaf_at(leaves, i);
    g_autofree char *key =
        structdb_is_reserved(item->member, self->differ->read) ? layout_and_name_of(item) : NULL;
    if (!key || g_hash_table_contains(others, key)) {
      *structdb_leaf_at(leaves, kept++) = *item;
    } else if (leaves == self->old) {
      structdb_diff_note(
          self->differ, STRUCTDB_COMPATIBLE, STRUCTDB_CHANGE_MEMBER_CHANGED, self->after, NULL,
          "the reserved member '%s' was changed or taken into use", item->member->name)
          ->member = item->member->name;
      self->dropped_reserves = true;
    }
  }
  g_array_set_size(leaves, kept);
}

static void drop_changed_reserves(structdb_pairing *self) {
  g_autoptr(GHashTable) old = index_layouts_and_names(self->old);
  g_autoptr(GHashTable) new = index_layouts_and_names(self->new);
  drop_reserves(self, self->old, new);
  if (self->dropped_reserves)
    drop_reserves(self, self->new, old);
}

/* Pairs the leaves whose names, or else whose places, go together. */
static void pair_as(GArray *old, GArray *new, bool are_names) {
  structdb_names_pair(old, new, are_names);
  for (size_t i = 0; i < new->len; i++) {
    const structdb_name *name = structdb_name_at(new, i);
    if (!name->match)
      continue;
    structdb_leaf *item = (structdb_leaf *)name->owner;
    item->match = (structdb_leaf *)name->match->owner;
    item->match->match = item;
    /* A nameless member is known by what it holds, which is compared in its turn. */
    item->has_only_its_place = !are_names && item->member->name && item->match->member->name;
  }
}

static GArray *names_of(const GArray *leaves) {
  GArray *names = g_array_new(FALSE, FALSE, sizeof(structdb_name));
  for (size_t i = 0; i < leaves->len; i++) {
    const structdb_leaf *item = structdb_leaf_at(leaves, i);
    structdb_name name = {.text = structdb_member_label(item->member),
                          .was = item->member->hints->was,
                          .owner = item};
    g_array_append_val(names, name);
  }
  return names;
}

static void pair_by_name(const structdb_pairing *self) {
  g_autoptr(GArray) old = names_of(self->old);
  g_autoptr(GArray) new = names_of(self->new);
  pair_as(old, new, true);
}

/* The layouts of those that have no match, as names. A member that became reserved is no longer
 * sent, so it has none. */
static GArray *places_of(const GArray *leaves, GPtrArray *texts) {
  GArray *places = g_array_new(FALSE, FALSE, sizeof(structdb_name));
  for (size_t i = 0; i < leaves->len; i++) {
    const structdb_leaf *item = structdb_leaf_at(leaves, i);
    char *layout = item->match || structdb_has_reserved_name(item->member) ? NULL : layout_of(item);
    g_ptr_array_add(texts, layout);
    g_array_append_vals(places, &(structdb_name){.text = layout, .owner = item}, 1);
  }
  return places;
}

static void pair_by_place(const structdb_pairing *self) {
  g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GArray) old = places_of(self->old, texts);
  g_autoptr(GArray) new = places_of(self->new, texts);
  pair_as(old, new, false);
}

void structdb_pairing_init(structdb_pairing *pairing, structdb_differ *differ,
                           const structdb_type *before, const structdb_type *after) {
  const structdb_holder *holder = &differ->holder;
  *pairing = (structdb_pairing){.differ = differ,
                                .before = before,
                                .after = after,
                                .old = g_array_new(FALSE, FALSE, sizeof(structdb_leaf)),
                                .new = g_array_new(FALSE, FALSE, sizeof(structdb_leaf)),
                                .scopes = {{before, holder->offsets_bits[0], holder->scopes[0]},
                                           {after, holder->offsets_bits[1], holder->scopes[1]}}};
  for (int side = 0; side < 2; side++) {
    const structdb_type *record = side ? after : before;
    pairing->is_wired[side] = g_hash_table_contains(differ->wired[side], record);
    pairing->sizes_bytes[side] = pairing->is_wired[side]
                                     ? structdb_record_packed_bits(record, differ->packed_sizes) / 8
                                     : record->size_bytes;
    flatten(pairing, side, record, (structdb_leaf){0});
  }
  drop_changed_reserves(pairing);
  pair_by_name(pairing);
  pair_by_place(pairing);
}

void structdb_pairing_deinit(structdb_pairing *pairing) {
  g_array_unref(pairing->old);
  g_array_unref(pairing->new);
}
