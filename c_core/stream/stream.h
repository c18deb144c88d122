/* Splits an input into records and prints them: one type after another, or a mixed stream in which
 * a header says what follows. */
#ifndef STRUCTDB_STREAM_STREAM_H
#define STRUCTDB_STREAM_STREAM_H

#include "decode/print.h"
#include "stream/input.h"

typedef enum structdb_framing {
  STRUCTDB_FRAMING_NONE,
  STRUCTDB_FRAMING_COBS,
  STRUCTDB_FRAMING_SLIP
} structdb_framing;

typedef struct structdb_stream_options {
  const structdb_type *type; /* of each record, or in a mixed stream of each header */
  char *id, *length;         /* members of the header; `id` makes the stream a mixed one */
  char *sync;                /* VALUE for the header's first member, or MEMBER=VALUE */
  char **maps;               /* ID=TYPE */
  char *fields;
  const structdb_type *only; /* the one message to print, or NULL */
  gboolean length_includes_header;
  gboolean padded; /* a flexible record takes sizeof plus its elements */
  uint64_t trailer_bytes;
  uint64_t count; /* how many records to print at most */
  structdb_framing framing;
  structdb_format format;
  FILE *out;
  void (*report)(const char *problem);
} structdb_stream_options;

typedef struct structdb_message {
  uint64_t id;
  structdb_decoder *decoder;
  char *json_name;
  bool holds_header; /* its first member is the header */
} structdb_message;

typedef struct structdb_stream {
  const structdb_stream_options *options;
  structdb_input *input;
  structdb_decoder *decoder;
  size_t header_bytes;
  GArray *id, *length, *sync; /* paths in the header; the last two may be NULL */
  uint64_t sync_value;
  GHashTable *messages; /* by id */
  structdb_sink sink;
  uint64_t printed;
  uint64_t problems;
  uint64_t skip_offset, skip_bytes; /* the run of bad bytes that is not yet reported */
  GError *skip_reason;
} structdb_stream;

/* Call structdb_stream_deinit even if this fails. */
bool structdb_stream_init(structdb_stream *stream, const structdb_db *db,
                          const structdb_stream_options *options, GError **error);
void structdb_stream_deinit(structdb_stream *stream);

/* Prints each good record and reports each problem. Returns false if there was a problem. */
bool structdb_stream_run(structdb_stream *stream, structdb_input *input);

/* What a header says about its frame. */
typedef struct structdb_frame {
  const structdb_message *message;
  size_t size_bytes; /* with header and trailer; more than was given if more is needed */
  structdb_bytes header, payload;
} structdb_frame;

/* Fails if `bytes` cannot start a frame. `delimited` says that they are exactly one frame. */
bool structdb_frame_read(const structdb_stream *stream, structdb_bytes bytes, bool delimited,
                         structdb_frame *frame, GError **error);

/* The bytes between the start of a final open array and its record's sizeof. */
size_t structdb_tail_padding(const structdb_decoder *decoder);

/* The bytes that one record takes in a stream, which `padded` may make more than it needs. */
bool structdb_stream_measure(const structdb_stream *stream, const structdb_decoder *decoder,
                             structdb_bytes bytes, size_t *size_bytes, GError **error);

/* Undoes COBS or SLIP on one frame that has no delimiter. */
bool structdb_unframe(structdb_framing framing, structdb_bytes frame, GByteArray *plain,
                      GError **error);
uint8_t structdb_framing_delimiter(structdb_framing framing);

#endif
