/* A small output buffer. Decoding writes millions of tiny pieces, and stdio is too slow for each.
 */
#ifndef STRUCTDB_LIBRARY_PRINT_SINK_H
#define STRUCTDB_LIBRARY_PRINT_SINK_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef struct structdb_sink {
  FILE *stream;                       /* where it drains to, or */
  GString *string;                    /* if there is none; made at need, if NULL */
  struct structdb_follower *follower; /* see print/print.h; usually NULL */
  size_t used;
  char buffer[4096];
} structdb_sink;

static inline void structdb_sink_init(structdb_sink *sink, FILE *stream, GString *string) {
  sink->stream = stream;
  sink->string = string;
  sink->follower = NULL;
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

static inline void structdb_sink_decimal(structdb_sink *sink, uint64_t number, bool is_signed) {
  if (sizeof sink->buffer - sink->used < 24)
    structdb_sink_drain(sink);
  char *at = sink->buffer + sink->used;
  if (is_signed && (int64_t)number < 0) {
    *at++ = '-';
    number = 0 - number;
  }
  if (number < 1000) {
    /* Device bytes are as good as random, so a branch on their length would be guessed wrong. */
    unsigned small = (unsigned)number;
    *at = (char)('0' + small / 100);
    at += small >= 100;
    *at = (char)('0' + small / 10 % 10);
    at += small >= 10;
    *at++ = (char)('0' + small % 10);
  } else {
    for (uint64_t rest = number; rest; rest /= 10)
      at++;
    for (char *digit = at; number; number /= 10)
      *--digit = (char)('0' + number % 10);
  }
  sink->used = (size_t)(at - sink->buffer);
}

#endif
