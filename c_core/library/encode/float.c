#include "library/encode/float.h"

void structdb_nearest_integer(const mpq_t number, mpz_t integer) {
  mpz_t rest;
  mpz_init(rest);
  mpz_fdiv_qr(integer, rest, mpq_numref(number), mpq_denref(number));
  mpz_mul_2exp(rest, rest, 1);
  int against_half = mpz_cmp(rest, mpq_denref(number));
  if (against_half > 0 || (against_half == 0 && mpz_odd_p(integer)))
    mpz_add_ui(integer, integer, 1);
  mpz_clear(rest);
}

static void shift(mpq_t result, const mpq_t number, long places) {
  if (places >= 0)
    mpq_mul_2exp(result, number, (mp_bitcnt_t)places);
  else
    mpq_div_2exp(result, number, (mp_bitcnt_t)-places);
}

static long point_of(structdb_float_format format) {
  return (long)format.fraction_bits - format.explicit_one;
}

static long least_exponent(structdb_float_format format) {
  return 2 - (1L << (format.exponent_bits - 1));
}

/* Stores the significand, and returns the exponent. A subnormal number has the least one. */
static long split(const mpq_t number, structdb_float_format format, mpz_t significand) {
  long exponent =
      (long)mpz_sizeinbase(mpq_numref(number), 2) - (long)mpz_sizeinbase(mpq_denref(number), 2);
  mpq_t scaled;
  mpq_init(scaled);
  shift(scaled, number, -exponent);
  exponent -= mpz_cmpabs(mpq_numref(scaled), mpq_denref(scaled)) < 0;
  exponent = mpq_sgn(number) ? MAX(exponent, least_exponent(format)) : least_exponent(format);
  shift(scaled, number, point_of(format) - exponent);
  structdb_nearest_integer(scaled, significand);
  mpq_clear(scaled);
  return exponent;
}

void structdb_float_round(mpq_t number, structdb_float_format format) {
  mpz_t significand;
  mpz_init(significand);
  long exponent = split(number, format, significand);
  mpq_set_z(number, significand);
  shift(number, number, exponent - point_of(format));
  mpz_clear(significand);
}

/* `bits` has the significand, with its leading one. */
static void add_sign_and_exponent(bool is_negative, long biased, structdb_float_format format,
                                  mpz_t bits) {
  mpz_tdiv_r_2exp(bits, bits, format.fraction_bits);
  biased |= (long)is_negative << format.exponent_bits;
  for (unsigned i = 0; i <= format.exponent_bits; i++)
    if (biased >> i & 1)
      mpz_setbit(bits, format.fraction_bits + i);
}

static long top_exponent(structdb_float_format format) {
  return (1L << format.exponent_bits) - 1;
}

bool structdb_float_pack(const mpq_t number, bool is_negative, structdb_float_format format,
                         mpz_t bits) {
  long exponent = split(number, format, bits);
  mpz_abs(bits, bits);
  long biased = exponent - least_exponent(format) + mpz_tstbit(bits, (mp_bitcnt_t)point_of(format));
  if (biased > top_exponent(format) - format.has_specials)
    return false;
  add_sign_and_exponent(is_negative, biased, format, bits);
  return true;
}

void structdb_float_pack_special(bool is_nan, bool is_negative, structdb_float_format format,
                                 mpz_t bits) {
  mpz_set_ui(bits, is_nan ? 3 : 2);
  mpz_mul_2exp(bits, bits, (mp_bitcnt_t)point_of(format) - 1);
  add_sign_and_exponent(is_negative, top_exponent(format), format, bits);
}
