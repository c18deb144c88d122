#include "decode/walk.h"

#include <inttypes.h>
#include <string.h>

static uint64_t read_control(const structdb_control *control, structdb_bytes bytes,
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
  uint64_t count = array->control ? read_control(array->control, bytes, offset_bits) : room;
  return MIN(count, room);
}

const structdb_node *structdb_selected(const structdb_node *record, structdb_bytes bytes,
                                       uint64_t offset_bits) {
  if (!record->control)
    return NULL;
  uint64_t selector = read_control(record->control, bytes, offset_bits);
  const structdb_node *fallback = NULL;
  for (const structdb_node *child = record->children;
       child < record->children + record->child_count; child++) {
    for (size_t i = 0; i < child->case_count; i++)
      if (child->cases[i] == selector)
        return child;
    if (child->is_default_case)
      fallback = child;
  }
  return fallback;
}

typedef struct measurer {
  structdb_bytes bytes;
  uint64_t end_bits;
  uint64_t values;
  GError **error;
} measurer;

static bool check_count(measurer *self, const structdb_node *array, uint64_t count) {
  const char *name = array->name ? array->name : "the array";
  if (array->control->is_signed && (int64_t)count < 0)
    return structdb_fail(self->error, "'%s' is %" PRId64 ", which cannot be the length of '%s'",
                         array->control->name, (int64_t)count, name);
  if (array->capacity && count > array->capacity)
    return structdb_fail(self->error, "'%s' is %" PRIu64 ", but '%s' has room for %" PRIu64,
                         array->control->name, count, name, array->capacity);
  if (structdb_saturate_product(count, array->children->size_bits) / 8 > STRUCTDB_MAX_RECORD_BYTES)
    return structdb_fail(self->error,
                         "'%s' is %" PRIu64 ", which takes '%s' beyond the limit of %d bytes",
                         array->control->name, count, name, STRUCTDB_MAX_RECORD_BYTES);
  return true;
}

/* `doubtful` is set below a selector that picked nothing, where no count can be trusted. */
static bool measure(measurer *self, const structdb_node *node, uint64_t offset_bits,
                    bool doubtful) {
  if (!node->variable)
    return true;
  if (node->kind == STRUCTDB_VALUE_RECORD) {
    const structdb_node *only = structdb_selected(node, self->bytes, offset_bits);
    for (const structdb_node *child = node->children; child < node->children + node->child_count;
         child++)
      if ((!only || child == only) && !measure(self, child, offset_bits + child->offset_bits,
                                               doubtful || (node->control && !only)))
        return false;
    return true;
  }
  const structdb_node *element = node->children;
  uint64_t count = structdb_array_length(node, self->bytes, offset_bits);
  if (!doubtful && !node->speculative) {
    if (node->control &&
        !check_count(self, node, count = read_control(node->control, self->bytes, offset_bits)))
      return false;
    self->end_bits = MAX(self->end_bits, offset_bits + count * element->size_bits);
  }
  if (!node->capacity)
    self->values += structdb_saturate_product(count, element->values);
  if (self->values > STRUCTDB_MAX_VALUES)
    return structdb_fail(self->error, "it is beyond the limit of %d values in a record",
                         STRUCTDB_MAX_VALUES);
  for (uint64_t i = 0;
       element->variable && i < count && self->end_bits <= self->bytes.size_bytes * 8; i++)
    if (!measure(self, element, offset_bits + i * element->size_bits, doubtful))
      return false;
  return true;
}

bool structdb_measure(const structdb_decoder *decoder, structdb_bytes bytes, size_t *record_bytes,
                      GError **error) {
  const structdb_node *root = &decoder->root;
  measurer self = {bytes,
                   decoder->has_tail ? root->reach_bits : MAX(root->reach_bits, root->size_bits),
                   root->values, error};
  if (structdb_bytes_hold(bytes, 0, self.end_bits) && !measure(&self, root, 0, false))
    return false;
  if (self.end_bits / 8 > STRUCTDB_MAX_RECORD_BYTES)
    return structdb_fail(error, "it is beyond the limit of %d bytes in a record",
                         STRUCTDB_MAX_RECORD_BYTES);
  *record_bytes = (size_t)((self.end_bits + 7) / 8);
  return true;
}

bool structdb_take_record(const structdb_decoder *decoder, structdb_bytes *bytes, GError **error) {
  size_t record_bytes = 0;
  if (!structdb_measure(decoder, *bytes, &record_bytes, error)) {
    g_prefix_error(error, "%s: ", decoder->type->id);
    return false;
  }
  if (record_bytes > bytes->size_bytes)
    return structdb_fail(error, "%s needs %zu bytes, but there are only %zu", decoder->type->id,
                         record_bytes, bytes->size_bytes);
  bytes->size_bytes = record_bytes;
  return true;
}

bool structdb_locate(const structdb_path *path, structdb_bytes record, structdb_value *value) {
  *value = (structdb_value){path->steps->node->kind, path->steps->node, record, 0};
  for (size_t i = 1; i < path->step_count; i++) {
    const structdb_step *step = &path->steps[i];
    bool in_record = value->kind == STRUCTDB_VALUE_RECORD;
    const structdb_node *only =
        in_record ? structdb_selected(value->node, record, value->offset_bits) : NULL;
    if (in_record ? only && only != step->node
                  : step->index >= structdb_array_length(value->node, record, value->offset_bits))
      return false;
    *value = structdb_value_child(value, step->node, in_record ? 0 : step->index);
  }
  return true;
}

structdb_bytes structdb_value_span(const structdb_value *value) {
  const structdb_node *node = value->node;
  if (node->kind != STRUCTDB_VALUE_STRING)
    return structdb_bytes_slice(value->record, value->offset_bits, node->size_bits);
  structdb_bytes span =
      structdb_bytes_slice(value->record, value->offset_bits,
                           8 * structdb_array_length(node, value->record, value->offset_bits));
  /* A count says where the text ends. Without one, a NUL does. */
  const uint8_t *end = node->control ? NULL : memchr(span.data, 0, span.size_bytes);
  return end ? (structdb_bytes){span.data, (size_t)(end - span.data)} : span;
}

bool structdb_walk(const structdb_value *value, structdb_visitor *visitor, void *context) {
  const structdb_node *node = value->node;
  if (!node->transparent && visitor(context, value))
    return false;
  if (node->kind < STRUCTDB_VALUE_RECORD)
    return true;
  bool is_array = node->kind == STRUCTDB_VALUE_ARRAY;
  const structdb_node *only =
      is_array ? NULL : structdb_selected(node, value->record, value->offset_bits);
  uint64_t count = is_array ? structdb_array_length(node, value->record, value->offset_bits)
                   : only   ? 1
                            : node->child_count;
  for (uint64_t i = 0; i < count; i++) {
    structdb_value child = is_array
                               ? structdb_value_child(value, node->children, i)
                               : structdb_value_child(value, only ? only : &node->children[i], 0);
    if (child.kind < STRUCTDB_VALUE_RECORD ? visitor(context, &child)
                                           : !structdb_walk(&child, visitor, context))
      return false;
  }
  structdb_value end = {STRUCTDB_VALUE_END, node, value->record, value->offset_bits};
  return node->transparent || !visitor(context, &end);
}
