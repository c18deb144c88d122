/* Decides whether some bytes start a frame, and how long it is. */
#include "stream/stream.h"

#include <inttypes.h>

static uint64_t header_value(const GArray *steps, structdb_bytes header, bool raw) {
  structdb_value value;
  if (!structdb_locate(&(structdb_path){"", (structdb_step *)steps->data, steps->len}, header,
                       &value))
    return 0;
  if (!raw)
    return structdb_value_bits(&value);
  /* An array of sync bytes reads in the order in which they are sent. */
  return structdb_bits_read(header, value.offset_bits, (unsigned)value.node->size_bits,
                            value.kind > STRUCTDB_VALUE_WIDE || value.node->big_endian);
}

size_t structdb_tail_padding(const structdb_decoder *decoder) {
  const structdb_node *root = &decoder->root;
  return decoder->has_tail && root->size_bits > root->reach_bits
             ? (size_t)((root->size_bits - root->reach_bits) / 8)
             : 0;
}

bool structdb_stream_measure(const structdb_stream *stream, const structdb_decoder *decoder,
                             structdb_bytes bytes, size_t *size_bytes, GError **error) {
  size_t padding = stream->options->padded ? structdb_tail_padding(decoder) : 0;
  if (decoder->takes_rest)
    bytes.size_bytes -= MIN(padding, bytes.size_bytes);
  if (!structdb_measure(decoder, bytes, size_bytes, error))
    return false;
  *size_bytes += padding;
  return true;
}

/* A payload must be as long as its type says. Senders differ on a flexible record's tail padding.
 */
static bool check_payload(const structdb_stream *stream, const structdb_decoder *decoder,
                          structdb_bytes *payload, GError **error) {
  size_t needed = 0;
  size_t given = payload->size_bytes;
  if (!structdb_stream_measure(stream, decoder, *payload, &needed, error))
    return false;
  size_t slack =
      MAX(structdb_tail_padding(decoder), decoder->has_tail && !decoder->takes_rest
                                              ? (size_t)MAX(decoder->type->align_bytes, 1) - 1
                                              : 0);
  if (given < needed || given - needed > (stream->options->padded ? 0 : slack))
    return structdb_fail(error, "the frame gives %zu bytes to %s, which takes %zu", given,
                         decoder->type->id, needed);
  payload->size_bytes = needed - (stream->options->padded ? structdb_tail_padding(decoder) : 0);
  return structdb_take_record(decoder, payload, error);
}

static bool stated_size(const structdb_stream *stream, structdb_bytes header, size_t *size_bytes,
                        GError **error) {
  uint64_t length = header_value(stream->length, header, false);
  bool inclusive = stream->options->length_includes_header;
  if (length > STRUCTDB_MAX_RECORD_BYTES || (inclusive && length < stream->header_bytes))
    return structdb_fail(error, "the length %" PRId64 " is impossible", (int64_t)length);
  *size_bytes = (size_t)length + (inclusive ? 0 : stream->header_bytes);
  return true;
}

/* With no length stated, the payload's own type says where it ends. */
static bool implied_size(const structdb_stream *stream, const structdb_decoder *decoder,
                         structdb_bytes bytes, size_t start, size_t *size_bytes, GError **error) {
  if (decoder->takes_rest)
    return structdb_fail(error,
                         "%s ends in an array with no count, so it needs a length or a framing",
                         decoder->type->id);
  if (!structdb_stream_measure(stream, decoder,
                               (structdb_bytes){bytes.data + start, bytes.size_bytes - start},
                               size_bytes, error))
    return false;
  *size_bytes += start;
  return true;
}

/* Refuses a wrong length as early as it can be known, rather than wait for that many bytes. */
static bool could_fit(const structdb_decoder *decoder, structdb_bytes so_far, size_t stated,
                      GError **error) {
  size_t needed = 0;
  if (!structdb_measure(decoder, so_far, &needed, error))
    return false;
  bool known = !decoder->takes_rest &&
               (!decoder->root.variable || so_far.size_bytes * 8 >= decoder->root.reach_bits);
  return (stated >= needed && !(known && !decoder->has_tail && stated != needed)) ||
         structdb_fail(error, "the frame gives %zu bytes to %s, which takes %zu", stated,
                       decoder->type->id, needed);
}

static bool identify(const structdb_stream *stream, structdb_frame *frame, GError **error) {
  if (stream->sync && header_value(stream->sync, frame->header, true) != stream->sync_value)
    return structdb_fail(error, "the sync value is not there");
  if (!stream->id)
    return true;
  uint64_t id = header_value(stream->id, frame->header, false);
  frame->message = g_hash_table_lookup(stream->messages, &id);
  return frame->message ||
         structdb_fail(error, "no type has the id %" PRId64 " (0x%" PRIx64 ")", (int64_t)id, id);
}

bool structdb_frame_read(const structdb_stream *stream, structdb_bytes bytes, bool delimited,
                         structdb_frame *frame, GError **error) {
  size_t trailer_bytes = (size_t)stream->options->trailer_bytes;
  *frame = (structdb_frame){.size_bytes = stream->header_bytes,
                            .header = {bytes.data, stream->header_bytes}};
  if (delimited && bytes.size_bytes < stream->header_bytes + trailer_bytes)
    return structdb_fail(error, "the frame has %zu bytes, too few for %s", bytes.size_bytes,
                         stream->decoder->type->id);
  if (bytes.size_bytes < stream->header_bytes)
    return true;
  if (!identify(stream, frame, error))
    return false;
  const structdb_decoder *decoder = frame->message ? frame->message->decoder : stream->decoder;
  size_t start = frame->message && !frame->message->holds_header ? stream->header_bytes : 0;
  size_t end = bytes.size_bytes - (delimited ? trailer_bytes : 0);
  if (stream->length ? !stated_size(stream, frame->header, &end, error)
                     : !delimited && !implied_size(stream, decoder, bytes, start, &end, error))
    return false;
  frame->size_bytes = end + trailer_bytes;
  if (delimited && frame->size_bytes != bytes.size_bytes)
    return structdb_fail(error, "the frame has %zu bytes, but its header says %zu",
                         bytes.size_bytes, frame->size_bytes);
  frame->payload = (structdb_bytes){bytes.data + start, MIN(end, bytes.size_bytes) - start};
  if (frame->size_bytes > bytes.size_bytes)
    return could_fit(decoder, frame->payload, end - start, error);
  return check_payload(stream, decoder, &frame->payload, error);
}
