/* Places the members of one record, and answers each question on which GCC and Clang differ. The
 * checker gives the facts of a declaration, and decides nothing. */
#ifndef STRUCTDB_FRONTEND_LAYOUT_LAYOUT_H
#define STRUCTDB_FRONTEND_LAYOUT_LAYOUT_H

#include "frontend/layout/abi.h"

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
  bool is_non_pod; /* a class, or an array of them, that is neither POD nor packed itself */
  bool is_bases;   /* the vtable pointer and the bases, as one member */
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
  bool is_packed;         /* the result: an attribute, a pragma or a flag limits its alignment */
} structdb_layout;

void structdb_layout_place(structdb_layout *layout, const structdb_abi *abi);

/* What _Atomic makes of a type, and how a vector is aligned, for a compiler that was probed. */
structdb_extent structdb_layout_atomic(const structdb_abi *abi, structdb_extent value);
structdb_extent structdb_layout_vector(const structdb_abi *abi, uint64_t size_bits);

/* One `packed`, `aligned` or _Alignas. */
typedef struct structdb_layout_attribute {
  uint64_t align_bits; /* 0 for `packed` */
  bool is_alignas;
  bool on_member;
  bool on_forward_declaration; /* of a record or an enum */
} structdb_layout_attribute;

bool structdb_layout_heeds(const structdb_abi *abi, const structdb_layout_attribute *attribute);

/* The alignment that a declaration's attributes ask for, in their order in the source; else 0. */
uint64_t structdb_layout_requested(const structdb_abi *abi,
                                   const structdb_layout_attribute *attributes, size_t count);

structdb_extent structdb_layout_enum(const structdb_abi *abi, structdb_extent integer,
                                     uint64_t requested_align_bits);

/* `plain_align_bits` is the element's alignment without the _Atomic or the qualified typedef that
 * it has. It is 0 if it has neither, and for an _Atomic number. */
structdb_extent structdb_layout_array(const structdb_abi *abi, structdb_extent element,
                                      uint64_t plain_align_bits, uint64_t count);

typedef enum structdb_byte_order {
  STRUCTDB_ORDER_UNSTATED,
  STRUCTDB_ORDER_LITTLE,
  STRUCTDB_ORDER_BIG
} structdb_byte_order;

/* Whether a record's numbers are in the opposite of the target's byte order. */
bool structdb_layout_is_reversed(const structdb_abi *abi, structdb_byte_order attribute,
                                 bool pragma_reverses);

/* Whether a bit-field of a signed integer type is signed, given whether the source says `signed`.
 */
bool structdb_layout_bitfield_is_signed(const structdb_abi *abi, bool says_signed);

G_END_DECLS
#endif
