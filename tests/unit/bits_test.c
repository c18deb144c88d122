#include "library/decode/bits.h"
#include "unit.h"

#include <glib.h>

static uint64_t one_bit_at_a_time(const uint8_t *data, unsigned offset, unsigned width,
                                  bool big_endian) {
  uint64_t value = 0;
  for (unsigned i = 0; i < width; i++) {
    unsigned at = offset + i;
    uint64_t bit = data[at / 8] >> (big_endian ? 7 - at % 8 : at % 8) & 1;
    value |= bit << (big_endian ? width - 1 - i : i);
  }
  return value;
}

static void reads_every_width_offset_and_order(G_GNUC_UNUSED void **state) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (unsigned width = 1; width <= 64; width++) {
    for (unsigned offset = 0; offset < 24; offset++) {
      /* Exactly as long as the field, so that a sanitizer sees any byte too many. */
      size_t size_bytes = (offset + width + 7) / 8;
      g_autofree uint8_t *data = g_malloc0(size_bytes);
      for (size_t i = 0; i < size_bytes; i++)
        data[i] = (uint8_t)g_rand_int(random);
      for (int big = 0; big < 2; big++)
        assert_int_equal(structdb_bits_read((structdb_bytes){data, size_bytes}, offset, width, big),
                         one_bit_at_a_time(data, offset, width, big));
    }
  }
}

static void reads_nothing_out_of_bounds(G_GNUC_UNUSED void **state) {
  structdb_bytes bytes = {(const uint8_t *)"\xff\xff", 2};
  assert_int_equal(structdb_bits_read(bytes, 9, 8, false), 0);
  assert_int_equal(structdb_bits_read(bytes, UINT64_MAX - 3, 8, true), 0);
  assert_int_equal(structdb_bytes_slice(bytes, 8, 16).size_bytes, 0);
}

static void extends_the_sign(G_GNUC_UNUSED void **state) {
  assert_int_equal(structdb_bits_extend(1, 1), -1);
  assert_int_equal(structdb_bits_extend(15, 5), 15);
  assert_int_equal(structdb_bits_extend(16, 5), -16);
  assert_int_equal(structdb_bits_extend(UINT64_MAX, 64), -1);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(reads_every_width_offset_and_order),
                                     cmocka_unit_test(reads_nothing_out_of_bounds),
                                     cmocka_unit_test(extends_the_sign)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
