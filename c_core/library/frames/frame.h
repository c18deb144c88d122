/* Decides whether some bytes start a frame, how long it is, and whether its checksum holds. */
#ifndef STRUCTDB_LIBRARY_FRAMES_FRAME_H
#define STRUCTDB_LIBRARY_FRAMES_FRAME_H

#include "library/frames/wire.h"

/* What the bytes at one place look like, going by the header alone. */
typedef enum structdb_sight {
  STRUCTDB_SIGHT_NOTHING,   /* the sync is not there */
  STRUCTDB_SIGHT_NONSENSE,  /* a header from which no length follows */
  STRUCTDB_SIGHT_TOO_EARLY, /* part of what may be a header */
  STRUCTDB_SIGHT_MISFIT,    /* a known id, with a payload that its type cannot have */
  STRUCTDB_SIGHT_UNKNOWN,   /* an id that has no type */
  STRUCTDB_SIGHT_MESSAGE
} structdb_sight;

struct structdb_frame {
  const structdb_wire *wire;
  const structdb_message *message; /* NULL if the id is unknown */
  const GPtrArray *header_columns; /* for a table; the parser sets it */
  int64_t id;
  structdb_sight sight;
  bool is_whole;
  size_t size_bytes;     /* from header to trailer; at least this many, unless it is whole */
  size_t checksum_at;    /* where the payload ends */
  uint64_t offset_bytes; /* in the stream; the parser sets it */
  structdb_bytes header, payload;
};

/* `bytes` may end before the frame does, or run past it. `why` gets the reason if the sight is
 * neither a message nor too early. */
void structdb_frame_examine(structdb_frame *frame, const structdb_wire *wire, structdb_bytes bytes,
                            GError **why);

/* The same for bytes that must be exactly one frame. */
structdb_frame structdb_frame_examine_whole(const structdb_wire *wire, structdb_bytes bytes,
                                            GError **why);

/* For a whole frame. With no checksum it holds. Where the `extra` is not known, any may do. */
bool structdb_frame_checksum_holds(const structdb_frame *frame);

/* Cuts a whole message's payload to its last value, or completes it with zeros in `room`. */
bool structdb_frame_settle_payload(structdb_frame *frame, GByteArray *room, GError **error);

/* The bytes that one record takes in a stream, its padding included. */
bool structdb_frame_measure(const structdb_wire *wire, const structdb_plan *plan,
                            structdb_bytes bytes, size_t *size_bytes, GError **error);

/* The bytes that follow a flexible record's last element: none, unless the wire is padded. */
size_t structdb_frame_padding(const structdb_wire *wire, const structdb_plan *plan);

#endif
