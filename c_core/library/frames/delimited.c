#include "library/frames/delimited.h"

#include "library/protocol/stuffing.h"

/* Returns whether the unstuffed bytes are a sound frame of some protocol. */
static bool examine(const structdb_delimited *self, const structdb_stream *stream,
                    structdb_damage_log *log, structdb_frame *frame, GError **reason) {
  structdb_bytes plain = {self->unstuffed->data, self->unstuffed->len};
  g_autoptr(GError) bad_checksum = NULL;
  for (size_t i = 0; i < self->protocols->len; i++) {
    *frame = structdb_frame_examine_whole(self->protocols->pdata[i], plain, &stream->facts, reason);
    if (frame->status > STRUCTDB_HEADER_INVALID &&
        structdb_frame_checksum_holds(frame, &bad_checksum))
      return true;
  }
  if (bad_checksum) {
    log->totals->counts[STRUCTDB_COUNT_BAD_CHECKSUMS]++;
    g_clear_error(reason);
    *reason = g_steal_pointer(&bad_checksum);
  }
  return false;
}

structdb_progress structdb_delimited_next(structdb_delimited *finder, structdb_stream *stream,
                                          structdb_damage_log *log, structdb_frame *frame) {
  const structdb_protocol_plan *first = finder->protocols->pdata[0];
  structdb_bytes bytes = structdb_stream_held(stream);
  const uint8_t *end =
      structdb_stuffing_find_delimiter(&first->framing, bytes, finder->searched_bytes);
  bool may_wait = !stream->has_ended && bytes.size_bytes <= 2 * (size_t)STRUCTDB_MAX_RECORD_BYTES;
  finder->searched_bytes = !end && may_wait ? bytes.size_bytes : 0;
  g_autoptr(GError) reason = NULL;
  if (!end && may_wait)
    return STRUCTDB_NEEDS_BYTES;
  if (!end) {
    structdb_error_set_as(&reason, STRUCTDB_ERROR_TOO_SHORT, "the frame has no end");
    return structdb_damage_refuse(log, stream, bytes.size_bytes, g_steal_pointer(&reason));
  }
  structdb_bytes stuffed = {bytes.data, (size_t)(end - bytes.data)};
  if (finder->is_lost && stuffed.size_bytes)
    structdb_error_set_as(&reason, STRUCTDB_ERROR_MALFORMED, "the frame has no start");
  finder->is_lost = false;
  if (!stuffed.size_bytes) {
    structdb_stream_consume(stream, 1);
    return STRUCTDB_LOOK_AGAIN;
  }
  if (reason || !structdb_unstuff(&first->framing, stuffed, finder->unstuffed, &reason) ||
      !examine(finder, stream, log, frame, &reason))
    return structdb_damage_refuse(log, stream, stuffed.size_bytes + 1, g_steal_pointer(&reason));
  return structdb_frame_take(frame, stream, stuffed.size_bytes + 1);
}
