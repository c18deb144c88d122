/* Whether to believe a frame that has no checksum, going by the headers around it.
 *
 * A header is evidence of so many bits: its sync, its id being a known one, its length being the
 * one that its type has. Headers that follow one another exactly add theirs up. */
#ifndef STRUCTDB_LIBRARY_FRAMES_EVIDENCE_H
#define STRUCTDB_LIBRARY_FRAMES_EVIDENCE_H

#include "library/frames/frame.h"

/* What the stream so far has shown to be usual in it. */
typedef struct structdb_habits {
  uint8_t unknown_ids[128]; /* a bit for each that a sound frame had; large ids share bits */
  size_t gap_bytes;         /* the stray bytes after the last frame */
} structdb_habits;

void structdb_habits_note_unknown(structdb_habits *habits, const structdb_frame *frame);

typedef struct structdb_scene {
  const GPtrArray *wires;
  structdb_bytes bytes; /* from the frame's start */
  bool is_quiet;        /* no more bytes are to be waited for */
  bool is_lost;         /* the frame does not start where the last one ended */
  bool allows_gaps;
  const structdb_habits *habits;
} structdb_scene;

typedef enum structdb_belief {
  STRUCTDB_BELIEVED,
  STRUCTDB_TRAILED,   /* believed too: as many stray bytes follow each frame */
  STRUCTDB_UNDECIDED, /* until more bytes come */
  STRUCTDB_LOST_BYTES,
  STRUCTDB_GAINED_BYTES,
  STRUCTDB_UNSUPPORTED, /* by the headers that follow */
  STRUCTDB_RIVALLED     /* frames could as well start elsewhere */
} structdb_belief;

/* For a whole frame. Where it lost or gained bytes, or is trailed, `next_at` gets the start of the
 * next one. */
structdb_belief structdb_evidence_weigh(const structdb_scene *scene, const structdb_frame *frame,
                                        size_t *next_at);

/* Whether a whole message that can be believed starts after the scene's first byte. */
bool structdb_evidence_finds_later_frame(const structdb_scene *scene);

#endif
