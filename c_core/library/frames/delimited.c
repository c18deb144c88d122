/* A stream whose frames are stuffed, and end in a delimiter. */
#include "library/frames/state.h"
#include "library/frames/stuffing.h"

#include <string.h>

static structdb_outcome refuse(structdb_parser *self, size_t size_bytes, GError *reason) {
  structdb_parser_skip(self, size_bytes, reason);
  return structdb_parser_end_skip(self);
}

static bool has_length(const structdb_frame *frame) {
  return frame->sight != STRUCTDB_SIGHT_NOTHING && frame->sight != STRUCTDB_SIGHT_NONSENSE;
}

static structdb_outcome take_unstuffed(structdb_parser *self, size_t size_bytes) {
  structdb_bytes plain = {self->unstuffed->data, self->unstuffed->len};
  g_autoptr(GError) reason = NULL;
  bool has_bad_checksum = false;
  for (size_t i = 0; i < self->wires->len; i++) {
    g_autoptr(GError) why = NULL;
    structdb_frame frame = structdb_frame_examine_whole(self->wires->pdata[i], plain, &why);
    if (has_length(&frame) && structdb_frame_checksum_holds(&frame))
      return structdb_parser_take(self, &frame, size_bytes, why);
    has_bad_checksum |= has_length(&frame);
    if (!reason)
      reason = g_steal_pointer(&why);
  }
  if (has_bad_checksum) {
    self->counts[STRUCTDB_COUNT_BAD_CHECKSUMS]++;
    g_clear_error(&reason);
    structdb_error_set_as(&reason, STRUCTDB_ERROR_MALFORMED, "the checksum is wrong");
  }
  return refuse(self, size_bytes, g_steal_pointer(&reason));
}

structdb_outcome structdb_next_by_delimiter(structdb_parser *self) {
  structdb_framing framing = ((const structdb_wire *)self->wires->pdata[0])->framing;
  structdb_bytes bytes = structdb_parser_held(self);
  const uint8_t *end =
      memchr(bytes.data + self->searched_bytes, structdb_framing_delimiter(framing),
             bytes.size_bytes - self->searched_bytes);
  GError *reason = NULL;
  if (!end) {
    self->searched_bytes = bytes.size_bytes;
    bool could_end = !self->finished && bytes.size_bytes <= 2 * (size_t)STRUCTDB_MAX_RECORD_BYTES;
    if (could_end)
      return STRUCTDB_NEEDS_BYTES;
    structdb_error_set_as(&reason, STRUCTDB_ERROR_TOO_SHORT, "the frame has no end");
    return refuse(self, bytes.size_bytes, reason);
  }
  structdb_bytes stuffed = {bytes.data, (size_t)(end - bytes.data)};
  if (!stuffed.size_bytes) {
    structdb_parser_consume(self, 1);
    return STRUCTDB_LOOK_AGAIN;
  }
  if (!structdb_unstuff(framing, stuffed, self->unstuffed, &reason))
    return refuse(self, stuffed.size_bytes + 1, reason);
  return take_unstuffed(self, stuffed.size_bytes + 1);
}
