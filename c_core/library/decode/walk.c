#include "library/decode/walk.h"

#include <string.h>

uint64_t structdb_control_read(const structdb_control *control, structdb_bytes bytes,
                               uint64_t offset_bits) {
  uint64_t value = structdb_bits_read(bytes, offset_bits + control->delta_bits, control->width_bits,
                                      control->big_endian);
  return control->is_signed ? structdb_bits_extend(value, control->width_bits) : value;
}

static uint64_t elements_that_fit(const structdb_node *array, structdb_bytes bytes,
                                  uint64_t offset_bits) {
  uint64_t all_bits = (uint64_t)bytes.size_bytes * 8;
  uint64_t stride_bits = array->children->size_bits;
  return stride_bits && offset_bits < all_bits ? (all_bits - offset_bits) / stride_bits : 0;
}

uint64_t structdb_array_length(const structdb_node *array, structdb_bytes bytes,
                               uint64_t offset_bits) {
  if (!array->control && !array->takes_rest)
    return array->capacity;
  uint64_t room = array->capacity ? array->capacity : elements_that_fit(array, bytes, offset_bits);
  uint64_t count =
      array->control ? structdb_control_read(array->control, bytes, offset_bits) : room;
  return MIN(count, room);
}

const structdb_node *structdb_selected(const structdb_node *record, structdb_bytes bytes,
                                       uint64_t offset_bits) {
  if (!record->control)
    return NULL;
  uint64_t selector = structdb_control_read(record->control, bytes, offset_bits);
  const structdb_node *fallback = NULL;
  for (const structdb_node *child = record->children;
       child < record->children + record->child_count; child++) {
    for (size_t i = 0; i < child->cases->value_count; i++)
      if (structdb_case_matches(child->cases->values[i], selector, record->control->width_bits))
        return child;
    if (child->cases->is_default)
      fallback = child;
  }
  return fallback;
}

structdb_bytes structdb_value_span(const structdb_value *value) {
  const structdb_node *node = value->node;
  if (node->kind != STRUCTDB_VALUE_STRING)
    return structdb_bytes_slice(value->record, value->offset_bits, node->size_bits);
  structdb_bytes span =
      structdb_bytes_slice(value->record, value->offset_bits,
                           8 * structdb_array_length(node, value->record, value->offset_bits));
  /* A count says where the text ends. Without one, a NUL does, or for an exact reading the last
   * byte that is not one. */
  if (node->control)
    return span;
  if (node->is_exact) {
    while (node->capacity && span.size_bytes && !span.data[span.size_bytes - 1])
      span.size_bytes--;
    return span;
  }
  const uint8_t *end = memchr(span.data, 0, span.size_bytes);
  return end ? (structdb_bytes){span.data, (size_t)(end - span.data)} : span;
}

/* Most values are single ones, so those are visited without a further call. */
static bool walk_child(const structdb_value *parent, const structdb_node *node, uint64_t index,
                       structdb_visitor *visitor, void *context) {
  structdb_value child = structdb_value_child(parent, node, index);
  if (structdb_kind_is_container(child.kind))
    return structdb_walk(&child, visitor, context);
  return !visitor(context, &child);
}

static bool walk_elements(const structdb_value *array, structdb_visitor *visitor, void *context) {
  uint64_t count = structdb_array_length(array->node, array->record, array->offset_bits);
  for (uint64_t i = 0; i < count; i++)
    if (!walk_child(array, array->node->children, i, visitor, context))
      return false;
  return true;
}

static bool walk_members(const structdb_value *record, structdb_visitor *visitor, void *context) {
  const structdb_node *only = structdb_selected(record->node, record->record, record->offset_bits);
  if (only)
    return walk_child(record, only, 0, visitor, context);
  for (size_t i = 0; i < record->node->child_count; i++)
    if (!walk_child(record, &record->node->children[i], 0, visitor, context))
      return false;
  return true;
}

bool structdb_walk(const structdb_value *value, structdb_visitor *visitor, void *context) {
  const structdb_node *node = value->node;
  if (!node->transparent && visitor(context, value))
    return false;
  if (!structdb_kind_is_container(node->kind))
    return true;
  bool went_on = node->kind == STRUCTDB_VALUE_ARRAY ? walk_elements(value, visitor, context)
                                                    : walk_members(value, visitor, context);
  if (!went_on)
    return false;
  structdb_value end = {STRUCTDB_VALUE_END, node, value->record, value->offset_bits};
  return node->transparent || !visitor(context, &end);
}
