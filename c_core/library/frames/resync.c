#include "library/frames/resync.h"

#include "library/protocol/running_sums.h"

/* A header that is doubtful in itself is not waited for, or summed, beyond this length. */
enum { MOST_DOUBTFUL_BYTES = 4096 };

/* From the least hopeful to the most. */
typedef enum finding { NO_FRAME, BAD_CHECKSUM, UNPROVEN, INCOMPLETE, CANDIDATE } finding;

/* An 8-bit sum holds by chance too often to vouch for a length, unless a frame was due there. */
static bool length_is_proven(const structdb_resync *self, const structdb_frame *frame) {
  if (frame->status == STRUCTDB_HEADER_VALID || !frame->protocol->checksum_bytes)
    return true;
  bool is_unknown = frame->status == STRUCTDB_HEADER_UNKNOWN_ID;
  if (is_unknown && frame->protocol->has_extras)
    return false;
  return frame->protocol->checksum_bytes > 1 || !self->is_lost;
}

static bool is_worth_checking(const structdb_resync *self, const structdb_frame *frame) {
  bool is_short = frame->size_bytes <= MOST_DOUBTFUL_BYTES;
  switch (frame->status) {
  case STRUCTDB_HEADER_NO_SYNC:
  case STRUCTDB_HEADER_INVALID: return false;
  case STRUCTDB_HEADER_REFUSED:
    return is_short && (frame->protocol->checksum_bytes || !self->is_lost);
  case STRUCTDB_HEADER_UNKNOWN_ID: return is_short || !self->is_lost;
  default: return true;
  }
}

static bool holds_by_running_sums(structdb_resync *self, structdb_frame frame) {
  if (!self->sums)
    self->sums =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)structdb_running_sums_free);
  frame.offset_bytes = self->stream->offset_bytes;
  frame.sums = g_hash_table_lookup(self->sums, frame.protocol);
  if (!frame.sums)
    g_hash_table_insert(self->sums, (structdb_protocol_plan *)frame.protocol,
                        frame.sums = structdb_running_sums_new(&frame.protocol->checksum));
  return structdb_frame_checksum_holds(&frame, NULL);
}

static bool checksum_holds(structdb_resync *self, const structdb_frame *frame) {
  bool is_long = frame->checksum_at >= STRUCTDB_RUNNING_SUMS_LEAST_BYTES;
  return self->is_lost && is_long && frame->protocol->checksum_bytes
             ? holds_by_running_sums(self, *frame)
             : structdb_frame_checksum_holds(frame, NULL);
}

static finding classify(structdb_resync *self, const structdb_frame *frame) {
  if (!is_worth_checking(self, frame))
    return NO_FRAME;
  if (!frame->is_whole)
    return INCOMPLETE;
  if (!checksum_holds(self, frame))
    return BAD_CHECKSUM;
  if (length_is_proven(self, frame))
    return CANDIDATE;
  return frame->status == STRUCTDB_HEADER_UNKNOWN_ID ? UNPROVEN : NO_FRAME;
}

/* Stores what the protocol that does best makes of the next bytes. */
static finding try_each_protocol(structdb_resync *self, structdb_frame *best) {
  structdb_bytes held = structdb_stream_held(self->stream);
  structdb_frame_examine(best, self->protocols->pdata[0], held, &self->stream->facts, NULL);
  finding best_finding = classify(self, best);
  for (size_t i = 1; i < self->protocols->len; i++) {
    structdb_frame other;
    structdb_frame_examine(&other, self->protocols->pdata[i], held, &self->stream->facts, NULL);
    finding found = classify(self, &other);
    if (found > best_finding || (found == best_finding && other.status > best->status)) {
      *best = other;
      best_finding = found;
    }
  }
  return best_finding;
}

/* Reasons are put into words only when they are to be told. */
static GError *explain(const structdb_resync *self, const structdb_frame *frame) {
  GError *why = NULL;
  if (frame->status != STRUCTDB_HEADER_VALID)
    structdb_frame_examine(&(structdb_frame){0}, frame->protocol,
                           structdb_stream_held(self->stream), &self->stream->facts, &why);
  return why;
}

static structdb_progress skip(structdb_resync *self, size_t size_bytes, GError *reason) {
  structdb_damage_skip(self->log, self->stream, size_bytes, reason);
  self->is_lost = true;
  return STRUCTDB_LOOK_AGAIN;
}

static bool wants_reason(const structdb_resync *self) {
  return !self->log->run_reason && !self->log->allows_gaps;
}

static structdb_progress skip_because(structdb_resync *self, size_t size_bytes,
                                      const char *reason) {
  GError *why = NULL;
  structdb_error_set_as(wants_reason(self) ? &why : NULL, STRUCTDB_ERROR_MALFORMED, "%s", reason);
  return skip(self, size_bytes, why);
}

static structdb_progress skip_header(structdb_resync *self, const structdb_frame *frame,
                                     const char *fallback) {
  GError *why = wants_reason(self) ? explain(self, frame) : NULL;
  return why ? skip(self, 1, why) : skip_because(self, 1, fallback);
}

static structdb_lookahead look_ahead(const structdb_resync *self) {
  bool is_lost = self->is_lost && self->stream->offset_bytes != self->resume_offset;
  return (structdb_lookahead){self->protocols,
                              structdb_stream_held(self->stream),
                              &self->stream->facts,
                              structdb_stream_is_quiet(self->stream),
                              is_lost,
                              self->log->allows_gaps,
                              &self->history};
}

/* A corrupt length would hold up a live link, but the payload of a sound frame that is slow to come
 * may look like a later frame. So the wait is as long as the header is believable. */
static bool has_waited_enough(const structdb_resync *self, const structdb_frame *frame) {
  if (self->is_lost && frame->status == STRUCTDB_HEADER_REFUSED)
    return true;
  bool has_size_of_type =
      frame->status == STRUCTDB_HEADER_VALID && frame->message &&
      frame->checksum_at <= frame->header.size_bytes + frame->message->fixed_bytes;
  return self->stream->is_stalled && (self->is_lost || !has_size_of_type);
}

/* A frame that is not whole is given up only if a later one is. */
static structdb_progress wait_or_give_up(structdb_resync *self, const structdb_frame *frame) {
  structdb_lookahead ahead = look_ahead(self);
  if (self->stream->has_ended) {
    g_autofree char *reason =
        g_strdup_printf("the last frame is short: it needs %zu bytes, and %zu remain",
                        frame->size_bytes, ahead.bytes.size_bytes);
    GError *why = explain(self, frame);
    structdb_error_set_as(&why, STRUCTDB_ERROR_TOO_SHORT, "%s", reason);
    return skip(self, 1, why);
  }
  if (has_waited_enough(self, frame) && structdb_evidence_finds_later_frame(&ahead))
    return skip_header(self, frame, "the frame's length runs past the next frame");
  return STRUCTDB_NEEDS_BYTES;
}

static void settle_suspect(structdb_resync *self) {
  structdb_suspect suspect = self->suspect;
  if (!suspect.end_offset || self->stream->offset_bytes < suspect.end_offset)
    return;
  self->suspect = (structdb_suspect){0};
  if (suspect.is_unknown) {
    structdb_totals_note_unknown(self->log->totals, suspect.id, suspect.payload_bytes);
    structdb_damage_forget_run(self->log);
    self->is_lost = false;
  } else if (!suspect.is_counted) {
    self->log->totals->counts[STRUCTDB_COUNT_BAD_CHECKSUMS]++;
  }
}

/* Where a frame was due, a bad checksum is one. Elsewhere it may be other bytes that look like a
 * header, and then a good frame usually starts inside it. */
static structdb_progress note_bad_checksum(structdb_resync *self, const structdb_frame *frame) {
  bool was_due =
      (!self->is_lost || self->stream->offset_bytes == self->due_offset) && !self->log->allows_gaps;
  if (was_due)
    self->due_offset = self->stream->offset_bytes + frame->size_bytes;
  self->log->totals->counts[STRUCTDB_COUNT_BAD_CHECKSUMS] += was_due;
  if (!self->suspect.end_offset)
    self->suspect = (structdb_suspect){.end_offset = self->stream->offset_bytes + frame->size_bytes,
                                       .is_counted = was_due};
  GError *why = NULL;
  if (wants_reason(self))
    structdb_frame_checksum_holds(frame, &why);
  return skip(self, 1, why);
}

static structdb_progress note_unproven(structdb_resync *self, const structdb_frame *frame) {
  if (self->suspect.is_unknown)
    return skip_header(self, frame, "");
  if (structdb_damage_end_run(self->log))
    return STRUCTDB_LOOK_AGAIN;
  self->suspect = (structdb_suspect){self->stream->offset_bytes + frame->size_bytes, true, false,
                                     frame->id, frame->payload.size_bytes};
  return skip_header(self, frame, "");
}

/* `gap_bytes` of stray bytes follow the frame. */
static structdb_progress accept(structdb_resync *self, structdb_frame *frame, size_t gap_bytes) {
  self->suspect = (structdb_suspect){0};
  /* The damage before the frame is reported first. The next call finds the frame again. */
  if (self->log->run_bytes && structdb_damage_end_run(self->log))
    return STRUCTDB_LOOK_AGAIN;
  self->is_lost = false;
  self->history.gap_bytes = gap_bytes;
  self->resume_offset = self->stream->offset_bytes + frame->size_bytes + gap_bytes;
  if (frame->status == STRUCTDB_HEADER_UNKNOWN_ID)
    structdb_history_note_unknown(&self->history, frame);
  return structdb_frame_take(frame, self->stream, frame->size_bytes);
}

static structdb_progress weigh(structdb_resync *self, structdb_frame *frame) {
  if (frame->protocol->checksum_bytes)
    return accept(self, frame, 0);
  structdb_lookahead ahead = look_ahead(self);
  size_t next_at = 0;
  structdb_frame_verdict verdict = structdb_evidence_weigh(&ahead, frame, &next_at);
  if (verdict == STRUCTDB_UNDECIDED)
    return STRUCTDB_NEEDS_BYTES;
  if (verdict == STRUCTDB_ACCEPTED)
    return accept(self, frame, 0);
  if (verdict == STRUCTDB_ACCEPTED_WITH_GAP)
    return accept(self, frame, next_at - frame->size_bytes);
  if (frame->status != STRUCTDB_HEADER_VALID)
    return skip_header(self, frame, "");
  switch (verdict) {
  case STRUCTDB_LOST_BYTES:
    return skip_because(self, next_at, "the frame lost bytes, and the next one starts inside it");
  case STRUCTDB_GAINED_BYTES:
    self->history.gap_bytes = next_at - frame->size_bytes;
    return skip_because(self, next_at,
                        "stray bytes follow the frame, and may have been put inside it");
  default:
    return skip_because(self, 1, "the headers that follow do not show that a frame starts here");
  }
}

bool structdb_resync_can_recover(const structdb_protocol_plan *protocol) {
  return protocol->header.sync_bits || protocol->length.expression || protocol->checksum_bytes ||
         protocol->end.size_bytes;
}

static structdb_progress stop(structdb_resync *self) {
  structdb_damage_log *log = self->log;
  g_autoptr(GError) cause = NULL;
  structdb_error_set_as(&log->run_reason, STRUCTDB_ERROR_MALFORMED, "it is no frame");
  structdb_error_set_as(
      &cause, (structdb_code)log->run_reason->code,
      "%s; with no sync, length or checksum the next frame cannot be found, so decoding stops",
      log->run_reason->message);
  structdb_damage_report(log, cause, log->run_offset);
  structdb_damage_forget_run(log);
  self->stream->is_closed = true;
  return STRUCTDB_LOOK_AGAIN;
}

static structdb_progress look_once(structdb_resync *self, structdb_frame *frame) {
  switch (try_each_protocol(self, frame)) {
  case CANDIDATE: return weigh(self, frame);
  case INCOMPLETE: return wait_or_give_up(self, frame);
  case UNPROVEN: return note_unproven(self, frame);
  case BAD_CHECKSUM: return note_bad_checksum(self, frame);
  default: return skip_header(self, frame, "it is no frame");
  }
}

/* Passes over bytes that start no frame, if they need no reason of their own. It leaves the last
 * byte of the stream, and of a suspect, for look_once to settle. */
static void skip_gap(structdb_resync *self) {
  structdb_bytes held = structdb_stream_held(self->stream);
  if (self->fast_path.starts[*held.data] || wants_reason(self))
    return;
  if (self->suspect.end_offset)
    held.size_bytes =
        (size_t)MIN(held.size_bytes, self->suspect.end_offset - self->stream->offset_bytes);
  held.size_bytes--;
  size_t gap_bytes = structdb_fast_path_gap(&self->fast_path, held);
  if (gap_bytes)
    skip(self, gap_bytes, NULL);
}

structdb_progress structdb_resync_next(structdb_resync *finder, structdb_frame *frame) {
  skip_gap(finder);
  if (structdb_fast_path_read(&finder->fast_path, structdb_stream_held(finder->stream),
                              &finder->stream->facts, frame) &&
      checksum_holds(finder, frame))
    return accept(finder, frame, 0);
  structdb_progress progress = look_once(finder, frame);
  settle_suspect(finder);
  if (finder->is_lost && !structdb_resync_can_recover(finder->protocols->pdata[0]))
    return stop(finder);
  return progress;
}
