#include "library/frames/frame.h"

#include "library/decode/measure.h"

#include <inttypes.h>

static uint64_t read_integer(const structdb_path *path, structdb_bytes header) {
  structdb_value value;
  return structdb_locate(path, header, &value) ? structdb_value_bits(&value) : 0;
}

static uint64_t read_sync(const structdb_path *path, structdb_bytes header) {
  structdb_value value;
  if (!structdb_locate(path, header, &value))
    return 0;
  /* An array of sync bytes reads in the order in which they are sent. */
  bool big_endian = !structdb_kind_is_number(value.kind) || value.node->big_endian;
  return structdb_bits_read(header, value.offset_bits, (unsigned)value.node->size_bits, big_endian);
}

/* The bytes between the start of a final open array and its record's sizeof. */
static size_t tail_padding(const structdb_plan *plan) {
  const structdb_node *root = &plan->root;
  if (!plan->has_tail || root->size_bits <= root->reach_bits)
    return 0;
  return (size_t)((root->size_bits - root->reach_bits) / 8);
}

size_t structdb_frame_padding(const structdb_protocol *protocol, const structdb_plan *plan) {
  return protocol->padded ? tail_padding(plan) : 0;
}

bool structdb_frame_measure(const structdb_protocol *protocol, const structdb_plan *plan,
                            structdb_bytes bytes, size_t *size_bytes, GError **error) {
  size_t padding_bytes = structdb_frame_padding(protocol, plan);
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

/* Senders differ on a flexible record's tail padding, so unless it is stated, any of it may come.
 */
static size_t spare_bytes_allowed(const structdb_protocol *protocol, const structdb_plan *plan) {
  if (protocol->padded)
    return 0;
  bool has_counted_tail = plan->has_tail && !plan->takes_rest;
  size_t rounding_bytes = has_counted_tail ? (size_t)MAX(plan->type->align_bytes, 1) - 1 : 0;
  return MAX(tail_padding(plan), rounding_bytes);
}

/* A payload must be as long as its type says. It is then cut to its last value. */
static bool check_payload(structdb_frame *frame, GError **error) {
  const structdb_plan *plan = &frame->message->decoder->plan;
  size_t given_bytes = frame->payload.size_bytes;
  size_t needed_bytes = 0;
  if (!structdb_frame_measure(frame->protocol, plan, frame->payload, &needed_bytes, error))
    return false;
  if (given_bytes < needed_bytes ||
      given_bytes - needed_bytes > spare_bytes_allowed(frame->protocol, plan))
    return fail_to_fit(plan, given_bytes, needed_bytes, error);
  frame->payload.size_bytes = needed_bytes - structdb_frame_padding(frame->protocol, plan);
  return structdb_take_record(plan, &frame->payload, error);
}

/* Whether the record's size is one number, and enough of it has come to tell which. */
static bool has_exact_size(const structdb_plan *plan, structdb_bytes so_far) {
  if (plan->has_tail)
    return false;
  return !plan->root.variable || structdb_bytes_hold(so_far, 0, plan->root.reach_bits);
}

/* Refuses a wrong length as early as it can be known, rather than wait for that many bytes. */
static bool check_partial_payload(const structdb_frame *frame, size_t stated_bytes,
                                  GError **error) {
  const structdb_plan *plan = &frame->message->decoder->plan;
  size_t needed_bytes = 0;
  if (!structdb_measure(plan, frame->payload, &needed_bytes, error))
    return false;
  bool is_too_short = stated_bytes < needed_bytes;
  bool is_too_long = stated_bytes > needed_bytes && has_exact_size(plan, frame->payload);
  if (is_too_short || is_too_long)
    return fail_to_fit(plan, stated_bytes, needed_bytes, error);
  return true;
}

static size_t payload_start(const structdb_frame *frame) {
  return frame->message->holds_header ? 0 : frame->protocol->header_bytes;
}

/* Where the payload ends, by the header's length. */
static bool find_stated_end(const structdb_frame *frame, size_t *end, GError **error) {
  const structdb_protocol *protocol = frame->protocol;
  uint64_t length = read_integer(&protocol->length, frame->header);
  bool inclusive = protocol->length_includes_header;
  if (length > STRUCTDB_MAX_RECORD_BYTES || (inclusive && length < protocol->header_bytes))
    return structdb_fail_as(error, STRUCTDB_ERROR_MALFORMED, "the length %" PRId64 " is impossible",
                            (int64_t)length);
  *end = (size_t)length + (inclusive ? 0 : protocol->header_bytes);
  return true;
}

/* Where the payload ends, by its own type. */
static bool find_implied_end(const structdb_frame *frame, structdb_bytes bytes, size_t *end,
                             GError **error) {
  const structdb_plan *plan = &frame->message->decoder->plan;
  if (plan->takes_rest)
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                            "%s ends in an array with no count, so it needs a length or a framing",
                            plan->type->id);
  size_t start = payload_start(frame);
  structdb_bytes rest = {bytes.data + start, bytes.size_bytes - start};
  if (!structdb_frame_measure(frame->protocol, plan, rest, end, error))
    return false;
  *end += start;
  return true;
}

/* Checks the header's sync value, and finds the message that its id names. */
static bool identify(structdb_frame *frame, GError **error) {
  const structdb_protocol *protocol = frame->protocol;
  if (protocol->sync.steps && read_sync(&protocol->sync, frame->header) != protocol->sync_value)
    return structdb_fail_as(error, STRUCTDB_ERROR_MALFORMED, "the sync value is not there");
  if (!protocol->id.steps)
    return true;
  uint64_t id = read_integer(&protocol->id, frame->header);
  frame->message = g_hash_table_lookup(protocol->messages, &id);
  if (!frame->message)
    return structdb_fail_as(error, STRUCTDB_ERROR_NOT_FOUND,
                            "no type has the id %" PRId64 " (0x%" PRIx64 ")", (int64_t)id, id);
  return true;
}

static structdb_frame begin_frame(const structdb_protocol *protocol, structdb_bytes bytes) {
  return (structdb_frame){.protocol = protocol,
                          .message = &protocol->header,
                          .size_bytes = protocol->header_bytes,
                          .header = {bytes.data, protocol->header_bytes}};
}

static void end_frame(structdb_frame *frame, structdb_bytes bytes, size_t end) {
  size_t start = payload_start(frame);
  frame->payload = (structdb_bytes){bytes.data + start, MIN(end, bytes.size_bytes) - start};
  frame->size_bytes = end + frame->protocol->trailer_bytes;
}

bool structdb_frame_read_start(const structdb_protocol *protocol, structdb_bytes bytes,
                               structdb_frame *frame, GError **error) {
  *frame = begin_frame(protocol, bytes);
  if (bytes.size_bytes < protocol->header_bytes)
    return true;
  if (!identify(frame, error))
    return false;
  size_t end = 0;
  bool has_end = protocol->length.steps ? find_stated_end(frame, &end, error)
                                        : find_implied_end(frame, bytes, &end, error);
  if (!has_end)
    return false;
  end_frame(frame, bytes, end);
  if (frame->size_bytes > bytes.size_bytes)
    return check_partial_payload(frame, end - payload_start(frame), error);
  return check_payload(frame, error);
}

bool structdb_frame_read_whole(const structdb_protocol *protocol, structdb_bytes bytes,
                               structdb_frame *frame, GError **error) {
  *frame = begin_frame(protocol, bytes);
  if (bytes.size_bytes < protocol->header_bytes + protocol->trailer_bytes)
    return structdb_fail_as(error, STRUCTDB_ERROR_TOO_SHORT,
                            "the frame has %zu bytes, too few for %s", bytes.size_bytes,
                            protocol->header.decoder->plan.type->id);
  if (!identify(frame, error))
    return false;
  size_t end = bytes.size_bytes - protocol->trailer_bytes;
  if (protocol->length.steps && !find_stated_end(frame, &end, error))
    return false;
  end_frame(frame, bytes, end);
  if (frame->size_bytes != bytes.size_bytes)
    return structdb_fail_as(error, STRUCTDB_ERROR_MALFORMED,
                            "the frame has %zu bytes, but its header says %zu", bytes.size_bytes,
                            frame->size_bytes);
  return check_payload(frame, error);
}
