/* A reflected CRC's register is placed in the low bits of a word, and a plain one's in the high
 * bits. The state is that word with the byte that meets the data first as its lowest, so one way of
 * stepping serves every CRC. */
#include "library/protocol/checksum.h"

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

static uint64_t in_data_order(const structdb_checksum *spec, uint64_t placed) {
  return spec->reflect ? placed : GUINT64_SWAP_LE_BE(placed);
}

static uint64_t add_byte(const structdb_checksum_plan *plan, uint64_t state, uint8_t byte) {
  return state >> 8 ^ plan->table[(uint8_t)state ^ byte];
}

void structdb_checksum_plan_init(structdb_checksum_plan *plan, const structdb_checksum *spec) {
  plan->spec = *spec;
  plan->start = spec->kind == STRUCTDB_CHECKSUM_ADLER32;
  if (spec->kind != STRUCTDB_CHECKSUM_CRC)
    return;
  plan->start = in_data_order(spec, place(spec, spec->init));
  uint64_t poly = place(spec, spec->poly);
  for (size_t byte = 0; byte <= UINT8_MAX; byte++)
    plan->table[byte] = in_data_order(spec, divide_byte(spec->reflect, poly, byte));
  for (size_t byte = 0; byte <= UINT8_MAX; byte++) {
    uint64_t state = byte;
    for (size_t zeros = 0; zeros < G_N_ELEMENTS(plan->slices); zeros++) {
      state = add_byte(plan, state, 0);
      plan->slices[zeros][byte] = (uint32_t)state;
    }
  }
}

/* What four bytes leave, the lowest being the first, if `zeros` follow them. */
static inline uint32_t divide_four(const structdb_checksum_plan *plan, uint32_t bytes,
                                   size_t zeros) {
  const uint32_t(*slices)[256] = &plan->slices[zeros];
  return (slices[3][(uint8_t)bytes] ^ slices[2][(uint8_t)(bytes >> 8)]) ^
         (slices[1][(uint8_t)(bytes >> 16)] ^ slices[0][bytes >> 24]);
}

/* For at least eight bytes. */
static inline uint32_t add_by_words(const structdb_checksum_plan *plan, uint32_t state,
                                    structdb_bytes bytes) {
  /* A word's second half does not wait for the state, so what it leaves is kept apart. */
  uint32_t of_second_half = 0;
  for (size_t i = 0; i + 8 <= bytes.size_bytes; i += 8) {
    uint64_t word = structdb_word_read(bytes.data + i, false);
    state = divide_four(plan, (uint32_t)word ^ of_second_half ^ state, 4);
    of_second_half = divide_four(plan, (uint32_t)(word >> 32), 0);
  }
  state ^= of_second_half;
  unsigned rest_bits = bytes.size_bytes % 8 * 8;
  /* Zeros before the last bytes change nothing, so those, even if none, take one step too. */
  uint64_t rest =
      structdb_word_read(bytes.data + bytes.size_bytes - 8, false) >> 1 >> (63 - rest_bits);
  uint64_t word = (rest ^ state) << 1 << (63 - rest_bits);
  return (uint32_t)((uint64_t)state >> rest_bits) ^ divide_four(plan, (uint32_t)(word >> 32), 0) ^
         divide_four(plan, (uint32_t)word, 4);
}

static inline uint64_t add_to_crc(const structdb_checksum_plan *plan, uint64_t state,
                                  structdb_bytes bytes) {
  if (bytes.size_bytes >= 8 && plan->spec.width_bits <= 32)
    return add_by_words(plan, (uint32_t)state, bytes);
  for (size_t i = 0; i < bytes.size_bytes; i++)
    state = add_byte(plan, state, bytes.data[i]);
  return state;
}

/* Two running sums. The state has the first in its low half, and the second in its high one. */
static inline uint64_t add_to_two_sums(uint64_t state, structdb_bytes bytes, uint64_t modulus) {
  enum { BYTES_AT_ONCE = 1 << 20 }; /* so many cannot overflow the sums */
  uint64_t first = (uint32_t)state;
  uint64_t second = state >> 32;
  for (size_t i = 0; i < bytes.size_bytes;) {
    for (size_t end = MIN(i + BYTES_AT_ONCE, bytes.size_bytes); i < end; i++) {
      first += bytes.data[i];
      second += first;
    }
    first %= modulus;
    second %= modulus;
  }
  return second << 32 | first;
}

/* RFC 1071. The state's top bit says that the next byte is the low one of its word. */
static uint64_t add_to_internet(uint64_t state, structdb_bytes bytes) {
  const uint64_t is_low = UINT64_C(1) << 63;
  for (size_t i = 0; i < bytes.size_bytes; i++)
    state = (state + ((uint64_t)bytes.data[i] << (state & is_low ? 0 : 8))) ^ is_low;
  return state;
}

uint64_t structdb_checksum_add(const structdb_checksum_plan *plan, uint64_t state,
                               structdb_bytes bytes) {
  switch (plan->spec.kind) {
  case STRUCTDB_CHECKSUM_CRC: return add_to_crc(plan, state, bytes);
  case STRUCTDB_CHECKSUM_FLETCHER8:
    return add_to_two_sums(state, bytes, structdb_checksum_modulus(STRUCTDB_CHECKSUM_FLETCHER8));
  case STRUCTDB_CHECKSUM_FLETCHER16:
  case STRUCTDB_CHECKSUM_ADLER32:
    return add_to_two_sums(state, bytes, structdb_checksum_modulus(plan->spec.kind));
  case STRUCTDB_CHECKSUM_INTERNET: return add_to_internet(state, bytes);
  default: break;
  }
  bool is_xor = plan->spec.kind == STRUCTDB_CHECKSUM_XOR8;
  for (size_t i = 0; i < bytes.size_bytes; i++)
    state = is_xor ? state ^ bytes.data[i] : state + bytes.data[i];
  return state;
}

static uint64_t end_sum(const structdb_checksum *spec, uint64_t state) {
  switch (spec->kind) {
  case STRUCTDB_CHECKSUM_FLETCHER8:
  case STRUCTDB_CHECKSUM_FLETCHER16: return state >> 24 | (uint8_t)state;
  case STRUCTDB_CHECKSUM_ADLER32: return state >> 16 | (uint16_t)state;
  case STRUCTDB_CHECKSUM_INTERNET:
    for (state &= INT64_MAX; state >> 16;)
      state = (state >> 16) + (uint16_t)state;
    return ~state;
  default: return state;
  }
}

static uint64_t end(const structdb_checksum *spec, uint64_t state) {
  if (spec->kind == STRUCTDB_CHECKSUM_CRC)
    return (spec->reflect ? state : GUINT64_SWAP_LE_BE(state) >> (64 - spec->width_bits)) ^
           spec->xorout;
  uint64_t sum = end_sum(spec, state);
  if (spec->final)
    sum = spec->final == STRUCTDB_FINAL_INVERT ? ~sum : 0 - sum;
  return sum & structdb_low_bits(8 * structdb_checksum_bytes(spec));
}

uint64_t structdb_checksum_begin(const structdb_checksum_plan *plan, structdb_bytes bytes) {
  return structdb_checksum_add(plan, plan->start, bytes);
}

uint64_t structdb_checksum_end(const structdb_checksum_plan *plan, uint64_t state,
                               structdb_optional_byte extra) {
  if (extra.is_given && plan->spec.kind == STRUCTDB_CHECKSUM_CRC)
    state = add_byte(plan, state, extra.value);
  else if (extra.is_given)
    state = structdb_checksum_add(plan, state, (structdb_bytes){&extra.value, 1});
  return end(&plan->spec, state);
}
