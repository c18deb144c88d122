#include "library/frames/frame.h"

#include "library/decode/measure.h"

#include <inttypes.h>
#include <string.h>

size_t structdb_frame_padding(const structdb_wire *wire, const structdb_plan *plan) {
  return wire->quirks.is_padded ? structdb_tail_padding(plan) : 0;
}

bool structdb_frame_measure(const structdb_wire *wire, const structdb_plan *plan,
                            structdb_bytes bytes, size_t *size_bytes, GError **error) {
  size_t padding_bytes = structdb_frame_padding(wire, plan);
  if (plan->takes_rest)
    bytes.size_bytes -= MIN(padding_bytes, bytes.size_bytes);
  if (!structdb_measure(plan, bytes, size_bytes, error))
    return false;
  *size_bytes += padding_bytes;
  return true;
}

static bool fail_to_fit(const structdb_plan *plan, size_t given_bytes, size_t needed_bytes,
                        GError **error) {
  return structdb_fail_as(error, STRUCTDB_ERROR_MALFORMED,
                          "the frame gives %zu bytes to %s, which takes %zu", given_bytes,
                          plan->type->id, needed_bytes);
}

/* Whether the record's size is one number, and enough of it has come to tell which. */
static bool has_exact_size(const structdb_plan *plan, structdb_bytes so_far) {
  if (plan->has_tail)
    return false;
  return !plan->root.variable || structdb_bytes_hold(so_far, 0, plan->root.reach_bits);
}

static bool whole_payload_fits(const structdb_frame *frame, GError **why) {
  const structdb_wire *wire = frame->wire;
  const structdb_plan *plan = &frame->message->decoder->plan;
  size_t given_bytes = frame->payload.size_bytes;
  size_t needed_bytes = frame->message->fixed_bytes;
  if (!needed_bytes && !structdb_frame_measure(wire, plan, frame->payload, &needed_bytes, why))
    return false;
  if (given_bytes < needed_bytes)
    return wire->fills_short || fail_to_fit(plan, given_bytes, needed_bytes, why);
  bool is_too_long = given_bytes - needed_bytes > frame->message->spare_bytes;
  return !is_too_long || wire->cuts_long || fail_to_fit(plan, given_bytes, needed_bytes, why);
}

/* Refuses a wrong length as early as it can be known, rather than wait for that many bytes. */
static bool partial_payload_fits(const structdb_frame *frame, size_t stated_bytes, GError **why) {
  const structdb_plan *plan = &frame->message->decoder->plan;
  size_t needed_bytes = 0;
  if (!structdb_measure(plan, frame->payload, &needed_bytes, why))
    return false;
  bool is_too_short = stated_bytes < needed_bytes && !frame->wire->fills_short;
  bool is_too_long = stated_bytes > needed_bytes && !frame->wire->cuts_long;
  if (is_too_short || (is_too_long && has_exact_size(plan, frame->payload)))
    return fail_to_fit(plan, stated_bytes, needed_bytes, why);
  return true;
}

static size_t payload_start(const structdb_frame *frame) {
  return frame->message && frame->message->holds_header ? 0 : frame->wire->header_bytes;
}

static bool find_size(const structdb_frame *frame, const structdb_formula *formula,
                      const char *name, size_t *size_bytes, GError **why) {
  int64_t value = 0;
  if (!structdb_formula_evaluate(formula, frame->header, &value))
    return structdb_fail_as(why, STRUCTDB_ERROR_MALFORMED, "the %s cannot be worked out", name);
  if (value < 0 || value > STRUCTDB_MAX_RECORD_BYTES)
    return structdb_fail_as(why, STRUCTDB_ERROR_MALFORMED, "the %s %" PRId64 " is impossible", name,
                            value);
  *size_bytes = (size_t)value;
  return true;
}

static bool find_stated_end(const structdb_frame *frame, size_t *end, GError **why) {
  if (!find_size(frame, &frame->wire->length, "length", end, why))
    return false;
  *end += frame->wire->header_bytes;
  return true;
}

/* Where the payload ends, by its own type. */
static bool find_implied_end(const structdb_frame *frame, structdb_bytes bytes, size_t *end,
                             GError **why) {
  if (!frame->message)
    return false;
  const structdb_plan *plan = &frame->message->decoder->plan;
  if (plan->takes_rest)
    return structdb_fail_as(why, STRUCTDB_ERROR_INVALID,
                            "%s ends in an array with no count, so it needs a length or a framing",
                            plan->type->id);
  size_t start = payload_start(frame);
  structdb_bytes rest = {bytes.data + start, bytes.size_bytes - start};
  if (!structdb_frame_measure(frame->wire, plan, rest, end, why))
    return false;
  *end += start;
  return true;
}

/* As far as the bytes go. */
static bool has_sync(const structdb_wire *wire, structdb_bytes bytes, GError **why) {
  for (size_t i = 0; i < MIN(wire->sync_bytes, bytes.size_bytes); i++)
    if ((bytes.data[i] & wire->sync_mask[i]) != wire->sync_values[i])
      return structdb_fail_as(why, STRUCTDB_ERROR_MALFORMED, "the sync value is not there");
  return true;
}

/* Finds the message, if any, and the number of bytes that follow the payload. */
static bool identify(structdb_frame *frame, size_t *after_bytes, GError **why) {
  const structdb_wire *wire = frame->wire;
  int64_t id = 0;
  if (!structdb_formula_evaluate(&wire->id, frame->header, &id))
    return structdb_fail_as(why, STRUCTDB_ERROR_MALFORMED, "the id cannot be worked out");
  frame->id = id;
  frame->message = structdb_wire_message(wire, id);
  if (!frame->message)
    structdb_error_set_as(why, STRUCTDB_ERROR_NOT_FOUND,
                          "no type has the id %" PRId64 " (0x%" PRIx64 ")", id, (uint64_t)id);
  if (!find_size(frame, &wire->trailer, "trailer", after_bytes, why))
    return false;
  *after_bytes += wire->checksum_bytes;
  return true;
}

static void begin_frame(structdb_frame *frame, const structdb_wire *wire, structdb_bytes bytes,
                        GError **why) {
  *frame = (structdb_frame){
      .wire = wire, .size_bytes = wire->header_bytes, .header = {bytes.data, wire->header_bytes}};
  if (has_sync(wire, bytes, why))
    frame->sight =
        bytes.size_bytes < wire->header_bytes ? STRUCTDB_SIGHT_TOO_EARLY : STRUCTDB_SIGHT_NONSENSE;
}

static void end_frame(structdb_frame *frame, structdb_bytes bytes, size_t end, size_t after_bytes,
                      GError **why) {
  size_t start = payload_start(frame);
  frame->payload = (structdb_bytes){bytes.data + start, MIN(end, bytes.size_bytes) - start};
  frame->checksum_at = end;
  frame->size_bytes = end + after_bytes;
  frame->is_whole = frame->size_bytes <= bytes.size_bytes;
  frame->sight = STRUCTDB_SIGHT_UNKNOWN;
  if (!frame->message)
    return;
  bool fits = end <= bytes.size_bytes ? whole_payload_fits(frame, why)
                                      : partial_payload_fits(frame, end - start, why);
  frame->sight = fits ? STRUCTDB_SIGHT_MESSAGE : STRUCTDB_SIGHT_MISFIT;
}

void structdb_frame_examine(structdb_frame *frame, const structdb_wire *wire, structdb_bytes bytes,
                            GError **why) {
  begin_frame(frame, wire, bytes, why);
  size_t after_bytes = 0;
  if (frame->sight != STRUCTDB_SIGHT_NONSENSE || !identify(frame, &after_bytes, why))
    return;
  size_t end = 0;
  if (wire->length.expression ? find_stated_end(frame, &end, why)
                              : find_implied_end(frame, bytes, &end, why))
    end_frame(frame, bytes, end, after_bytes, why);
}

static structdb_frame refuse_short(structdb_frame frame, structdb_bytes bytes, GError **why) {
  structdb_error_set_as(why, STRUCTDB_ERROR_TOO_SHORT, "the frame has %zu bytes, too few for %s",
                        bytes.size_bytes, frame.wire->header->plan.type->id);
  frame.sight = STRUCTDB_SIGHT_NONSENSE;
  return frame;
}

structdb_frame structdb_frame_examine_whole(const structdb_wire *wire, structdb_bytes bytes,
                                            GError **why) {
  structdb_frame frame;
  begin_frame(&frame, wire, bytes, why);
  if (frame.sight == STRUCTDB_SIGHT_TOO_EARLY)
    return refuse_short(frame, bytes, why);
  size_t after_bytes = 0;
  if (frame.sight == STRUCTDB_SIGHT_NOTHING || !identify(&frame, &after_bytes, why))
    return frame;
  if (bytes.size_bytes < wire->header_bytes + after_bytes)
    return refuse_short(frame, bytes, why);
  size_t end = bytes.size_bytes - after_bytes;
  if (wire->length.expression && !find_stated_end(&frame, &end, why))
    return frame;
  if (end + after_bytes == bytes.size_bytes)
    end_frame(&frame, bytes, end, after_bytes, why);
  else
    structdb_error_set_as(why, STRUCTDB_ERROR_MALFORMED,
                          "the frame has %zu bytes, but its header says %zu", bytes.size_bytes,
                          end + after_bytes);
  return frame;
}

bool structdb_frame_checksum_holds(const structdb_frame *frame) {
  const structdb_wire *wire = frame->wire;
  if (!wire->checksum_bytes)
    return true;
  const structdb_summer *summer = &wire->summer;
  const uint8_t *start = frame->header.data;
  size_t from = (size_t)summer->spec.from_bytes;
  structdb_bytes covered = {start + from, frame->checksum_at - from};
  uint64_t sent =
      structdb_bits_read((structdb_bytes){start + frame->checksum_at, wire->checksum_bytes}, 0,
                         (unsigned)wire->checksum_bytes * 8, summer->spec.big_endian);
  const structdb_listing *listing = frame->message ? &frame->message->listing : NULL;
  if (structdb_summer_sum(summer, covered,
                          listing && listing->has_extra ? &listing->extra : NULL) == sent)
    return true;
  return !listing && wire->has_extras && structdb_summer_has_extra_for(summer, covered, sent);
}

static void fill_with_zeros(structdb_bytes *payload, size_t size_bytes, GByteArray *room) {
  bool is_in_room = payload->data == room->data;
  if (room->len < size_bytes)
    g_byte_array_set_size(room, (unsigned)size_bytes);
  if (!is_in_room)
    memcpy(room->data, payload->data, payload->size_bytes);
  memset(room->data + payload->size_bytes, 0, size_bytes - payload->size_bytes);
  *payload = (structdb_bytes){room->data, size_bytes};
}

bool structdb_frame_settle_payload(structdb_frame *frame, GByteArray *room, GError **error) {
  const structdb_plan *plan = &frame->message->decoder->plan;
  size_t needed_bytes = frame->message->fixed_bytes;
  if (needed_bytes) {
    if (needed_bytes > frame->payload.size_bytes)
      fill_with_zeros(&frame->payload, needed_bytes, room);
    frame->payload.size_bytes = needed_bytes;
    return true;
  }
  /* Zeros may complete a count, which then asks for more. */
  while (structdb_frame_measure(frame->wire, plan, frame->payload, &needed_bytes, error)) {
    if (needed_bytes <= frame->payload.size_bytes) {
      frame->payload.size_bytes = needed_bytes - structdb_frame_padding(frame->wire, plan);
      return true;
    }
    fill_with_zeros(&frame->payload, needed_bytes, room);
  }
  return false;
}
