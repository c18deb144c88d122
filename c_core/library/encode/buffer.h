/* The bytes of a record that is being made, and which of their bits have been given a value. This
 * is the one place where device bytes are written. */
#ifndef STRUCTDB_LIBRARY_ENCODE_BUFFER_H
#define STRUCTDB_LIBRARY_ENCODE_BUFFER_H

#include "library/decode/bits.h"
#include <glib.h>

typedef struct structdb_buffer {
  GByteArray *bytes;
  GByteArray *given; /* a bit for each of theirs */
} structdb_buffer;

/* Gives the bits of `mask` their values. `bytes` must hold the range. */
void structdb_range_write(uint8_t *bytes, structdb_bit_range range, uint64_t value, uint64_t mask);

void structdb_buffer_init(structdb_buffer *buffer);
void structdb_buffer_deinit(structdb_buffer *buffer);

/* Starts again from these bytes, none of which counts as given. */
void structdb_buffer_reset(structdb_buffer *buffer, structdb_bytes base);

/* New bytes are zero. */
void structdb_buffer_resize(structdb_buffer *buffer, size_t size_bytes);

/* Each of these writes only the bits that are not given yet, and grows the buffer if need be. The
 * second makes them given too, and says whether the range now holds `value`. */
void structdb_buffer_default(structdb_buffer *buffer, structdb_bit_range range, uint64_t value);
bool structdb_buffer_set(structdb_buffer *buffer, structdb_bit_range range, uint64_t value);

/* The same for the bits of `mask` alone. */
bool structdb_buffer_set_masked(structdb_buffer *buffer, structdb_bit_range range, uint64_t value,
                                uint64_t mask);

uint64_t structdb_buffer_read(const structdb_buffer *buffer, structdb_bit_range range);

/* A mask of the range's bits that are given. */
uint64_t structdb_buffer_set_bits(const structdb_buffer *buffer, structdb_bit_range range);

static inline structdb_bytes structdb_buffer_bytes(const structdb_buffer *buffer) {
  return (structdb_bytes){buffer->bytes->data, buffer->bytes->len};
}

static inline structdb_bit_range structdb_byte_range(uint64_t offset_bytes) {
  return (structdb_bit_range){offset_bytes * 8, 8, false};
}

#endif
