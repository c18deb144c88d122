/* A small output buffer. Decoding writes millions of tiny pieces, and stdio is too slow for each.
 */
#ifndef STRUCTDB_LIBRARY_PRINT_SINK_H
#define STRUCTDB_LIBRARY_PRINT_SINK_H

#include "library/decode/digits.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef struct structdb_sink {
  FILE *stream;                       /* where it drains to, or */
  GString *string;                    /* if there is none; made at need, if NULL */
  struct structdb_follower *follower; /* see print/print.h; usually NULL */
  GHashTable
      *element_templates; /* of the record that is being printed, or NULL; see print/template.h */
  size_t used;
  char buffer[4096];
} structdb_sink;

static inline void structdb_sink_init(structdb_sink *sink, FILE *stream, GString *string) {
  sink->stream = stream;
  sink->string = string;
  sink->follower = NULL;
  sink->element_templates = NULL;
  sink->used = 0;
}

static inline void structdb_sink_drain(structdb_sink *sink) {
  if (sink->stream)
    fwrite(sink->buffer, 1, sink->used, sink->stream);
  else if (sink->string)
    g_string_append_len(sink->string, sink->buffer, (gssize)sink->used);
  else
    sink->string = g_string_new_len(sink->buffer, (gssize)sink->used);
  sink->used = 0;
}

static inline void structdb_sink_char(structdb_sink *sink, char c) {
  if (sink->used == sizeof sink->buffer)
    structdb_sink_drain(sink);
  sink->buffer[sink->used++] = c;
}

static inline void structdb_sink_bytes(structdb_sink *sink, const char *bytes, size_t size_bytes) {
  if (size_bytes <= sizeof sink->buffer - sink->used) {
    memcpy(sink->buffer + sink->used, bytes, size_bytes);
    sink->used += size_bytes;
    return;
  }
  while (size_bytes--)
    structdb_sink_char(sink, *bytes++);
}

static inline void structdb_sink_text(structdb_sink *sink, const char *text) {
  structdb_sink_bytes(sink, text, strlen(text));
}

/* For writing straight into the buffer: take room, write, and say where the text ended. */
static inline char *structdb_sink_room(structdb_sink *sink, size_t size_bytes) {
  if (sizeof sink->buffer - sink->used < size_bytes)
    structdb_sink_drain(sink);
  return sink->buffer + sink->used;
}

static inline void structdb_sink_advance(structdb_sink *sink, const char *end) {
  sink->used = (size_t)(end - sink->buffer);
}

/* For a writer that has come to `at`, and has not said so yet. Returns where it goes on. */
static inline char *structdb_sink_more_room(structdb_sink *sink, char *at, size_t size_bytes) {
  if (G_LIKELY(at <= sink->buffer + (sizeof sink->buffer - size_bytes)))
    return at;
  structdb_sink_advance(sink, at);
  structdb_sink_drain(sink);
  return sink->buffer;
}

static inline void structdb_sink_decimal(structdb_sink *sink, uint64_t number, bool is_signed) {
  structdb_sink_advance(
      sink, structdb_digits_write_signed(structdb_sink_room(sink, 32), number, is_signed));
}

#endif
