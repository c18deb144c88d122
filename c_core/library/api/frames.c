/* The public face of a frame. */
#include "library/frames/frame.h"
#include "library/print/print.h"

static bool has_header(const structdb_frame *frame) {
  return frame->protocol->id.steps != NULL;
}

const structdb_type *structdb_frame_type(const structdb_frame *frame) {
  return frame->message->decoder->plan.type;
}

int64_t structdb_frame_id(const structdb_frame *frame) {
  return (int64_t)frame->message->id;
}

uint64_t structdb_frame_offset_bytes(const structdb_frame *frame) {
  return frame->offset_bytes;
}

const structdb_decoder *structdb_frame_header(const structdb_frame *frame, const void **bytes,
                                              size_t *size_bytes) {
  if (!has_header(frame)) {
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

static void print_json_message(structdb_sink *sink, const structdb_frame *frame) {
  const structdb_message *message = frame->message;
  structdb_sink_text(sink, "{\"type\":");
  structdb_sink_text(sink, message->json_name);
  structdb_sink_text(sink, ",\"id\":");
  structdb_sink_decimal(sink, message->id, true);
  structdb_sink_text(sink, ",\"header\":");
  structdb_print_record(sink, frame->protocol->header.decoder, frame->header, STRUCTDB_FORMAT_JSON);
  structdb_sink_text(sink, ",\"payload\":");
  structdb_print_record(sink, message->decoder, frame->payload, STRUCTDB_FORMAT_JSON);
  structdb_sink_char(sink, '}');
}

structdb_error *structdb_frame_print(const structdb_frame *frame, structdb_format format,
                                     FILE *stream) {
  const structdb_decoder *decoder = frame->message->decoder;
  GError *error = NULL;
  if (!structdb_print_check(decoder, format, &error))
    return (structdb_error *)error;
  structdb_sink sink;
  structdb_sink_init(&sink, stream, NULL);
  if (format == STRUCTDB_FORMAT_TEXT) {
    const structdb_type *type = decoder->plan.type;
    structdb_sink_text(&sink, type->name ? type->name : type->id);
    structdb_sink_text(&sink, " = ");
  }
  if (format == STRUCTDB_FORMAT_JSON && has_header(frame))
    print_json_message(&sink, frame);
  else
    structdb_print_record(&sink, decoder, frame->payload, format);
  structdb_print_end(&sink, &error);
  return (structdb_error *)error;
}
