#include "library/frames/frame.h"
#include "library/encode/buffer.h"
#include "library/messages/payload.h"
#include "library/protocol/running_sums.h"

#include <inttypes.h>

static size_t payload_start(const structdb_frame *frame) {
  return frame->message && frame->message->holds_header ? 0 : frame->header.size_bytes;
}

static bool find_size(const structdb_frame *frame, const structdb_formula *formula,
                      const char *name, size_t *size_bytes, GError **why) {
  int64_t value = 0;
  if (!structdb_formula_evaluate(formula, frame->header, frame->packet, &value))
    return structdb_fail_as(why, STRUCTDB_ERROR_MALFORMED, "the %s cannot be worked out", name);
  if (value < 0 || value > STRUCTDB_MAX_RECORD_BYTES)
    return structdb_fail_as(why, STRUCTDB_ERROR_MALFORMED, "the %s %" PRId64 " is impossible", name,
                            value);
  *size_bytes = (size_t)value;
  return true;
}

/* What `when` and `require` may name, for a frame whose payload ends there. */
static structdb_facts facts_of(const structdb_frame *frame, size_t end) {
  structdb_facts facts = *frame->packet;
  structdb_facts_set(&facts, STRUCTDB_PAYLOAD_LENGTH, (int64_t)(end - frame->header.size_bytes));
  return facts;
}

/* Where the payload ends, by its own type. */
static bool find_implied_end(const structdb_frame *frame, structdb_bytes bytes, size_t *end,
                             GError **why) {
  if (!frame->message)
    return structdb_fail_for_unknown_id(frame->id, why);
  const structdb_plan *plan = &frame->message->decoder->plan;
  if (plan->takes_rest)
    return structdb_fail_as(
        why, STRUCTDB_ERROR_INVALID,
        "%s ends in an array with no count, so it needs a length, a framing or packets",
        plan->type->id);
  size_t start = payload_start(frame);
  structdb_bytes rest = {bytes.data + start, bytes.size_bytes - start};
  if (!structdb_payload_measure(frame->message, rest, end, why))
    return false;
  *end += start;
  return true;
}

/* Whether a frame with no length of its own takes all that is left of its packet. Else its type
 * says where it ends, and another frame may follow it, or it may go on in the next packet. */
static bool takes_rest_of_packet(const structdb_frame *frame, size_t implied_end, size_t rest_end) {
  const structdb_protocol_plan *protocol = frame->protocol;
  const structdb_message *message = frame->message;
  if (message && (message->decoder->plan.takes_rest ||
                  structdb_formula_names(&message->when, STRUCTDB_PAYLOAD_LENGTH)))
    return true;
  if (structdb_protocol_spans_packets(protocol) || protocol->options.is_headless)
    return false;
  return !message || !frame->header.size_bytes || message->cuts_long || implied_end > rest_end;
}

/* Finds the message, and where the payload ends, of a frame that does not state its length. */
static bool find_unstated_end(structdb_frame *frame, structdb_bytes bytes, size_t after_bytes,
                              size_t *end, GError **why) {
  size_t rest_end = MAX(bytes.size_bytes, frame->header.size_bytes + after_bytes) - after_bytes;
  bool is_bounded = structdb_facts_have(frame->packet, STRUCTDB_PACKET_LENGTH);
  structdb_facts facts = is_bounded ? facts_of(frame, rest_end) : *frame->packet;
  bool has_chosen = structdb_message_choose(frame->protocol, frame->id, frame->header, &facts,
                                            &frame->message, is_bounded ? NULL : why);
  bool has_end = has_chosen && find_implied_end(frame, bytes, end, NULL);
  frame->ends_with_packet =
      is_bounded && takes_rest_of_packet(frame, has_end ? *end : SIZE_MAX, rest_end);
  if (frame->ends_with_packet)
    *end = rest_end;
  return frame->ends_with_packet || has_end || find_implied_end(frame, bytes, end, why);
}

static bool holds_require(const structdb_protocol_plan *protocol, structdb_bytes header,
                          const structdb_facts *facts, GError **why) {
  if (structdb_formula_holds(&protocol->require, header, facts))
    return true;
  return structdb_fail_as(why, STRUCTDB_ERROR_MALFORMED, "the frame fails what '%s' requires: %s",
                          protocol->name, protocol->require.text);
}

static bool has_end_bytes(const structdb_frame *frame, GError **why) {
  structdb_bytes wanted = frame->protocol->end;
  if (!wanted.size_bytes || !frame->is_whole)
    return true;
  const uint8_t *sent = structdb_frame_prefix(frame).data + frame->size_bytes - wanted.size_bytes;
  for (size_t i = 0; i < wanted.size_bytes; i++)
    if (sent[i] != wanted.data[i])
      return structdb_fail_as(why, STRUCTDB_ERROR_MALFORMED,
                              "the frame's end has 0x%02x where 0x%02x belongs", sent[i],
                              wanted.data[i]);
  return true;
}

bool structdb_frame_is_allowed(const structdb_frame *frame, GError **why) {
  const structdb_protocol_plan *protocol = frame->protocol;
  const structdb_message *message = frame->message;
  structdb_facts facts = facts_of(frame, frame->checksum_at);
  if (frame->prefix_bytes &&
      !holds_require(protocol->carrier, structdb_frame_prefix(frame), &facts, why))
    return false;
  if (!holds_require(protocol, frame->header, &facts, why) || !has_end_bytes(frame, why))
    return false;
  if (!message)
    return structdb_message_choose(protocol, frame->id, frame->header, &facts, &message, why);
  size_t stated_bytes = frame->checksum_at - payload_start(frame);
  return (frame->ends_with_packet && structdb_payload_lacks_only_padding(message, stated_bytes)) ||
         structdb_payload_fits(message, frame->payload, stated_bytes, why);
}

/* Reads the header, and the number of bytes that follow the payload. Moves `bytes` past any prefix.
 */
static bool begin_frame(structdb_frame *frame, structdb_bytes *bytes, size_t *after_bytes,
                        GError **why) {
  const structdb_protocol_plan *protocol = frame->protocol;
  size_t prefix_bytes = frame->prefix_bytes;
  bool has_sync = !prefix_bytes || structdb_header_has_sync(&protocol->carrier->header, *bytes);
  frame->size_bytes = prefix_bytes + protocol->header.size_bytes;
  bool is_partial = bytes->size_bytes < frame->size_bytes;
  prefix_bytes = MIN(prefix_bytes, bytes->size_bytes);
  *bytes = (structdb_bytes){bytes->data + prefix_bytes, bytes->size_bytes - prefix_bytes};
  if (!has_sync || !structdb_header_has_sync(&protocol->header, *bytes))
    return structdb_fail_as(why, STRUCTDB_ERROR_MALFORMED, "the sync value is not there");
  frame->header = (structdb_bytes){bytes->data, protocol->header.size_bytes};
  frame->status = is_partial ? STRUCTDB_HEADER_PARTIAL : STRUCTDB_HEADER_INVALID;
  if (is_partial)
    return false;
  if (!structdb_formula_evaluate(&protocol->id, frame->header, frame->packet, &frame->id))
    return structdb_fail_as(why, STRUCTDB_ERROR_MALFORMED, "the id cannot be worked out");
  if (!find_size(frame, &protocol->trailer, "trailer", after_bytes, why))
    return false;
  *after_bytes += protocol->closing_bytes;
  return true;
}

static bool find_stated_end(const structdb_frame *frame, size_t *end, GError **why) {
  if (!find_size(frame, &frame->protocol->length, "length", end, why))
    return false;
  *end += frame->header.size_bytes;
  return true;
}

static void end_frame(structdb_frame *frame, structdb_bytes bytes, size_t end, size_t after_bytes,
                      GError **why) {
  structdb_facts facts = facts_of(frame, end);
  if (!frame->message)
    structdb_message_choose(frame->protocol, frame->id, frame->header, &facts, &frame->message,
                            NULL);
  size_t start = payload_start(frame);
  frame->payload = (structdb_bytes){bytes.data + start, MIN(end, bytes.size_bytes) - start};
  frame->checksum_at = end;
  frame->size_bytes = frame->prefix_bytes + end + after_bytes;
  frame->is_whole = end + after_bytes <= bytes.size_bytes;
  bool is_known = frame->message || frame->protocol->carried;
  if (!structdb_frame_is_allowed(frame, why))
    frame->status = STRUCTDB_HEADER_REFUSED;
  else
    frame->status = is_known ? STRUCTDB_HEADER_VALID : STRUCTDB_HEADER_UNKNOWN_ID;
  if (frame->status == STRUCTDB_HEADER_UNKNOWN_ID)
    structdb_fail_for_unknown_id(frame->id, why);
}

void structdb_frame_examine(structdb_frame *frame, const structdb_protocol_plan *protocol,
                            structdb_bytes bytes, const structdb_facts *packet, GError **why) {
  *frame = (structdb_frame){.protocol = protocol,
                            .packet = packet,
                            .prefix_bytes =
                                protocol->carrier ? protocol->carrier->header.size_bytes : 0};
  size_t after_bytes = 0;
  size_t end = 0;
  if (!begin_frame(frame, &bytes, &after_bytes, why))
    return;
  if (protocol->length.expression ? find_stated_end(frame, &end, why)
                                  : find_unstated_end(frame, bytes, after_bytes, &end, why))
    end_frame(frame, bytes, end, after_bytes, why);
}

structdb_frame structdb_frame_examine_whole(const structdb_protocol_plan *protocol,
                                            structdb_bytes bytes, const structdb_facts *packet,
                                            GError **why) {
  structdb_frame frame = {.protocol = protocol, .packet = packet};
  size_t after_bytes = 0;
  if (!begin_frame(&frame, &bytes, &after_bytes, why) && frame.status != STRUCTDB_HEADER_PARTIAL)
    return frame;
  frame.status = STRUCTDB_HEADER_INVALID;
  if (bytes.size_bytes < frame.header.size_bytes + after_bytes) {
    structdb_error_set_as(why, STRUCTDB_ERROR_TOO_SHORT, "the frame has %zu bytes, too few for %s",
                          bytes.size_bytes, protocol->header.decoder->plan.type->id);
    return frame;
  }
  size_t end = bytes.size_bytes - after_bytes;
  if (protocol->length.expression && !find_stated_end(&frame, &end, why))
    return frame;
  if (end + after_bytes == bytes.size_bytes)
    end_frame(&frame, bytes, end, after_bytes, why);
  else
    structdb_error_set_as(why, STRUCTDB_ERROR_MALFORMED,
                          "the frame has %zu bytes, but its header says %zu", bytes.size_bytes,
                          end + after_bytes);
  return frame;
}

/* The state after all that the checksum covers. Where that includes itself, it counts as zeros. */
static uint64_t sum_covered(const structdb_frame *frame) {
  const structdb_protocol_plan *protocol = frame->protocol;
  structdb_bit_range own = protocol->header.checksum;
  size_t from = (size_t)protocol->checksum.spec.from_bytes;
  uint64_t state = protocol->checksum.start;
  size_t own_end = structdb_range_end_bytes(own);
  if (own_end > from) {
    g_autofree uint8_t *copy = g_memdup2(frame->header.data, own_end);
    structdb_range_write(copy, own, 0, UINT64_MAX);
    state =
        structdb_checksum_begin(&protocol->checksum, (structdb_bytes){copy + from, own_end - from});
    from = own_end;
  }
  structdb_bytes rest = {frame->header.data + from, frame->checksum_at - from};
  return frame->sums ? structdb_running_sums_add(frame->sums, state, rest,
                                                 frame->offset_bytes + frame->prefix_bytes + from)
                     : structdb_checksum_add(&protocol->checksum, state, rest);
}

uint64_t structdb_frame_checksum(const structdb_frame *frame) {
  structdb_optional_byte extra =
      frame->message ? frame->message->listing.extra : (structdb_optional_byte){0};
  return structdb_checksum_end(&frame->protocol->checksum, sum_covered(frame), extra);
}

static bool holds_with_any_extra(const structdb_frame *frame, uint64_t sent) {
  uint64_t state = sum_covered(frame);
  for (unsigned extra = 0; extra <= UINT8_MAX; extra++)
    if (structdb_checksum_end(&frame->protocol->checksum, state,
                              (structdb_optional_byte){true, (uint8_t)extra}) == sent)
      return true;
  return false;
}

bool structdb_frame_checksum_holds(const structdb_frame *frame, GError **why) {
  const structdb_protocol_plan *protocol = frame->protocol;
  if (!protocol->checksum_bytes)
    return true;
  structdb_bytes closed = {frame->header.data, frame->checksum_at + protocol->closing_bytes};
  uint64_t sent = structdb_range_read(closed, structdb_frame_checksum_range(frame));
  uint64_t right = structdb_frame_checksum(frame);
  if (sent == right ||
      (!frame->message && protocol->has_extras && holds_with_any_extra(frame, sent)))
    return true;
  int digits = (int)protocol->checksum_bytes * 2;
  return structdb_fail_as(why, STRUCTDB_ERROR_MALFORMED,
                          "the checksum is wrong: the frame has 0x%0*" PRIx64
                          ", but its bytes give 0x%0*" PRIx64,
                          digits, sent, digits, right);
}
