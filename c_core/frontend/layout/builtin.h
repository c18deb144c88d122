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
  STRUCTDB_BUILTIN_SIGNED,
  STRUCTDB_BUILTIN_UNSIGNED,
  STRUCTDB_BUILTIN_INTEGER_SIZED, /* fixed-point, or nullptr_t */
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

/* The prelude marks what Clang lacks on AVR: its 24-bit integers by an annotation, and each of its
 * address spaces by a number. 0 is the ordinary space. */
#define STRUCTDB_MARK_24_BIT "24-bit"
enum { STRUCTDB_MARKED_BITS = 24, STRUCTDB_MEMX_SPACE = 7 };

structdb_extent structdb_pointer_extent(const structdb_abi *abi, unsigned address_space);

G_END_DECLS
#endif
