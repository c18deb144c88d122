/* The public face of a frame. */
#include "library/output/frame_print.h"
#include "library/print/print.h"

const structdb_type *structdb_frame_type(const structdb_frame *frame) {
  return frame->message->listing.type;
}

int64_t structdb_frame_id(const structdb_frame *frame) {
  return (int64_t)frame->message->listing.id;
}

uint64_t structdb_frame_offset_bytes(const structdb_frame *frame) {
  return frame->offset_bytes;
}

const structdb_decoder *structdb_frame_header(const structdb_frame *frame, const void **bytes,
                                              size_t *size_bytes) {
  if (frame->protocol->options.is_headless) {
    *bytes = NULL;
    *size_bytes = 0;
    return NULL;
  }
  *bytes = frame->header.data;
  *size_bytes = frame->header.size_bytes;
  return frame->protocol->header.decoder;
}

const structdb_decoder *structdb_frame_payload(const structdb_frame *frame, const void **bytes,
                                               size_t *size_bytes) {
  *bytes = frame->payload.data;
  *size_bytes = frame->payload.size_bytes;
  return frame->message->decoder;
}

bool structdb_frame_time(const structdb_frame *frame, double *seconds) {
  if (frame->time.is_known)
    *seconds = structdb_time_double(frame->time);
  return frame->time.is_known;
}

bool structdb_frame_time_ns(const structdb_frame *frame, int64_t *ns) {
  const uint64_t billion = 1000000000;
  if (!frame->time.is_known || frame->time.seconds >= INT64_MAX / billion)
    return false;
  int64_t magnitude = (int64_t)(frame->time.seconds * billion + frame->time.attoseconds / billion);
  *ns = frame->time.is_negative ? -magnitude : magnitude;
  return true;
}

const char *structdb_frame_channel(const structdb_frame *frame) {
  return frame->channel;
}

size_t structdb_frame_copy(const structdb_frame *frame, void *room, size_t room_bytes) {
  struct copy {
    structdb_frame frame;
    structdb_facts packet;
    uint8_t bytes[];
  } *copy = room;
  const uint8_t *start = structdb_frame_prefix(frame).data;
  /* A short payload that was filled with zeros lies elsewhere. */
  size_t payload_at = MIN((uintptr_t)frame->payload.data - (uintptr_t)start, frame->size_bytes);
  size_t apart_bytes = payload_at == frame->size_bytes ? frame->payload.size_bytes : 0;
  size_t channel_bytes = frame->channel ? strlen(frame->channel) + 1 : 0;
  size_t size_bytes = sizeof *copy + frame->size_bytes + apart_bytes + channel_bytes;
  size_bytes += -size_bytes % _Alignof(max_align_t);
  if (size_bytes > room_bytes)
    return size_bytes;
  copy->frame = *frame;
  copy->packet = *frame->packet;
  copy->frame.packet = &copy->packet;
  copy->frame.header.data =
      (uint8_t *)memcpy(copy->bytes, start, frame->size_bytes) + frame->prefix_bytes;
  copy->frame.payload.data = copy->bytes + payload_at;
  if (apart_bytes)
    memcpy(copy->bytes + payload_at, frame->payload.data, apart_bytes);
  if (channel_bytes)
    copy->frame.channel =
        memcpy(copy->bytes + frame->size_bytes + apart_bytes, frame->channel, channel_bytes);
  return size_bytes;
}

structdb_error *structdb_frame_print(const structdb_frame *frame, structdb_format format,
                                     FILE *stream) {
  if (format != STRUCTDB_FORMAT_TEXT && format != STRUCTDB_FORMAT_JSON)
    return structdb_decoder_print(frame->message->decoder, frame->payload.data,
                                  frame->payload.size_bytes, format, stream);
  GError *error = NULL;
  structdb_sink sink;
  structdb_sink_init(&sink, stream, NULL);
  structdb_print_frame(
      &sink, frame, &(structdb_frame_style){.has_header = format == STRUCTDB_FORMAT_JSON}, format);
  structdb_print_end(&sink, &error);
  return (structdb_error *)error;
}

static bool print_row(const structdb_frame *frame, const structdb_decoder *decoder,
                      structdb_format format, structdb_arena *arena, FILE *stream, GError **error) {
  if (format != STRUCTDB_FORMAT_CSV && format != STRUCTDB_FORMAT_CSV_HEADER)
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID, "a row is CSV");
  if (decoder->plan.type != structdb_frame_type(frame))
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                            "the decoder is not for the frame's type");
  structdb_request request = {frame->parser, frame->message, arena};
  g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(structdb_selected_value));
  g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(structdb_selected_value));
  /* The fields are found again, since the protocol's `wire` may place them elsewhere. */
  for (size_t i = 0; decoder->fields && i < decoder->fields->len; i++) {
    structdb_selected_value field;
    if (!structdb_select_field(&request, g_array_index(decoder->fields, structdb_path, i).text,
                               &field, error))
      return false;
    g_array_append_val(fields, field);
  }
  if (!structdb_select_columns(&request, true, decoder->fields ? fields : NULL, columns, error))
    return false;
  structdb_select_distinct(columns, (const char *const[]){NULL}, arena);
  structdb_sink sink;
  structdb_sink_init(&sink, stream, NULL);
  structdb_print_frame(&sink, frame, &(structdb_frame_style){.values = columns}, format);
  return structdb_print_end(&sink, error);
}

structdb_error *structdb_frame_print_row(const structdb_frame *frame,
                                         const structdb_decoder *fields, structdb_format format,
                                         FILE *stream) {
  GError *error = NULL;
  structdb_arena arena;
  structdb_arena_init(&arena);
  print_row(frame, fields ? fields : frame->message->decoder, format, &arena, stream, &error);
  structdb_arena_deinit(&arena);
  return (structdb_error *)error;
}
