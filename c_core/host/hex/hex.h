/* Bytes from the hexadecimal text that people paste, one line at a time. */
#ifndef STRUCTDB_HOST_HEX_HEX_H
#define STRUCTDB_HOST_HEX_HEX_H

#include "host/hex/state.h"

/* Appends the line's bytes. On failure it appends none, and the message names the line. */
bool structdb_hex_line(structdb_hex *hex, const char *line, size_t length, GByteArray *bytes,
                       GError **error);

/* Fails if the text ended where more had to follow. */
bool structdb_hex_end(const structdb_hex *hex, GError **error);

void structdb_hex_deinit(structdb_hex *hex);

#endif
