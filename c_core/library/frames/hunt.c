/* A stream in which frames are found by their headers. Whatever fails costs one byte, and the
 * search goes on from the next. */
#include "library/frames/evidence.h"
#include "library/frames/state.h"

/* A header that is doubtful in itself is not waited for, or summed, beyond this length. */
enum { MOST_DOUBTFUL_BYTES = 4096 };

/* From the least hopeful to the most. */
typedef enum finding { NO_FRAME, BAD_CHECKSUM, UNPROVEN, INCOMPLETE, CANDIDATE } finding;

typedef struct attempt {
  finding finding;
  structdb_frame frame;
} attempt;

/* An 8-bit sum holds by chance too often to vouch for a length, unless a frame was due there. */
static bool length_is_proven(const structdb_parser *self, const structdb_frame *frame) {
  if (frame->sight == STRUCTDB_SIGHT_MESSAGE || !frame->wire->checksum_bytes)
    return true;
  bool is_unknown = frame->sight == STRUCTDB_SIGHT_UNKNOWN;
  if (is_unknown && frame->wire->has_extras)
    return false;
  return frame->wire->checksum_bytes > 1 || (is_unknown && !self->is_lost);
}

static bool is_worth_checking(const structdb_parser *self, const structdb_frame *frame) {
  bool is_short = frame->size_bytes <= MOST_DOUBTFUL_BYTES;
  switch (frame->sight) {
  case STRUCTDB_SIGHT_NOTHING:
  case STRUCTDB_SIGHT_NONSENSE: return false;
  case STRUCTDB_SIGHT_MISFIT: return frame->wire->checksum_bytes && is_short;
  case STRUCTDB_SIGHT_UNKNOWN: return is_short || !self->is_lost;
  default: return true;
  }
}

static finding classify(const structdb_parser *self, const structdb_frame *frame) {
  if (!is_worth_checking(self, frame))
    return NO_FRAME;
  if (!frame->is_whole)
    return INCOMPLETE;
  if (!structdb_frame_checksum_holds(frame))
    return BAD_CHECKSUM;
  if (length_is_proven(self, frame))
    return CANDIDATE;
  return frame->sight == STRUCTDB_SIGHT_UNKNOWN ? UNPROVEN : NO_FRAME;
}

static bool is_better(const attempt *a, const attempt *b) {
  return a->finding != b->finding ? a->finding > b->finding : a->frame.sight > b->frame.sight;
}

/* Returns the better of the two attempts, which it takes turns to fill. */
static const attempt *try_each_wire(const structdb_parser *self, attempt attempts[2]) {
  structdb_bytes held = structdb_parser_held(self);
  attempt *best = NULL;
  for (size_t i = 0; i < self->wires->len; i++) {
    const structdb_wire *wire = self->wires->pdata[i];
    bool is_last_hope = !best && i + 1 == self->wires->len;
    if (!is_last_hope && !structdb_wire_may_start_with(wire, *held.data))
      continue;
    attempt *next = best ? &attempts[1 - (best - attempts)] : attempts;
    structdb_frame_examine(&next->frame, wire, held, NULL);
    next->finding = classify(self, &next->frame);
    if (!best || is_better(next, best))
      best = next;
  }
  return best;
}

/* Reasons are put into words only when they are to be told. */
static GError *explain(const structdb_parser *self, const structdb_frame *frame) {
  GError *why = NULL;
  if (frame->sight != STRUCTDB_SIGHT_MESSAGE)
    structdb_frame_examine(&(structdb_frame){0}, frame->wire, structdb_parser_held(self), &why);
  return why;
}

static bool wants_reason(const structdb_parser *self) {
  return !self->skip_reason && !self->allows_gaps;
}

static structdb_outcome skip_because(structdb_parser *self, size_t size_bytes, const char *reason) {
  GError *why = NULL;
  structdb_error_set_as(wants_reason(self) ? &why : NULL, STRUCTDB_ERROR_MALFORMED, "%s", reason);
  return structdb_parser_skip(self, size_bytes, why);
}

static structdb_outcome skip_header(structdb_parser *self, const structdb_frame *frame,
                                    const char *fallback) {
  GError *why = wants_reason(self) ? explain(self, frame) : NULL;
  return why ? structdb_parser_skip(self, 1, why) : skip_because(self, 1, fallback);
}

static structdb_scene scene_of(const structdb_parser *self) {
  bool is_lost = self->is_lost && self->offset_bytes != self->resume_offset;
  return (structdb_scene){self->wires, structdb_parser_held(self), structdb_parser_is_quiet(self),
                          is_lost,     self->allows_gaps,          &self->habits};
}

/* A corrupt length would hold up a live link. So a frame is given up once a later one is whole, if
 * its length is wrong for its type, or the caller has waited long enough. */
static structdb_outcome wait_or_give_up(structdb_parser *self, const structdb_frame *frame) {
  structdb_scene scene = scene_of(self);
  if (self->finished) {
    g_autofree char *reason =
        g_strdup_printf("the last frame is short: it needs %zu bytes, and %zu remain",
                        frame->size_bytes, scene.bytes.size_bytes);
    GError *why = explain(self, frame);
    structdb_error_set_as(&why, STRUCTDB_ERROR_TOO_SHORT, "%s", reason);
    return structdb_parser_skip(self, 1, why);
  }
  bool is_impatient = self->paused || frame->sight == STRUCTDB_SIGHT_MISFIT;
  if (is_impatient && structdb_evidence_finds_later_frame(&scene))
    return skip_header(self, frame, "the frame's length runs past the next frame");
  return STRUCTDB_NEEDS_BYTES;
}

static void settle_suspect(structdb_parser *self) {
  structdb_suspect suspect = self->suspect;
  if (!suspect.end_offset || self->offset_bytes < suspect.end_offset)
    return;
  self->suspect = (structdb_suspect){0};
  if (suspect.is_unknown) {
    self->counts[STRUCTDB_COUNT_UNKNOWN_IDS]++;
    structdb_parser_excuse_skip(self);
    self->is_lost = false;
  } else if (!suspect.is_counted) {
    self->counts[STRUCTDB_COUNT_BAD_CHECKSUMS]++;
  }
}

/* Where a frame was due, a bad checksum is one. Elsewhere it may be other bytes that look like a
 * header, and then a good frame usually starts inside it. */
static structdb_outcome note_bad_checksum(structdb_parser *self, const structdb_frame *frame) {
  bool was_due = (!self->is_lost || self->offset_bytes == self->due_offset) && !self->allows_gaps;
  if (was_due)
    self->due_offset = self->offset_bytes + frame->size_bytes;
  self->counts[STRUCTDB_COUNT_BAD_CHECKSUMS] += was_due;
  if (!self->suspect.end_offset)
    self->suspect = (structdb_suspect){self->offset_bytes + frame->size_bytes, false, was_due};
  return skip_because(self, 1, "the checksum is wrong");
}

static structdb_outcome note_unproven(structdb_parser *self, const structdb_frame *frame) {
  if (self->suspect.is_unknown)
    return skip_header(self, frame, "");
  structdb_parser_end_skip(self);
  if (self->damage)
    return STRUCTDB_FOUND_DAMAGE;
  self->suspect = (structdb_suspect){self->offset_bytes + frame->size_bytes, true, false};
  return skip_header(self, frame, "");
}

static structdb_outcome believe(structdb_parser *self, const structdb_frame *frame,
                                size_t gap_bytes) {
  g_autoptr(GError) why = explain(self, frame);
  uint64_t start_offset = self->offset_bytes;
  structdb_outcome outcome = structdb_parser_take(self, frame, frame->size_bytes, why);
  if (self->offset_bytes == start_offset)
    return outcome;
  self->habits.gap_bytes = gap_bytes;
  self->resume_offset = self->offset_bytes + gap_bytes;
  if (frame->sight == STRUCTDB_SIGHT_UNKNOWN)
    structdb_habits_note_unknown(&self->habits, frame);
  return outcome;
}

static structdb_outcome weigh(structdb_parser *self, const structdb_frame *frame) {
  if (frame->wire->checksum_bytes)
    return believe(self, frame, 0);
  structdb_scene scene = scene_of(self);
  size_t next_at = 0;
  structdb_belief belief = structdb_evidence_weigh(&scene, frame, &next_at);
  if (belief == STRUCTDB_UNDECIDED)
    return STRUCTDB_NEEDS_BYTES;
  if (belief == STRUCTDB_BELIEVED)
    return believe(self, frame, 0);
  if (belief == STRUCTDB_TRAILED)
    return believe(self, frame, next_at - frame->size_bytes);
  if (frame->sight != STRUCTDB_SIGHT_MESSAGE)
    return skip_header(self, frame, "");
  switch (belief) {
  case STRUCTDB_LOST_BYTES:
    return skip_because(self, next_at, "the frame lost bytes, and the next one starts inside it");
  case STRUCTDB_GAINED_BYTES:
    self->habits.gap_bytes = next_at - frame->size_bytes;
    return skip_because(self, next_at,
                        "stray bytes follow the frame, and may have been put inside it");
  default:
    return skip_because(self, 1, "the headers that follow do not show that a frame starts here");
  }
}

static bool can_find_its_place(const structdb_wire *wire) {
  return wire->sync_bits || wire->length.expression || wire->checksum_bytes;
}

static structdb_outcome stop(structdb_parser *self) {
  self->done = true;
  self->allows_gaps = false;
  structdb_error_set_as(&self->skip_reason, STRUCTDB_ERROR_MALFORMED, "it is no frame");
  g_autoptr(GError) cause = g_steal_pointer(&self->skip_reason);
  structdb_parser_excuse_skip(self);
  return structdb_parser_report(
      self, (structdb_code)cause->code, self->skip_offset,
      "%s; with no sync, length or checksum the next frame cannot be found, so decoding stops",
      cause->message);
}

static structdb_outcome look_once(structdb_parser *self) {
  attempt attempts[2];
  const attempt *best = try_each_wire(self, attempts);
  switch (best->finding) {
  case CANDIDATE: return weigh(self, &best->frame);
  case INCOMPLETE: return wait_or_give_up(self, &best->frame);
  case UNPROVEN: return note_unproven(self, &best->frame);
  case BAD_CHECKSUM: return note_bad_checksum(self, &best->frame);
  default: return skip_header(self, &best->frame, "it is no frame");
  }
}

structdb_outcome structdb_next_by_header(structdb_parser *self) {
  structdb_outcome outcome = look_once(self);
  settle_suspect(self);
  if (self->is_lost && !can_find_its_place(self->wires->pdata[0]))
    return stop(self);
  return outcome;
}
