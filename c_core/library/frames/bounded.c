#include "library/frames/bounded.h"
#include "library/messages/payload.h"

/* Greater is better, and 0 is no whole frame. */
static unsigned rank_of(const structdb_frame *frame) {
  if (!frame->is_whole)
    return 0;
  bool is_sound = structdb_frame_checksum_holds(frame, NULL);
  return (unsigned)frame->status + (is_sound ? STRUCTDB_HEADER_VALID : 0);
}

/* Stores the reading by the protocol that does best. */
static void read_frame(const GPtrArray *protocols, structdb_bytes bytes,
                       const structdb_facts *packet, structdb_frame *best) {
  structdb_frame_examine(best, protocols->pdata[0], bytes, packet, NULL);
  for (size_t i = 1; i < protocols->len; i++) {
    structdb_frame other;
    structdb_frame_examine(&other, protocols->pdata[i], bytes, packet, NULL);
    if (rank_of(&other) > rank_of(best))
      *best = other;
  }
}

static bool explain(const structdb_frame *frame, structdb_bytes rest, size_t packet_bytes,
                    GError **why) {
  const structdb_protocol_plan *protocol = frame->protocol;
  const structdb_message *message =
      protocol->options.is_headless ? protocol->messages->pdata[0] : frame->message;
  if (frame->status == STRUCTDB_HEADER_PARTIAL ||
      (frame->status > STRUCTDB_HEADER_PARTIAL && !frame->is_whole))
    structdb_error_set_as(why, STRUCTDB_ERROR_TOO_SHORT, "%s needs %zu bytes, and %zu remain%s",
                          (message ? message->decoder : protocol->header.decoder)->plan.type->id,
                          frame->size_bytes, rest.size_bytes,
                          message ? structdb_payload_advice(message, packet_bytes) : "");
  else
    structdb_frame_examine(&(structdb_frame){0}, protocol, rest, frame->packet, why);
  structdb_error_set_as(why, STRUCTDB_ERROR_MALFORMED, "%zu bytes are left over", rest.size_bytes);
  g_prefix_error(why, "the packet is not filled with whole records: ");
  return false;
}

static bool is_filled(const GPtrArray *protocols, const structdb_stream *stream, GError **why) {
  structdb_bytes packet = structdb_stream_held(stream);
  for (size_t at = 0; at < packet.size_bytes;) {
    structdb_bytes rest = {packet.data + at, packet.size_bytes - at};
    structdb_frame frame;
    read_frame(protocols, rest, &stream->facts, &frame);
    /* Any bytes can pass for a last frame that has no length and is no message. */
    bool is_leftover = at && frame.ends_with_packet && frame.status != STRUCTDB_HEADER_VALID;
    if (!frame.is_whole || !frame.size_bytes || is_leftover)
      return explain(&frame, rest, packet.size_bytes, why);
    at += frame.size_bytes;
  }
  return true;
}

structdb_progress structdb_bounded_next(const GPtrArray *protocols, structdb_stream *stream,
                                        structdb_damage_log *log, structdb_frame *frame) {
  structdb_bytes held = structdb_stream_held(stream);
  GError *why = NULL;
  if (stream->is_fresh && !is_filled(protocols, stream, &why))
    return structdb_damage_refuse(log, stream, held.size_bytes, why);
  read_frame(protocols, held, &stream->facts, frame);
  /* An empty packet is a frame only where there is no header, as on a CAN bus. */
  if (!frame->is_whole || (!held.size_bytes && frame->protocol->options.is_headless))
    return STRUCTDB_LOOK_AGAIN;
  if (structdb_frame_checksum_holds(frame, &why))
    return structdb_frame_take(frame, stream, frame->size_bytes);
  log->totals->counts[STRUCTDB_COUNT_BAD_CHECKSUMS]++;
  return structdb_damage_refuse(log, stream, frame->size_bytes, why);
}
