/* The three ways through a stream: record after record, hunting for headers, and by delimiter. */
#include "library/base/text.h"
#include "library/frames/frame.h"
#include "library/frames/stuffing.h"

#include <inttypes.h>
#include <string.h>

/* What one look at the held bytes gave. */
typedef enum outcome { FOUND_FRAME, FOUND_DAMAGE, NEEDS_BYTES, LOOK_AGAIN } outcome;

struct structdb_parser {
  structdb_protocol protocol;
  GString *buffer;
  size_t start;          /* of the bytes that are not used yet */
  uint64_t offset_bytes; /* of `start`, in the whole stream */
  bool paused, finished, done;

  structdb_frame frame;
  GError *damage; /* what the next call reports */

  /* The run of bad bytes that is not reported yet, and the reason for its first. */
  uint64_t skip_offset, skip_bytes;
  GError *skip_reason;

  size_t bytes_to_drop;  /* the rest of a bad record, which has not come yet */
  size_t searched_bytes; /* known to hold no delimiter */
  GByteArray *unstuffed;
};

static structdb_bytes held(const structdb_parser *self) {
  return (structdb_bytes){(const uint8_t *)self->buffer->str + self->start,
                          self->buffer->len - self->start};
}

static void consume(structdb_parser *self, size_t size_bytes) {
  self->start += size_bytes;
  self->offset_bytes += size_bytes;
  self->searched_bytes = 0;
}

static outcome G_GNUC_PRINTF(4, 5) report(structdb_parser *self, structdb_code code,
                                          uint64_t offset_bytes, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *problem = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  structdb_error_set_as(&self->damage, code, "at byte offset %" PRIu64 ": %s", offset_bytes,
                        problem);
  return FOUND_DAMAGE;
}

/* The caller has set skip_reason. */
static outcome skip(structdb_parser *self, size_t size_bytes) {
  if (!self->skip_bytes)
    self->skip_offset = self->offset_bytes;
  self->skip_bytes += size_bytes;
  consume(self, size_bytes);
  return LOOK_AGAIN;
}

static outcome report_skipped(structdb_parser *self) {
  g_autoptr(GError) reason = g_steal_pointer(&self->skip_reason);
  uint64_t size_bytes = self->skip_bytes;
  self->skip_bytes = 0;
  return report(self, (structdb_code)reason->code, self->skip_offset,
                "skipped %" PRIu64 " byte%s: %s", size_bytes, structdb_text_plural(size_bytes),
                reason->message);
}

static outcome accept(structdb_parser *self, size_t size_bytes) {
  self->frame.offset_bytes = self->offset_bytes;
  consume(self, size_bytes);
  return FOUND_FRAME;
}

/* Record after record. */

static outcome drop_bad_record(structdb_parser *self, const GError *cause) {
  const structdb_protocol *protocol = &self->protocol;
  const structdb_plan *plan = &protocol->header.decoder->plan;
  /* A record of fixed size costs only itself. After any other, the next one cannot be found. */
  self->done = plan->has_tail;
  self->bytes_to_drop = protocol->header_bytes + protocol->trailer_bytes;
  return report(self, (structdb_code)cause->code, self->offset_bytes, "%s: %s", plan->type->id,
                cause->message);
}

/* A record whose last array has no count takes the whole stream, less any part of an element. */
static void end_after_one_record(structdb_parser *self) {
  self->done = true;
  size_t left_bytes = held(self).size_bytes;
  if (left_bytes)
    report(self, STRUCTDB_ERROR_TOO_SHORT, self->offset_bytes,
           "the last element is short: %zu bytes are left over", left_bytes);
}

static outcome next_record(structdb_parser *self) {
  const structdb_protocol *protocol = &self->protocol;
  const structdb_plan *plan = &protocol->header.decoder->plan;
  structdb_bytes bytes = held(self);
  size_t held_bytes = bytes.size_bytes;
  if (plan->takes_rest) {
    bool is_past_limit = held_bytes >= STRUCTDB_MAX_RECORD_BYTES + 64 + protocol->trailer_bytes;
    if (!self->finished && !is_past_limit)
      return NEEDS_BYTES;
    bytes.size_bytes -= MIN(protocol->trailer_bytes, held_bytes);
  }
  g_autoptr(GError) cause = NULL;
  size_t record_bytes = 0;
  if (!structdb_frame_measure(protocol, plan, bytes, &record_bytes, &cause))
    return drop_bad_record(self, cause);
  size_t frame_bytes = record_bytes + protocol->trailer_bytes;
  if (frame_bytes > held_bytes && !self->finished)
    return NEEDS_BYTES;
  if (frame_bytes > held_bytes) {
    self->done = true;
    return report(self, STRUCTDB_ERROR_TOO_SHORT, self->offset_bytes,
                  "the last record is short: %s needs %zu bytes, and %zu remain", plan->type->id,
                  frame_bytes, held_bytes);
  }
  bytes.size_bytes = record_bytes - structdb_frame_padding(protocol, plan);
  self->frame =
      (structdb_frame){.protocol = protocol, .message = &protocol->header, .payload = bytes};
  accept(self, frame_bytes);
  if (plan->takes_rest)
    end_after_one_record(self);
  return FOUND_FRAME;
}

/* Hunting for headers. */

typedef enum sighting { NO_FRAME, PART_OF_FRAME, WHOLE_FRAME } sighting;

static sighting look_at(const structdb_protocol *protocol, structdb_bytes bytes, size_t at) {
  structdb_bytes rest = {bytes.data + at, bytes.size_bytes - at};
  structdb_frame frame;
  if (rest.size_bytes < protocol->header_bytes ||
      !structdb_frame_read_start(protocol, rest, &frame, NULL))
    return NO_FRAME;
  return frame.size_bytes > rest.size_bytes ? PART_OF_FRAME : WHOLE_FRAME;
}

/* A frame that lost a byte ends inside the next one. The sign of it is a header that starts within
 * the frame, with none straight after it. Returns where that header starts, or 0. Clears `is_final`
 * if bytes that have not come yet could change the answer. */
static size_t find_overlap(const structdb_protocol *protocol, structdb_bytes bytes,
                           size_t frame_bytes, bool *is_final) {
  sighting after = look_at(protocol, bytes, frame_bytes);
  if (bytes.size_bytes == frame_bytes || after == WHOLE_FRAME)
    return 0;
  for (size_t at = 1; at < frame_bytes; at++) {
    sighting within = look_at(protocol, bytes, at);
    if (within == NO_FRAME)
      continue;
    *is_final = after == NO_FRAME && within == WHOLE_FRAME;
    return after == NO_FRAME ? at : 0;
  }
  return 0;
}

static outcome next_by_header(structdb_parser *self) {
  const structdb_protocol *protocol = &self->protocol;
  structdb_bytes bytes = held(self);
  if (!structdb_frame_read_start(protocol, bytes, &self->frame, &self->skip_reason))
    return skip(self, 1);
  size_t frame_bytes = self->frame.size_bytes;
  if (frame_bytes > bytes.size_bytes && !self->finished)
    return NEEDS_BYTES;
  if (frame_bytes > bytes.size_bytes) {
    structdb_error_set_as(&self->skip_reason, STRUCTDB_ERROR_TOO_SHORT,
                          "the last frame is short: it needs %zu bytes, and %zu remain",
                          frame_bytes, bytes.size_bytes);
    return skip(self, 1);
  }
  bool has_next_header = bytes.size_bytes >= frame_bytes + protocol->header_bytes;
  if (!has_next_header && !self->finished && !self->paused)
    return NEEDS_BYTES;
  bool is_final = true;
  size_t overlap = find_overlap(protocol, bytes, frame_bytes, &is_final);
  if (!is_final && !self->finished && !self->paused)
    return NEEDS_BYTES;
  if (overlap) {
    structdb_error_set_as(&self->skip_reason, STRUCTDB_ERROR_MALFORMED,
                          "the frame lost bytes, and the next one starts inside it");
    return skip(self, overlap);
  }
  /* The damage before the frame is told first. The next call finds the frame again. */
  return self->skip_bytes ? report_skipped(self) : accept(self, frame_bytes);
}

/* By delimiter. */

static bool read_stuffed(structdb_parser *self, structdb_bytes stuffed) {
  if (!structdb_unstuff(self->protocol.framing, stuffed, self->unstuffed, &self->skip_reason))
    return false;
  structdb_bytes plain = {self->unstuffed->data, self->unstuffed->len};
  return structdb_frame_read_whole(&self->protocol, plain, &self->frame, &self->skip_reason);
}

static outcome next_by_delimiter(structdb_parser *self) {
  structdb_bytes bytes = held(self);
  const uint8_t *end =
      memchr(bytes.data + self->searched_bytes, structdb_framing_delimiter(self->protocol.framing),
             bytes.size_bytes - self->searched_bytes);
  if (!end) {
    self->searched_bytes = bytes.size_bytes;
    bool could_end = !self->finished && bytes.size_bytes <= 2 * (size_t)STRUCTDB_MAX_RECORD_BYTES;
    if (could_end)
      return NEEDS_BYTES;
    structdb_error_set_as(&self->skip_reason, STRUCTDB_ERROR_TOO_SHORT, "the frame has no end");
    skip(self, bytes.size_bytes);
    return report_skipped(self);
  }
  structdb_bytes stuffed = {bytes.data, (size_t)(end - bytes.data)};
  if (!stuffed.size_bytes) {
    consume(self, 1);
    return LOOK_AGAIN;
  }
  if (read_stuffed(self, stuffed))
    return accept(self, stuffed.size_bytes + 1);
  skip(self, stuffed.size_bytes + 1);
  return report_skipped(self);
}

static outcome look(structdb_parser *self) {
  if (self->damage)
    return FOUND_DAMAGE;
  if (self->done)
    return NEEDS_BYTES;
  if (self->bytes_to_drop) {
    size_t dropped_bytes = MIN(self->bytes_to_drop, held(self).size_bytes);
    self->bytes_to_drop -= dropped_bytes;
    consume(self, dropped_bytes);
  }
  if (!held(self).size_bytes) {
    self->done = self->finished;
    return self->done && self->skip_bytes ? report_skipped(self) : NEEDS_BYTES;
  }
  const structdb_protocol *protocol = &self->protocol;
  if (protocol->framing != STRUCTDB_FRAMING_NONE)
    return next_by_delimiter(self);
  if (protocol->id.steps || protocol->sync.steps)
    return next_by_header(self);
  return next_record(self);
}

structdb_error *structdb_parser_next(structdb_parser *parser, const structdb_frame **frame) {
  outcome result = LOOK_AGAIN;
  while (result == LOOK_AGAIN)
    result = look(parser);
  if (result == FOUND_DAMAGE)
    return (structdb_error *)g_steal_pointer(&parser->damage);
  *frame = result == FOUND_FRAME ? &parser->frame : NULL;
  return NULL;
}

void structdb_parser_start_at(structdb_parser *parser, uint64_t offset_bytes) {
  parser->offset_bytes = offset_bytes;
}

void structdb_parser_feed(structdb_parser *parser, const void *bytes, size_t size_bytes) {
  if (parser->finished || parser->done || !size_bytes)
    return;
  if (parser->start > parser->buffer->len / 2) {
    g_string_erase(parser->buffer, 0, (gssize)parser->start);
    parser->start = 0;
  }
  g_string_append_len(parser->buffer, bytes, (gssize)size_bytes);
  parser->paused = false;
}

void structdb_parser_pause(structdb_parser *parser) {
  parser->paused = true;
}

void structdb_parser_finish(structdb_parser *parser) {
  parser->finished = true;
}

bool structdb_parser_is_done(const structdb_parser *parser) {
  return parser->done && !parser->damage;
}

const structdb_type *structdb_parser_message_at(const structdb_parser *parser, size_t index,
                                                int64_t *id) {
  if (index >= parser->protocol.sorted->len)
    return NULL;
  const structdb_message *message = parser->protocol.sorted->pdata[index];
  if (id)
    *id = (int64_t)message->id;
  return message->decoder->plan.type;
}

structdb_error *structdb_parser_create(const structdb_db *db,
                                       const structdb_parser_options *options,
                                       structdb_parser **parser) {
  structdb_parser *self = g_new0(structdb_parser, 1);
  self->buffer = g_string_new(NULL);
  self->unstuffed = g_byte_array_sized_new(256);
  GError *error = NULL;
  if (structdb_protocol_init(&self->protocol, db, options, &error))
    *parser = self;
  else
    structdb_parser_destroy(self);
  return (structdb_error *)error;
}

void structdb_parser_destroy(structdb_parser *parser) {
  if (!parser)
    return;
  structdb_protocol_deinit(&parser->protocol);
  g_string_free(parser->buffer, TRUE);
  g_byte_array_unref(parser->unstuffed);
  g_clear_error(&parser->damage);
  g_clear_error(&parser->skip_reason);
  g_free(parser);
}
