/* The shortest text of a float between 0.0001 and a million, with no branch; see shortest.h.
 *
 * Such a float is scaled to nine digits with no error, and no rounding of it lies just halfway to
 * its neighbour. So all four roundings are tried, and the shortest that reads back is kept. */
#ifndef STRUCTDB_LIBRARY_DECODE_EVERYDAY_H
#define STRUCTDB_LIBRARY_DECODE_EVERYDAY_H

#include "library/decode/digits.h"
#include <float.h>
#include <math.h>
#include <stdbool.h>

/* These take a float's bits. The sign is ignored. */
static inline bool structdb_is_everyday(uint32_t bits) {
  const uint32_t least = 0x38d20000; /* just over 0.0001 */
  const uint32_t most = 0x49742300;  /* just under a million */
  return FLT_EVAL_METHOD == 0 && (bits & INT32_MAX) - least <= most - least;
}

/* Of ten, at the first digit: from -4 to 5, whatever the bits. */
static inline int structdb_everyday_exponent(uint32_t bits) {
  /* The least floats that are 0.001, 0.01 and so on, or more. */
  static const int32_t starts[] = {0x3a83126f, 0x3c23d70b, 0x3dcccccd, 0x3f800000, 0x41200000,
                                   0x42c80000, 0x447a0000, 0x461c4000, 0x47c35000};
  int exponent = -4;
  for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
    exponent += (int32_t)(bits & INT32_MAX) >= starts[i];
  return exponent;
}

/* What puts nine digits before the point. */
static inline double structdb_everyday_factor(int exponent) {
  static const double factors[] = {1e12, 1e11, 1e10, 1e9, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3};
  return factors[exponent + 4];
}

static inline double structdb_everyday_try(double product, double reach, double step,
                                           double longer) {
  double rounded = (product / step + 0x1p52 - 0x1p52) * step;
  double reads_back = 0.5 + copysign(0.5, reach - fabs(rounded - product)); /* 1 or 0 */
  return longer + reads_back * (rounded - longer);
}

/* Nine digits, or 10^9 for the few that round up to a power of ten, which are not served here. */
static inline int32_t structdb_everyday_round(uint32_t bits, double factor) {
  union {
    uint32_t bits;
    float number;
  } positive = {bits & INT32_MAX}, half_gap = {(bits & 0x7f800000) - (24 << 23)};
  double product = positive.number * factor;
  double reach = half_gap.number * factor;
  double nine = product + 0x1p52 - 0x1p52;
  double eight = structdb_everyday_try(product, reach, 10, nine);
  double seven = structdb_everyday_try(product, reach, 100, eight);
  return (int32_t)structdb_everyday_try(product, reach, 1000, seven);
}

/* Takes the first digit, and the others as structdb_digits_of gives them. There is always a digit
 * after the point. It needs room for 20 bytes, and returns the end. */
static inline char *structdb_everyday_write(char *at, unsigned first_digit, uint64_t rest,
                                            int exponent) {
  static const struct form {
    uint8_t first_at, point_at, fraction_at;
    uint8_t whole_bits; /* of `rest`, that come before the point */
    uint8_t least_fraction;
  } forms[] = {{5, 1, 6, 0, 0},  {4, 1, 5, 0, 0}, {3, 1, 4, 0, 0},  {2, 1, 3, 0, 0},
               {0, 1, 2, 0, 1},  {0, 2, 3, 8, 1}, {0, 3, 4, 16, 1}, {0, 4, 5, 24, 1},
               {0, 5, 6, 32, 1}, {0, 6, 7, 40, 1}};
  const struct form form = forms[exponent + 4];
  uint64_t fraction = rest >> form.whole_bits;
  structdb_digits_write(at, 0);
  structdb_digits_write(at + form.first_at, first_digit | rest << 8);
  structdb_digits_write(at + form.fraction_at, fraction);
  at[form.point_at] = '.';
  return at + form.fraction_at + structdb_digits_count(fraction | form.least_fraction);
}

#endif
