/* A reflected CRC's register lies in the low bits of the state, and a plain one's in the high bits.
 * That lets one table serve any width. */
#include "library/frames/checksum.h"

static uint64_t reflect(uint64_t value, uint64_t width_bits) {
  uint64_t reflected = 0;
  for (uint64_t bit = 0; bit < width_bits; bit++)
    reflected = reflected << 1 | (value >> bit & 1);
  return reflected;
}

static uint64_t place(const structdb_checksum *spec, uint64_t value) {
  return spec->reflect ? reflect(value, spec->width_bits) : value << (64 - spec->width_bits);
}

static uint64_t divide_byte(bool is_reflected, uint64_t poly, uint64_t byte) {
  uint64_t rest = is_reflected ? byte : byte << 56;
  for (int bit = 0; bit < 8; bit++) {
    bool carries = is_reflected ? rest & 1 : rest >> 63;
    rest = (is_reflected ? rest >> 1 : rest << 1) ^ (carries ? poly : 0);
  }
  return rest;
}

void structdb_summer_init(structdb_summer *summer, const structdb_checksum *spec) {
  summer->spec = *spec;
  summer->start = 0;
  if (spec->kind != STRUCTDB_CHECKSUM_CRC)
    return;
  summer->start = place(spec, spec->init);
  uint64_t poly = place(spec, spec->poly);
  for (size_t byte = 0; byte < G_N_ELEMENTS(summer->table); byte++)
    summer->table[byte] = divide_byte(spec->reflect, poly, byte);
}

static uint64_t add_to_crc(const structdb_summer *summer, uint64_t state, structdb_bytes bytes) {
  if (summer->spec.reflect) {
    for (size_t i = 0; i < bytes.size_bytes; i++)
      state = state >> 8 ^ summer->table[(uint8_t)state ^ bytes.data[i]];
    return state;
  }
  for (size_t i = 0; i < bytes.size_bytes; i++)
    state = state << 8 ^ summer->table[state >> 56 ^ bytes.data[i]];
  return state;
}

/* The first sum is the low byte. */
static uint64_t add_to_fletcher(uint64_t state, structdb_bytes bytes) {
  uint8_t first = (uint8_t)state;
  uint8_t second = (uint8_t)(state >> 8);
  for (size_t i = 0; i < bytes.size_bytes; i++) {
    first = (uint8_t)(first + bytes.data[i]);
    second = (uint8_t)(second + first);
  }
  return (uint64_t)second << 8 | first;
}

uint64_t structdb_summer_add(const structdb_summer *summer, uint64_t state, structdb_bytes bytes) {
  if (summer->spec.kind == STRUCTDB_CHECKSUM_CRC)
    return add_to_crc(summer, state, bytes);
  if (summer->spec.kind == STRUCTDB_CHECKSUM_FLETCHER8)
    return add_to_fletcher(state, bytes);
  bool is_sum = summer->spec.kind == STRUCTDB_CHECKSUM_SUM8;
  for (size_t i = 0; i < bytes.size_bytes; i++)
    state = (uint8_t)(is_sum ? state + bytes.data[i] : state ^ bytes.data[i]);
  return state;
}

uint64_t structdb_summer_end(const structdb_summer *summer, uint64_t state) {
  const structdb_checksum *spec = &summer->spec;
  if (spec->kind != STRUCTDB_CHECKSUM_CRC)
    return state;
  return (spec->reflect ? state : state >> (64 - spec->width_bits)) ^ spec->xorout;
}
