/* Places the members of one record, by GCC's rules or by Clang's. */
#ifndef STRUCTDB_LAYOUT_LAYOUT_H
#define STRUCTDB_LAYOUT_LAYOUT_H

#include "layout/abi.h"

#include <glib.h>

G_BEGIN_DECLS

typedef struct structdb_slot {
  structdb_extent type;
  uint64_t requested_align_bits; /* aligned or _Alignas on the member itself; else 0 */
  uint64_t offset_bits;          /* the result */
  uint32_t width_bits;
  bool is_bitfield;
  bool named;
  bool packed;     /* by the member's own attribute */
  bool unpackable; /* a non-POD class, which a packed record around it leaves aligned */
} structdb_slot;

typedef struct structdb_layout {
  structdb_slot *slots;
  size_t slot_count;
  uint64_t requested_align_bits;
  uint64_t pack_bits; /* the limit that #pragma pack or -fpack-struct=N sets here; else 0 */
  bool is_union;
  bool packed;
  bool never_empty;       /* C++ */
  structdb_extent result; /* the result */
} structdb_layout;

void structdb_layout_place(structdb_layout *layout, const structdb_abi *abi);

/* What _Atomic makes of a type, and how a vector is aligned, for a compiler that was probed. */
structdb_extent structdb_layout_atomic(const structdb_abi *abi, structdb_extent value);
structdb_extent structdb_layout_vector(const structdb_abi *abi, uint64_t size_bits);

G_END_DECLS
#endif
