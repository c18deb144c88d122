/* The one place where device bytes are read. */
#ifndef STRUCTDB_LIBRARY_DECODE_BITS_H
#define STRUCTDB_LIBRARY_DECODE_BITS_H

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct structdb_bytes {
  const uint8_t *data;
  size_t size_bytes;
} structdb_bytes;

/* Up to 64 bits, counted as structdb_bits_read counts them. */
typedef struct structdb_bit_range {
  uint64_t offset_bits;
  unsigned width_bits;
  bool big_endian;
} structdb_bit_range;

/* A word with so many of its low bits set. */
static inline uint64_t structdb_low_bits(uint64_t width_bits) {
  return width_bits < 64 ? (UINT64_C(1) << width_bits) - 1 : UINT64_MAX;
}

static inline bool structdb_bytes_hold(structdb_bytes bytes, uint64_t offset_bits,
                                       uint64_t size_bits) {
  uint64_t all_bits = (uint64_t)bytes.size_bytes * 8;
  return offset_bits <= all_bits && size_bits <= all_bits - offset_bits;
}

/* A range of whole bytes; empty if it does not lie within `bytes`. */
static inline structdb_bytes structdb_bytes_slice(structdb_bytes bytes, uint64_t offset_bits,
                                                  uint64_t size_bits) {
  if (!size_bits || !structdb_bytes_hold(bytes, offset_bits, size_bits))
    return (structdb_bytes){(const uint8_t *)"", 0};
  return (structdb_bytes){bytes.data + offset_bits / 8, (size_t)(size_bits / 8)};
}

static inline uint64_t structdb_word_read(const uint8_t *eight_bytes, bool big_endian) {
  uint64_t word = 0;
  memcpy(&word, eight_bytes, sizeof word);
  return big_endian ? GUINT64_FROM_BE(word) : GUINT64_FROM_LE(word);
}

/* Up to 64 bits; 0 if they do not lie within `bytes`. Bit 0 is the least significant bit of the
 * first byte in little-endian data, and the most significant in big-endian data. */
static inline uint64_t structdb_bits_read(structdb_bytes bytes, uint64_t offset_bits,
                                          unsigned width_bits, bool big_endian) {
  if (!width_bits || !structdb_bytes_hold(bytes, offset_bits, width_bits))
    return 0;
  const uint8_t *at = bytes.data + offset_bits / 8;
  unsigned skipped = offset_bits % 8;
  if (skipped + width_bits <= 64 && offset_bits / 8 + 8 <= bytes.size_bytes) {
    uint64_t word = structdb_word_read(at, big_endian);
    return word << (big_endian ? skipped : 64 - skipped - width_bits) >> (64 - width_bits);
  }
  unsigned got = 8 - skipped;
  if (!big_endian) {
    uint64_t value = *at >> skipped;
    for (; got < width_bits; got += 8)
      value |= (uint64_t) * ++at << got;
    /* With structdb_low_bits here, GCC 12 prints lists a third slower. */
    return width_bits < 64 ? value & ((UINT64_C(1) << width_bits) - 1) : value;
  }
  uint64_t value = *at & (0xffU >> skipped);
  if (got >= width_bits)
    return value >> (got - width_bits);
  for (; got + 8 <= width_bits; got += 8)
    value = value << 8 | *++at;
  unsigned rest = width_bits - got;
  return rest ? value << rest | at[1] >> (8 - rest) : value;
}

static inline uint64_t structdb_range_read(structdb_bytes bytes, structdb_bit_range range) {
  return structdb_bits_read(bytes, range.offset_bits, range.width_bits, range.big_endian);
}

static inline size_t structdb_range_end_bytes(structdb_bit_range range) {
  return (size_t)((range.offset_bits + range.width_bits + 7) / 8);
}

static inline uint64_t structdb_bits_extend(uint64_t value, unsigned width_bits) {
  uint64_t sign = width_bits ? UINT64_C(1) << (width_bits - 1) : 0;
  return (value ^ sign) - sign;
}

#endif
