#include "library/encode/buffer.h"

#include <string.h>

enum { FIRST_ROOM_BYTES = 256 };

void structdb_buffer_init(structdb_buffer *buffer) {
  *buffer = (structdb_buffer){g_byte_array_sized_new(FIRST_ROOM_BYTES),
                              g_byte_array_sized_new(FIRST_ROOM_BYTES)};
}

void structdb_buffer_deinit(structdb_buffer *buffer) {
  g_clear_pointer(&buffer->bytes, g_byte_array_unref);
  g_clear_pointer(&buffer->given, g_byte_array_unref);
}

static void resize(GByteArray *array, size_t size_bytes) {
  size_t old_bytes = array->len;
  g_byte_array_set_size(array, (unsigned)size_bytes);
  if (size_bytes > old_bytes)
    memset(array->data + old_bytes, 0, size_bytes - old_bytes);
}

void structdb_buffer_resize(structdb_buffer *buffer, size_t size_bytes) {
  resize(buffer->bytes, size_bytes);
  resize(buffer->given, size_bytes);
}

void structdb_buffer_reset(structdb_buffer *buffer, structdb_bytes base) {
  structdb_buffer_resize(buffer, 0);
  structdb_buffer_resize(buffer, base.size_bytes);
  if (base.size_bytes)
    memcpy(buffer->bytes->data, base.data, base.size_bytes);
}

/* It changes one byte's share at a time. */
void structdb_range_write(uint8_t *bytes, structdb_bit_range range, uint64_t value, uint64_t mask) {
  for (unsigned done = 0; done < range.width_bits;) {
    uint64_t at = range.offset_bits + done;
    unsigned skipped = at % 8;
    unsigned count = MIN(8 - skipped, range.width_bits - done);
    unsigned from = range.big_endian ? range.width_bits - done - count : done;
    unsigned to = range.big_endian ? 8 - skipped - count : skipped;
    unsigned changed = (unsigned)(mask >> from & ((1U << count) - 1)) << to;
    uint8_t *byte = &bytes[at / 8];
    *byte = (uint8_t)((*byte & ~changed) | (value >> from << to & changed));
    done += count;
  }
}

uint64_t structdb_buffer_read(const structdb_buffer *buffer, structdb_bit_range range) {
  return structdb_range_read(structdb_buffer_bytes(buffer), range);
}

uint64_t structdb_buffer_set_bits(const structdb_buffer *buffer, structdb_bit_range range) {
  return structdb_range_read((structdb_bytes){buffer->given->data, buffer->given->len}, range);
}

static void default_masked(structdb_buffer *buffer, structdb_bit_range range, uint64_t value,
                           uint64_t mask) {
  size_t end_bytes = structdb_range_end_bytes(range);
  if (end_bytes > buffer->bytes->len)
    structdb_buffer_resize(buffer, end_bytes);
  structdb_range_write(buffer->bytes->data, range, value,
                       mask & ~structdb_buffer_set_bits(buffer, range));
}

void structdb_buffer_default(structdb_buffer *buffer, structdb_bit_range range, uint64_t value) {
  default_masked(buffer, range, value, UINT64_MAX);
}

bool structdb_buffer_set_masked(structdb_buffer *buffer, structdb_bit_range range, uint64_t value,
                                uint64_t mask) {
  default_masked(buffer, range, value, mask);
  structdb_range_write(buffer->given->data, range, UINT64_MAX, mask);
  return !((structdb_buffer_read(buffer, range) ^ value) & mask);
}

bool structdb_buffer_set(structdb_buffer *buffer, structdb_bit_range range, uint64_t value) {
  return structdb_buffer_set_masked(buffer, range, value, structdb_low_bits(range.width_bits));
}
