/* What an expression stands for, and how its bytes are fetched. */
#ifndef STRUCTDB_TOOLS_PEEK_OBJECT_H
#define STRUCTDB_TOOLS_PEEK_OBJECT_H

#include "library/decode/walk.h"
#include "tools/peek/memory.h"
#include "tools/peek/symbols.h"
#include "tools/peek/types.h"

typedef struct structdb_extent {
  uint64_t start, end;
} structdb_extent;

/* One look at the target. All that it makes lives until its types are freed. */
typedef struct structdb_look {
  structdb_types types;
  const structdb_memory *memory;
  const structdb_linkage *linkage;
  unsigned dry_depth; /* above 0 only types matter, as under sizeof: nothing is read, and every
                         number is 1 */
  size_t item_count;  /* in all the lists so far */
  GArray *reads;      /* gets a structdb_extent for each read; or NULL */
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
  bool is_const;         /* it, or a record that it lies in, is declared so */
  bool is_node;          /* of a walk, so `->` is as good as `.` */
  uint64_t number;       /* a float's bits */
  const structdb_node *target; /* of the address of a number, which keeps that number's hints */
  /* With one of these, it has nothing else. */
  const struct structdb_items *list;
  const char *problem; /* why an item of a list has no value */
} structdb_object;

typedef struct structdb_items {
  structdb_object *items;
  size_t count;
  const char **names; /* of the items of `.{a, b}`; else NULL */
  bool is_walk; /* an index or a slice then chooses among the items. All else applies to each */
} structdb_items;

/* Reads the object's own bytes, and no more than it needs of its record's. The value borrows from
 * `bytes`, which it replaces. An item with a `problem` fails with that. */
bool structdb_object_fetch(const structdb_look *look, const structdb_object *object,
                           GByteArray *bytes, structdb_value *value, GError **error);
/* An integer or a pointer as it is stored, with its sign extended. */
bool structdb_object_number(const structdb_look *look, const structdb_object *object,
                            uint64_t *number, GError **error);
/* An integer or a float as it is stored. */
bool structdb_object_real(const structdb_look *look, const structdb_object *object, double *number,
                          GError **error);

static inline bool structdb_object_is_pointer(const structdb_object *object) {
  return object->node->stored_kind == STRUCTDB_VALUE_POINTER && !object->node->children;
}

static inline bool structdb_object_is_real(const structdb_object *object) {
  return object->node->stored_kind == STRUCTDB_VALUE_FLOAT && !object->node->children;
}

static inline bool structdb_peek_is_const(const structdb_use *use) {
  const char *qualifiers = structdb_use_element(use)->qualifiers;
  return qualifiers && strstr(qualifiers, "const");
}

static inline uint64_t structdb_object_address(const structdb_object *object) {
  return object->address + object->offset_bits / 8;
}

#endif
