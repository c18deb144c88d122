#include "library/decode/measure.h"

#include "library/decode/checksums.h"
#include "library/decode/walk.h"

#include <inttypes.h>

typedef struct measurer {
  uint64_t values;
  GError **error;
} measurer;

static const char *name_of(const structdb_node *node) {
  return node->name ? node->name : node->is_union ? "the union" : "the array";
}

/* Whether the elements that start within `size_bytes` also end there. */
static bool fills_its_bytes(const structdb_value *array, uint64_t size_bytes) {
  const structdb_node *element = array->node->children;
  if (!element->flows)
    return element->size_bits ? size_bytes * 8 % element->size_bits == 0 : !size_bytes;
  if (!structdb_bytes_hold(array->record, array->offset_bits, size_bytes * 8))
    return true;
  uint64_t end_bits = array->offset_bits;
  structdb_value each;
  for (structdb_cursor at = structdb_cursor_open(array); structdb_cursor_next(&at, &each);)
    end_bits = each.offset_bits + element->size_bits + structdb_growth_bits(&each);
  return end_bits == array->offset_bits + size_bytes * 8;
}

static bool check_count(measurer *self, const structdb_value *value) {
  const structdb_node *array = value->node;
  const structdb_control *control = array->control;
  uint64_t number = 0;
  if (!structdb_control_read(value, &number))
    return structdb_fail_as(self->error, STRUCTDB_ERROR_MALFORMED, "'%s' cannot be worked out",
                            control->name);
  if (control->is_signed && (int64_t)number < 0)
    return structdb_fail_as(self->error, STRUCTDB_ERROR_MALFORMED,
                            "'%s' is %" PRId64 ", which cannot be the length of '%s'",
                            control->name, (int64_t)number, name_of(array));
  uint64_t stride_bits = array->children->size_bits;
  uint64_t room = control->counts_bytes ? array->capacity * stride_bits / 8 : array->capacity;
  if (array->capacity && number > room && !(control->counts_bytes && array->children->flows))
    return structdb_fail_as(self->error, STRUCTDB_ERROR_MALFORMED,
                            "'%s' is %" PRIu64 ", but '%s' has room for %" PRIu64, control->name,
                            number, name_of(array), room);
  if (structdb_saturate_product(number, control->counts_bytes ? 8 : stride_bits) / 8 >
      STRUCTDB_MAX_RECORD_BYTES)
    return structdb_fail_as(self->error, STRUCTDB_ERROR_LIMIT,
                            "'%s' is %" PRIu64 ", which takes '%s' beyond the limit of %d bytes",
                            control->name, number, name_of(array), STRUCTDB_MAX_RECORD_BYTES);
  return !control->counts_bytes || fills_its_bytes(value, number) ||
         structdb_fail_as(self->error, STRUCTDB_ERROR_MALFORMED,
                          "'%s' is %" PRIu64 ", but the elements of '%s' do not end there",
                          control->name, number, name_of(array));
}

static bool check_selector(measurer *self, const structdb_value *value) {
  uint64_t selector = 0;
  structdb_control_read(value, &selector);
  return structdb_selected(value) ||
         structdb_fail_as(self->error, STRUCTDB_ERROR_MALFORMED,
                          "'%s' is %" PRId64
                          ", which selects no member of %s, so what follows cannot be found",
                          value->node->control->name, (int64_t)selector, name_of(value->node));
}

/* Checks each count and selector that has come. `doubtful` is set below a selector that picked
 * nothing, where no count can be trusted. */
static bool check(measurer *self, const structdb_value *value, bool doubtful) {
  const structdb_node *node = value->node;
  if (!node->variable || (node->control && !structdb_control_is_there(value)))
    return true;
  if (node->must_select && !doubtful && !check_selector(self, value))
    return false;
  bool is_array = node->kind != STRUCTDB_VALUE_RECORD;
  if (is_array && node->control && !doubtful && !node->speculative && !check_count(self, value))
    return false;
  structdb_cursor at = structdb_cursor_open(value);
  doubtful |= !is_array && node->control && !structdb_selected(value);
  if (is_array && !node->capacity)
    self->values += structdb_saturate_product(at.count, node->children->values);
  if (self->values > STRUCTDB_MAX_VALUES)
    return structdb_fail_as(self->error, STRUCTDB_ERROR_LIMIT,
                            "it is beyond the limit of %d values in a record", STRUCTDB_MAX_VALUES);
  for (structdb_value child; (!is_array || at.node->variable) && structdb_cursor_next(&at, &child);)
    if (!check(self, &child, doubtful))
      return false;
  return true;
}

bool structdb_measure(const structdb_plan *plan, structdb_bytes bytes, size_t *record_bytes,
                      GError **error) {
  const structdb_node *root = &plan->root;
  structdb_value whole = structdb_value_of(root, bytes);
  uint64_t end_bits = structdb_plan_least_bits(plan);
  if (root->variable && structdb_bytes_hold(bytes, 0, end_bits)) {
    if (!check(&(measurer){root->values, error}, &whole, false))
      return false;
    end_bits += structdb_growth_bits(&whole);
  }
  if (end_bits / 8 > STRUCTDB_MAX_RECORD_BYTES)
    return structdb_fail_as(error, STRUCTDB_ERROR_LIMIT,
                            "it is beyond the limit of %d bytes in a record",
                            STRUCTDB_MAX_RECORD_BYTES);
  *record_bytes = (size_t)((end_bits + 7) / 8);
  return true;
}

bool structdb_take_record(const structdb_plan *plan, structdb_bytes *bytes, GError **error) {
  size_t record_bytes = 0;
  if (!structdb_measure(plan, *bytes, &record_bytes, error)) {
    g_prefix_error(error, "%s: ", plan->type->id);
    return false;
  }
  if (record_bytes > bytes->size_bytes)
    return structdb_fail_as(error, STRUCTDB_ERROR_TOO_SHORT,
                            "%s needs %zu bytes, but there are only %zu", plan->type->id,
                            record_bytes, bytes->size_bytes);
  bytes->size_bytes = record_bytes;
  return structdb_record_checksums_hold(plan, *bytes, error);
}
