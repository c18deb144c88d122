#include "library/protocol/header.h"
#include "library/decode/number.h"
#include "library/encode/buffer.h"
#include "library/model/protocol.h"
#include "library/protocol/checksum.h"

#include <inttypes.h>

typedef struct planner {
  structdb_header_plan *header;
  structdb_arena *arena;
  GError **error;
} planner;

size_t structdb_header_bytes(const structdb_plan *header) {
  return (size_t)((header->has_tail ? header->root.reach_bits + 7 : header->root.size_bits) / 8);
}

/* An array of bytes reads in the order in which they are sent. */
static const structdb_node *find_field(const planner *self, const char *text,
                                       structdb_bit_range *field) {
  structdb_path path;
  if (!structdb_path_find(&self->header->decoder->plan, text, self->arena, &path, self->error))
    return NULL;
  const structdb_node *member = structdb_path_end(&path);
  *field = (structdb_bit_range){structdb_path_offset_bits(&path), (unsigned)member->size_bits,
                                !structdb_kind_is_number(member->kind) || member->big_endian};
  bool is_inside = field->offset_bits + member->size_bits <= (uint64_t)self->header->size_bytes * 8;
  if (is_inside && member->size_bits && member->size_bits <= 64)
    return member;
  structdb_error_set_as(self->error, STRUCTDB_ERROR_INVALID,
                        "the member '%s' does not fit: it must be 1 to 64 bits of every header",
                        text);
  return NULL;
}

/* Stores the value as the member's bits. `what` is "sync value" or "default". */
static bool find_value(const planner *self, const char *what, const structdb_header_value *given,
                       structdb_bit_range *field, uint64_t *bits) {
  const structdb_node *member = find_field(self, given->member, field);
  if (!member)
    return false;
  uint64_t mask = structdb_low_bits(field->width_bits);
  bool is_small_and_negative = member->is_signed && ~given->value <= mask >> 1;
  *bits = given->value & mask;
  return given->value <= mask || is_small_and_negative ||
         structdb_fail_as(self->error, STRUCTDB_ERROR_INVALID,
                          "the %s 0x%" PRIx64 " does not fit the member '%s'", what, given->value,
                          given->member);
}

static void add_common_bits(structdb_header_plan *header, const structdb_sync *sync) {
  structdb_bit_range field = sync->field;
  uint64_t differing = 0;
  for (size_t i = 1; i < sync->value_count; i++)
    differing |= sync->values[i] ^ sync->values[0];
  structdb_range_write(header->sync_mask, field, UINT64_MAX, ~differing);
  structdb_range_write(header->sync_values, field, UINT64_MAX, sync->values[0] & ~differing);
  header->sync_bytes = MAX(header->sync_bytes, structdb_range_end_bytes(field));
  unsigned choice_bits = sync->value_count > 1 ? g_bit_storage(sync->value_count - 1) : 0;
  header->sync_bits += field.width_bits - MIN(field.width_bits - 1, choice_bits);
  header->has_sync_choices |= sync->value_count > 1;
}

static bool add_syncs(const planner *self, const structdb_protocol *stored) {
  structdb_header_plan *header = self->header;
  size_t room_bytes = stored->sync_count ? header->size_bytes : 0;
  header->sync_mask = structdb_arena_alloc(self->arena, room_bytes, 1);
  header->sync_values = structdb_arena_alloc(self->arena, room_bytes, 1);
  header->syncs = structdb_arena_alloc(self->arena, stored->sync_count, sizeof *header->syncs);
  uint64_t *values = structdb_arena_alloc(self->arena, stored->sync_count, sizeof *values);
  for (size_t i = 0; i < stored->sync_count; i++) {
    if (!i || strcmp(stored->syncs[i].member, stored->syncs[i - 1].member) != 0)
      header->syncs[header->sync_count++].values = &values[i];
    structdb_sync *sync = &header->syncs[header->sync_count - 1];
    sync->value_count++;
    if (!find_value(self, "sync value", &stored->syncs[i], &sync->field, &values[i]))
      return false;
  }
  for (size_t i = 0; i < header->sync_count; i++)
    add_common_bits(header, &header->syncs[i]);
  return true;
}

static bool add_defaults(const planner *self, const structdb_protocol *stored) {
  structdb_header_plan *header = self->header;
  header->defaults =
      structdb_arena_alloc(self->arena, stored->default_count, sizeof *header->defaults);
  for (size_t i = 0; i < stored->default_count; i++) {
    if (structdb_protocol_default_fact(stored, i) >= 0)
      continue;
    structdb_default *added = &header->defaults[header->default_count++];
    if (!find_value(self, "default", &stored->defaults[i], &added->field, &added->value))
      return false;
  }
  return !stored->counter || find_field(self, stored->counter, &header->counter);
}

static bool add_checksum(const planner *self, const structdb_checksum *checksum) {
  structdb_header_plan *header = self->header;
  if (checksum->from_bytes > header->size_bytes)
    return structdb_fail_as(self->error, STRUCTDB_ERROR_INVALID,
                            "the checksum starts at byte %" PRIu64 ", but the header has only %zu",
                            checksum->from_bytes, header->size_bytes);
  if (!checksum->member)
    return true;
  if (!find_field(self, checksum->member, &header->checksum))
    return false;
  if (header->checksum.offset_bits % 8 == 0 && header->checksum.width_bits % 8 == 0)
    header->checksum.big_endian = checksum->big_endian;
  uint64_t width_bits = structdb_checksum_width_bits(checksum);
  return width_bits <= header->checksum.width_bits ||
         structdb_fail_as(self->error, STRUCTDB_ERROR_INVALID,
                          "the checksum has %" PRIu64 " bits, which do not fit the member '%s'",
                          width_bits, checksum->member);
}

static bool add_clock(const planner *self, const structdb_db *db, const char *member,
                      unsigned flags) {
  static const char *const seconds[] = {"s", "sec", "second", "seconds", NULL};
  structdb_header_plan *header = self->header;
  header->clock = structdb_decoder_new(db, header->decoder->plan.type, member,
                                       flags & STRUCTDB_DECODE_ALLOW_UNCERTAIN,
                                       header->decoder->plan.placement, self->error);
  if (!header->clock)
    return false;
  header->time = g_array_index(header->clock->fields, structdb_path, 0);
  const structdb_node *node = structdb_path_end(&header->time);
  if (!structdb_kind_is_number(node->kind))
    return structdb_fail_as(self->error, STRUCTDB_ERROR_INVALID, "the time '%s' is not a number",
                            member);
  return !node->unit || g_strv_contains(seconds, node->unit) ||
         structdb_fail_as(
             self->error, STRUCTDB_ERROR_INVALID,
             "the time '%s' is in %s; give it a scale that makes it seconds, and unit=s", member,
             node->unit);
}

bool structdb_header_plan_init(structdb_header_plan *header, const structdb_db *db,
                               const structdb_protocol *stored, unsigned flags,
                               structdb_arena *arena, GError **error) {
  static const structdb_type no_header = {.id = "a frame with no header",
                                          .hints = &structdb_no_hints};
  *header = (structdb_header_plan){
      .decoder = structdb_decoder_new(db, stored->header ? stored->header : &no_header, NULL, flags,
                                      (structdb_placement)stored->wire, error)};
  if (!header->decoder)
    return false;
  if (stored->name && header->decoder->plan.has_moving_parts)
    return structdb_fail_as(error, STRUCTDB_ERROR_UNSUPPORTED, "the header '%s' must have one size",
                            header->decoder->plan.type->id);
  header->size_bytes = structdb_header_bytes(&header->decoder->plan);
  planner self = {header, arena, error};
  return add_syncs(&self, stored) && add_defaults(&self, stored) &&
         add_checksum(&self, &stored->checksum) &&
         (!stored->time || add_clock(&self, db, stored->time, flags));
}

void structdb_header_plan_deinit(structdb_header_plan *header) {
  structdb_decoder_destroy(header->decoder);
  structdb_decoder_destroy(header->clock);
}

structdb_time structdb_header_time(const structdb_header_plan *header, structdb_bytes bytes) {
  char text[STRUCTDB_NUMBER_BYTES];
  structdb_value value;
  if (!structdb_locate(&header->time, bytes, &value) || value.kind == STRUCTDB_VALUE_NONE)
    return (structdb_time){0};
  const structdb_node *node = value.node;
  int64_t digits = 0;
  if (node->scale && structdb_kind_is_integer(node->stored_kind) &&
      structdb_scale_small_digits(node->scale, structdb_value_bits(&value), node->is_signed,
                                  &digits))
    return structdb_time_of_decimal(digits, node->scale->decimals);
  structdb_number_text(&value, text);
  return structdb_time_parse(text);
}

bool structdb_header_has_choices(const structdb_header_plan *header, structdb_bytes bytes) {
  for (const structdb_sync *sync = header->syncs; sync < header->syncs + header->sync_count;
       sync++) {
    bool may_hold = !structdb_bytes_hold(bytes, sync->field.offset_bits, sync->field.width_bits);
    uint64_t value = structdb_range_read(bytes, sync->field);
    for (size_t i = 0; i < sync->value_count; i++)
      may_hold |= sync->values[i] == value;
    if (!may_hold)
      return false;
  }
  return true;
}
