/* The bytes of a record that is being made, and which of their bits have been given a value. This
 * is the one place where device bytes are written. */
#ifndef STRUCTDB_LIBRARY_ENCODE_CANVAS_H
#define STRUCTDB_LIBRARY_ENCODE_CANVAS_H

#include "library/decode/bits.h"
#include <glib.h>

typedef struct structdb_canvas {
  GByteArray *bytes;
  GByteArray *given; /* a bit for each of theirs */
} structdb_canvas;

/* Up to 64 bits, counted as structdb_bits_read counts them. */
typedef struct structdb_spot {
  uint64_t offset_bits;
  unsigned width_bits;
  bool big_endian;
} structdb_spot;

void structdb_canvas_init(structdb_canvas *canvas);
void structdb_canvas_deinit(structdb_canvas *canvas);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(structdb_canvas, structdb_canvas_deinit)

/* Starts again from these bytes, none of which counts as given. */
void structdb_canvas_reset(structdb_canvas *canvas, structdb_bytes base);

/* New bytes are zero. */
void structdb_canvas_resize(structdb_canvas *canvas, size_t size_bytes);

/* Each of these writes only the bits that are not given yet, and grows the canvas if need be. The
 * second makes them given too, and says whether the spot now holds `value`. */
void structdb_canvas_sketch(structdb_canvas *canvas, structdb_spot spot, uint64_t value);
bool structdb_canvas_give(structdb_canvas *canvas, structdb_spot spot, uint64_t value);

/* The same for the bits of `mask` alone. */
bool structdb_canvas_give_some(structdb_canvas *canvas, structdb_spot spot, uint64_t value,
                               uint64_t mask);

uint64_t structdb_canvas_read(const structdb_canvas *canvas, structdb_spot spot);

/* A mask of the spot's bits that are given. */
uint64_t structdb_canvas_given(const structdb_canvas *canvas, structdb_spot spot);

static inline structdb_bytes structdb_canvas_bytes(const structdb_canvas *canvas) {
  return (structdb_bytes){canvas->bytes->data, canvas->bytes->len};
}

static inline structdb_spot structdb_byte_spot(uint64_t offset_bytes) {
  return (structdb_spot){offset_bytes * 8, 8, false};
}

static inline uint64_t structdb_spot_mask(structdb_spot spot) {
  return spot.width_bits < 64 ? (UINT64_C(1) << spot.width_bits) - 1 : UINT64_MAX;
}

#endif
