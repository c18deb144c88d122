/* Following a plan over bytes. */
#ifndef STRUCTDB_LIBRARY_DECODE_WALK_H
#define STRUCTDB_LIBRARY_DECODE_WALK_H

#include "library/decode/plan.h"

struct structdb_value {
  structdb_value_kind kind;
  const structdb_node *node;
  structdb_bytes record;
  uint64_t offset_bits;
};

/* The count or selector of the node at `offset_bits`. */
uint64_t structdb_control_read(const structdb_control *control, structdb_bytes bytes,
                               uint64_t offset_bits);

/* The number of elements in the array at `offset_bits`. */
uint64_t structdb_array_length(const structdb_node *array, structdb_bytes bytes,
                               uint64_t offset_bits);

/* The member that a union's selector picks; NULL if all are to be shown. */
const structdb_node *structdb_selected(const structdb_node *record, structdb_bytes bytes,
                                       uint64_t offset_bits);

/* Returns false if the visitor stopped the walk. */
bool structdb_walk(const structdb_value *value, structdb_visitor *visitor, void *context);

static inline structdb_value structdb_value_of(const structdb_node *root, structdb_bytes record) {
  return (structdb_value){root->kind, root, record, 0};
}

static inline structdb_value structdb_value_child(const structdb_value *parent,
                                                  const structdb_node *child, uint64_t index) {
  return (structdb_value){child->kind, child, parent->record,
                          parent->offset_bits + child->offset_bits + index * child->size_bits};
}

static inline uint64_t structdb_value_bits(const structdb_value *value) {
  const structdb_node *node = value->node;
  uint64_t bits = structdb_bits_read(value->record, value->offset_bits, (unsigned)node->size_bits,
                                     node->big_endian);
  return node->is_signed ? structdb_bits_extend(bits, (unsigned)node->size_bits) : bits;
}

/* A string's or an opaque value's bytes. */
structdb_bytes structdb_value_span(const structdb_value *value);

#endif
