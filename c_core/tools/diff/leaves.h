/* A record's members as a decoder sees them, each with its counterpart in the other database. */
#ifndef STRUCTDB_TOOLS_DIFF_LEAVES_H
#define STRUCTDB_TOOLS_DIFF_LEAVES_H

#include "tools/diff/change.h"

/* A member of an anonymous struct counts as its parent's. */
typedef struct structdb_leaf {
  const structdb_member *member;
  const structdb_type *owner;
  uint64_t offset_bits, size_bits; /* as it is sent, with no element in an open array */
  uint64_t memory_bits;            /* its offset there */
  struct structdb_leaf *match;
  bool has_only_its_place; /* nothing but that says that it is its match */
} structdb_leaf;

/* Two records that are being compared. */
typedef struct structdb_pairing {
  structdb_differ *differ;
  const structdb_type *before, *after;
  GArray *old, *new; /* of structdb_leaf */
  structdb_scope scopes[2];
  bool is_wired[2]; /* sent member by member */
  uint64_t sizes_bytes[2];
  bool dropped_reserves;
} structdb_pairing;

/* Reserved members that changed count as padding: they are noted here, and left out. */
void structdb_pairing_init(structdb_pairing *pairing, structdb_differ *differ,
                           const structdb_type *before, const structdb_type *after);
void structdb_pairing_deinit(structdb_pairing *pairing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(structdb_pairing, structdb_pairing_deinit)

static inline structdb_leaf *structdb_leaf_at(const GArray *leaves, size_t index) {
  return &g_array_index(leaves, structdb_leaf, index);
}

static inline uint64_t structdb_leaf_end_bits(const structdb_leaf *item) {
  return item->offset_bits + item->size_bits;
}

/* The size of what a member holds, as it is sent. `side` is 0 for the old record. */
uint64_t structdb_pairing_held_bits(const structdb_pairing *pairing, int side,
                                    const structdb_use *use);

#endif
