/* The three ways through an input: record after record, hunting for headers, and by delimiter. */
#include "stream/stream.h"

#include "base/text.h"

#include <inttypes.h>

enum { LOOK_AHEAD_MS = 50 };

static void G_GNUC_PRINTF(3, 4)
    report(structdb_stream *stream, uint64_t offset, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *problem = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *line =
      g_strdup_printf("%s: at byte offset %" PRIu64 ": %s", stream->input->name, offset, problem);
  fflush(stream->options->out);
  stream->options->report(line);
  stream->problems++;
}

static void end_skip(structdb_stream *stream) {
  if (stream->skip_bytes)
    report(stream, stream->skip_offset, "skipped %" PRIu64 " byte%s: %s", stream->skip_bytes,
           structdb_text_plural(stream->skip_bytes), stream->skip_reason->message);
  stream->skip_bytes = 0;
  g_clear_error(&stream->skip_reason);
}

/* The run's reason is set already; only the first of a run is kept. */
static void skip(structdb_stream *stream, size_t size_bytes) {
  if (!stream->skip_bytes)
    stream->skip_offset = stream->input->offset;
  stream->skip_bytes += size_bytes;
  structdb_input_consume(stream->input, size_bytes);
}

static void print_message(structdb_stream *stream, const structdb_frame *frame) {
  structdb_sink *sink = &stream->sink;
  const structdb_message *message = frame->message;
  if (stream->options->format == STRUCTDB_FORMAT_JSON) {
    structdb_sink_text(sink, "{\"type\":");
    structdb_sink_text(sink, message->json_name);
    structdb_sink_text(sink, ",\"id\":");
    structdb_sink_decimal(sink, message->id, true);
    structdb_sink_text(sink, ",\"header\":");
    structdb_print_record(sink, stream->decoder, frame->header, STRUCTDB_FORMAT_JSON, 0);
    structdb_sink_text(sink, ",\"payload\":");
  }
  structdb_print_record(sink, message->decoder, frame->payload, stream->options->format, 0);
  structdb_sink_text(sink, stream->options->format == STRUCTDB_FORMAT_JSON ? "}" : "");
}

static void print(structdb_stream *stream, const structdb_frame *frame) {
  const structdb_stream_options *options = stream->options;
  const structdb_decoder *decoder = frame->message ? frame->message->decoder : stream->decoder;
  structdb_sink *sink = &stream->sink;
  if (stream->skip_reason)
    end_skip(stream);
  if (options->only && decoder->type != options->only)
    return;
  if (options->format == STRUCTDB_FORMAT_TEXT) {
    structdb_sink_text(sink, decoder->type->name ? decoder->type->name : decoder->type->id);
    structdb_sink_text(sink, " = ");
  }
  if (frame->message && !options->only)
    print_message(stream, frame);
  else
    structdb_print_record(sink, decoder, frame->payload, options->format, 0);
  structdb_sink_char(sink, '\n');
  structdb_sink_drain(sink);
  stream->printed++;
}

static bool step_plain(structdb_stream *stream) {
  structdb_input *input = stream->input;
  const structdb_decoder *decoder = stream->decoder;
  size_t trailer_bytes = (size_t)stream->options->trailer_bytes;
  structdb_bytes bytes =
      structdb_input_peek(input, decoder->takes_rest ? STRUCTDB_MAX_RECORD_BYTES + 64 : 1, -1);
  if (!bytes.size_bytes)
    return false;
  g_autoptr(GError) error = NULL;
  size_t size = 0;
  bytes.size_bytes -= decoder->takes_rest ? MIN(trailer_bytes, bytes.size_bytes) : 0;
  while (structdb_stream_measure(stream, decoder, bytes, &size, &error) &&
         size + trailer_bytes > bytes.size_bytes && !input->ended)
    bytes = structdb_input_peek(input, size + trailer_bytes, -1);
  size_t held = structdb_input_peek(input, 0, -1).size_bytes;
  if (error) {
    report(stream, input->offset, "%s: %s", decoder->type->id, error->message);
    /* A record of fixed size costs only itself. */
    return !decoder->has_tail && structdb_input_skip(input, stream->header_bytes + trailer_bytes);
  }
  if (size + trailer_bytes > held) {
    report(stream, input->offset, "the last record is short: %s needs %zu bytes, and %zu remain",
           decoder->type->id, size + trailer_bytes, held);
    return false;
  }
  structdb_frame frame = {.payload = {bytes.data, size}};
  if (stream->options->padded && decoder->takes_rest)
    frame.payload.size_bytes -= structdb_tail_padding(decoder);
  print(stream, &frame);
  structdb_input_consume(input, size + trailer_bytes);
  if (decoder->takes_rest && held > size + trailer_bytes &&
      stream->printed < stream->options->count)
    report(stream, input->offset, "the last element is short: %zu bytes are left over",
           held - size - trailer_bytes);
  return !decoder->takes_rest;
}

static bool starts_frame(const structdb_stream *stream, structdb_bytes bytes, size_t at) {
  structdb_frame frame;
  return bytes.size_bytes - at >= stream->header_bytes &&
         structdb_frame_read(stream, (structdb_bytes){bytes.data + at, bytes.size_bytes - at},
                             false, &frame, NULL);
}

/* A frame that lost a byte ends inside the next one. The sign of it is a header that starts within
 * the frame, with none straight after it. Returns where that header starts, or 0. */
static size_t find_overlap(const structdb_stream *stream, structdb_bytes bytes,
                           size_t frame_bytes) {
  if (bytes.size_bytes == frame_bytes || starts_frame(stream, bytes, frame_bytes))
    return 0;
  for (size_t at = 1; at < frame_bytes; at++)
    if (starts_frame(stream, bytes, at))
      return at;
  return 0;
}

static bool step_hunting(structdb_stream *stream) {
  structdb_input *input = stream->input;
  structdb_bytes bytes = structdb_input_peek(input, stream->header_bytes, -1);
  if (!bytes.size_bytes)
    return false;
  structdb_frame frame;
  bool plausible = false;
  while ((plausible = structdb_frame_read(stream, bytes, false, &frame, &stream->skip_reason)) &&
         frame.size_bytes > bytes.size_bytes && !input->ended)
    bytes = structdb_input_peek(input, bytes.size_bytes + 1, -1);
  if (plausible && frame.size_bytes > bytes.size_bytes)
    plausible = structdb_fail(&stream->skip_reason,
                              "the last frame is short: it needs %zu bytes, and %zu remain",
                              frame.size_bytes, bytes.size_bytes);
  if (!plausible) {
    skip(stream, 1);
    return true;
  }
  bytes = structdb_input_peek(input, frame.size_bytes + stream->header_bytes, LOOK_AHEAD_MS);
  size_t overlap = find_overlap(stream, bytes, frame.size_bytes);
  if (overlap) {
    structdb_error_set(&stream->skip_reason,
                       "the frame lost bytes, and the next one starts inside it");
    skip(stream, overlap);
    return true;
  }
  structdb_frame_read(stream, bytes, false, &frame, NULL); /* the window may have moved */
  print(stream, &frame);
  structdb_input_consume(input, frame.size_bytes);
  return true;
}

static bool step_delimited(structdb_stream *stream, GByteArray *plain) {
  structdb_input *input = stream->input;
  structdb_framing framing = stream->options->framing;
  structdb_bytes bytes = {NULL, 0};
  const uint8_t *end = NULL;
  for (size_t searched = 0; !end && searched <= 2 * (size_t)STRUCTDB_MAX_RECORD_BYTES;
       searched = bytes.size_bytes) {
    bytes = structdb_input_peek(input, searched + 1, -1);
    if (bytes.size_bytes == searched)
      break;
    end = memchr(bytes.data + searched, structdb_framing_delimiter(framing),
                 bytes.size_bytes - searched);
  }
  if (!bytes.size_bytes)
    return false;
  size_t length = end ? (size_t)(end - bytes.data) : bytes.size_bytes;
  size_t taken = length + (end != NULL);
  structdb_frame frame;
  if (length && !((end || structdb_fail(&stream->skip_reason, "the frame has no end")) &&
                  structdb_unframe(framing, (structdb_bytes){bytes.data, length}, plain,
                                   &stream->skip_reason) &&
                  structdb_frame_read(stream, (structdb_bytes){plain->data, plain->len}, true,
                                      &frame, &stream->skip_reason))) {
    skip(stream, taken);
    end_skip(stream);
    return true;
  }
  if (length)
    print(stream, &frame);
  structdb_input_consume(input, taken);
  return true;
}

static void print_column_names(structdb_stream *stream) {
  const structdb_decoder *decoder = stream->decoder;
  g_autoptr(GList) messages =
      stream->options->only ? g_hash_table_get_values(stream->messages) : NULL;
  for (const GList *item = messages; item; item = item->next)
    if (((structdb_message *)item->data)->decoder->type == stream->options->only)
      decoder = ((structdb_message *)item->data)->decoder;
  structdb_print_record(&stream->sink, decoder, (structdb_bytes){NULL, 0},
                        STRUCTDB_FORMAT_CSV_HEADER, 0);
  structdb_sink_char(&stream->sink, '\n');
  structdb_sink_drain(&stream->sink);
}

bool structdb_stream_run(structdb_stream *stream, structdb_input *input) {
  const structdb_stream_options *options = stream->options;
  stream->input = input;
  input->flush = options->out;
  if (options->format == STRUCTDB_FORMAT_CSV)
    print_column_names(stream);
  g_autoptr(GByteArray) plain = g_byte_array_sized_new(256);
  for (bool more = true;
       more && stream->printed < options->count && !ferror_unlocked(options->out);)
    more = options->framing             ? step_delimited(stream, plain)
           : stream->id || stream->sync ? step_hunting(stream)
                                        : step_plain(stream);
  end_skip(stream);
  if (input->error && stream->printed < options->count) {
    g_autofree char *line = g_strdup_printf("%s: %s", input->name, input->error->message);
    fflush(options->out);
    options->report(line);
    stream->problems++;
  }
  return !stream->problems;
}
