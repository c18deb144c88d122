#include "library/encode/frame.h"

#include "library/encode/leaf.h"
#include "library/encode/record.h"
#include "library/encode/solve.h"
#include "library/frames/frame.h"
#include "library/frames/stuffing.h"

#include <inttypes.h>
#include <string.h>

typedef struct maker {
  const structdb_frame_recipe *recipe;
  const structdb_wire *wire;
  structdb_canvas header, payload;
  size_t start_bytes; /* of the payload's own bytes: after the header, if it holds one */
  GByteArray *frame;
  GError **error;
} maker;

static bool make_part(maker *self, const char *key, const structdb_decoder *decoder,
                      const structdb_bytes *base, structdb_canvas *canvas) {
  const structdb_line *line = self->recipe->line;
  structdb_ingredients ingredients = {base, structdb_datum_find(line->values, key, NULL),
                                      structdb_datum_find(line->overrides, key, NULL),
                                      self->recipe->rounds};
  return structdb_record_make(&decoder->plan, &ingredients, canvas, self->error);
}

/* A payload that holds the header has a say in it too. */
static bool take_held_header(maker *self) {
  for (size_t i = 0; i < self->start_bytes; i++) {
    structdb_spot spot = structdb_byte_spot(i);
    uint64_t byte = structdb_canvas_read(&self->payload, spot);
    structdb_canvas_sketch(&self->header, spot, byte);
    if (!structdb_canvas_give_some(&self->header, spot, byte,
                                   structdb_canvas_given(&self->payload, spot)))
      return structdb_fail_as(
          self->error, STRUCTDB_ERROR_INVALID,
          "header: it disagrees with the payload's own copy of it; give only one");
  }
  return true;
}

static bool fill_sync_and_id(maker *self) {
  const structdb_wire *wire = self->wire;
  for (size_t i = 0; i < wire->sync_bytes; i++)
    if (!structdb_canvas_give_some(&self->header, structdb_byte_spot(i), wire->sync_values[i],
                                   wire->sync_mask[i]))
      return structdb_fail_as(
          self->error, STRUCTDB_ERROR_INVALID,
          "header: the sync value is not the protocol's; one that is left out is filled in");
  int64_t id = (int64_t)self->recipe->message->sent_id;
  if (!wire->id.expression || structdb_formula_solve(&wire->id, id, &self->header))
    return true;
  return structdb_fail_as(
      self->error, STRUCTDB_ERROR_INVALID, "header: it %s the id %" PRId64 " of %s",
      structdb_formula_is_free(&wire->id, &self->header) ? "cannot hold" : "disagrees with", id,
      self->recipe->message->listing.type->id);
}

static size_t own_bytes(const maker *self) {
  return self->payload.bytes->len - self->start_bytes;
}

/* How short the payload may be sent, with the receiver putting back its last zeros. */
static size_t shortest_bytes(const maker *self) {
  size_t size_bytes = own_bytes(self);
  if (!self->wire->fills_short)
    return size_bytes;
  const structdb_plan *plan = &self->recipe->message->decoder->plan;
  if (plan->takes_rest && self->payload.bytes->len > structdb_header_bytes(plan))
    return size_bytes;
  while (size_bytes && !self->payload.bytes->data[self->start_bytes + size_bytes - 1])
    size_bytes--;
  return size_bytes;
}

static size_t usual_bytes(const maker *self) {
  size_t least_bytes = self->recipe->message->listing.least_bytes;
  return least_bytes ? CLAMP(least_bytes, shortest_bytes(self), own_bytes(self)) : own_bytes(self);
}

/* A length that the header gives is kept, if that takes only adding or dropping zeros. Whether the
 * protocol allows that is checked on the finished frame. */
static bool keep_stated_length(maker *self) {
  int64_t stated = -1;
  structdb_formula_evaluate(&self->wire->length, structdb_canvas_bytes(&self->header), &stated);
  bool adds_elements =
      stated > (int64_t)own_bytes(self) && self->recipe->message->decoder->plan.takes_rest;
  if (stated < (int64_t)shortest_bytes(self) || stated > STRUCTDB_MAX_RECORD_BYTES || adds_elements)
    return structdb_fail_as(
        self->error, STRUCTDB_ERROR_INVALID,
        "header: it gives a length of %" PRId64
        ", but the payload has %zu bytes; a length that is left out is filled in",
        stated, usual_bytes(self));
  structdb_canvas_resize(&self->payload, self->start_bytes + (size_t)stated);
  return true;
}

static bool fill_length(maker *self) {
  const structdb_formula *length = &self->wire->length;
  if (length->expression && !structdb_formula_is_free(length, &self->header))
    return keep_stated_length(self);
  if (!length->expression && self->wire->framing == STRUCTDB_FRAMING_NONE)
    return true;
  size_t size_bytes = usual_bytes(self);
  /* A length in words cannot say every number. */
  while (length->expression &&
         !structdb_formula_solve(length, (int64_t)size_bytes, &self->header)) {
    if (size_bytes++ == MIN(own_bytes(self), usual_bytes(self) + sizeof(uint64_t)))
      return structdb_fail_as(self->error, STRUCTDB_ERROR_INVALID,
                              "header: it cannot hold the payload's length, %zu",
                              usual_bytes(self));
  }
  structdb_canvas_resize(&self->payload, self->start_bytes + size_bytes);
  return true;
}

static bool add_excess(maker *self) {
  const structdb_datum *excess = structdb_line_part(self->recipe->line, "excess");
  if (!excess)
    return true;
  bool ok = structdb_datum_bytes(excess, self->payload.bytes, self->error);
  structdb_canvas_resize(&self->payload, self->payload.bytes->len);
  return ok;
}

static void append_checksum(maker *self) {
  const structdb_wire *wire = self->wire;
  if (!wire->checksum_bytes)
    return;
  const structdb_summer *summer = &wire->summer;
  const structdb_listing *listing = &self->recipe->message->listing;
  size_t from = (size_t)summer->spec.from_bytes;
  uint64_t checksum = structdb_summer_sum(
      summer, (structdb_bytes){self->frame->data + from, self->frame->len - from},
      listing->has_extra ? &listing->extra : NULL);
  for (size_t i = 0; i < wire->checksum_bytes; i++) {
    uint8_t byte =
        (uint8_t)(checksum >> 8 * (summer->spec.big_endian ? wire->checksum_bytes - 1 - i : i));
    g_byte_array_append(self->frame, &byte, 1);
  }
}

static bool append_trailer(maker *self) {
  int64_t size_bytes = -1;
  structdb_formula_evaluate(&self->wire->trailer, structdb_canvas_bytes(&self->header),
                            &size_bytes);
  if (size_bytes < 0 || size_bytes > STRUCTDB_MAX_RECORD_BYTES)
    return structdb_fail_as(self->error, STRUCTDB_ERROR_INVALID,
                            "header: it gives an impossible trailer");
  size_t start = self->frame->len;
  const structdb_datum *trailer = structdb_line_part(self->recipe->line, "trailer");
  if (!trailer) {
    g_byte_array_set_size(self->frame, (unsigned)(start + (size_t)size_bytes));
    memset(self->frame->data + start, 0, (size_t)size_bytes);
    return true;
  }
  if (!structdb_datum_bytes(trailer, self->frame, self->error))
    return false;
  return self->frame->len - start == (size_t)size_bytes ||
         structdb_datum_fail(trailer, self->error, STRUCTDB_ERROR_INVALID,
                             "this header calls for %" PRId64 " bytes, not %zu", size_bytes,
                             self->frame->len - start);
}

/* The frame must be one that a decoder takes. */
static bool check(maker *self) {
  structdb_frame frame = structdb_frame_examine_whole(
      self->wire, (structdb_bytes){self->frame->data, self->frame->len}, self->error);
  if (frame.sight == STRUCTDB_SIGHT_MESSAGE && frame.message == self->recipe->message)
    return true;
  structdb_error_set_as(self->error, STRUCTDB_ERROR_INVALID, "it names another message");
  g_prefix_error(self->error, "header: ");
  return false;
}

static bool assemble(maker *self) {
  const structdb_frame_recipe *recipe = self->recipe;
  if (!make_part(self, "header", self->wire->header, NULL, &self->header) ||
      !make_part(self, "payload", recipe->message->decoder, recipe->base, &self->payload))
    return false;
  if (self->header.bytes->len != self->wire->header_bytes)
    return structdb_fail_as(self->error, STRUCTDB_ERROR_INVALID,
                            "header: its open array must be empty; the data goes in \"payload\"");
  if (!add_excess(self) || !take_held_header(self) || !fill_sync_and_id(self) || !fill_length(self))
    return false;
  g_byte_array_append(self->frame, self->header.bytes->data, self->header.bytes->len);
  g_byte_array_append(self->frame, self->payload.bytes->data + self->start_bytes,
                      (unsigned)own_bytes(self));
  append_checksum(self);
  return append_trailer(self) && check(self);
}

bool structdb_frame_make(const structdb_frame_recipe *recipe, GByteArray *sent, GError **error) {
  const structdb_wire *wire = recipe->wire;
  g_autoptr(GByteArray) frame = g_byte_array_new();
  maker self = {.recipe = recipe,
                .wire = wire,
                .start_bytes = recipe->message->holds_header ? wire->header_bytes : 0,
                .frame = frame,
                .error = error};
  structdb_canvas_init(&self.header);
  structdb_canvas_init(&self.payload);
  bool ok = assemble(&self);
  if (ok)
    structdb_stuff(wire->framing, (structdb_bytes){frame->data, frame->len}, sent);
  structdb_canvas_deinit(&self.header);
  structdb_canvas_deinit(&self.payload);
  return ok;
}
