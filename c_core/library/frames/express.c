#include "library/frames/express.h"

#include <string.h>

void structdb_express_add_wire(structdb_parser *self, const structdb_wire *wire) {
  bool is_suited =
      wire->checksum_bytes && wire->length.expression && wire->framing == STRUCTDB_FRAMING_NONE;
  int count = 0;
  for (int byte = 0; byte <= UINT8_MAX; byte++) {
    if (structdb_wire_may_start_with(wire, (uint8_t)byte)) {
      self->express_wires[byte] = is_suited && !self->starts[byte] ? wire : NULL;
      self->starts[byte] = true;
    }
    if (self->starts[byte])
      self->sole_start = count++ ? -1 : byte;
  }
}

/* It stops at a suspect's last byte, where the hunt has to settle that. */
static size_t measure_gap(const structdb_parser *self, structdb_bytes held) {
  if (self->starts[*held.data] || (!self->allows_gaps && !self->skip_reason))
    return 0;
  size_t most_bytes = held.size_bytes - 1;
  if (self->suspect.end_offset)
    most_bytes = (size_t)MIN(most_bytes, self->suspect.end_offset - self->offset_bytes - 1);
  if (self->sole_start >= 0) {
    const uint8_t *found = memchr(held.data, self->sole_start, most_bytes);
    return found ? (size_t)(found - held.data) : most_bytes;
  }
  size_t gap_bytes = 0;
  while (gap_bytes < most_bytes && !self->starts[held.data[gap_bytes]])
    gap_bytes++;
  return gap_bytes;
}

static bool has_rest_of_sync(const structdb_wire *wire, const uint8_t *start) {
  for (size_t i = 1; i < wire->sync_bytes; i++)
    if ((start[i] & wire->sync_mask[i]) != wire->sync_values[i])
      return false;
  return true;
}

static bool read_frame(structdb_frame *frame, const structdb_wire *wire, structdb_bytes bytes) {
  int64_t id = 0;
  int64_t length = 0;
  int64_t trailer = 0;
  if (bytes.size_bytes < wire->header_bytes || !has_rest_of_sync(wire, bytes.data) ||
      !structdb_formula_evaluate(&wire->id, bytes, &id) ||
      !structdb_formula_evaluate(&wire->length, bytes, &length) ||
      !structdb_formula_evaluate(&wire->trailer, bytes, &trailer) ||
      (uint64_t)(length | trailer) >= STRUCTDB_MAX_RECORD_BYTES)
    return false;
  const structdb_message *message = structdb_wire_message(wire, id);
  size_t end = wire->header_bytes + (size_t)length;
  size_t size_bytes = end + wire->checksum_bytes + (size_t)trailer;
  if (!message || !message->fixed_bytes || size_bytes > bytes.size_bytes)
    return false;
  size_t start = message->holds_header ? 0 : wire->header_bytes;
  if ((!wire->fills_short && end - start < message->fixed_bytes) ||
      (!wire->cuts_long && end - start > message->fixed_bytes))
    return false;
  const structdb_checksum *checksum = &wire->summer.spec;
  structdb_bytes covered = {bytes.data + checksum->from_bytes, end - (size_t)checksum->from_bytes};
  const uint8_t *extra = message->listing.has_extra ? &message->listing.extra : NULL;
  if (structdb_summer_sum(&wire->summer, covered, extra) !=
      structdb_bits_read(bytes, (uint64_t)end * 8, (unsigned)wire->checksum_bytes * 8,
                         checksum->big_endian))
    return false;
  frame->wire = wire;
  frame->message = message;
  frame->id = id;
  frame->sight = STRUCTDB_SIGHT_MESSAGE;
  frame->is_whole = true;
  frame->size_bytes = size_bytes;
  frame->checksum_at = end;
  frame->header = (structdb_bytes){bytes.data, wire->header_bytes};
  frame->payload = (structdb_bytes){bytes.data + start, end - start};
  return true;
}

bool structdb_express_take(structdb_parser *self) {
  structdb_bytes held = structdb_parser_held(self);
  size_t gap_bytes = measure_gap(self, held);
  structdb_bytes rest = {held.data + gap_bytes, held.size_bytes - gap_bytes};
  const structdb_wire *wire = self->express_wires[*rest.data];
  structdb_frame *frame = &self->frame;
  if (!wire || self->skip_reason || !read_frame(frame, wire, rest)) {
    if (gap_bytes)
      structdb_parser_skip(self, gap_bytes, NULL);
    return false;
  }
  if (frame->payload.size_bytes != frame->message->fixed_bytes)
    structdb_frame_settle_payload(frame, self->room, NULL);
  frame->offset_bytes = self->offset_bytes + gap_bytes;
  frame->header_columns = self->header_columns;
  self->counts[STRUCTDB_COUNT_FRAMES]++;
  self->counts[STRUCTDB_COUNT_SKIPPED_BYTES] += self->skip_bytes + gap_bytes;
  self->skip_bytes = 0;
  self->suspect = (structdb_suspect){0};
  self->is_lost = false;
  self->habits.gap_bytes = 0;
  structdb_parser_consume(self, gap_bytes + frame->size_bytes);
  self->resume_offset = self->offset_bytes;
  return true;
}
