/* A serial port, set up for raw bytes and put back afterwards. */
#ifndef STRUCTDB_HOST_SERIAL_H
#define STRUCTDB_HOST_SERIAL_H

#include "library/base/fail.h"
#include <stdio.h>

typedef enum structdb_parity {
  STRUCTDB_PARITY_NONE,
  STRUCTDB_PARITY_EVEN,
  STRUCTDB_PARITY_ODD
} structdb_parity;

/* All zeros means the speed that the port has, no parity, one stop bit and no flow control. */
typedef struct structdb_serial_settings {
  uint32_t baud;
  structdb_parity
      parity; /* with one, the driver doubles each ff, and puts ff 00 before a bad byte */
  bool two_stop_bits;
  bool hardware_flow;
  bool is_given; /* the user asked for some of these */
} structdb_serial_settings;

typedef struct structdb_serial structdb_serial;

/* Stores NULL if the descriptor is no serial port, or is the user's own terminal. */
bool structdb_serial_begin(int descriptor, const char *name,
                           const structdb_serial_settings *settings, structdb_serial **port,
                           GError **error);

/* Accepts NULL. */
void structdb_serial_end(structdb_serial *port);

/* Writes bytes as they are, though a serial device would turn a newline into two. */
void structdb_serial_write(FILE *stream, const void *bytes, size_t size_bytes);
/* Whether the stream is the terminal that the user sits at, and not a device's port. */
bool structdb_serial_is_console(FILE *stream);

#endif
