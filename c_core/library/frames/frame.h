/* Decides whether some bytes start a frame, and how long it is. */
#ifndef STRUCTDB_LIBRARY_FRAMES_FRAME_H
#define STRUCTDB_LIBRARY_FRAMES_FRAME_H

#include "library/frames/protocol.h"

struct structdb_frame {
  const structdb_protocol *protocol;
  const structdb_message *message;
  size_t size_bytes;     /* with header and trailer; more than was given if more is needed */
  uint64_t offset_bytes; /* in the stream; the parser sets it */
  structdb_bytes header, payload;
};

/* Fails if `bytes` cannot start a frame. They may end before the frame does, or run past it. */
bool structdb_frame_read_start(const structdb_protocol *protocol, structdb_bytes bytes,
                               structdb_frame *frame, GError **error);

/* Fails unless `bytes` are exactly one frame. */
bool structdb_frame_read_whole(const structdb_protocol *protocol, structdb_bytes bytes,
                               structdb_frame *frame, GError **error);

/* The bytes that one record takes in a stream, its padding included. */
bool structdb_frame_measure(const structdb_protocol *protocol, const structdb_plan *plan,
                            structdb_bytes bytes, size_t *size_bytes, GError **error);

/* The bytes that follow a flexible record's last element: none, unless the protocol is padded. */
size_t structdb_frame_padding(const structdb_protocol *protocol, const structdb_plan *plan);

#endif
