#include "library/frames/state.h"

#include "library/base/text.h"

#include <inttypes.h>

structdb_outcome structdb_parser_report(structdb_parser *self, structdb_code code,
                                        uint64_t offset_bytes, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *problem = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  structdb_error_set_as(&self->damage, code, "at byte offset %" PRIu64 ": %s", offset_bytes,
                        problem);
  return STRUCTDB_FOUND_DAMAGE;
}

structdb_outcome structdb_parser_skip(structdb_parser *self, size_t size_bytes, GError *reason) {
  if (!self->skip_bytes)
    self->skip_offset = self->offset_bytes;
  if (!self->skip_reason)
    self->skip_reason = g_steal_pointer(&reason);
  if (reason)
    g_error_free(reason);
  self->skip_bytes += size_bytes;
  self->is_lost = true;
  structdb_parser_consume(self, size_bytes);
  return STRUCTDB_LOOK_AGAIN;
}

void structdb_parser_excuse_skip(structdb_parser *self) {
  g_clear_pointer(&self->skip_reason, g_error_free);
  self->skip_bytes = 0;
}

structdb_outcome structdb_parser_end_skip(structdb_parser *self) {
  uint64_t size_bytes = self->skip_bytes;
  self->counts[STRUCTDB_COUNT_SKIPPED_BYTES] += size_bytes;
  if (size_bytes && !self->allows_gaps)
    structdb_parser_report(self, (structdb_code)self->skip_reason->code, self->skip_offset,
                           "skipped %" PRIu64 " byte%s: %s", size_bytes,
                           structdb_text_plural(size_bytes), self->skip_reason->message);
  structdb_parser_excuse_skip(self);
  return STRUCTDB_LOOK_AGAIN;
}

static structdb_outcome take_as_damage(structdb_parser *self, size_t size_bytes,
                                       const GError *why) {
  self->counts[STRUCTDB_COUNT_SKIPPED_BYTES] += size_bytes;
  structdb_parser_report(self, (structdb_code)why->code, self->offset_bytes,
                         "skipped %zu byte%s: %s", size_bytes, structdb_text_plural(size_bytes),
                         why->message);
  structdb_parser_consume(self, size_bytes);
  return STRUCTDB_FOUND_DAMAGE;
}

structdb_outcome structdb_parser_take(structdb_parser *self, const structdb_frame *frame,
                                      size_t size_bytes, const GError *why) {
  /* The damage before the frame is told first. The next look finds the frame again. */
  self->suspect = (structdb_suspect){0};
  structdb_parser_end_skip(self);
  if (self->damage)
    return STRUCTDB_FOUND_DAMAGE;
  self->is_lost = false;
  if (frame->sight == STRUCTDB_SIGHT_MISFIT)
    return take_as_damage(self, size_bytes, why);
  if (frame->sight == STRUCTDB_SIGHT_UNKNOWN) {
    self->counts[STRUCTDB_COUNT_UNKNOWN_IDS]++;
    if (frame->wire->quirks.refuses_unknown_ids)
      return take_as_damage(self, size_bytes, why);
    structdb_parser_consume(self, size_bytes);
    return STRUCTDB_LOOK_AGAIN;
  }
  if (frame != &self->frame)
    self->frame = *frame;
  g_autoptr(GError) unsettled = NULL;
  if (!structdb_frame_settle_payload(&self->frame, self->room, &unsettled))
    return take_as_damage(self, size_bytes, unsettled);
  self->frame.offset_bytes = self->offset_bytes;
  self->frame.header_columns = self->header_columns;
  self->counts[STRUCTDB_COUNT_FRAMES]++;
  structdb_parser_consume(self, size_bytes);
  return STRUCTDB_FOUND_FRAME;
}
