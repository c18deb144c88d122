/* The number is scaled by a power of ten until its whole part has the most digits that it can need.
 * A rounding to fewer digits reads back if it moves the number by less than half the gap to its
 * neighbour. The scaling is nearly exact, and whatever is too close to call is left to printf. */
#include "library/decode/shortest.h"

#include "library/decode/everyday.h"
#include <glib.h>
#include <math.h>
#include <mpfr.h>
#include <stdint.h>
#include <string.h>

enum { LEAST_POWER = -300, MOST_POWER = 330 };
static const double margin = 1e-5; /* of the last digit; the scaling errs by under 1e-6 */

/* (high * 2^64 + low) * 2^(exponent - 127), with the top bit set. */
typedef struct power {
  uint64_t high, low;
  int exponent;
  double nearest;
} power;

typedef struct scaled {
  uint64_t whole;
  double fraction;
  double reach_up, reach_down; /* half the gaps to the neighbours */
  int exponent;                /* of ten, at the first digit */
  bool is_exact;
} scaled;

typedef struct decimal {
  uint64_t digits; /* as many as the precision */
  int precision, exponent;
} decimal;

static GOnce powers_once = G_ONCE_INIT;
static power powers[MOST_POWER - LEAST_POWER + 1];

static void *make_powers(G_GNUC_UNUSED void *nothing) {
  mpfr_t number;
  mpz_t bits;
  mpfr_init2(number, 128);
  mpz_init(bits);
  for (int exponent = LEAST_POWER; exponent <= MOST_POWER; exponent++) {
    mpfr_set_ui(number, 10, MPFR_RNDN);
    mpfr_pow_si(number, number, exponent, MPFR_RNDN);
    int binary_exponent = (int)mpfr_get_z_2exp(bits, number) + 127;
    uint64_t words[2];
    mpz_export(words, NULL, 1, sizeof *words, 0, 0, bits);
    powers[exponent - LEAST_POWER] =
        (power){words[0], words[1], binary_exponent, mpfr_get_d(number, MPFR_RNDN)};
  }
  mpz_clear(bits);
  mpfr_clear(number);
  mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
  return powers;
}

static const power *power_of_ten(int exponent) {
  return &powers[exponent - LEAST_POWER];
}

static uint64_t bits_of(double number) {
  uint64_t bits = 0;
  memcpy(&bits, &number, sizeof bits);
  return bits;
}

static double power_of_two(int exponent) {
  uint64_t bits = (uint64_t)(exponent + 1023) << 52;
  double number = 0;
  memcpy(&number, &bits, sizeof number);
  return number;
}

static int binary_exponent(double positive) {
  return (int)(bits_of(positive) >> 52) - 1023;
}

static bool is_power_of_two(double number) {
  return bits_of(number) << 12 == 0;
}

/* 78913 / 2^18 is just under log10(2). The 400 keeps the shifted number positive. */
static int decimal_exponent(double positive) {
  int below = ((binary_exponent(positive) * 78913 + (400 << 18)) >> 18) - 400;
  return below + (positive >= power_of_ten(below + 1)->nearest);
}

static scaled scale_single(double positive) {
  int exponent = decimal_exponent(positive);
  double factor = power_of_ten(8 - exponent)->nearest;
  double product = positive * factor;
  int64_t whole = (int64_t)product;
  double reach = factor * power_of_two(MAX(binary_exponent(positive), -126) - 24);
  bool starts_binade = is_power_of_two(positive) && binary_exponent(positive) > -126;
  /* 24 bits times 5^12 still fit in a double. */
  bool is_exact = exponent >= -4 && exponent <= 8;
  return (scaled){(uint64_t)whole, product - (double)whole,
                  reach,           starts_binade ? reach / 2 : reach,
                  exponent,        is_exact};
}

static uint64_t high_product(uint64_t a, uint64_t b) {
  uint64_t middle = (a >> 32) * (uint32_t)b + ((uint64_t)(uint32_t)a * (uint32_t)b >> 32);
  uint64_t other = (b >> 32) * (uint32_t)a + (uint32_t)middle;
  return (a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32);
}

static scaled scale_double(double positive) {
  int exponent = decimal_exponent(positive);
  const power *factor = power_of_ten(16 - exponent);
  uint64_t significand = bits_of(positive) << 11 | UINT64_C(1) << 63;
  uint64_t low_part = significand * factor->high;
  uint64_t low = low_part + high_product(significand, factor->low);
  uint64_t high = high_product(significand, factor->high) + (low < low_part);
  int shift = 62 - binary_exponent(positive) - factor->exponent;
  uint64_t whole = high >> shift;
  uint64_t fraction = high << (64 - shift) | low >> shift;
  double reach = (double)(int64_t)whole / (double)(int64_t)(significand >> 10);
  return (scaled){whole,    (double)(int64_t)(fraction >> 11) * 0x1p-53,
                  reach,    is_power_of_two(positive) ? reach / 2 : reach,
                  exponent, false};
}

typedef enum verdict { READS_BACK, TOO_FAR, TOO_CLOSE_TO_CALL } verdict;

/* Rounds to a multiple of `step`, and stores which multiple. */
static inline verdict try_step(const scaled *number, unsigned step, uint64_t *digits) {
  double below = (double)(int)(number->whole % step) + number->fraction;
  double above = step - below;
  *digits = number->whole / step;
  bool goes_up = above < below || (above == below && *digits % 2);
  double spare = goes_up ? number->reach_up - above : number->reach_down - below;
  bool is_unsure_of_side = !number->is_exact && fabs(above - below) < margin;
  if (spare < -margin && !is_unsure_of_side)
    return TOO_FAR;
  *digits += goes_up;
  return spare > margin && !is_unsure_of_side ? READS_BACK : TOO_CLOSE_TO_CALL;
}

static bool shorten(const scaled *number, bool single, decimal *result) {
  int most_digits = single ? 9 : 17;
  *result = (decimal){.precision = most_digits - 3, .exponent = number->exponent};
  verdict found = single ? try_step(number, 1000, &result->digits) : TOO_FAR;
  for (unsigned step = 100; step && found == TOO_FAR; step /= 10) {
    result->precision++;
    found = try_step(number, step, &result->digits);
  }
  /* Next to a power of ten, the count of digits may be one off. */
  uint64_t least = (uint64_t)(int64_t)power_of_ten(result->precision - 1)->nearest;
  if (result->digits == least * 10) {
    result->digits = least;
    result->exponent++;
  }
  return found == READS_BACK && result->digits >= least && result->digits < least * 10;
}

static char *write_exponent(char *at, int exponent) {
  *at++ = 'e';
  *at++ = exponent < 0 ? '-' : '+';
  int size = ABS(exponent);
  if (size >= 100)
    *at++ = (char)('0' + size / 100);
  *at++ = (char)('0' + size / 10 % 10);
  *at++ = (char)('0' + size % 10);
  return at;
}

/* As %g does. Returns the end. */
static char *write_decimal(char *at, decimal number) {
  uint64_t all = number.digits * (uint64_t)(int64_t)power_of_ten(17 - number.precision)->nearest;
  uint64_t upper = all / 100000000;
  uint64_t middle = structdb_digits_of((uint32_t)(upper % 100000000));
  uint64_t last = structdb_digits_of((uint32_t)(all % 100000000));
  int count = 1 + (int)(last ? 8 + structdb_digits_count(last) : structdb_digits_count(middle));
  bool has_exponent = number.exponent < -4 || number.exponent >= number.precision;
  bool is_fraction = !has_exponent && number.exponent < 0;
  memset(at, '0', 8);
  char *first = at + (is_fraction ? 1 - number.exponent : 0);
  *first = (char)('0' + upper / 100000000);
  structdb_digits_write(first + 1, middle);
  structdb_digits_write(first + 9, last);
  if (is_fraction) {
    at[1] = '.';
    return first + count;
  }
  /* The digits after the point move up by one. */
  int before_point = has_exponent ? 1 : number.exponent + 1;
  if (before_point <= 8) {
    structdb_digits_write(at + before_point + 1, middle >> 8 * (before_point - 1));
    structdb_digits_write(at + 10, last);
  } else if (before_point <= 16) {
    structdb_digits_write(at + before_point + 1, last >> 8 * (before_point - 9));
  }
  at[before_point] = '.';
  at += count > before_point ? count + 1 : before_point;
  return has_exponent ? write_exponent(at, number.exponent) : at;
}

/* Returns NULL for a float that is not an everyday one. */
static char *write_everyday(char *at, float number) {
  uint32_t bits = 0;
  memcpy(&bits, &number, sizeof bits);
  if (!structdb_is_everyday(bits))
    return NULL;
  int exponent = structdb_everyday_exponent(bits);
  uint32_t nine = (uint32_t)structdb_everyday_round(bits, structdb_everyday_factor(exponent));
  *at = '-';
  return nine < 1000000000 ? structdb_everyday_write(at + (bits >> 31), nine / 100000000,
                                                     structdb_digits_of(nine % 100000000), exponent)
                           : NULL;
}

size_t structdb_shortest_text_by_trial(double number, bool single,
                                       char text[STRUCTDB_SHORTEST_BYTES]) {
  static const char *const formats[] = {"%.6g", "%.7g", "%.8g", "%.9g", "%.15g", "%.16g", "%.17g"};
  for (size_t i = single ? 0 : 4; i < G_N_ELEMENTS(formats); i++) {
    double back =
        g_ascii_strtod(g_ascii_formatd(text, STRUCTDB_SHORTEST_BYTES, formats[i], number), NULL);
    if (single ? (float)back == (float)number : back == number)
      break;
  }
  return strlen(text);
}

size_t structdb_shortest_text(double number, bool single, char text[STRUCTDB_SHORTEST_BYTES]) {
  g_once(&powers_once, make_powers, NULL);
  char *at = text;
  *at = '-';
  at += signbit(number) != 0;
  double positive = fabs(number);
  if (positive == 0) {
    memcpy(at, "0", 2);
    return (size_t)(at + 1 - text);
  }
  if (positive < 1e-299 || positive > 1e299)
    return structdb_shortest_text_by_trial(number, single, text);
  scaled whole = single ? scale_single(positive) : scale_double(positive);
  decimal shortest;
  if (!shorten(&whole, single, &shortest))
    return structdb_shortest_text_by_trial(number, single, text);
  at = write_decimal(at, shortest);
  *at = '\0';
  return (size_t)(at - text);
}

char *structdb_shortest_write_with_point(char at[STRUCTDB_SHORTEST_BYTES], double number,
                                         bool single) {
  char *end = single ? write_everyday(at, (float)number) : NULL;
  if (end)
    return end;
  end = at + structdb_shortest_text(number, single, at);
  bool may_be_whole = fabs(number) < 1e17 && number == (double)(int64_t)number;
  return may_be_whole && !memchr(at, 'e', (size_t)(end - at)) ? g_stpcpy(end, ".0") : end;
}
