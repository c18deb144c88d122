#include "tools/peek/object.h"

#include "library/decode/number.h"

typedef struct fetcher {
  const structdb_look *look;
  const structdb_object *object;
  GByteArray *bytes;
  GError **error;
} fetcher;

static structdb_bytes bytes_of(const GByteArray *bytes) {
  return (structdb_bytes){bytes->data, bytes->len};
}

static void grow(GByteArray *bytes, size_t size_bytes) {
  size_t old_bytes = bytes->len;
  if (size_bytes <= old_bytes)
    return;
  g_byte_array_set_size(bytes, (unsigned)size_bytes);
  memset(bytes->data + old_bytes, 0, size_bytes - old_bytes);
}

static bool fetch_bits(fetcher *self, uint64_t offset_bits, uint64_t size_bits) {
  uint64_t start = offset_bits / 8;
  uint64_t end = (offset_bits + size_bits + 7) / 8;
  if (end > STRUCTDB_MAX_RECORD_BYTES)
    return structdb_fail(self->error,
                         "it is beyond the limit of %d bytes; its count may be corrupt",
                         STRUCTDB_MAX_RECORD_BYTES);
  grow(self->bytes, (size_t)end);
  if (self->look->reads && !self->look->dry_depth)
    g_array_append_vals(
        self->look->reads,
        &(structdb_extent){self->object->address + start, self->object->address + end}, 1);
  return !size_bits || self->look->dry_depth ||
         structdb_memory_read(self->look->memory, self->object->address + start,
                              self->bytes->data + start, (size_t)(end - start), self->error);
}

/* An array with no count has what its symbol has room for. */
static bool fetch_tail(fetcher *self, const structdb_node *array, uint64_t offset_bits) {
  if (array->control) {
    uint64_t count = 0;
    structdb_value value = structdb_value_at(array, bytes_of(self->bytes), offset_bits);
    structdb_control_read(&value, &count);
    return fetch_bits(self, offset_bits,
                      structdb_saturate_product(
                          count, array->control->counts_bytes ? 8 : array->children->size_bits));
  }
  uint64_t symbol_bits = structdb_saturate_product(self->object->symbol_bytes, 8);
  return symbol_bits <= offset_bits || fetch_bits(self, offset_bits, symbol_bits - offset_bits);
}

/* Fetches the counts and selectors that lie outside the object, and the open arrays. */
static bool fetch_beyond(fetcher *self, const structdb_node *node, uint64_t offset_bits) {
  const structdb_object *object = self->object;
  for (size_t i = 0; node->control && i < node->control->operand_count; i++) {
    const structdb_operand *operand = &node->control->operands[i];
    uint64_t at = offset_bits + operand->delta_bits;
    bool is_inside =
        at >= object->offset_bits && at < object->offset_bits + object->node->reach_bits;
    if (!is_inside && !fetch_bits(self, at, operand->member->size_bits))
      return false;
  }
  if (node->kind != STRUCTDB_VALUE_RECORD) {
    bool is_open = node->children && !node->capacity && (node->control || node->takes_rest);
    return !is_open || node->speculative || fetch_tail(self, node, offset_bits);
  }
  structdb_value record = structdb_value_at(node, bytes_of(self->bytes), offset_bits);
  structdb_value member;
  for (structdb_cursor at = structdb_cursor_open(&record); structdb_cursor_next(&at, &member);)
    if (!fetch_beyond(self, member.node, member.offset_bits))
      return false;
  return true;
}

static void store_number(const structdb_object *object, GByteArray *bytes) {
  size_t size_bytes = (size_t)object->node->size_bits / 8;
  grow(bytes, size_bytes);
  for (size_t i = 0; i < MIN(size_bytes, sizeof object->number); i++)
    bytes->data[object->node->big_endian ? size_bytes - 1 - i : i] =
        (uint8_t)(object->number >> 8 * i);
}

bool structdb_object_fetch(const structdb_look *look, const structdb_object *object,
                           GByteArray *bytes, structdb_value *value, GError **error) {
  const structdb_node *node = object->node;
  fetcher self = {look, object, bytes, error};
  if (object->problem)
    return structdb_fail(error, "%s", object->problem);
  g_byte_array_set_size(bytes, 0);
  if (object->is_computed)
    store_number(object, bytes);
  else if (!fetch_bits(&self, object->offset_bits, node->reach_bits) ||
           !fetch_beyond(&self, node, object->offset_bits))
    return false;
  *value = structdb_value_at(node, bytes_of(bytes), object->offset_bits);
  return true;
}

bool structdb_object_number(const structdb_look *look, const structdb_object *object,
                            uint64_t *number, GError **error) {
  if (!structdb_kind_is_number(object->node->kind) ||
      !structdb_kind_fits_64_bits(object->node->stored_kind) || object->node->use->fraction_bits)
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                            "expected an integer or a pointer, not '%s'",
                            object->node->use->written);
  g_autoptr(GByteArray) bytes = g_byte_array_sized_new(sizeof *number);
  structdb_value value;
  if (!structdb_object_fetch(look, object, bytes, &value, error))
    return false;
  *number = look->dry_depth && !object->is_computed ? 1 : structdb_value_bits(&value);
  return true;
}

bool structdb_object_real(const structdb_look *look, const structdb_object *object, double *number,
                          GError **error) {
  uint64_t bits = 0;
  if (!structdb_object_is_real(object)) {
    bool ok = structdb_object_number(look, object, &bits, error);
    *number = object->node->is_signed ? (double)(int64_t)bits : (double)bits;
    return ok;
  }
  g_autoptr(GByteArray) bytes = g_byte_array_sized_new(sizeof *number);
  structdb_value value;
  if (!structdb_object_fetch(look, object, bytes, &value, error))
    return false;
  structdb_node unscaled = *object->node;
  unscaled.scale = NULL;
  value.node = &unscaled;
  value.kind = STRUCTDB_VALUE_FLOAT;
  *number = structdb_number_double(&value);
  return true;
}
