#include "frontend/layout/builtin.h"

enum { X87_DIGITS = 64, QUAD_DIGITS = 113 };

static structdb_extent integer_of_same_size(const structdb_abi *abi, structdb_extent clangs) {
  for (int i = STRUCTDB_SCALAR_CHAR; i <= STRUCTDB_SCALAR_INT128; i++)
    if (abi->scalars[i].size_bits == clangs.size_bits)
      return abi->scalars[i];
  return clangs;
}

structdb_extent structdb_builtin_extent(const structdb_abi *abi, structdb_builtin builtin,
                                        structdb_extent clangs) {
  switch (builtin) {
  case STRUCTDB_BUILTIN_BOOL: return abi->scalars[STRUCTDB_SCALAR_BOOL];
  case STRUCTDB_BUILTIN_WCHAR: return abi->scalars[STRUCTDB_SCALAR_WCHAR];
  case STRUCTDB_BUILTIN_SHORT:
  case STRUCTDB_BUILTIN_UNSIGNED_SHORT: return abi->scalars[STRUCTDB_SCALAR_SHORT];
  case STRUCTDB_BUILTIN_FLOAT: return abi->scalars[STRUCTDB_SCALAR_FLOAT];
  case STRUCTDB_BUILTIN_DOUBLE: return abi->scalars[STRUCTDB_SCALAR_DOUBLE];
  case STRUCTDB_BUILTIN_LONG_DOUBLE: return abi->scalars[STRUCTDB_SCALAR_LONG_DOUBLE];
  case STRUCTDB_BUILTIN_PLAIN_CHAR:
  case STRUCTDB_BUILTIN_SIGNED:
  case STRUCTDB_BUILTIN_UNSIGNED:
  case STRUCTDB_BUILTIN_INTEGER_SIZED: return integer_of_same_size(abi, clangs);
  default: return clangs;
  }
}

static structdb_encoding long_double_encoding(const structdb_abi *abi, uint64_t size_bits) {
  /* The m68k has those digits too, in another arrangement. */
  if (abi->long_double_digits == X87_DIGITS)
    return abi->big_endian ? STRUCTDB_ENCODING_OPAQUE : STRUCTDB_ENCODING_X87;
  if (size_bits <= 64 || abi->long_double_digits == QUAD_DIGITS)
    return STRUCTDB_ENCODING_FLOAT;
  return STRUCTDB_ENCODING_OPAQUE;
}

structdb_encoding structdb_builtin_encoding(const structdb_abi *abi, structdb_builtin builtin,
                                            uint64_t size_bits) {
  switch (builtin) {
  case STRUCTDB_BUILTIN_BOOL: return STRUCTDB_ENCODING_BOOL;
  case STRUCTDB_BUILTIN_PLAIN_CHAR:
    return abi->char_signed ? STRUCTDB_ENCODING_CHAR_SIGNED : STRUCTDB_ENCODING_CHAR_UNSIGNED;
  case STRUCTDB_BUILTIN_WCHAR:
    return abi->wchar_signed ? STRUCTDB_ENCODING_SIGNED : STRUCTDB_ENCODING_UNSIGNED;
  case STRUCTDB_BUILTIN_SHORT:
  case STRUCTDB_BUILTIN_SIGNED: return STRUCTDB_ENCODING_SIGNED;
  case STRUCTDB_BUILTIN_UNSIGNED_SHORT:
  case STRUCTDB_BUILTIN_UNSIGNED: return STRUCTDB_ENCODING_UNSIGNED;
  case STRUCTDB_BUILTIN_FLOAT:
  case STRUCTDB_BUILTIN_DOUBLE:
  case STRUCTDB_BUILTIN_SIZED_FLOAT: return STRUCTDB_ENCODING_FLOAT;
  case STRUCTDB_BUILTIN_LONG_DOUBLE: return long_double_encoding(abi, size_bits);
  case STRUCTDB_BUILTIN_FP16:
    return abi->arm_half ? STRUCTDB_ENCODING_ARM_HALF : STRUCTDB_ENCODING_FLOAT;
  case STRUCTDB_BUILTIN_BFLOAT: return STRUCTDB_ENCODING_BFLOAT;
  default: return STRUCTDB_ENCODING_OPAQUE;
  }
}

structdb_extent structdb_pointer_extent(const structdb_abi *abi, unsigned address_space) {
  structdb_extent pointer = abi->scalars[STRUCTDB_SCALAR_POINTER];
  if (abi->gcc && address_space == STRUCTDB_MEMX_SPACE)
    pointer.size_bits = STRUCTDB_MARKED_BITS;
  return pointer;
}

uint64_t structdb_lone_alignment(const structdb_abi *abi, structdb_builtin builtin,
                                 structdb_extent extent) {
  bool is_integer = builtin == STRUCTDB_BUILTIN_SIGNED || builtin == STRUCTDB_BUILTIN_UNSIGNED;
  if (is_integer && extent.size_bits == abi->scalars[STRUCTDB_SCALAR_LONG_LONG].size_bits)
    return abi->lone_long_long_bits;
  return builtin == STRUCTDB_BUILTIN_DOUBLE ? abi->lone_double_bits : extent.align_bits;
}
