#include "library/frames/evidence.h"

enum {
  ENOUGH_BITS = 24,           /* for headers to be no accident */
  ENOUGH_LONE_BITS = 16,      /* for one header by itself */
  MOST_BITS_OF_A_MEMBER = 12, /* real data favours small numbers, and so do ids and lengths */
  MOST_GAINED_BYTES = 3,      /* more than this between two frames is taken for noise of its own */
  MOST_TRAILING_BYTES = 16,   /* in a gap that follows every frame */
  TRAILED_LINKS = 3,          /* that show such a gap */
  MOST_BLIND_LINKS = 2,       /* headers that give no evidence */
  HORIZON_LINKS = 32,         /* how far rival chains are followed */
  WINNING_LINKS = 3,
};

typedef enum ending {
  BROKEN,
  SATISFIED,
  OPEN, /* more bytes may come */
  CUT,  /* the bytes end within a frame */
  EXACT /* or just after one */
} ending;

typedef struct chain {
  ending ending;
  unsigned links;
} chain;

static size_t bit_of_id(const structdb_frame *frame) {
  return (size_t)((uint64_t)frame->id % 1021); /* the largest prime that the bits can hold */
}

void structdb_habits_note_unknown(structdb_habits *habits, const structdb_frame *frame) {
  size_t bit = bit_of_id(frame);
  habits->unknown_ids[bit / 8] |= (uint8_t)(1U << bit % 8);
}

static bool is_familiar(const structdb_scene *scene, const structdb_frame *frame) {
  size_t bit = bit_of_id(frame);
  return frame->sight == STRUCTDB_SIGHT_UNKNOWN &&
         scene->habits->unknown_ids[bit / 8] >> bit % 8 & 1;
}

static structdb_frame look_at(const structdb_scene *scene, size_t at) {
  structdb_bytes rest = {scene->bytes.data + at, scene->bytes.size_bytes - at};
  structdb_frame best;
  structdb_frame_examine(&best, scene->wires->pdata[0], rest, NULL);
  for (size_t i = 1; i < scene->wires->len; i++) {
    structdb_frame other;
    structdb_frame_examine(&other, scene->wires->pdata[i], rest, NULL);
    bool is_better = other.sight == STRUCTDB_SIGHT_MESSAGE || best.sight == STRUCTDB_SIGHT_NOTHING;
    if (is_better && best.sight != STRUCTDB_SIGHT_MESSAGE)
      best = other;
  }
  /* A count that is yet to come may show that it is no message. */
  bool may_change = best.sight == STRUCTDB_SIGHT_MESSAGE && !best.is_whole &&
                    best.message->decoder->plan.root.variable;
  if (may_change && !scene->is_quiet)
    best.sight = STRUCTDB_SIGHT_TOO_EARLY;
  return best;
}

static unsigned evidence_bits(const structdb_frame *frame) {
  const structdb_wire *wire = frame->wire;
  if (frame->sight != STRUCTDB_SIGHT_MESSAGE)
    return wire->sync_bits;
  unsigned id_bits = structdb_formula_width_bits(&wire->id);
  unsigned choice_bits = wire->messages->len > 1 ? g_bit_storage(wire->messages->len - 1) : 0;
  id_bits -= MIN(id_bits, choice_bits);
  bool takes_any_length =
      frame->message->decoder->plan.takes_rest || wire->fills_short || wire->cuts_long;
  unsigned length_bits = takes_any_length ? 0 : structdb_formula_width_bits(&wire->length);
  return wire->sync_bits + MIN(id_bits, MOST_BITS_OF_A_MEMBER) +
         MIN(length_bits, MOST_BITS_OF_A_MEMBER);
}

static chain run_out(const structdb_scene *scene, ending if_quiet, unsigned links) {
  return (chain){scene->is_quiet ? if_quiet : OPEN, links};
}

/* Follows headers from `at` until they give `wanted_bits`, or the horizon comes. */
static chain follow(const structdb_scene *scene, size_t at, unsigned wanted_bits) {
  unsigned bits = 0;
  unsigned blind_links = 0;
  for (unsigned links = 0; links < HORIZON_LINKS; links++) {
    if (at == scene->bytes.size_bytes)
      return run_out(scene, EXACT, links);
    structdb_frame frame = look_at(scene, at);
    if (frame.sight == STRUCTDB_SIGHT_NOTHING)
      return (chain){BROKEN, links};
    if (frame.sight == STRUCTDB_SIGHT_TOO_EARLY)
      return run_out(scene, CUT, links);
    bits += evidence_bits(&frame);
    if (bits >= wanted_bits)
      return (chain){SATISFIED, links + 1};
    blind_links += frame.sight == STRUCTDB_SIGHT_UNKNOWN && !frame.wire->sync_bits &&
                   !is_familiar(scene, &frame);
    bool leads_on = frame.sight == STRUCTDB_SIGHT_MESSAGE || frame.sight == STRUCTDB_SIGHT_UNKNOWN;
    if (!leads_on || blind_links > MOST_BLIND_LINKS)
      return (chain){BROKEN, links};
    if (!frame.is_whole)
      return run_out(scene, CUT, links + 1);
    at += frame.size_bytes;
  }
  return (chain){SATISFIED, HORIZON_LINKS};
}

/* How the chain ends that would show a message to start at `at`. */
static ending try_start(const structdb_scene *scene, size_t at) {
  structdb_frame frame = look_at(scene, at);
  if (frame.sight == STRUCTDB_SIGHT_TOO_EARLY && !scene->is_quiet)
    return OPEN;
  if (frame.sight != STRUCTDB_SIGHT_MESSAGE)
    return BROKEN;
  return evidence_bits(&frame) >= ENOUGH_LONE_BITS ? SATISFIED
                                                   : follow(scene, at, ENOUGH_BITS).ending;
}

/* A header straight after a frame shows that the frame has the length that it should. */
static ending try_next_header(const structdb_scene *scene, size_t at) {
  if (at == scene->bytes.size_bytes)
    return scene->is_quiet ? SATISFIED : OPEN;
  structdb_frame next = look_at(scene, at);
  if (next.sight == STRUCTDB_SIGHT_TOO_EARLY && !scene->is_quiet)
    return OPEN;
  if (next.sight == STRUCTDB_SIGHT_TOO_EARLY)
    return CUT;
  if (is_familiar(scene, &next))
    return SATISFIED;
  return next.sight != STRUCTDB_SIGHT_NOTHING && evidence_bits(&next) >= 4 ? SATISFIED : BROKEN;
}

static bool is_line_end(const structdb_scene *scene, size_t at) {
  while (at < scene->bytes.size_bytes &&
         (scene->bytes.data[at] == '\r' || scene->bytes.data[at] == '\n'))
    at++;
  return at == scene->bytes.size_bytes;
}

/* Whether `gap` stray bytes follow the frame that ends at `end`, and its neighbours too. */
static ending try_gap(const structdb_scene *scene, size_t end, size_t gap) {
  bool is_usual = gap == scene->habits->gap_bytes;
  size_t at = end + gap;
  for (unsigned links = 0; links < (is_usual ? 1 : TRAILED_LINKS); links++) {
    if (at >= scene->bytes.size_bytes && !scene->is_quiet)
      return OPEN;
    if (at >= scene->bytes.size_bytes)
      return at == scene->bytes.size_bytes && (links || is_usual || is_line_end(scene, end))
                 ? SATISFIED
                 : BROKEN;
    structdb_frame next = look_at(scene, at);
    if (next.sight == STRUCTDB_SIGHT_TOO_EARLY && !scene->is_quiet)
      return OPEN;
    if (next.sight < STRUCTDB_SIGHT_UNKNOWN || !evidence_bits(&next))
      return BROKEN;
    at += next.size_bytes + gap;
  }
  return SATISFIED;
}

/* A line end, or a trailer that the protocol does not mention, is no sign of damage. */
static structdb_belief check_gaps(const structdb_scene *scene, size_t end, size_t *next_at) {
  for (size_t gap = 1; gap <= MOST_TRAILING_BYTES; gap++) {
    ending found = try_gap(scene, end, gap);
    *next_at = end + gap;
    if (found != BROKEN)
      return found == OPEN ? STRUCTDB_UNDECIDED : STRUCTDB_TRAILED;
  }
  return STRUCTDB_UNSUPPORTED;
}

static bool is_sound(ending found) {
  return found == SATISFIED || found == EXACT;
}

/* How a message at `at` fares against the reading that nothing is damaged. An unknown id is weak
 * evidence, so that reading may be sound by chance. But so may a payload look like a header, and
 * only the commonest damage, one byte, is the likelier of the two. */
static ending try_rival(const structdb_scene *scene, size_t end, size_t at) {
  ending start =
      at == scene->bytes.size_bytes ? run_out(scene, EXACT, 0).ending : try_start(scene, at);
  if (start == OPEN || start == BROKEN)
    return start;
  ending in_step = follow(scene, end, ENOUGH_BITS).ending;
  if (in_step == OPEN)
    return OPEN;
  if (!is_sound(in_step))
    return start;
  if (at + 1 != end && at != end + 1)
    return BROKEN;
  ending rival = follow(scene, at, ENOUGH_BITS).ending;
  return rival == CUT ? BROKEN : rival;
}

/* Looks for the next message a little before or after where it should be. */
static structdb_belief check_length(const structdb_scene *scene, const structdb_frame *frame,
                                    size_t *next_at) {
  size_t end = frame->size_bytes;
  ending after = try_next_header(scene, end);
  if (after == OPEN)
    return STRUCTDB_UNDECIDED;
  if (after == SATISFIED && (evidence_bits(frame) || is_familiar(scene, frame)))
    return STRUCTDB_BELIEVED;
  bool may_have_gap = after == BROKEN && !scene->allows_gaps;
  if (may_have_gap && frame->wire->sync_bits) {
    structdb_belief belief = check_gaps(scene, end, next_at);
    if (belief != STRUCTDB_UNSUPPORTED)
      return belief;
  }
  size_t last = may_have_gap ? end + MOST_GAINED_BYTES : end - 1;
  for (size_t at = 1; at <= MIN(last, scene->bytes.size_bytes); at++) {
    ending start = at == end ? BROKEN : try_rival(scene, end, at);
    if (start == OPEN)
      return STRUCTDB_UNDECIDED;
    if (start == BROKEN)
      continue;
    *next_at = at;
    return at < end ? STRUCTDB_LOST_BYTES : STRUCTDB_GAINED_BYTES;
  }
  return STRUCTDB_BELIEVED;
}

static bool has_sync_but_is_cut(const structdb_scene *scene, size_t at) {
  structdb_frame frame = look_at(scene, at);
  size_t sync_bytes = frame.wire->sync_bytes;
  return frame.sight == STRUCTDB_SIGHT_TOO_EARLY && sync_bytes &&
         at + sync_bytes <= scene->bytes.size_bytes;
}

/* A payload may hold the sync value in every frame. Then two chains run side by side, and one
 * counts only if it clearly outlasts the other. */
static structdb_belief check_rivals(const structdb_scene *scene, const structdb_frame *frame) {
  for (size_t at = 1; at < frame->size_bytes; at++) {
    ending start = try_start(scene, at);
    if (start == BROKEN && !has_sync_but_is_cut(scene, at))
      continue;
    chain theirs = follow(scene, at, G_MAXUINT);
    chain ours = follow(scene, 0, G_MAXUINT);
    if (theirs.ending == BROKEN && ours.links >= theirs.links + WINNING_LINKS)
      continue;
    if (theirs.ending == BROKEN && ours.ending == EXACT)
      continue;
    return start == OPEN || theirs.ending == OPEN || ours.ending == OPEN ? STRUCTDB_UNDECIDED
                                                                         : STRUCTDB_RIVALLED;
  }
  return STRUCTDB_BELIEVED;
}

static structdb_belief check_new_start(const structdb_scene *scene, const structdb_frame *frame) {
  unsigned bits = evidence_bits(frame);
  if (!bits && frame->sight != STRUCTDB_SIGHT_MESSAGE)
    return STRUCTDB_UNSUPPORTED;
  ending support = bits >= ENOUGH_LONE_BITS ? SATISFIED : follow(scene, 0, ENOUGH_BITS).ending;
  if (support == OPEN)
    return STRUCTDB_UNDECIDED;
  if (support == BROKEN)
    return STRUCTDB_UNSUPPORTED;
  return bits >= ENOUGH_BITS ? STRUCTDB_BELIEVED : check_rivals(scene, frame);
}

structdb_belief structdb_evidence_weigh(const structdb_scene *scene, const structdb_frame *frame,
                                        size_t *next_at) {
  /* Where gaps are usual, no chain of headers can be asked for. */
  bool needs_support =
      scene->is_lost && (!scene->allows_gaps || frame->sight != STRUCTDB_SIGHT_MESSAGE);
  structdb_belief belief = needs_support ? check_new_start(scene, frame) : STRUCTDB_BELIEVED;
  return belief == STRUCTDB_BELIEVED ? check_length(scene, frame, next_at) : belief;
}

bool structdb_evidence_finds_later_frame(const structdb_scene *scene) {
  for (size_t at = 1; at < scene->bytes.size_bytes; at++) {
    structdb_frame frame = look_at(scene, at);
    if (frame.sight != STRUCTDB_SIGHT_MESSAGE || !frame.is_whole)
      continue;
    if (frame.wire->checksum_bytes ? structdb_frame_checksum_holds(&frame)
                                   : follow(scene, at, ENOUGH_BITS).ending == SATISFIED)
      return true;
  }
  return false;
}
