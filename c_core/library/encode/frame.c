#include "library/encode/frame.h"

#include "library/base/text.h"
#include "library/encode/leaf.h"
#include "library/encode/record.h"
#include "library/encode/solve.h"
#include "library/frames/frame.h"
#include "library/protocol/stuffing.h"

#include <inttypes.h>
#include <string.h>

typedef struct maker {
  const structdb_frame_input *input;
  const structdb_protocol_plan *protocol;
  structdb_unknowns unknowns;
  structdb_buffer *header; /* the one among those */
  structdb_buffer payload;
  size_t start_bytes; /* of the payload's own bytes: after the header, if it holds one */
  GByteArray *frame;
  GError **error;
} maker;

static bool make_part(maker *self, const char *key, const structdb_decoder *decoder,
                      const structdb_bytes *base, structdb_buffer *buffer) {
  const structdb_line *line = self->input->line;
  const structdb_datum *values = structdb_datum_find(line->values, key, NULL);
  if (values && values->kind == STRUCTDB_DATUM_NONE && buffer == self->header)
    values = NULL; /* as where there is no header */
  structdb_record_input input = {base, values, structdb_datum_find(line->overrides, key, NULL),
                                 self->input->rounds};
  return structdb_record_make(&decoder->plan, &input, buffer, self->error);
}

/* A payload that holds the header has a say in it too. */
static bool take_held_header(maker *self) {
  for (size_t i = 0; i < self->start_bytes; i++) {
    structdb_bit_range range = structdb_byte_range(i);
    uint64_t byte = structdb_buffer_read(&self->payload, range);
    structdb_buffer_default(self->header, range, byte);
    if (!structdb_buffer_set_masked(self->header, range, byte,
                                    structdb_buffer_set_bits(&self->payload, range)))
      return structdb_fail_as(
          self->error, STRUCTDB_ERROR_INVALID,
          "header: it disagrees with the payload's own copy of it; give only one");
  }
  return true;
}

/* Of several values, it writes the first that agrees with what is given. */
static bool fill_sync(maker *self, const structdb_sync *sync) {
  structdb_bit_range range = sync->field;
  uint64_t given = structdb_buffer_set_bits(self->header, range);
  for (size_t i = 0; i < sync->value_count; i++)
    if (!((structdb_buffer_read(self->header, range) ^ sync->values[i]) & given))
      return structdb_buffer_set(self->header, range, sync->values[i]);
  return structdb_fail_as(
      self->error, STRUCTDB_ERROR_INVALID,
      "header: the sync value is not the protocol's; one that is left out is filled in");
}

static bool holds(const maker *self, const structdb_formula *formula) {
  return structdb_formula_holds(formula, structdb_buffer_bytes(self->header),
                                &self->unknowns.facts);
}

static bool fill_id(maker *self) {
  const structdb_protocol_plan *protocol = self->protocol;
  const structdb_message *message = self->input->message;
  if (!protocol->id.expression || structdb_formula_names(&protocol->id, STRUCTDB_PACKET_PORT) ||
      structdb_formula_solve(&protocol->id, (int64_t)message->sent_id, &self->unknowns))
    return true;
  return structdb_fail_as(
      self->error, STRUCTDB_ERROR_INVALID, "header: it %s the id %" PRId64 " of %s",
      structdb_formula_is_free(&protocol->id, &self->unknowns) ? "cannot hold" : "disagrees with",
      (int64_t)message->sent_id, message->listing.type->id);
}

static void fill_defaults(maker *self) {
  const structdb_header_plan *header = &self->protocol->header;
  for (size_t i = 0; i < header->default_count; i++)
    structdb_buffer_default(self->header, header->defaults[i].field, header->defaults[i].value);
}

/* After its greatest value a counter goes back to 0, or to its default if `require` forbids 0. */
static void fill_counter(maker *self) {
  const structdb_sequence *sequence = self->input->sequence;
  structdb_bit_range range = self->protocol->header.counter;
  if (!range.width_bits || !sequence->has_begun)
    return;
  uint64_t first = structdb_buffer_read(self->header, range);
  structdb_buffer_default(self->header, range, sequence->last_count + 1);
  if (!holds(self, &self->protocol->require))
    structdb_buffer_default(self->header, range, first);
}

static bool fill_time(maker *self) {
  const structdb_header_plan *header = &self->protocol->header;
  const structdb_datum *time = structdb_line_part(self->input->line, "time");
  if (!header->clock || !time)
    return true;
  structdb_leaf leaf = {structdb_path_end(&header->time), time,
                        structdb_path_offset_bits(&header->time), true};
  return structdb_datum_is_single(time)
             ? structdb_leaf_write(&leaf, self->header, self->error)
             : structdb_datum_fail(time, self->error, STRUCTDB_ERROR_INVALID, "expected seconds");
}

static bool fill_packet(maker *self) {
  static const char *const keys[] = {
      [STRUCTDB_PACKET_ID] = "id", [STRUCTDB_PACKET_EXTENDED] = "extended"};
  const structdb_datum *packet = structdb_line_part(self->input->line, "packet");
  for (size_t fact = 0; fact < G_N_ELEMENTS(keys); fact++) {
    const structdb_datum *given = structdb_datum_find(packet, keys[fact], NULL);
    if (!given)
      continue;
    uint64_t value = given->kind == STRUCTDB_DATUM_BOOL && *given->text == 't';
    bool is_number = given->kind == STRUCTDB_DATUM_BOOL ||
                     (given->text && structdb_text_number(given->text, &value));
    if (!is_number || value >> (fact == STRUCTDB_PACKET_ID ? 29 : 1))
      return structdb_datum_fail(given, self->error, STRUCTDB_ERROR_INVALID,
                                 "a CAN frame cannot have this");
    self->unknowns.facts.values[fact] = (int64_t)value;
    self->unknowns.given_facts[fact] = UINT64_MAX;
  }
  return true;
}

/* All of the header but its length and its checksum. */
static bool fill_header(maker *self) {
  const structdb_header_plan *header = &self->protocol->header;
  fill_defaults(self);
  for (size_t i = 0; i < header->sync_count; i++)
    if (!fill_sync(self, &header->syncs[i]))
      return false;
  return fill_time(self) && fill_packet(self) && fill_id(self);
}

static size_t own_bytes(const maker *self) {
  return self->payload.bytes->len - self->start_bytes;
}

/* How short the payload may be sent, with the receiver putting back its last zeros. */
static size_t shortest_bytes(const maker *self) {
  size_t size_bytes = own_bytes(self);
  if (!self->input->message || !self->input->message->fills_short)
    return size_bytes;
  const structdb_plan *plan = &self->input->message->decoder->plan;
  if (plan->takes_rest && self->payload.bytes->len > structdb_header_bytes(plan))
    return size_bytes;
  while (size_bytes && !self->payload.bytes->data[self->start_bytes + size_bytes - 1])
    size_bytes--;
  return size_bytes;
}

static size_t usual_bytes(const maker *self) {
  const structdb_listing *listing =
      self->input->message ? &self->input->message->listing : &(structdb_listing){0};
  size_t least_bytes = listing->least_bytes ? listing->least_bytes : listing->most_bytes;
  return least_bytes ? CLAMP(least_bytes, shortest_bytes(self), own_bytes(self)) : own_bytes(self);
}

/* A length that the header gives is kept, if that takes only adding or dropping zeros. Whether the
 * protocol allows that is checked on the finished frame. */
static bool keep_stated_length(maker *self) {
  int64_t stated = -1;
  structdb_formula_evaluate(&self->protocol->length, structdb_buffer_bytes(self->header),
                            &self->unknowns.facts, &stated);
  bool adds_elements =
      stated > (int64_t)own_bytes(self) &&
      (!self->input->message || (self->input->message->decoder->plan.takes_rest &&
                                 !self->input->message->decoder->plan.ends_in_text));
  if (stated < (int64_t)shortest_bytes(self) || stated > STRUCTDB_MAX_RECORD_BYTES || adds_elements)
    return structdb_fail_as(
        self->error, STRUCTDB_ERROR_INVALID,
        "header: it gives a length of %" PRId64
        ", but the payload has %zu bytes; a length that is left out is filled in",
        stated, usual_bytes(self));
  structdb_buffer_resize(&self->payload, self->start_bytes + (size_t)stated);
  return true;
}

static bool check_most(const maker *self, size_t size_bytes) {
  const structdb_listing *listing = self->input->message ? &self->input->message->listing : NULL;
  if (!listing || !listing->most_bytes || size_bytes <= listing->most_bytes)
    return true;
  return structdb_fail_as(self->error, STRUCTDB_ERROR_INVALID,
                          "type: %s sends only the first %" PRIu64
                          " bytes of %s, so the members after them must be zero",
                          self->protocol->name, listing->most_bytes, listing->type->id);
}

static bool fill_length(maker *self) {
  const structdb_formula *length = &self->protocol->length;
  if (structdb_formula_names(length, STRUCTDB_PACKET_LENGTH))
    return true;
  if (length->expression && !structdb_formula_is_free(length, &self->unknowns))
    return keep_stated_length(self);
  if (!check_most(self, usual_bytes(self)))
    return false;
  if (!length->expression && self->protocol->framing.kind == STRUCTDB_FRAMING_NONE)
    return true;
  size_t size_bytes = usual_bytes(self);
  /* A length in words cannot say every number. */
  while (length->expression &&
         !structdb_formula_solve(length, (int64_t)size_bytes, &self->unknowns)) {
    if (size_bytes++ == MIN(own_bytes(self), usual_bytes(self) + sizeof(uint64_t)))
      return structdb_fail_as(self->error, STRUCTDB_ERROR_INVALID,
                              "header: it cannot hold the payload's length, %zu",
                              usual_bytes(self));
  }
  structdb_buffer_resize(&self->payload, self->start_bytes + size_bytes);
  return true;
}

static bool add_excess(maker *self) {
  const structdb_datum *excess = structdb_line_part(self->input->line, "excess");
  if (!excess || !self->input->message)
    return true;
  bool ok = structdb_datum_bytes(excess, self->payload.bytes, self->error);
  structdb_buffer_resize(&self->payload, self->payload.bytes->len);
  return ok;
}

/* A `when` that the header can make true is made so. One that it cannot fails the last check. */
static void fill_when(maker *self) {
  const structdb_message *message = self->input->message;
  size_t payload_bytes = own_bytes(self);
  structdb_facts_set(&self->unknowns.facts, STRUCTDB_PAYLOAD_LENGTH, (int64_t)payload_bytes);
  if (message && !holds(self, &message->when))
    structdb_formula_solve(&message->when, 1, &self->unknowns);
}

static void add_checksum(maker *self) {
  const structdb_protocol_plan *protocol = self->protocol;
  if (!protocol->checksum_bytes)
    return;
  structdb_frame made = {.protocol = protocol,
                         .message = self->input->message,
                         .checksum_at = self->frame->len,
                         .header = {self->frame->data, protocol->header.size_bytes}};
  uint64_t checksum = structdb_frame_checksum(&made);
  structdb_bit_range range = structdb_frame_checksum_range(&made);
  while (self->frame->len < structdb_range_end_bytes(range))
    g_byte_array_append(self->frame, &(uint8_t){0}, 1);
  structdb_range_write(self->frame->data, range, checksum, UINT64_MAX);
}

static bool append_trailer(maker *self) {
  int64_t size_bytes = -1;
  structdb_formula_evaluate(&self->protocol->trailer, structdb_buffer_bytes(self->header),
                            &self->unknowns.facts, &size_bytes);
  if (size_bytes < 0 || size_bytes > STRUCTDB_MAX_RECORD_BYTES)
    return structdb_fail_as(self->error, STRUCTDB_ERROR_INVALID,
                            "header: it gives an impossible trailer");
  size_t start = self->frame->len;
  const structdb_datum *trailer =
      self->input->message ? structdb_line_part(self->input->line, "trailer") : NULL;
  /* A trailer that the header asks for, such as a signature, has a meaning that zeros would lack.
   */
  if (!trailer && size_bytes && !self->protocol->trailer.is_constant)
    return structdb_fail_as(self->error, STRUCTDB_ERROR_INVALID,
                            "the header calls for a trailer of %" PRId64
                            " bytes; give it as \"trailer\", or give a header that needs none",
                            size_bytes);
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

/* The frame must be one that a decoder takes. Only its sender knows the port that it goes to. */
static bool check(maker *self) {
  const structdb_protocol_plan *protocol = self->protocol;
  if (protocol->needed_facts >> STRUCTDB_PACKET_PORT & 1)
    return true;
  structdb_facts_set(&self->unknowns.facts, STRUCTDB_PACKET_LENGTH, self->frame->len);
  structdb_frame frame =
      structdb_frame_examine_whole(protocol, (structdb_bytes){self->frame->data, self->frame->len},
                                   &self->unknowns.facts, self->error);
  if (frame.status > STRUCTDB_HEADER_REFUSED && frame.message == self->input->message)
    return true;
  structdb_error_set_as(self->error, STRUCTDB_ERROR_INVALID, "it names another message");
  g_prefix_error(self->error, "header: ");
  return false;
}

/* The header that a line gives is that of its message, and not of a protocol that carries it. */
static bool make_parts(maker *self) {
  const structdb_frame_input *input = self->input;
  if (!input->message) {
    structdb_buffer_resize(self->header, self->protocol->header.size_bytes);
    structdb_buffer_reset(&self->payload, *input->base);
    return true;
  }
  if (!make_part(self, "header", self->protocol->header.decoder, NULL, self->header) ||
      !make_part(self, "payload", input->message->decoder, input->base, &self->payload))
    return false;
  return self->header->bytes->len == self->protocol->header.size_bytes ||
         structdb_fail_as(self->error, STRUCTDB_ERROR_INVALID,
                          "header: its open array must be empty; the data goes in \"payload\"");
}

static bool assemble(maker *self) {
  if (!make_parts(self) || !add_excess(self) || !take_held_header(self) || !fill_header(self) ||
      !fill_length(self))
    return false;
  fill_when(self);
  /* A CAN frame has no header to give, so what `require` asks of its id is filled in. */
  if (self->protocol->require.needed_facts && !holds(self, &self->protocol->require))
    structdb_formula_solve(&self->protocol->require, 1, &self->unknowns);
  fill_counter(self);
  g_byte_array_append(self->frame, self->header->bytes->data, self->header->bytes->len);
  g_byte_array_append(self->frame, self->payload.bytes->data + self->start_bytes,
                      (unsigned)own_bytes(self));
  /* These may cover the header, which is only now whole. */
  structdb_record_put_checksums(&self->protocol->header.decoder->plan,
                                (structdb_bytes){self->frame->data, self->header->bytes->len});
  if (self->start_bytes)
    structdb_record_put_checksums(&self->input->message->decoder->plan,
                                  (structdb_bytes){self->frame->data, self->frame->len});
  add_checksum(self);
  if (!append_trailer(self))
    return false;
  g_byte_array_append(self->frame, self->protocol->end.data,
                      (unsigned)self->protocol->end.size_bytes);
  return check(self);
}

static void finish(const maker *self, GByteArray *sent) {
  const structdb_frame_input *input = self->input;
  structdb_stuff(&self->protocol->framing, (structdb_bytes){self->frame->data, self->frame->len},
                 sent);
  *input->sequence =
      (structdb_sequence){true, structdb_buffer_read(self->header, self->protocol->header.counter)};
  if (self->protocol->needed_facts >> STRUCTDB_PACKET_ID & 1)
    *input->packet = self->unknowns.facts;
}

bool structdb_frame_make(const structdb_frame_input *input, GByteArray *sent, GError **error) {
  const structdb_protocol_plan *protocol = input->protocol;
  g_autoptr(GByteArray) frame = g_byte_array_sized_new(1);
  maker self = {.input = input,
                .protocol = protocol,
                .unknowns.facts = protocol->default_facts,
                .header = &self.unknowns.header,
                .start_bytes = input->message && input->message->holds_header
                                   ? protocol->header.size_bytes
                                   : 0,
                .frame = frame,
                .error = error};
  self.unknowns.facts.known = 1U << STRUCTDB_PACKET_ID | 1U << STRUCTDB_PACKET_EXTENDED;
  structdb_buffer_init(self.header);
  structdb_buffer_init(&self.payload);
  bool ok = assemble(&self);
  if (ok)
    finish(&self, sent);
  structdb_buffer_deinit(self.header);
  structdb_buffer_deinit(&self.payload);
  return ok;
}
