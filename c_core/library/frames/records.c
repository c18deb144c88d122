#include "library/frames/records.h"

#include "library/messages/payload.h"

/* A record of fixed size costs only itself. After any other, the next one cannot be found. */
static structdb_progress drop_bad_record(structdb_stream *stream, structdb_damage_log *log,
                                         const structdb_plan *plan, size_t size_bytes,
                                         GError **cause) {
  size_t held_bytes = structdb_stream_held(stream).size_bytes;
  if (size_bytes > held_bytes && !plan->has_tail && !stream->has_ended)
    return STRUCTDB_NEEDS_BYTES;
  g_prefix_error(cause, "%s: ", plan->type->id);
  structdb_damage_report(log, *cause, stream->offset_bytes);
  structdb_stream_consume(stream, MIN(size_bytes, held_bytes));
  stream->is_closed = plan->has_tail;
  return STRUCTDB_LOOK_AGAIN;
}

/* A record whose last array has no count takes the whole stream, less any part of an element. */
static void end_after_one_record(structdb_stream *stream, structdb_damage_log *log) {
  size_t left_bytes = structdb_stream_held(stream).size_bytes;
  if (left_bytes)
    structdb_damage_stop(log, stream, STRUCTDB_ERROR_TOO_SHORT,
                         "the last element is short: %zu bytes are left over", left_bytes);
  stream->is_closed = true;
}

structdb_progress structdb_records_next(const structdb_protocol_plan *protocol,
                                        structdb_stream *stream, structdb_damage_log *log,
                                        structdb_frame *frame) {
  const structdb_message *message = protocol->messages->pdata[0];
  const structdb_plan *plan = &message->decoder->plan;
  structdb_bytes bytes = structdb_stream_held(stream);
  size_t held_bytes = bytes.size_bytes;
  size_t trailer_bytes = (size_t)protocol->trailer.constant;
  if (plan->takes_rest) {
    bool is_past_limit = held_bytes >= STRUCTDB_MAX_RECORD_BYTES + 64 + trailer_bytes;
    if (!stream->has_ended && !is_past_limit)
      return STRUCTDB_NEEDS_BYTES;
    bytes.size_bytes -= MIN(trailer_bytes, held_bytes);
  }
  g_autoptr(GError) cause = NULL;
  size_t record_bytes = 0;
  if (!structdb_payload_measure(message, bytes, &record_bytes, &cause))
    return drop_bad_record(stream, log, plan, structdb_header_bytes(plan) + trailer_bytes, &cause);
  size_t frame_bytes = record_bytes + trailer_bytes;
  if (frame_bytes > held_bytes && !stream->has_ended)
    return STRUCTDB_NEEDS_BYTES;
  if (frame_bytes > held_bytes)
    return structdb_damage_stop(log, stream, STRUCTDB_ERROR_TOO_SHORT,
                                "the last record is short: %s needs %zu bytes, and %zu remain",
                                plan->type->id, frame_bytes, held_bytes);
  *frame = (structdb_frame){.protocol = protocol,
                            .message = message,
                            .packet = &stream->facts,
                            .header = {bytes.data, 0},
                            .checksum_at = record_bytes,
                            .size_bytes = frame_bytes,
                            .status = STRUCTDB_HEADER_VALID,
                            .payload = {bytes.data, record_bytes}};
  structdb_frame_take(frame, stream, frame_bytes);
  if (plan->takes_rest)
    end_after_one_record(stream, log);
  return STRUCTDB_FOUND_FRAME;
}
