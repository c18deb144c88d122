#include "library/channel/channel.h"
#include "library/decode/checksums.h"
#include "library/frames/bounded.h"
#include "library/frames/records.h"
#include "library/messages/payload.h"

static const structdb_protocol_plan *first_protocol(const structdb_channel *self) {
  return self->protocols->pdata[0];
}

structdb_channel *structdb_channel_new(const structdb_channel_settings *settings,
                                       const GPtrArray *protocols, const char *name) {
  structdb_channel *self = g_new(structdb_channel, 1);
  *self = (structdb_channel){
      .settings = settings,
      .protocols = protocols,
      .name = g_strdup(name),
      .spans_packets = true,
      .delimited = {.protocols = protocols, .unstuffed = g_byte_array_sized_new(1)},
      .resync = {.protocols = protocols, .stream = &self->stream, .log = &self->log},
      .inner = g_ptr_array_new_with_free_func((GDestroyNotify)structdb_channel_free),
      .room = g_byte_array_sized_new(1)};
  self->log = (structdb_damage_log){.totals = settings->totals, .channel = self->name};
  self->delimited.is_lost = first_protocol(self)->framing.kind == STRUCTDB_FRAMING_HDLC;
  structdb_stream_init(&self->stream);
  structdb_fast_path_init(&self->resync.fast_path, protocols);
  for (size_t i = 0; i < protocols->len; i++) {
    const structdb_protocol_plan *protocol = protocols->pdata[i];
    self->log.allows_gaps |= protocol->allows_gaps;
    self->needed_facts |= protocol->needed_facts;
    self->spans_packets &= structdb_protocol_spans_packets(protocol);
    if (protocol->carried)
      g_ptr_array_add(self->inner, structdb_channel_new(settings, protocol->carried, name));
  }
  return self;
}

void structdb_channel_free(structdb_channel *channel) {
  if (!channel)
    return;
  g_ptr_array_unref(channel->inner);
  structdb_stream_deinit(&channel->stream);
  g_byte_array_unref(channel->room);
  g_byte_array_unref(channel->delimited.unstuffed);
  g_clear_pointer(&channel->resync.sums, g_hash_table_unref);
  g_clear_error(&channel->loss);
  g_clear_error(&channel->log.report);
  structdb_damage_forget_run(&channel->log);
  g_free(channel->name);
  g_free(channel);
}

void structdb_channel_add(structdb_channel *channel, const structdb_piece *piece) {
  if (!channel->stream.is_closed)
    structdb_stream_add(&channel->stream, piece);
  else if (channel->name)
    channel->log.totals->counts[STRUCTDB_COUNT_SKIPPED_BYTES] += piece->bytes.size_bytes;
}

void structdb_channel_pause(structdb_channel *channel, int silence_ms) {
  structdb_stream_pause(&channel->stream, silence_ms);
  for (size_t i = 0; i < channel->inner->len; i++)
    structdb_channel_pause(channel->inner->pdata[i], silence_ms);
}

void structdb_channel_cut(structdb_channel *channel, const char *reason) {
  channel->is_cut = channel->stream.has_ended = true;
  if (reason)
    structdb_error_set_as(&channel->loss, STRUCTDB_ERROR_MALFORMED, "%s", reason);
}

void structdb_channel_end(structdb_channel *channel) {
  channel->stream.has_ended = true;
}

bool structdb_channel_is_waiting(const structdb_channel *channel) {
  for (size_t i = 0; i < channel->inner->len; i++)
    if (structdb_channel_is_waiting(channel->inner->pdata[i]))
      return true;
  return !channel->stream.is_closed && structdb_stream_held(&channel->stream).size_bytes;
}

static structdb_progress stop_for_facts(structdb_channel *self, unsigned lacking) {
  static const char *const sources[STRUCTDB_FACT_COUNT] = {
      "a CAN frame", "a CAN frame", "a packet with boundaries", "UDP or TCP"};
  int fact = g_bit_nth_lsf(lacking, -1);
  return structdb_damage_stop(&self->log, &self->stream, STRUCTDB_ERROR_INVALID,
                              "the protocol needs %s, which only %s has", structdb_fact_names[fact],
                              sources[fact]);
}

/* Whether its frames are records of one type, with nothing before them or to check after them. */
static bool is_plain(const structdb_channel *self) {
  const structdb_protocol_plan *first = first_protocol(self);
  if (first->options.is_headless)
    return !first->header.sync_bits;
  bool is_bare = !first->header.size_bytes && !first->closing_bytes && !first->carrier;
  return is_bare && self->protocols->len == 1 && first->messages->len == 1 &&
         !first->length.expression && !first->require.expression;
}

void structdb_channel_join(structdb_channel *channel, size_t first_bytes) {
  if (!is_plain(channel) || first_protocol(channel)->framing.kind)
    return;
  const structdb_message *message = first_protocol(channel)->messages->pdata[0];
  if (!message->fixed_bytes ||
      first_bytes % (message->fixed_bytes + (size_t)first_protocol(channel)->trailer.constant))
    structdb_damage_stop(
        &channel->log, &channel->stream, STRUCTDB_ERROR_MALFORMED,
        "the stream began before the capture did, and nothing shows where a record starts");
}

static bool is_erased(const structdb_channel *self, structdb_bytes record) {
  for (size_t i = 0; i < record.size_bytes; i++)
    if (record.data[i] != self->settings->erased.value)
      return false;
  return record.size_bytes;
}

/* Passes over one erased record. Where no frame can start with the byte, each byte counts as one.
 */
static structdb_progress pass_erased(structdb_channel *self) {
  uint8_t erased = self->settings->erased.value;
  structdb_bytes held = structdb_stream_held(&self->stream);
  const structdb_protocol_plan *first = first_protocol(self);
  const structdb_plan *record =
      is_plain(self) ? &first->room->decoder->plan : &first->header.decoder->plan;
  size_t size_bytes =
      structdb_header_bytes(record) + (is_plain(self) ? (size_t)first->trailer.constant : 0);
  size_bytes = self->resync.fast_path.starts[erased] ? MAX(size_bytes, 1) : 1;
  if (!is_erased(self, (structdb_bytes){held.data, MIN(size_bytes, held.size_bytes)}))
    return STRUCTDB_FOUND_FRAME;
  if (held.size_bytes < size_bytes && !self->stream.has_ended)
    return STRUCTDB_NEEDS_BYTES;
  if (!structdb_damage_end_run(&self->log))
    structdb_stream_consume(&self->stream, MIN(size_bytes, held.size_bytes));
  return STRUCTDB_LOOK_AGAIN;
}

/* For a stream in which nothing delimits the frames. */
static structdb_progress find_in_stream(structdb_channel *self) {
  const structdb_protocol_plan *first = first_protocol(self);
  if (self->has_lost_bytes && (is_plain(self) || !structdb_resync_can_recover(first)))
    return structdb_damage_stop(
        &self->log, &self->stream, STRUCTDB_ERROR_MALFORMED,
        "nothing marks where a record starts, so decoding stops at the missing bytes");
  if (self->settings->erased.is_given && !self->resync.is_lost) {
    structdb_progress progress = pass_erased(self);
    if (progress != STRUCTDB_FOUND_FRAME)
      return progress;
  }
  bool has_bytes = first->header.size_bytes || first->closing_bytes || first->carrier ||
                   first->options.is_headless ||
                   (is_plain(self) && first->room->decoder->plan.type->member_count);
  if (!has_bytes)
    return stop_for_facts(self, 1U << STRUCTDB_PACKET_LENGTH);
  if (is_plain(self))
    return structdb_records_next(first, &self->stream, &self->log, &self->frame);
  return structdb_resync_next(&self->resync, &self->frame);
}

/* Once a stream that has ended has no more frames, the channels inside it end too. One that was
 * only cut then goes on, but must find its place again. */
static structdb_progress run_out(structdb_channel *self) {
  structdb_stream *stream = &self->stream;
  if (!stream->has_ended)
    return STRUCTDB_NEEDS_BYTES;
  if (structdb_damage_end_run(&self->log))
    return STRUCTDB_LOOK_AGAIN;
  for (size_t i = 0; i < self->inner->len; i++) {
    if (self->is_cut)
      structdb_channel_cut(self->inner->pdata[i], NULL);
    else
      structdb_channel_end(self->inner->pdata[i]);
  }
  if (self->loss)
    structdb_damage_report(&self->log, self->loss, stream->offset_bytes);
  g_clear_error(&self->loss);
  self->resync.is_lost = self->delimited.is_lost = self->has_lost_bytes = true;
  self->resync.resume_offset = UINT64_MAX;
  stream->is_closed |= !self->is_cut;
  stream->has_ended = self->is_cut = false;
  return STRUCTDB_LOOK_AGAIN;
}

static structdb_progress find_frame(structdb_channel *self) {
  structdb_stream *stream = &self->stream;
  bool is_bounded = structdb_stream_is_bounded(stream) && !self->spans_packets;
  if (stream->is_closed ||
      (!structdb_stream_held(stream).size_bytes && !(is_bounded && stream->is_fresh)))
    return run_out(self);
  if (self->needed_facts & ~stream->facts.known)
    return stop_for_facts(self, self->needed_facts & ~stream->facts.known);
  if (is_bounded) {
    structdb_progress progress =
        structdb_bounded_next(self->protocols, stream, &self->log, &self->frame);
    stream->is_fresh = false;
    return progress;
  }
  if (first_protocol(self)->framing.kind)
    return structdb_delimited_next(&self->delimited, stream, &self->log, &self->frame);
  return find_in_stream(self);
}

static structdb_time time_of(structdb_channel *self, const structdb_frame *frame) {
  const structdb_protocol_plan *protocol = frame->protocol;
  if (protocol->header.clock)
    return structdb_header_time(&protocol->header, frame->header);
  if (protocol->carrier && protocol->carrier->header.clock)
    return structdb_header_time(&protocol->carrier->header, structdb_frame_prefix(frame));
  return self->stream.times->len ? structdb_stream_time(&self->stream) : (structdb_time){0};
}

/* The payload is a packet of the protocols that the frame's own carries. */
static void pass_inward(structdb_channel *self, const structdb_frame *frame) {
  structdb_piece piece = {frame->payload, *frame->packet, time_of(self, frame), 0};
  structdb_facts_set(&piece.facts, STRUCTDB_PACKET_LENGTH, (int64_t)frame->payload.size_bytes);
  for (size_t i = 0; i < self->inner->len; i++)
    if (((structdb_channel *)self->inner->pdata[i])->protocols == frame->protocol->carried)
      structdb_channel_add(self->inner->pdata[i], &piece);
}

/* Those that its own members hold. */
static bool checksums_hold(const structdb_channel *self, const structdb_frame *frame,
                           GError **why) {
  bool holds =
      structdb_record_checksums_hold(&frame->message->decoder->plan, frame->payload, why) &&
      structdb_record_checksums_hold(&frame->protocol->header.decoder->plan, frame->header, why);
  self->log.totals->counts[STRUCTDB_COUNT_BAD_CHECKSUMS] += !holds;
  return holds;
}

/* Returns whether the frame holds a message. Any other is counted, and may be reported. */
static bool take_message(structdb_channel *self, structdb_frame *frame) {
  g_autoptr(GError) why = NULL;
  self->stream.waited_us = 0;
  if (self->settings->erased.is_given &&
      is_erased(self, (structdb_bytes){structdb_frame_prefix(frame).data, frame->size_bytes}))
    return false;
  if (frame->status == STRUCTDB_HEADER_REFUSED) {
    structdb_frame_is_allowed(frame, &why);
  } else if (frame->protocol->carried) {
    pass_inward(self, frame);
  } else if (!frame->message) {
    structdb_totals_note_unknown(self->log.totals, frame->id, frame->payload.size_bytes);
    if (frame->protocol->options.refuses_unknown_ids)
      structdb_fail_for_unknown_id(frame->id, &why);
  } else if (structdb_payload_settle(frame->message, &frame->payload, self->room, &why) &&
             checksums_hold(self, frame, &why)) {
    frame->channel = self->name;
    frame->time = time_of(self, frame);
    self->log.totals->counts[STRUCTDB_COUNT_FRAMES]++;
    return true;
  }
  if (why)
    structdb_damage_report_skipped(&self->log, why, frame->offset_bytes, frame->sent_bytes);
  return false;
}

structdb_frame *structdb_channel_next(structdb_channel *channel, GError **damage) {
  while (!channel->log.report) {
    for (size_t i = 0; i < channel->inner->len; i++) {
      structdb_frame *carried = structdb_channel_next(channel->inner->pdata[i], damage);
      if (carried || *damage)
        return carried;
    }
    structdb_progress progress = find_frame(channel);
    if (progress == STRUCTDB_FOUND_FRAME && take_message(channel, &channel->frame))
      return &channel->frame;
    if (progress == STRUCTDB_NEEDS_BYTES && !structdb_stream_stalls(&channel->stream))
      return NULL;
  }
  /* What was lost may have been part of a frame that is carried. */
  for (size_t i = 0; i < channel->inner->len; i++)
    if (!((structdb_channel *)channel->inner->pdata[i])->stream.has_ended)
      structdb_channel_cut(channel->inner->pdata[i], NULL);
  *damage = g_steal_pointer(&channel->log.report);
  return NULL;
}
