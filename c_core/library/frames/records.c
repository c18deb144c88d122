/* A stream of one type with nothing to mark where a record starts: record after record. */
#include "library/frames/state.h"

static structdb_outcome drop_bad_record(structdb_parser *self, const structdb_plan *plan,
                                        size_t size_bytes, const GError *cause) {
  /* A record of fixed size costs only itself. After any other, the next one cannot be found. */
  self->done = plan->has_tail;
  self->bytes_to_drop = size_bytes;
  return structdb_parser_report(self, (structdb_code)cause->code, self->offset_bytes, "%s: %s",
                                plan->type->id, cause->message);
}

/* A record whose last array has no count takes the whole stream, less any part of an element. */
static void end_after_one_record(structdb_parser *self) {
  self->done = true;
  size_t left_bytes = structdb_parser_held(self).size_bytes;
  if (left_bytes)
    structdb_parser_report(self, STRUCTDB_ERROR_TOO_SHORT, self->offset_bytes,
                           "the last element is short: %zu bytes are left over", left_bytes);
}

structdb_outcome structdb_next_record(structdb_parser *self) {
  const structdb_wire *wire = self->wires->pdata[0];
  const structdb_plan *plan = &wire->header->plan;
  structdb_bytes bytes = structdb_parser_held(self);
  size_t held_bytes = bytes.size_bytes;
  int64_t trailer = 0;
  structdb_formula_evaluate(&wire->trailer, bytes, &trailer);
  size_t trailer_bytes = (size_t)trailer;
  if (plan->takes_rest) {
    bool is_past_limit = held_bytes >= STRUCTDB_MAX_RECORD_BYTES + 64 + trailer_bytes;
    if (!self->finished && !is_past_limit)
      return STRUCTDB_NEEDS_BYTES;
    bytes.size_bytes -= MIN(trailer_bytes, held_bytes);
  }
  g_autoptr(GError) cause = NULL;
  const structdb_message *message = wire->messages->pdata[0];
  size_t record_bytes = message->fixed_bytes;
  if (!record_bytes && !structdb_frame_measure(wire, plan, bytes, &record_bytes, &cause))
    return drop_bad_record(self, plan, wire->header_bytes + trailer_bytes, cause);
  size_t frame_bytes = record_bytes + trailer_bytes;
  if (frame_bytes > held_bytes && !self->finished)
    return STRUCTDB_NEEDS_BYTES;
  if (frame_bytes > held_bytes) {
    self->done = true;
    return structdb_parser_report(self, STRUCTDB_ERROR_TOO_SHORT, self->offset_bytes,
                                  "the last record is short: %s needs %zu bytes, and %zu remain",
                                  plan->type->id, frame_bytes, held_bytes);
  }
  structdb_frame *frame = &self->frame;
  frame->wire = wire;
  frame->message = message;
  frame->sight = STRUCTDB_SIGHT_MESSAGE;
  frame->payload = (structdb_bytes){bytes.data, record_bytes};
  structdb_outcome outcome = structdb_parser_take(self, frame, frame_bytes, NULL);
  if (plan->takes_rest)
    end_after_one_record(self);
  return outcome;
}
