/* The bytes that a parser holds, and its account of those that it has used. Each way through a
 * stream (records.c, delimited.c, hunt.c) looks at the held bytes once, and ends with one of these
 * steps. */
#ifndef STRUCTDB_LIBRARY_FRAMES_STATE_H
#define STRUCTDB_LIBRARY_FRAMES_STATE_H

#include "library/frames/evidence.h"

typedef enum structdb_outcome {
  STRUCTDB_FOUND_FRAME,
  STRUCTDB_FOUND_DAMAGE,
  STRUCTDB_NEEDS_BYTES,
  STRUCTDB_LOOK_AGAIN
} structdb_outcome;

/* What may be a frame, and is counted only if no good frame turns out to start inside it. */
typedef struct structdb_suspect {
  uint64_t end_offset; /* 0 if there is none */
  bool is_unknown;     /* or else it has a bad checksum */
  bool is_counted;
} structdb_suspect;

struct structdb_parser {
  GPtrArray *wires;
  GPtrArray *header_columns;               /* the names of every wire's, each once */
  bool starts[256];                        /* the bytes that a frame may start with */
  int sole_start;                          /* that byte, if there is just one; else -1 */
  const structdb_wire *express_wires[256]; /* by such a byte; see express.h */
  bool allows_gaps;
  GString *buffer;
  size_t start;          /* of the bytes that are not used yet */
  uint64_t offset_bytes; /* of `start`, in the whole stream */
  bool paused, finished, done;
  bool is_lost; /* bytes were skipped since the last frame */

  structdb_frame frame;
  GByteArray *room; /* for a payload that is completed with zeros */
  GError *damage;   /* what the next call reports */
  uint64_t counts[STRUCTDB_COUNT_SKIPPED_BYTES + 1];

  /* The run of bad bytes that is not reported yet, and the reason for its first. */
  uint64_t skip_offset, skip_bytes;
  GError *skip_reason;

  structdb_suspect suspect;
  structdb_habits habits;
  uint64_t resume_offset; /* where the usual gap after the last frame ends */
  uint64_t due_offset;    /* where a frame would follow the last one with a bad checksum */
  size_t bytes_to_drop;   /* the rest of a bad record, which has not come yet */
  size_t searched_bytes;  /* known to hold no delimiter */
  GByteArray *unstuffed;
};

static inline structdb_bytes structdb_parser_held(const structdb_parser *self) {
  return (structdb_bytes){(const uint8_t *)self->buffer->str + self->start,
                          self->buffer->len - self->start};
}

/* Whether no more bytes are to be waited for, just now. */
static inline bool structdb_parser_is_quiet(const structdb_parser *self) {
  return self->paused || self->finished;
}

static inline void structdb_parser_consume(structdb_parser *self, size_t size_bytes) {
  self->start += size_bytes;
  self->offset_bytes += size_bytes;
  self->searched_bytes = 0;
}

structdb_outcome structdb_parser_report(structdb_parser *self, structdb_code code,
                                        uint64_t offset_bytes, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Adds to the run of bad bytes. `reason` is taken, and may be NULL if the run has one. */
structdb_outcome structdb_parser_skip(structdb_parser *self, size_t size_bytes, GError *reason);

/* Ends that run: counts it, and reports it unless gaps are allowed. */
structdb_outcome structdb_parser_end_skip(structdb_parser *self);

/* Forgets that run, whose bytes were a frame after all. */
void structdb_parser_excuse_skip(structdb_parser *self);

/* Uses up a sound, whole frame that takes `size_bytes` of the stream. A message is given out, an
 * unknown id is counted, and a payload that does not fit is reported with `why`. */
structdb_outcome structdb_parser_take(structdb_parser *self, const structdb_frame *frame,
                                      size_t size_bytes, const GError *why);

structdb_outcome structdb_next_record(structdb_parser *self);
structdb_outcome structdb_next_by_delimiter(structdb_parser *self);
structdb_outcome structdb_next_by_header(structdb_parser *self);

#endif
