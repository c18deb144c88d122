/* Prints the records of an input. This folder uses the library through its public headers alone. */
#ifndef STRUCTDB_TOOLS_DECODE_STREAM_H
#define STRUCTDB_TOOLS_DECODE_STREAM_H

#include "library/base/fail.h"
#include "structdb/structdb.h"

typedef struct structdb_stream_options {
  structdb_parser_options parser;
  const char *path; /* NULL for standard input */
  bool hex;
  uint64_t baud;
  uint64_t offset_bytes;
  uint64_t count;            /* how many records to print at most */
  const structdb_type *only; /* the one message to print, or NULL */
  const char *fields;
  structdb_format format;
  FILE *out;
  void (*report)(const char *severity, const char *message);
} structdb_stream_options;

/* Prints each good record and reports all damage. Returns false if there was damage, or if it could
 * not start; only the second sets `error`. */
bool structdb_stream_decode(const structdb_db *db, const structdb_stream_options *options,
                            GError **error);

#endif
