#include "library/frames/evidence.h"

enum {
  ENOUGH_BITS = 24,           /* of evidence, from a chain of headers, to rule out chance */
  ENOUGH_LONE_BITS = 16,      /* the same from one header by itself */
  MOST_BITS_OF_A_MEMBER = 12, /* a wide id or length counts for no more: most of its bits are 0 */
  MOST_GAINED_BYTES = 3,      /* a longer gap after a frame is noise, and not bytes put into it */
  MOST_TRAILING_BYTES = 16,   /* in a gap that follows every frame, such as a line end */
  TRAILED_LINKS = 3,          /* frames that must each be followed by such a gap */
  MOST_BLIND_LINKS = 2,       /* headers in a chain that have an unknown id and no sync */
  HORIZON_LINKS = 32,         /* the most headers of a chain that are read */
  WINNING_LINKS = 3,          /* by which a chain must outlast one that overlaps it */
};

/* A chain is a run of headers, each of which starts where the frame before it ends. */
typedef enum ending {
  BROKEN,    /* it reaches bytes that are no header */
  SATISFIED, /* it gives enough evidence */
  OPEN,      /* the bytes end, and more may come */
  CUT,       /* the bytes end within a frame, and no more are waited for */
  EXACT      /* the same, but they end just after a frame */
} ending;

typedef struct chain {
  ending ending;
  unsigned links;
} chain;

static size_t bit_of_id(const structdb_frame *frame) {
  return (size_t)((uint64_t)frame->id % 1021); /* the largest prime that the bits can hold */
}

void structdb_history_note_unknown(structdb_history *history, const structdb_frame *frame) {
  size_t bit = bit_of_id(frame);
  history->unknown_ids[bit / 8] |= (uint8_t)(1U << bit % 8);
}

static bool is_familiar(const structdb_lookahead *ahead, const structdb_frame *frame) {
  size_t bit = bit_of_id(frame);
  return frame->status == STRUCTDB_HEADER_UNKNOWN_ID &&
         ahead->history->unknown_ids[bit / 8] >> bit % 8 & 1;
}

static structdb_frame look_at(const structdb_lookahead *ahead, size_t at) {
  structdb_bytes rest = {ahead->bytes.data + at, ahead->bytes.size_bytes - at};
  structdb_frame best;
  structdb_frame_examine(&best, ahead->protocols->pdata[0], rest, ahead->packet, NULL);
  for (size_t i = 1; i < ahead->protocols->len; i++) {
    structdb_frame other;
    structdb_frame_examine(&other, ahead->protocols->pdata[i], rest, ahead->packet, NULL);
    bool is_better =
        other.status == STRUCTDB_HEADER_VALID || best.status == STRUCTDB_HEADER_NO_SYNC;
    if (is_better && best.status != STRUCTDB_HEADER_VALID)
      best = other;
  }
  /* A count that is yet to come may show that it is no message. */
  bool may_change = best.status == STRUCTDB_HEADER_VALID && !best.is_whole && best.message &&
                    best.message->decoder->plan.root.variable;
  if (may_change && !ahead->is_quiet)
    best.status = STRUCTDB_HEADER_PARTIAL;
  return best;
}

static unsigned evidence_bits(const structdb_frame *frame) {
  const structdb_protocol_plan *protocol = frame->protocol;
  if (frame->status != STRUCTDB_HEADER_VALID)
    return protocol->header.sync_bits;
  unsigned id_bits = structdb_formula_width_bits(&protocol->id);
  unsigned choice_bits =
      protocol->messages->len > 1 ? g_bit_storage(protocol->messages->len - 1) : 0;
  id_bits -= MIN(id_bits, choice_bits);
  const structdb_message *message = frame->message;
  bool takes_any_length =
      !message || message->decoder->plan.takes_rest || message->fills_short || message->cuts_long;
  unsigned length_bits = takes_any_length ? 0 : structdb_formula_width_bits(&protocol->length);
  unsigned end_bits = frame->is_whole ? (unsigned)protocol->end.size_bytes * 8 : 0;
  return protocol->header.sync_bits + end_bits + MIN(id_bits, MOST_BITS_OF_A_MEMBER) +
         MIN(length_bits, MOST_BITS_OF_A_MEMBER);
}

static chain run_out(const structdb_lookahead *ahead, ending if_quiet, unsigned links) {
  return (chain){ahead->is_quiet ? if_quiet : OPEN, links};
}

/* Follows headers from `at` until they give `wanted_bits`, or the horizon comes. */
static chain follow(const structdb_lookahead *ahead, size_t at, unsigned wanted_bits) {
  unsigned bits = 0;
  unsigned blind_links = 0;
  for (unsigned links = 0; links < HORIZON_LINKS; links++) {
    if (at == ahead->bytes.size_bytes)
      return run_out(ahead, EXACT, links);
    structdb_frame frame = look_at(ahead, at);
    if (frame.status == STRUCTDB_HEADER_NO_SYNC)
      return (chain){BROKEN, links};
    if (frame.status == STRUCTDB_HEADER_PARTIAL)
      return run_out(ahead, CUT, links);
    bits += evidence_bits(&frame);
    if (bits >= wanted_bits)
      return (chain){SATISFIED, links + 1};
    blind_links += frame.status == STRUCTDB_HEADER_UNKNOWN_ID &&
                   !frame.protocol->header.sync_bits && !is_familiar(ahead, &frame);
    bool leads_on =
        frame.status == STRUCTDB_HEADER_VALID || frame.status == STRUCTDB_HEADER_UNKNOWN_ID;
    if (!leads_on || blind_links > MOST_BLIND_LINKS)
      return (chain){BROKEN, links};
    if (!frame.is_whole)
      return run_out(ahead, CUT, links + 1);
    at += frame.size_bytes;
  }
  return (chain){SATISFIED, HORIZON_LINKS};
}

/* Whether a message of a known id starts at `at`, going by its header and the chain after it. */
static ending try_start(const structdb_lookahead *ahead, size_t at) {
  structdb_frame frame = look_at(ahead, at);
  if (frame.status == STRUCTDB_HEADER_PARTIAL && !ahead->is_quiet)
    return OPEN;
  if (frame.status != STRUCTDB_HEADER_VALID)
    return BROKEN;
  return evidence_bits(&frame) >= ENOUGH_LONE_BITS ? SATISFIED
                                                   : follow(ahead, at, ENOUGH_BITS).ending;
}

/* A header straight after a frame shows that the frame has the length that it should. */
static ending try_next_header(const structdb_lookahead *ahead, size_t at) {
  if (at == ahead->bytes.size_bytes)
    return ahead->is_quiet ? SATISFIED : OPEN;
  structdb_frame next = look_at(ahead, at);
  if (next.status == STRUCTDB_HEADER_PARTIAL)
    return run_out(ahead, CUT, 0).ending;
  if (is_familiar(ahead, &next))
    return SATISFIED;
  if (next.status != STRUCTDB_HEADER_NO_SYNC && evidence_bits(&next) >= 4)
    return SATISFIED;
  /* Where most values are ids, one header shows little, and it takes a chain of them. */
  ending chained =
      next.status == STRUCTDB_HEADER_VALID ? follow(ahead, at, ENOUGH_BITS).ending : BROKEN;
  return chained == EXACT ? SATISFIED : chained;
}

static bool is_line_end(const structdb_lookahead *ahead, size_t at) {
  while (at < ahead->bytes.size_bytes &&
         (ahead->bytes.data[at] == '\r' || ahead->bytes.data[at] == '\n'))
    at++;
  return at == ahead->bytes.size_bytes;
}

/* Whether `gap` stray bytes follow the frame that ends at `end`, and its neighbours too. */
static ending try_gap(const structdb_lookahead *ahead, size_t end, size_t gap) {
  bool is_usual = gap == ahead->history->gap_bytes;
  size_t at = end + gap;
  for (unsigned links = 0; links < (is_usual ? 1 : TRAILED_LINKS); links++) {
    if (at >= ahead->bytes.size_bytes && !ahead->is_quiet)
      return OPEN;
    if (at >= ahead->bytes.size_bytes)
      return at == ahead->bytes.size_bytes && (links || is_usual || is_line_end(ahead, end))
                 ? SATISFIED
                 : BROKEN;
    structdb_frame next = look_at(ahead, at);
    if (next.status == STRUCTDB_HEADER_PARTIAL && !ahead->is_quiet)
      return OPEN;
    if (next.status < STRUCTDB_HEADER_UNKNOWN_ID || !evidence_bits(&next))
      return BROKEN;
    at += next.size_bytes + gap;
  }
  return SATISFIED;
}

/* A line end, or a trailer that the protocol does not mention, is no sign of damage. */
static structdb_frame_verdict check_gaps(const structdb_lookahead *ahead, size_t end,
                                         size_t *next_at) {
  for (size_t gap = 1; gap <= MOST_TRAILING_BYTES; gap++) {
    ending found = try_gap(ahead, end, gap);
    *next_at = end + gap;
    if (found != BROKEN)
      return found == OPEN ? STRUCTDB_UNDECIDED : STRUCTDB_ACCEPTED_WITH_GAP;
  }
  return STRUCTDB_UNSUPPORTED;
}

static bool is_sound(ending found) {
  return found == SATISFIED || found == EXACT;
}

/* Whether the next frame more likely starts at `at` than at `end`, where it should. If a sound
 * chain starts at both, `at` wins only if it is one byte away, which is the commonest damage. */
static ending try_rival(const structdb_lookahead *ahead, size_t end, size_t at) {
  ending start =
      at == ahead->bytes.size_bytes ? run_out(ahead, EXACT, 0).ending : try_start(ahead, at);
  if (start == OPEN || start == BROKEN)
    return start;
  ending in_step = follow(ahead, end, ENOUGH_BITS).ending;
  if (in_step == OPEN)
    return OPEN;
  if (!is_sound(in_step))
    return start;
  if (at + 1 != end && at != end + 1)
    return BROKEN;
  ending rival = follow(ahead, at, ENOUGH_BITS).ending;
  return rival == CUT ? BROKEN : rival;
}

/* Looks for the next message a little before or after where it should be. */
static structdb_frame_verdict check_length(const structdb_lookahead *ahead,
                                           const structdb_frame *frame, size_t *next_at) {
  size_t end = frame->size_bytes;
  /* A frame that lost or gained a byte would hardly have its end bytes in their place. */
  if (frame->protocol->end.size_bytes)
    return STRUCTDB_ACCEPTED;
  /* Where any bytes make a header, one in another place shows nothing. */
  if (!frame->protocol->header.sync_bits && !structdb_formula_width_bits(&frame->protocol->id) &&
      !structdb_formula_width_bits(&frame->protocol->length))
    return STRUCTDB_ACCEPTED;
  ending after = try_next_header(ahead, end);
  if (after == OPEN)
    return STRUCTDB_UNDECIDED;
  if (after == SATISFIED && (evidence_bits(frame) || is_familiar(ahead, frame)))
    return STRUCTDB_ACCEPTED;
  bool may_have_gap = after == BROKEN && !ahead->allows_gaps;
  if (may_have_gap && frame->protocol->header.sync_bits) {
    structdb_frame_verdict verdict = check_gaps(ahead, end, next_at);
    if (verdict != STRUCTDB_UNSUPPORTED)
      return verdict;
  }
  size_t last = may_have_gap ? end + MOST_GAINED_BYTES : end - 1;
  for (size_t at = 1; at <= MIN(last, ahead->bytes.size_bytes); at++) {
    ending start = at == end ? BROKEN : try_rival(ahead, end, at);
    if (start == OPEN)
      return STRUCTDB_UNDECIDED;
    if (start == BROKEN)
      continue;
    *next_at = at;
    return at < end ? STRUCTDB_LOST_BYTES : STRUCTDB_GAINED_BYTES;
  }
  return STRUCTDB_ACCEPTED;
}

static bool has_sync_but_is_cut(const structdb_lookahead *ahead, size_t at) {
  structdb_frame frame = look_at(ahead, at);
  size_t sync_bytes = frame.protocol->header.sync_bytes;
  return frame.status == STRUCTDB_HEADER_PARTIAL && sync_bytes &&
         at + sync_bytes <= ahead->bytes.size_bytes;
}

/* A payload may hold the sync value in every frame. Then two chains run side by side, and one
 * counts only if it clearly outlasts the other. */
static structdb_frame_verdict check_rivals(const structdb_lookahead *ahead,
                                           const structdb_frame *frame) {
  for (size_t at = 1; at < frame->size_bytes; at++) {
    ending start = try_start(ahead, at);
    if (start == BROKEN && !has_sync_but_is_cut(ahead, at))
      continue;
    chain theirs = follow(ahead, at, G_MAXUINT);
    chain ours = follow(ahead, 0, G_MAXUINT);
    if (theirs.ending == BROKEN && ours.links >= theirs.links + WINNING_LINKS)
      continue;

    return start == OPEN || theirs.ending == OPEN || ours.ending == OPEN ? STRUCTDB_UNDECIDED
                                                                         : STRUCTDB_AMBIGUOUS;
  }
  return STRUCTDB_ACCEPTED;
}

static structdb_frame_verdict check_new_start(const structdb_lookahead *ahead,
                                              const structdb_frame *frame) {
  unsigned bits = evidence_bits(frame);
  if (!bits && frame->status != STRUCTDB_HEADER_VALID)
    return STRUCTDB_UNSUPPORTED;
  ending support = bits >= ENOUGH_LONE_BITS ? SATISFIED : follow(ahead, 0, ENOUGH_BITS).ending;
  if (support == OPEN)
    return STRUCTDB_UNDECIDED;
  if (support == BROKEN)
    return STRUCTDB_UNSUPPORTED;
  return bits >= ENOUGH_BITS ? STRUCTDB_ACCEPTED : check_rivals(ahead, frame);
}

structdb_frame_verdict structdb_evidence_weigh(const structdb_lookahead *ahead,
                                               const structdb_frame *frame, size_t *next_at) {
  if (frame->status == STRUCTDB_HEADER_REFUSED) {
    ending after = try_next_header(ahead, frame->size_bytes);
    return after == OPEN     ? STRUCTDB_UNDECIDED
           : after == BROKEN ? STRUCTDB_UNSUPPORTED
                             : STRUCTDB_ACCEPTED;
  }
  /* Where gaps are usual, no chain of headers can be asked for. */
  bool needs_support =
      ahead->is_lost && (!ahead->allows_gaps || frame->status != STRUCTDB_HEADER_VALID);
  structdb_frame_verdict verdict =
      needs_support ? check_new_start(ahead, frame) : STRUCTDB_ACCEPTED;
  return verdict == STRUCTDB_ACCEPTED ? check_length(ahead, frame, next_at) : verdict;
}

bool structdb_evidence_finds_later_frame(const structdb_lookahead *ahead) {
  for (size_t at = 1; at < ahead->bytes.size_bytes; at++) {
    structdb_frame frame = look_at(ahead, at);
    if (frame.status != STRUCTDB_HEADER_VALID || !frame.is_whole)
      continue;
    if (frame.protocol->checksum_bytes ? structdb_frame_checksum_holds(&frame, NULL)
                                       : follow(ahead, at, ENOUGH_BITS).ending == SATISFIED)
      return true;
  }
  return false;
}
