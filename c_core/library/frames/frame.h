/* The second stage of a message's way: a finder takes a stream's bytes, and gives whole frames
 * whose checksums hold. There is a finder for each kind of stream: records.h, delimited.h,
 * bounded.h and resync.h. This file has what they share: reading one header, and checking one
 * checksum. */
#ifndef STRUCTDB_LIBRARY_FRAMES_FRAME_H
#define STRUCTDB_LIBRARY_FRAMES_FRAME_H

#include "library/packets/stream.h"
#include "library/protocol/plan.h"

/* What the bytes at one place look like, going by the header alone. Later ones are better. */
typedef enum structdb_header_status {
  STRUCTDB_HEADER_NO_SYNC,
  STRUCTDB_HEADER_INVALID, /* no length follows from it */
  STRUCTDB_HEADER_PARTIAL, /* the bytes end within it */
  STRUCTDB_HEADER_REFUSED, /* it has a length, but breaks a rule; see structdb_frame_is_allowed */
  STRUCTDB_HEADER_UNKNOWN_ID,
  STRUCTDB_HEADER_VALID
} structdb_header_status;

struct structdb_frame {
  const structdb_protocol_plan *protocol;
  const structdb_message *message; /* NULL if the id is unknown, or it carries another protocol */
  const structdb_facts *packet;
  int64_t id;
  structdb_header_status status;
  bool is_whole;
  bool ends_with_packet; /* it has no length of its own */
  size_t size_bytes;     /* from any prefix to the end; at least this many, unless it is whole */
  size_t prefix_bytes;   /* before its header: those of its protocol's `carrier` */
  size_t checksum_at;    /* where the payload ends, from the start of the header */
  uint64_t offset_bytes; /* in the stream */
  size_t sent_bytes;     /* that it took of the stream, with any stuffing */
  structdb_bytes header, payload;
  struct structdb_running_sums
      *sums; /* of its stream, while its checksum is tried after damage; else NULL */
  /* These are set once it is known to hold a message. */
  const structdb_parser *parser;
  const char *channel;
  structdb_time time;
};

/* What one call of a finder came to. Any damage that it found is in the log. */
typedef enum structdb_progress {
  STRUCTDB_FOUND_FRAME,
  STRUCTDB_NEEDS_BYTES,
  STRUCTDB_LOOK_AGAIN
} structdb_progress;

/* `bytes` may end before the frame does, or run past it. `why` gets the reason if the header is
 * neither valid nor partial. */
void structdb_frame_examine(structdb_frame *frame, const structdb_protocol_plan *protocol,
                            structdb_bytes bytes, const structdb_facts *packet, GError **why);

/* The same for bytes that must be exactly one frame, with no prefix. */
structdb_frame structdb_frame_examine_whole(const structdb_protocol_plan *protocol,
                                            structdb_bytes bytes, const structdb_facts *packet,
                                            GError **why);

/* Whether a frame that has a length keeps its protocol's rules, as far as it has come: `require`
 * holds, `when` chooses one message, the payload suits that, and `end` closes it. */
bool structdb_frame_is_allowed(const structdb_frame *frame, GError **why);

/* For a whole frame. With no checksum it holds. Where the `extra` is not known, any may do. */
bool structdb_frame_checksum_holds(const structdb_frame *frame, GError **why);
/* The checksum that its header and payload call for. */
uint64_t structdb_frame_checksum(const structdb_frame *frame);

/* Where its checksum lies, from the start of its header. */
static inline structdb_bit_range structdb_frame_checksum_range(const structdb_frame *frame) {
  const structdb_protocol_plan *protocol = frame->protocol;
  if (protocol->header.checksum.width_bits)
    return protocol->header.checksum;
  return (structdb_bit_range){(uint64_t)frame->checksum_at * 8,
                              (unsigned)protocol->checksum_bytes * 8,
                              protocol->checksum.spec.big_endian};
}

/* The header of the protocol that carries it as a prefix; empty if there is none. */
static inline structdb_bytes structdb_frame_prefix(const structdb_frame *frame) {
  return (structdb_bytes){frame->header.data - frame->prefix_bytes, frame->prefix_bytes};
}

/* Takes the frame's bytes out of the stream. They stay valid until the next packet is added. */
static inline structdb_progress structdb_frame_take(structdb_frame *frame, structdb_stream *stream,
                                                    size_t sent_bytes) {
  frame->offset_bytes = stream->offset_bytes;
  frame->sent_bytes = sent_bytes;
  structdb_stream_consume(stream, sent_bytes);
  return STRUCTDB_FOUND_FRAME;
}

#endif
