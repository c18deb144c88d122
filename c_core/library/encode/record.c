#include "library/encode/record.h"

#include "library/base/text.h"
#include "library/decode/checksums.h"
#include "library/decode/measure.h"
#include "library/decode/walk.h"
#include "library/encode/constraints.h"
#include "library/encode/leaf.h"
#include "library/print/exact.h"

#include <inttypes.h>
#include <string.h>

typedef struct writer {
  structdb_buffer *buffer;
  bool rounds;
  bool moves; /* the plan has moving parts, so the base is copied piece by piece as they are placed
               */
  GArray *overlapping; /* leaves in unions of which several members are given */
  GArray *constraints;
  GArray *rests; /* leaves whose datum is an exact decoder's unshown bytes */
  GError **error;
} writer;

typedef struct place {
  uint64_t offset_bits, origin_bits;
  structdb_value base; /* the same value in that base; it has no node if there is none to copy */
  bool overlaps;
  bool is_inner; /* a record is around it */
} place;

/* An object whose keys are being matched with members. */
typedef struct key_search {
  const structdb_datum *object, *last;
  size_t matched;
} key_search;

static bool write_value(writer *self, const structdb_node *node, const structdb_datum *datum,
                        place at);

static structdb_value value_at(const writer *self, const structdb_node *node, place at) {
  return structdb_value_in(node, structdb_buffer_bytes(self->buffer), at.offset_bits,
                           at.origin_bits);
}

/* Whether a node must be visited even if nothing is given for it, since others' places depend on
 * it. */
static bool is_moving(const writer *self, const structdb_node *node) {
  return self->moves && node->flows;
}

static bool reach(writer *self, uint64_t end_bits, const structdb_datum *datum) {
  if (end_bits / 8 > STRUCTDB_MAX_RECORD_BYTES)
    return structdb_datum_fail(datum, self->error, STRUCTDB_ERROR_LIMIT,
                               "it is beyond the limit of %d bytes in a record",
                               STRUCTDB_MAX_RECORD_BYTES);
  if (end_bits > (uint64_t)self->buffer->bytes->len * 8)
    structdb_buffer_resize(self->buffer, (size_t)((end_bits + 7) / 8));
  return true;
}

/* Copies a node that does not flow from the base, whose job there is then done. */
static void take_base(writer *self, const structdb_node *node, place *at) {
  for (uint64_t done = 0; at->base.node && !node->flows && done < node->reach_bits; done += 64) {
    structdb_bit_range range = {at->offset_bits + done, (unsigned)MIN(node->reach_bits - done, 64),
                                node->big_endian};
    if (node->children)
      range.width_bits = (range.width_bits + 7) / 8 * 8;
    structdb_buffer_default(self->buffer, range,
                            structdb_bits_read(at->base.record, at->base.offset_bits + done,
                                               range.width_bits, range.big_endian));
  }
  at->base.node = node->flows ? at->base.node : NULL;
}

static place place_of_member(writer *self, const structdb_node *member, place at,
                             uint64_t growth_bits) {
  at.offset_bits += member->offset_bits + growth_bits;
  if (at.base.node && !structdb_value_child(&at.base, member, 0, &at.base))
    at.base.node = NULL;
  take_base(self, member, &at);
  return at;
}

/* Of a value that has been written. What its count or selector reads must stay as it is from now
 * on. */
static uint64_t settle_growth(writer *self, const structdb_node *node, place at) {
  if (!is_moving(self, node))
    return 0;
  structdb_value value = value_at(self, node, at);
  if (node->control)
    structdb_control_settle(&value, self->buffer);
  return structdb_growth_bits(&value);
}

/* What moves is settled at once. All else waits until every given value is there. */
static bool constrain(writer *self, structdb_constraint constraint) {
  g_array_append_val(self->constraints, constraint);
  return !is_moving(self, constraint.node) || !constraint.node->control ||
         (structdb_constraint_fill(&constraint, self->buffer, self->error) &&
          structdb_constraint_check(&constraint, self->buffer, self->error));
}

static bool is_mentioned(const structdb_node *member, const structdb_datum *object) {
  if (!member->transparent)
    return structdb_datum_is_given(structdb_datum_find(object, member->name, NULL));
  for (size_t i = 0; i < member->child_count; i++)
    if (is_mentioned(&member->children[i], object))
      return true;
  return false;
}

/* Constrains the selector by each member that is given, and notes if there are several. */
static bool begin_union(writer *self, const structdb_node *node, const structdb_datum *object,
                        place *at) {
  structdb_value value = value_at(self, node, *at);
  const structdb_node *before = structdb_selected(&value);
  size_t count = 0;
  for (const structdb_node *member = node->children; member < node->children + node->child_count;
       member++) {
    if (!is_mentioned(member, object))
      continue;
    count++;
    if (node->control &&
        !constrain(
            self, (structdb_constraint){node, member, object, at->offset_bits, at->origin_bits, 0}))
      return false;
  }
  /* The bytes of the base's member would be nonsense in another. */
  bool is_switched = count && before && !is_mentioned(before, object);
  uint64_t old_bits = is_moving(self, node) ? 0 : MIN(node->size_bits, node->reach_bits);
  for (uint64_t i = 0; is_switched && i < old_bits / 8; i++)
    structdb_buffer_default(self->buffer, structdb_byte_range(at->offset_bits / 8 + i), 0);
  if (is_switched && node->flows && !self->moves)
    structdb_buffer_resize(self->buffer, (size_t)((at->offset_bits + node->reach_bits) / 8));
  at->overlaps |= count > 1;
  return true;
}

static bool write_member(writer *self, const structdb_node *member, key_search *keys, place at);

static bool write_members(writer *self, const structdb_node *record, key_search *keys, place at) {
  if (record->is_union && !begin_union(self, record, keys->object, &at))
    return false;
  structdb_value whole = value_at(self, record, at);
  const structdb_node *live = is_moving(self, record) ? structdb_selected(&whole) : NULL;
  uint64_t growth_bits = 0;
  for (const structdb_node *member = record->children;
       member && member < record->children + record->child_count; member++) {
    if (record->is_union && is_moving(self, record) && member != live &&
        !is_mentioned(member, keys->object))
      continue;
    place inner = place_of_member(self, member, at, growth_bits);
    if (self->moves && !reach(self, inner.offset_bits + member->reach_bits, keys->object))
      return false;
    if (!write_member(self, member, keys, inner))
      return false;
    growth_bits += record->is_union ? 0 : settle_growth(self, member, inner);
  }
  return true;
}

static bool write_member(writer *self, const structdb_node *member, key_search *keys, place at) {
  if (member->transparent)
    return write_members(self, member, keys, at);
  const structdb_datum *datum = structdb_datum_find(keys->object, member->name, keys->last);
  keys->last = datum ? datum : keys->last;
  keys->matched += datum != NULL;
  return write_value(self, member, datum, at);
}

/* Names the first key that is unknown or repeated. */
static bool refuse_key(writer *self, const structdb_node *record, const structdb_datum *object,
                       const structdb_datum *rest) {
  for (const structdb_datum *key = object->first; key; key = key->next) {
    if (structdb_datum_find(object, key->name, key) != key)
      return structdb_datum_fail(key, self->error, STRUCTDB_ERROR_INVALID, "it is given twice");
    if (key == rest || structdb_node_member(record, key->name))
      continue;
    g_autofree char *advice = structdb_node_advice(record, key->name);
    return structdb_datum_fail(key, self->error, STRUCTDB_ERROR_NOT_FOUND,
                               "there is no such member%s", advice);
  }
  return structdb_datum_fail(object, self->error, STRUCTDB_ERROR_AMBIGUOUS,
                             "two of its members have one name");
}

static bool write_record(writer *self, const structdb_node *record, const structdb_datum *object,
                         place at) {
  if (object && object->kind != STRUCTDB_DATUM_OBJECT)
    return structdb_datum_fail(object, self->error, STRUCTDB_ERROR_INVALID,
                               "expected an object with its members");
  const structdb_datum *rest =
      at.is_inner ? NULL : structdb_datum_find(object, STRUCTDB_REST_KEY, NULL);
  if (rest)
    g_array_append_vals(self->rests, &(structdb_leaf){record, rest, at.offset_bits, false}, 1);
  key_search keys = {.object = object, .matched = rest != NULL};
  at.is_inner = true;
  if (!write_members(self, record, &keys, at))
    return false;
  return !object || keys.matched == object->child_count || refuse_key(self, record, object, rest);
}

static bool write_leaf(writer *self, const structdb_node *node, const structdb_datum *datum,
                       place at) {
  if (!structdb_datum_is_single(datum))
    return structdb_datum_fail(datum, self->error, STRUCTDB_ERROR_INVALID,
                               "expected a single value");
  if (node->checksum)
    return true; /* it is worked out */
  structdb_leaf leaf = {node, datum, at.offset_bits, self->rounds};
  if (!at.overlaps)
    return structdb_leaf_write(&leaf, self->buffer, self->error);
  g_array_append_val(self->overlapping, leaf);
  return true;
}

static bool make_room(writer *self, const structdb_node *array, const structdb_datum *datum,
                      place at) {
  uint64_t count = structdb_datum_length(datum);
  if (array->capacity && count > array->capacity)
    return structdb_datum_is_single(datum) ||
           structdb_datum_fail(datum, self->error, STRUCTDB_ERROR_INVALID,
                               "it has %" PRIu64 " elements, but there is room for %" PRIu64, count,
                               array->capacity);
  uint64_t end_bits = at.offset_bits + structdb_saturate_product(count, array->children->size_bits);
  if (!reach(self, end_bits, datum))
    return false;
  if (array->takes_rest && !array->speculative && !at.overlaps && !datum->is_sparse)
    structdb_buffer_resize(self->buffer, (size_t)(end_bits / 8));
  return true;
}

/* The bytes of a text may be given with either sign. */
static const structdb_node *byte_node(const structdb_datum *byte) {
  static const structdb_node nodes[] = {
      {.kind = STRUCTDB_VALUE_UNSIGNED, .stored_kind = STRUCTDB_VALUE_UNSIGNED, .size_bits = 8},
      {.kind = STRUCTDB_VALUE_SIGNED,
       .stored_kind = STRUCTDB_VALUE_SIGNED,
       .size_bits = 8,
       .is_signed = true}};
  return &nodes[byte->text && *byte->text == '-'];
}

/* How many elements a moving array has: those that are given, or else those that it had. */
static uint64_t moving_length(const writer *self, const structdb_node *array,
                              const structdb_datum *list, place at) {
  if (!array->control && !array->takes_rest)
    return array->capacity;
  if (list && !list->is_sparse)
    return list->length;
  uint64_t count = 0;
  structdb_value value = value_at(self, array, at);
  if (array->control && !array->control->counts_bytes)
    structdb_control_read(&value, &count);
  else if (at.base.node)
    count = structdb_array_length(&at.base);
  return MAX((int64_t)count < 0 ? 0 : count, list ? list->length : 0);
}

static const structdb_node *node_of_element(const structdb_node *array,
                                            const structdb_datum *element) {
  return array->kind == STRUCTDB_VALUE_STRING && element ? byte_node(element) : array->children;
}

/* Stores their size. */
static bool write_moving_elements(writer *self, const structdb_node *array,
                                  const structdb_datum *list, place at, uint64_t *size_bits) {
  uint64_t count = moving_length(self, array, list, at);
  if (!reach(self, at.offset_bits + structdb_saturate_product(count, array->children->size_bits),
             list))
    return false;
  structdb_cursor old = at.base.node ? structdb_cursor_open(&at.base) : (structdb_cursor){0};
  const structdb_datum *given = NULL;
  *size_bits = 0;
  for (uint64_t i = 0; i < count && array->children->size_bits; i++) {
    place inner = at;
    inner.offset_bits = inner.origin_bits = at.offset_bits + *size_bits;
    if (!structdb_cursor_next(&old, &inner.base))
      inner.base.node = NULL;
    given = structdb_datum_element(list, i, given);
    if (!reach(self, inner.offset_bits + array->children->size_bits, list))
      return false;
    take_base(self, array->children, &inner);
    if (!write_value(self, node_of_element(array, given), given, inner))
      return false;
    *size_bits += array->children->size_bits + settle_growth(self, array->children, inner);
  }
  return true;
}

static bool write_elements(writer *self, const structdb_node *array, const structdb_datum *list,
                           place at) {
  for (const structdb_datum *each = list->first; each; each = each->next) {
    place inner = at;
    inner.offset_bits = inner.origin_bits =
        at.offset_bits + each->index * array->children->size_bits;
    if (!write_value(self, node_of_element(array, each), each, inner))
      return false;
  }
  return true;
}

static bool write_array(writer *self, const structdb_node *array, const structdb_datum *datum,
                        place at) {
  uint64_t size_bits = 0;
  if (!datum)
    return write_moving_elements(self, array, NULL, at, &size_bits);
  bool is_text = array->kind == STRUCTDB_VALUE_STRING;
  if (datum->kind != STRUCTDB_DATUM_LIST && !(is_text && structdb_datum_is_single(datum)))
    return structdb_datum_fail(datum, self->error, STRUCTDB_ERROR_INVALID, "expected %s",
                               is_text ? "text" : "a list");
  size_bits = structdb_saturate_product(structdb_datum_length(datum), array->children->size_bits);
  bool ok = make_room(self, array, datum, at) &&
            (datum->kind != STRUCTDB_DATUM_LIST ? write_leaf(self, array, datum, at)
             : is_moving(self, array) ? write_moving_elements(self, array, datum, at, &size_bits)
                                      : write_elements(self, array, datum, at));
  return ok && ((!array->control && array->capacity) ||
                constrain(self, (structdb_constraint){array, NULL, datum, at.offset_bits,
                                                      at.origin_bits, size_bits / 8}));
}

static bool write_value(writer *self, const structdb_node *node, const structdb_datum *datum,
                        place at) {
  datum = structdb_datum_is_given(datum) ? datum : NULL;
  if (!datum && !is_moving(self, node))
    return true;
  switch (node->kind) {
  case STRUCTDB_VALUE_RECORD: return write_record(self, node, datum, at);
  case STRUCTDB_VALUE_ARRAY:
  case STRUCTDB_VALUE_STRING: return write_array(self, node, datum, at);
  default: return write_leaf(self, node, datum, at);
  }
}

/* They are an object of runs of bytes, keyed by their offsets. */
static bool write_rest(writer *self, const structdb_leaf *rest) {
  if (rest->datum->kind != STRUCTDB_DATUM_OBJECT)
    return structdb_datum_fail(rest->datum, self->error, STRUCTDB_ERROR_INVALID,
                               "expected an object");
  for (const structdb_datum *run = rest->datum->first; run; run = run->next) {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    if (!structdb_datum_bytes(run, bytes, self->error))
      return false;
    uint64_t start = 0;
    uint64_t room_bytes =
        self->buffer->bytes->len - MIN(self->buffer->bytes->len, rest->offset_bits / 8);
    if (!structdb_text_number(run->name, &start) || start > room_bytes ||
        bytes->len > room_bytes - start)
      return structdb_datum_fail(run, self->error, STRUCTDB_ERROR_INVALID,
                                 "these bytes lie outside the record");
    for (size_t i = 0; i < bytes->len; i++)
      structdb_buffer_default(self->buffer, structdb_byte_range(rest->offset_bits / 8 + start + i),
                              bytes->data[i]);
  }
  return true;
}

/* Zeros may complete a count, which then asks for more. */
static bool settle_size(const structdb_plan *plan, structdb_buffer *buffer, GError **error) {
  for (size_t needed_bytes = 0;
       structdb_measure(plan, structdb_buffer_bytes(buffer), &needed_bytes, error);) {
    bool is_whole = needed_bytes <= buffer->bytes->len;
    structdb_buffer_resize(buffer, needed_bytes);
    if (is_whole)
      return true;
  }
  return false;
}

static bool finish(writer *self, const structdb_plan *plan) {
  structdb_leaves_overlay(self->overlapping, self->buffer);
  for (size_t i = 0; i < self->constraints->len; i++)
    if (!structdb_constraint_fill(&g_array_index(self->constraints, structdb_constraint, i),
                                  self->buffer, self->error))
      return false;
  if (!settle_size(plan, self->buffer, self->error))
    return false;
  for (size_t i = 0; i < self->rests->len; i++)
    if (!write_rest(self, &g_array_index(self->rests, structdb_leaf, i)))
      return false;
  if (self->rests->len && !settle_size(plan, self->buffer, self->error))
    return false;
  for (size_t i = 0; i < self->constraints->len; i++)
    if (!structdb_constraint_check(&g_array_index(self->constraints, structdb_constraint, i),
                                   self->buffer, self->error))
      return false;
  return structdb_leaves_check(self->overlapping, self->buffer, self->error);
}

static bool write_over(const structdb_plan *plan, const structdb_datum *datum, bool rounds,
                       structdb_buffer *buffer, GError **error) {
  /* What moves is built afresh, from a copy of what the buffer held. */
  g_autofree uint8_t *copy =
      plan->has_moving_parts ? g_memdup2(buffer->bytes->data, buffer->bytes->len) : NULL;
  place whole = {
      .base = copy ? structdb_value_of(&plan->root, (structdb_bytes){copy, buffer->bytes->len})
                   : (structdb_value){0}};
  if (plan->has_moving_parts)
    structdb_buffer_resize(buffer, 0);
  g_autoptr(GArray) overlapping = g_array_new(FALSE, FALSE, sizeof(structdb_leaf));
  g_autoptr(GArray) constraints = g_array_new(FALSE, FALSE, sizeof(structdb_constraint));
  g_autoptr(GArray) rests = g_array_new(FALSE, FALSE, sizeof(structdb_leaf));
  writer self = {buffer, rounds, plan->has_moving_parts, overlapping, constraints, rests, error};
  return write_value(&self, &plan->root, datum, whole) && finish(&self, plan);
}

static bool check_base(const structdb_plan *plan, structdb_bytes base, GError **error) {
  size_t record_bytes = 0;
  if (!structdb_measure(plan, base, &record_bytes, error)) {
    g_prefix_error(error, "in the base, ");
    return false;
  }
  if (base.size_bytes >= record_bytes && base.size_bytes - record_bytes <= plan->rounding_bytes)
    return true;
  return structdb_fail_as(error, STRUCTDB_ERROR_INVALID, "the base has %zu bytes, but %s takes %zu",
                          base.size_bytes, plan->type->id, record_bytes);
}

/* The overrides go onto a finished record, so nothing that they replace can disagree with them. */
static bool override(const structdb_plan *plan, const structdb_record_input *input,
                     structdb_buffer *buffer, GError **error) {
  size_t earlier_bytes = buffer->given->len;
  g_autofree uint8_t *earlier = g_memdup2(buffer->given->data, earlier_bytes);
  memset(buffer->given->data, 0, earlier_bytes);
  if (!write_over(plan, input->overrides, input->rounds, buffer, error))
    return false;
  for (size_t i = 0; i < MIN(earlier_bytes, buffer->given->len); i++)
    buffer->given->data[i] |= earlier[i];
  return true;
}

bool structdb_record_make(const structdb_plan *plan, const structdb_record_input *input,
                          structdb_buffer *buffer, GError **error) {
  if (input->base && !check_base(plan, *input->base, error))
    return false;
  structdb_buffer_reset(buffer, input->base ? *input->base : (structdb_bytes){0});
  /* Zeros need not make a record, as with count=(size-2), so only the smallest is laid out at
   * first. */
  if (!input->base && !plan->has_moving_parts)
    structdb_buffer_resize(buffer, (size_t)((structdb_plan_least_bits(plan) + 7) / 8));
  if (input->base && !settle_size(plan, buffer, error))
    return false;
  bool has_overrides = structdb_datum_is_given(input->overrides);
  bool needs_values = structdb_datum_is_given(input->values) || !has_overrides;
  if ((needs_values && !write_over(plan, input->values, input->rounds, buffer, error)) ||
      (has_overrides && !override(plan, input, buffer, error)))
    return false;
  structdb_record_put_checksums(plan, structdb_buffer_bytes(buffer));
  return true;
}

static bool put_checksum(G_GNUC_UNUSED void *nothing, const structdb_value *member,
                         uint64_t right) {
  const structdb_node *node = member->node;
  structdb_bit_range range = {member->offset_bits, (unsigned)node->size_bits, node->big_endian};
  structdb_range_write((uint8_t *)member->record.data, range, right, UINT64_MAX);
  return true;
}

void structdb_record_put_checksums(const structdb_plan *plan, structdb_bytes record) {
  structdb_record_checksums_visit(plan, record, put_checksum, NULL);
}
