/* What an expression stands for, and how its bytes are fetched. */
#ifndef STRUCTDB_TOOLS_PEEK_OBJECT_H
#define STRUCTDB_TOOLS_PEEK_OBJECT_H

#include "library/decode/walk.h"
#include "tools/peek/memory.h"
#include "tools/peek/types.h"

/* One look at the target. All that it makes lives until its types are freed. */
typedef struct structdb_look {
  structdb_types types;
  const structdb_memory *memory;
} structdb_look;

typedef struct structdb_object {
  const structdb_node *node;
  const char *file; /* that declares it, or NULL */
  /* It lies `offset_bits` into a record at `address`, which has its counts and selectors. */
  uint64_t address, offset_bits;
  uint64_t symbol_bytes; /* of that record, if it is a variable; else 0 */
  bool is_computed;      /* it has no address, and is `number` */
  bool is_literal;       /* that number is written in the expression */
  bool is_placed;        /* it is an address of the ELF file's, which may be wider than a pointer */
  uint64_t number;
} structdb_object;

/* Reads the object's own bytes, and no more than it needs of its record's. The value borrows from
 * `bytes`, which it replaces. */
bool structdb_object_fetch(const structdb_look *look, const structdb_object *object,
                           GByteArray *bytes, structdb_value *value, GError **error);
/* An integer or a pointer as it is stored, with its sign extended. */
bool structdb_object_number(const structdb_look *look, const structdb_object *object,
                            uint64_t *number, GError **error);
/* Where a pointer of that use leads, in the addresses of the ELF file. */
bool structdb_pointer_address(const structdb_look *look, const structdb_use *pointer, uint64_t bits,
                              uint64_t *address, GError **error);

static inline uint64_t structdb_object_address(const structdb_object *object) {
  return object->address + object->offset_bits / 8;
}

#endif
