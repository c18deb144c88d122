#include "library/output/frame_print.h"
#include "library/print/exact.h"
#include "library/print/print.h"
#include "library/print/quote.h"

void structdb_print_time(structdb_sink *sink, const structdb_frame *frame, const char *if_unknown) {
  char text[STRUCTDB_TIME_BYTES];
  structdb_sink_text(sink,
                     frame->time.is_known ? structdb_time_text(frame->time, text) : if_unknown);
}

static void print_payload(structdb_sink *sink, const structdb_frame *frame, const GArray *fields,
                          structdb_format format) {
  if (!fields) {
    structdb_print_record(sink, frame->message->decoder, frame->payload, format);
    return;
  }
  structdb_sink_char(sink, '{');
  for (size_t i = 0; i < fields->len; i++) {
    const structdb_selected_value *field = &g_array_index(fields, structdb_selected_value, i);
    structdb_value value;
    structdb_print_field(sink, field->title,
                         structdb_selected_locate(field, frame, &value) ? &value : NULL, !i,
                         format);
  }
  structdb_sink_text(sink, format == STRUCTDB_FORMAT_JSON ? "}" : "\n}");
}

/* What an exact decoder adds: the bytes between the record and the checksum, and the trailer. */
static void print_unused_bytes(structdb_sink *sink, const structdb_frame *frame) {
  const structdb_protocol_plan *protocol = frame->protocol;
  const uint8_t *start = frame->header.data;
  size_t record_end =
      (frame->message->holds_header ? 0 : frame->header.size_bytes) + frame->payload.size_bytes;
  if (record_end < frame->checksum_at) {
    structdb_sink_text(sink, ",\"excess\":");
    structdb_print_bytes(
        sink, (structdb_bytes){start + record_end, frame->checksum_at - record_end}, true);
  }
  size_t trailer_start = frame->checksum_at + protocol->closing_bytes - protocol->end.size_bytes;
  size_t trailer_end = frame->size_bytes - frame->prefix_bytes - protocol->end.size_bytes;
  if (trailer_start < trailer_end) {
    structdb_sink_text(sink, ",\"trailer\":");
    structdb_print_bytes(sink, (structdb_bytes){start + trailer_start, trailer_end - trailer_start},
                         true);
  }
}

/* A CAN id that the message's own does not tell, as where it also holds the sender's address. */
static void print_can_id(structdb_sink *sink, const structdb_frame *frame) {
  if (!structdb_facts_have(frame->packet, STRUCTDB_PACKET_ID))
    return;
  uint64_t id = (uint64_t)frame->packet->values[STRUCTDB_PACKET_ID];
  bool is_extended = frame->packet->values[STRUCTDB_PACKET_EXTENDED];
  if (id == frame->message->listing.id && is_extended == (id > 0x7ff))
    return;
  structdb_sink_text(sink, "\"packet\":{\"id\":");
  structdb_sink_decimal(sink, id, false);
  structdb_sink_text(sink, is_extended ? ",\"extended\":true}," : ",\"extended\":false},");
}

static void print_json(structdb_sink *sink, const structdb_frame *frame,
                       const structdb_frame_style *style, bool has_header) {
  if (!style->has_time && !has_header) {
    print_payload(sink, frame, style->values, STRUCTDB_FORMAT_JSON);
    return;
  }
  structdb_sink_char(sink, '{');
  if (style->has_time) {
    structdb_sink_text(sink, "\"time\":");
    structdb_print_time(sink, frame, "null");
    structdb_sink_text(sink, frame->channel ? ",\"channel\":" : "");
    if (frame->channel)
      structdb_print_string(sink, structdb_bytes_of(frame->channel), STRUCTDB_FORMAT_JSON);
    structdb_sink_char(sink, ',');
  }
  if (has_header) {
    structdb_sink_bytes(sink, frame->message->json_start->str, frame->message->json_start->len);
    structdb_sink_text(sink, "\"header\":");
    structdb_print_record(sink, frame->protocol->header.decoder, frame->header,
                          STRUCTDB_FORMAT_JSON);
    structdb_sink_char(sink, ',');
    print_can_id(sink, frame);
  }
  structdb_sink_text(sink, "\"payload\":");
  print_payload(sink, frame, style->values, STRUCTDB_FORMAT_JSON);
  if (has_header && frame->message->decoder->plan.root.is_exact)
    print_unused_bytes(sink, frame);
  structdb_sink_char(sink, '}');
}

static void print_text(structdb_sink *sink, const structdb_frame *frame,
                       const structdb_frame_style *style, bool has_header) {
  if (style->has_time) {
    structdb_print_time(sink, frame, "(no time)");
    structdb_sink_char(sink, ' ');
  }
  if (style->has_time && frame->channel) {
    structdb_print_string(sink, structdb_bytes_of(frame->channel), STRUCTDB_FORMAT_TEXT);
    structdb_sink_char(sink, ' ');
  }
  if (has_header) {
    structdb_sink_text(sink, "header = ");
    structdb_print_record(sink, frame->protocol->header.decoder, frame->header,
                          STRUCTDB_FORMAT_TEXT);
    structdb_sink_char(sink, '\n');
  }
  structdb_sink_text(sink, frame->message->name);
  structdb_sink_text(sink, " = ");
  print_payload(sink, frame, style->values, STRUCTDB_FORMAT_TEXT);
}

static void print_titles(structdb_sink *sink, const structdb_frame_style *style) {
  structdb_sink_text(sink, !style->has_time            ? ""
                           : style->has_channel_column ? "time,channel"
                                                       : "time");
  for (size_t i = 0; i < style->values->len; i++) {
    structdb_sink_text(sink, i || style->has_time ? "," : "");
    structdb_print_string(
        sink, structdb_bytes_of(g_array_index(style->values, structdb_selected_value, i).title),
        STRUCTDB_FORMAT_CSV);
  }
}

static void print_cell(structdb_sink *sink, const structdb_selected_value *column,
                       const structdb_frame *frame, bool is_alone) {
  structdb_value value;
  if (structdb_selected_locate(column, frame, &value) && value.kind != STRUCTDB_VALUE_NONE)
    structdb_print_cell(sink, &value);
  else if (is_alone)
    structdb_sink_text(sink, "\"\""); /* readers skip an empty line */
}

static void print_row(structdb_sink *sink, const structdb_frame *frame,
                      const structdb_frame_style *style) {
  if (style->has_time) {
    structdb_print_time(sink, frame, "");
    structdb_sink_text(sink, style->has_channel_column ? "," : "");
    if (style->has_channel_column && frame->channel)
      structdb_print_string(sink, structdb_bytes_of(frame->channel), STRUCTDB_FORMAT_CSV);
  }
  uint8_t rooms[2][sizeof(uint64_t)];
  const structdb_bytes records[] = {structdb_plain_widen(frame->payload, rooms[0]),
                                    structdb_plain_widen(frame->header, rooms[1])};
  const structdb_selected_value *columns = (const structdb_selected_value *)style->values->data;
  char *at = structdb_sink_room(sink, 0);
  for (size_t i = 0, count = style->values->len; i < count; i++) {
    at = structdb_sink_more_room(sink, at, 1 + STRUCTDB_SHORTEST_BYTES);
    *at = ',';
    at += i || style->has_time;
    char *after =
        structdb_plain_write_from(at, &columns[i].plain, records[columns[i].is_in_header]);
    if (!after) {
      structdb_sink_advance(sink, at);
      print_cell(sink, &columns[i], frame, count == 1 && !style->has_time);
      after = structdb_sink_room(sink, 0);
    }
    at = after;
  }
  structdb_sink_advance(sink, at);
}

void structdb_print_frame(structdb_sink *sink, const structdb_frame *frame,
                          const structdb_frame_style *style, structdb_format format) {
  bool has_header = style->has_header && frame && !frame->protocol->options.is_headless;
  switch (format) {
  case STRUCTDB_FORMAT_TEXT: print_text(sink, frame, style, has_header); break;
  case STRUCTDB_FORMAT_JSON: print_json(sink, frame, style, has_header); break;
  case STRUCTDB_FORMAT_CSV: print_row(sink, frame, style); break;
  case STRUCTDB_FORMAT_CSV_HEADER: print_titles(sink, style); break;
  }
}
