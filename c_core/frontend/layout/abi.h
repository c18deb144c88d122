/* What a compiler, given its flags, does with types. All sizes and alignments are in bits. */
#ifndef STRUCTDB_FRONTEND_LAYOUT_ABI_H
#define STRUCTDB_FRONTEND_LAYOUT_ABI_H

#include <stdbool.h>
#include <stdint.h>

typedef struct structdb_extent {
  uint64_t size_bits;
  uint64_t align_bits; /* as a member of a record */
} structdb_extent;

typedef enum structdb_scalar {
  STRUCTDB_SCALAR_BOOL,
  STRUCTDB_SCALAR_CHAR,
  STRUCTDB_SCALAR_SHORT,
  STRUCTDB_SCALAR_INT,
  STRUCTDB_SCALAR_LONG,
  STRUCTDB_SCALAR_LONG_LONG,
  STRUCTDB_SCALAR_INT128,
  STRUCTDB_SCALAR_WCHAR,
  STRUCTDB_SCALAR_FLOAT,
  STRUCTDB_SCALAR_DOUBLE,
  STRUCTDB_SCALAR_LONG_DOUBLE,
  STRUCTDB_SCALAR_POINTER,
  STRUCTDB_SCALAR_COUNT
} structdb_scalar;

enum { STRUCTDB_SIZE_CLASSES = 8 }; /* 1, 2, 4 ... 128 bytes */

typedef struct structdb_abi {
  bool gcc; /* which compiler's rules place the members */
  bool cxx;
  structdb_extent scalars[STRUCTDB_SCALAR_COUNT];
  uint64_t atomic_align_bits[STRUCTDB_SIZE_CLASSES];
  uint64_t vector_align_bits[STRUCTDB_SIZE_CLASSES];
  uint64_t lone_long_long_bits;   /* its alignment outside a record, which i386 makes larger */
  uint64_t record_align_bits;     /* the least that any unpacked record has */
  uint64_t zero_width_align_bits; /* where a bit-field's type does not matter */
  uint64_t default_align_bits;    /* `aligned` with no number */
  uint64_t default_pack_bits;     /* -fpack-struct=N */
  unsigned long_double_digits;
  bool pack_all; /* GCC's -fpack-struct with no number */
  bool bitfield_type_matters;
  bool unnamed_bitfields_align;
  bool leading_zero_width_aligns; /* Clang only */
  bool bitfield_attribute_aligns; /* Clang only */
  bool packs_non_pod; /* Clang only: before 16, a packed record moves even a non-POD member */
  bool ms_bitfields;
  bool bitfields_unsigned;
  bool char_signed;
  bool wchar_signed;
  bool short_enums;
  bool big_endian;
  bool reversed_by_default; /* -fsso-struct */
  bool arm_half;            /* -mfp16-format=alternative */
} structdb_abi;

#endif
