#include "library/encode/canvas.h"

#include <string.h>

enum { FIRST_ROOM_BYTES = 256 };

void structdb_canvas_init(structdb_canvas *canvas) {
  *canvas = (structdb_canvas){g_byte_array_sized_new(FIRST_ROOM_BYTES),
                              g_byte_array_sized_new(FIRST_ROOM_BYTES)};
}

void structdb_canvas_deinit(structdb_canvas *canvas) {
  g_clear_pointer(&canvas->bytes, g_byte_array_unref);
  g_clear_pointer(&canvas->given, g_byte_array_unref);
}

static void resize(GByteArray *array, size_t size_bytes) {
  size_t old_bytes = array->len;
  g_byte_array_set_size(array, (unsigned)size_bytes);
  if (size_bytes > old_bytes)
    memset(array->data + old_bytes, 0, size_bytes - old_bytes);
}

void structdb_canvas_resize(structdb_canvas *canvas, size_t size_bytes) {
  resize(canvas->bytes, size_bytes);
  resize(canvas->given, size_bytes);
}

void structdb_canvas_reset(structdb_canvas *canvas, structdb_bytes base) {
  structdb_canvas_resize(canvas, 0);
  structdb_canvas_resize(canvas, base.size_bytes);
  if (base.size_bytes)
    memcpy(canvas->bytes->data, base.data, base.size_bytes);
}

/* Changes the bits of `mask`, one byte's share at a time. */
static void write_bits(GByteArray *array, structdb_spot spot, uint64_t value, uint64_t mask) {
  for (unsigned done = 0; done < spot.width_bits;) {
    uint64_t at = spot.offset_bits + done;
    unsigned skipped = at % 8;
    unsigned count = MIN(8 - skipped, spot.width_bits - done);
    unsigned from = spot.big_endian ? spot.width_bits - done - count : done;
    unsigned to = spot.big_endian ? 8 - skipped - count : skipped;
    unsigned changed = (unsigned)(mask >> from & ((1U << count) - 1)) << to;
    uint8_t *byte = &array->data[at / 8];
    *byte = (uint8_t)((*byte & ~changed) | (value >> from << to & changed));
    done += count;
  }
}

static uint64_t read_bits(const GByteArray *array, structdb_spot spot) {
  return structdb_bits_read((structdb_bytes){array->data, array->len}, spot.offset_bits,
                            spot.width_bits, spot.big_endian);
}

uint64_t structdb_canvas_read(const structdb_canvas *canvas, structdb_spot spot) {
  return read_bits(canvas->bytes, spot);
}

uint64_t structdb_canvas_given(const structdb_canvas *canvas, structdb_spot spot) {
  return read_bits(canvas->given, spot);
}

static void sketch_some(structdb_canvas *canvas, structdb_spot spot, uint64_t value,
                        uint64_t mask) {
  size_t end_bytes = (size_t)((spot.offset_bits + spot.width_bits + 7) / 8);
  if (end_bytes > canvas->bytes->len)
    structdb_canvas_resize(canvas, end_bytes);
  write_bits(canvas->bytes, spot, value, mask & ~structdb_canvas_given(canvas, spot));
}

void structdb_canvas_sketch(structdb_canvas *canvas, structdb_spot spot, uint64_t value) {
  sketch_some(canvas, spot, value, UINT64_MAX);
}

bool structdb_canvas_give_some(structdb_canvas *canvas, structdb_spot spot, uint64_t value,
                               uint64_t mask) {
  sketch_some(canvas, spot, value, mask);
  write_bits(canvas->given, spot, UINT64_MAX, mask);
  return !((structdb_canvas_read(canvas, spot) ^ value) & mask);
}

bool structdb_canvas_give(structdb_canvas *canvas, structdb_spot spot, uint64_t value) {
  return structdb_canvas_give_some(canvas, spot, value, structdb_spot_mask(spot));
}
