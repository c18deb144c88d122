/* The shape of a stream, resolved against a database. It never changes once it is made. */
#ifndef STRUCTDB_LIBRARY_FRAMES_PROTOCOL_H
#define STRUCTDB_LIBRARY_FRAMES_PROTOCOL_H

#include "library/decode/decoder.h"
#include "structdb/frames.h"

typedef struct structdb_message {
  uint64_t id;
  structdb_decoder *decoder;
  char *json_name;
  bool holds_header; /* it is decoded from the frame's first byte */
  bool is_mapped;    /* an option gave its id, and not a hint */
} structdb_message;

typedef struct structdb_protocol {
  structdb_arena arena;
  structdb_message header; /* in a stream with no id, this is the one message */
  size_t header_bytes;
  structdb_path id, length, sync; /* in the header; one that is not used has no steps */
  uint64_t sync_value;
  GHashTable *messages; /* by id */
  GPtrArray *sorted;    /* the same, in order of id */
  size_t trailer_bytes;
  structdb_framing framing;
  bool length_includes_header;
  bool padded;
} structdb_protocol;

/* Call structdb_protocol_deinit even if this fails. */
bool structdb_protocol_init(structdb_protocol *protocol, const structdb_db *db,
                            const structdb_parser_options *options, GError **error);
void structdb_protocol_deinit(structdb_protocol *protocol);

#endif
