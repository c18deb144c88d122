/* The sizes and encodings of the types that the language itself has. */
#ifndef STRUCTDB_FRONTEND_LAYOUT_BUILTIN_H
#define STRUCTDB_FRONTEND_LAYOUT_BUILTIN_H

#include "frontend/layout/abi.h"
#include "structdb/database.h"

#include <glib.h>

G_BEGIN_DECLS

typedef enum structdb_builtin {
  STRUCTDB_BUILTIN_OTHER,
  STRUCTDB_BUILTIN_BOOL,
  STRUCTDB_BUILTIN_PLAIN_CHAR,
  STRUCTDB_BUILTIN_WCHAR,
  STRUCTDB_BUILTIN_SHORT, /* apart, as Clang's has 16 bits on every target */
  STRUCTDB_BUILTIN_UNSIGNED_SHORT,
  STRUCTDB_BUILTIN_SIGNED,
  STRUCTDB_BUILTIN_UNSIGNED,
  STRUCTDB_BUILTIN_INTEGER_SIZED, /* nullptr_t */
  STRUCTDB_BUILTIN_FLOAT,
  STRUCTDB_BUILTIN_DOUBLE,
  STRUCTDB_BUILTIN_LONG_DOUBLE,
  STRUCTDB_BUILTIN_FP16, /* __fp16 */
  STRUCTDB_BUILTIN_BFLOAT,
  STRUCTDB_BUILTIN_SIZED_FLOAT /* _Float16 or __float128 */
} structdb_builtin;

/* For a compiler that was probed, given what Clang makes of the type. */
structdb_extent structdb_builtin_extent(const structdb_abi *abi, structdb_builtin builtin,
                                        structdb_extent clangs);

structdb_encoding structdb_builtin_encoding(const structdb_abi *abi, structdb_builtin builtin,
                                            uint64_t size_bits);

/* What __alignof__ gives for a number, which may be more than its alignment as a member. */
uint64_t structdb_lone_alignment(const structdb_abi *abi, structdb_builtin builtin,
                                 structdb_extent extent);

/* The prelude marks the types that Clang lacks by an annotation: AVR's 24-bit integers, and the
 * widest fixed-point types. Each of AVR's address spaces gets a number; 0 is the ordinary one. */
#define STRUCTDB_MARK_24_BIT "24-bit"
#define STRUCTDB_MARK_LONG_LONG_FRACT "long long _Fract"
#define STRUCTDB_MARK_LONG_LONG_ACCUM "long long _Accum"
enum { STRUCTDB_MARKED_BITS = 24, STRUCTDB_MEMX_SPACE = 7 };

structdb_extent structdb_pointer_extent(const structdb_abi *abi, unsigned address_space);

G_END_DECLS
#endif
