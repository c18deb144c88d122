/* The number is scaled by a power of ten, so that the gap to its neighbours is between 1 and 10.
 * Whatever lies within half a gap reads back. So at most one multiple of ten does, which is then
 * the shortest text; else the nearest whole number is. What is too close to call is left to printf.
 */
#include "library/decode/shortest.h"

#include "library/decode/digits.h"
#include <gmp.h>

/* The compiler makes one copy for floats and one for doubles. */
#define FOR_EACH_WIDTH __attribute__((always_inline)) static inline

enum {
  LEAST_EXPONENT = -1074, /* of two, at a double's last bit */
  MOST_EXPONENT = 971,
  POINT = 60, /* fraction bits of the fixed-point numbers here */
  MARGIN = 4, /* in their last place, which is more than the scaling errs by */
  /* Up to this power of ten, a scaled number is a multiple of 2^-55 or of 5^-23. So one that is
   * within the margin of a limit is on it. */
  MOST_COARSE_POWER = 23
};

/* How to scale the numbers that have one exponent of two. */
typedef struct scaling {
  uint64_t high, low; /* the first 128 bits of the power of ten */
  uint64_t reach;     /* half a gap */
  int shift;          /* of the significand, that puts the product's point after 64 bits */
  int tens;           /* the scaled number is to be multiplied by ten to this power */
} scaling;

/* (10 * leading + last) * 10^tens */
typedef struct decimal {
  uint64_t leading;
  unsigned last;
  int tens;
} decimal;

static scaling scalings[MOST_EXPONENT - LEAST_EXPONENT + 1];
static uint32_t four_digits[10000]; /* as structdb_digits_of gives them */

static void *make_tables(G_GNUC_UNUSED void *nothing) {
  enum { SPARE_BITS = 1200, LEAST_TENS = -324 };
  mpz_t power;
  mpz_t top;
  mpz_inits(power, top, (mpz_ptr)NULL);
  mpz_ui_pow_ui(power, 10, -LEAST_TENS);
  mpz_mul_2exp(power, power, SPARE_BITS);
  for (int exponent = LEAST_EXPONENT, tens = LEAST_TENS; exponent <= MOST_EXPONENT; tens++) {
    int bits = (int)mpz_sizeinbase(power, 2);
    uint64_t words[2];
    mpz_tdiv_q_2exp(top, power, (mp_bitcnt_t)bits - 128);
    mpz_export(words, NULL, 1, sizeof *words, 0, 0, top);
    /* The gap is from 2^(shift - 1) up to 2^shift. */
    for (int shift = exponent + bits - SPARE_BITS;
         exponent <= MOST_EXPONENT && (shift < 4 || (shift == 4 && words[0] >> 60 < 10)); shift++)
      scalings[exponent++ - LEAST_EXPONENT] =
          (scaling){words[0], words[1], words[0] >> (65 - POINT - shift), shift, tens};
    mpz_tdiv_q_ui(power, power, 10);
  }
  mpz_clears(power, top, (mpz_ptr)NULL);
  for (uint32_t i = 0; i < G_N_ELEMENTS(four_digits); i++)
    four_digits[i] = (uint32_t)(structdb_digits_of(i) >> 32);
  return scalings;
}

static uint64_t high_product(uint64_t a, uint64_t b) {
#ifdef __SIZEOF_INT128__
  return (uint64_t)(__extension__(unsigned __int128) a * b >> 64);
#else
  uint64_t middle = (a >> 32) * (uint32_t)b + ((uint64_t)(uint32_t)a * (uint32_t)b >> 32);
  uint64_t other = (b >> 32) * (uint32_t)a + (uint32_t)middle;
  return (a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32);
#endif
}

static bool is_near(uint64_t a, uint64_t b) {
  return a - b + MARGIN <= UINT64_C(2) * MARGIN;
}

/* Returns false if it is too close to call. */
FOR_EACH_WIDTH bool shorten(uint64_t significand, const scaling *by, decimal *result) {
  const uint64_t one = UINT64_C(1) << POINT;
  uint64_t placed = significand << by->shift;
  uint64_t low = placed * by->high;
  uint64_t fraction = low + high_product(placed, by->low);
  uint64_t whole = high_product(placed, by->high) + (fraction < low);
  uint64_t leading = whole / 10;
  uint64_t down = (whole - leading * 10) << POINT | fraction >> (64 - POINT);
  uint64_t up = 10 * one - down;
  uint64_t reach_down = by->reach;
  /* Reading and printf both settle a tie towards the even number. */
  uint64_t last = (down + one / 2 - MARGIN + (whole & 1) * 2 * MARGIN) >> POINT;
  uint64_t bias = MARGIN - (significand & 1) * 2 * MARGIN;
  if (G_UNLIKELY(!(significand & (significand - 1)))) {
    /* A power of two is nearer to its lower neighbour. */
    reach_down /= 2;
    if (down + MARGIN > reach_down + last * one)
      return false;
  }
  if (G_UNLIKELY(ABS(by->tens) > MOST_COARSE_POWER) &&
      (is_near(down, reach_down) || is_near(up, by->reach) || is_near(down % one, one / 2)))
    return false;
  uint64_t goes_up = up < by->reach + bias;
  uint64_t goes_down = down < reach_down + bias;
  *result = (decimal){leading + goes_up, (unsigned)(last & ((goes_up | goes_down) - 1)), by->tens};
  return true;
}

static uint64_t eight_digits(uint32_t number) {
  return four_digits[number / 10000] | (uint64_t)four_digits[number % 10000] << 32;
}

static char *write_exponent(char *at, int exponent) {
  unsigned size = (unsigned)ABS(exponent);
  unsigned count = 2 + (size >= 100);
  *at++ = 'e';
  *at++ = exponent < 0 ? '-' : '+';
  structdb_digits_write(at, four_digits[size] >> 8 * (4 - count));
  return at + count;
}

/* As %g does, but with ".0" after a whole number. Returns the end. */
FOR_EACH_WIDTH char *write_decimal(char *at, decimal number, bool single) {
  /* The digits lie amid zeros, and the text is two stretches of those with a point between. */
  enum { LAST_AT = 24 };
  char digits[56]; /* what lies beyond the zeros is copied only past the text's end */
  uint64_t upper = single ? 0 : eight_digits((uint32_t)(number.leading / 100000000));
  uint64_t lower = eight_digits((uint32_t)(single ? number.leading : number.leading % 100000000));
  structdb_digits_write(digits + (single ? 8 : 0), 0);
  if (!single)
    structdb_digits_write(digits + 8, upper);
  structdb_digits_write(digits + 16, lower);
  structdb_digits_write(digits + LAST_AT, number.last);
  int first = single ? 16 + (number.leading < 10000000) + (number.leading < 1000000)
                     : 8 + (number.leading < UINT64_C(1000000000000000));
  uint64_t has_last = (number.last + 15) / 16;
  int end = 16 + (int)(structdb_digits_count(lower | has_last << 56) + has_last);
  if (!single && end == 16)
    end = 8 + (int)structdb_digits_count(upper);
  int point = LAST_AT + 1 + number.tens;
  int exponent = point - first - 1;
  bool has_exponent = exponent < -4 || (exponent >= (single ? 6 : 15) && point > end);
  point = has_exponent ? first + 1 : point;
  int start = MIN(first, point - 1);
  memcpy(at, digits + start, single ? 16 : 24);
  at += point - start;
  *at = '.';
  memcpy(at + 1, digits + point, single ? 16 : 24);
  if (has_exponent)
    return write_exponent(at + (end > point) + end - point, exponent);
  return at + 1 + MAX(end - point, 1);
}

__attribute__((cold)) size_t structdb_shortest_text_by_trial(double number, bool single,
                                                             char text[STRUCTDB_SHORTEST_BYTES]) {
  static const char *const formats[] = {"%.6g", "%.7g", "%.8g", "%.9g", "%.15g", "%.16g", "%.17g"};
  for (size_t i = single ? 0 : 4; i < G_N_ELEMENTS(formats); i++) {
    double back =
        g_ascii_strtod(g_ascii_formatd(text, STRUCTDB_SHORTEST_BYTES, formats[i], number), NULL);
    if (single ? (float)back == (float)number : back == number)
      break;
  }
  return strpbrk(text, ".e") ? strlen(text) : g_strlcat(text, ".0", STRUCTDB_SHORTEST_BYTES);
}

FOR_EACH_WIDTH char *write_bits(char *at, uint64_t bits, double number, bool single) {
  int fraction_bits = single ? 23 : 52;
  int bias = single ? 127 : 1023;
  int exponent = (int)(bits >> fraction_bits) & (2 * bias + 1);
  uint64_t leading = UINT64_C(1) << fraction_bits;
  char *after_sign = at + (bits >> (single ? 31 : 63));
  *at = '-';
  static GOnce once = G_ONCE_INIT;
  g_once(&once, make_tables, NULL);
  decimal shortest;
  if (exponent && shorten((bits & (leading - 1)) | leading,
                          &scalings[exponent - bias - fraction_bits - LEAST_EXPONENT], &shortest))
    return write_decimal(after_sign, shortest, single);
  if (number != 0)
    return at + structdb_shortest_text_by_trial(number, single, at);
  memcpy(after_sign, "0.0", sizeof "0.0");
  return after_sign + strlen("0.0");
}

char *structdb_shortest_write_single(char at[STRUCTDB_SHORTEST_BYTES], uint32_t bits) {
  float number = 0;
  memcpy(&number, &bits, sizeof number);
  return write_bits(at, bits, number, true);
}

char *structdb_shortest_write_double(char at[STRUCTDB_SHORTEST_BYTES], uint64_t bits) {
  double number = 0;
  memcpy(&number, &bits, sizeof number);
  return write_bits(at, bits, number, false);
}

size_t structdb_shortest_text(double number, bool single, char text[STRUCTDB_SHORTEST_BYTES]) {
  union {
    float single;
    double whole;
    uint32_t single_bits;
    uint64_t whole_bits;
  } as = {.whole = number};
  if (single)
    as.single = (float)number;
  char *end = single ? structdb_shortest_write_single(text, as.single_bits)
                     : structdb_shortest_write_double(text, as.whole_bits);
  *end = '\0';
  return (size_t)(end - text);
}
