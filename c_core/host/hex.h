/* Bytes from the hexadecimal text that people paste, one line at a time. */
#ifndef STRUCTDB_HOST_HEX_H
#define STRUCTDB_HOST_HEX_H

#include "library/base/fail.h"

typedef struct structdb_hex {
  unsigned line;
  bool in_dump;   /* lines carry offsets */
  bool repeating; /* the last line was `*` */
  uint64_t next_offset;
  uint8_t row[256]; /* the dump's last line */
  size_t row_bytes;
} structdb_hex;

/* Appends the line's bytes. On failure it appends none, and the message names the line. */
bool structdb_hex_line(structdb_hex *hex, const char *line, size_t length, GByteArray *bytes,
                       GError **error);

/* Fails if the text ended where more had to follow. */
bool structdb_hex_end(const structdb_hex *hex, GError **error);

#endif
