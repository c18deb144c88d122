#include "library/base/ratio.h"

#include <stdlib.h>
#include <string.h>

static bool parse_decimal(const char *text, mpq_t number) {
  static GRegex *shape;
  if (g_once_init_enter(&shape))
    g_once_init_leave(
        &shape,
        g_regex_new("^(-?)(?=\\.?\\d)(\\d{0,400})\\.?(\\d{0,400})(?:[eE]([-+]?\\d{1,4}))?\\z",
                    G_REGEX_RAW, 0, NULL));
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(shape, text, 0, &match))
    return false;
  g_auto(GStrv) parts = g_match_info_fetch_all(match);
  g_autofree char *digits = g_strconcat(parts[1], parts[2], parts[3], NULL);
  long exponent = (parts[4] ? strtol(parts[4], NULL, 10) : 0) - (long)strlen(parts[3]);
  mpz_set_str(mpq_numref(number), digits, 10);
  mpz_ui_pow_ui(mpq_denref(number), 10, (unsigned long)labs(exponent));
  if (exponent > 0) {
    mpz_mul(mpq_numref(number), mpq_numref(number), mpq_denref(number));
    mpz_set_ui(mpq_denref(number), 1);
  }
  mpq_canonicalize(number);
  return true;
}

bool structdb_ratio_parse(const char *text, mpq_t ratio) {
  g_auto(GStrv) parts = g_strsplit(text, "/", 2);
  if (!parts[0] || !parse_decimal(parts[0], ratio))
    return false;
  if (!parts[1])
    return true;
  mpq_t divisor;
  mpq_init(divisor);
  bool ok = parse_decimal(parts[1], divisor) && mpq_sgn(divisor);
  if (ok)
    mpq_div(ratio, ratio, divisor);
  mpq_clear(divisor);
  return ok;
}

/* The digits end if the denominator has no factors but 2 and 5. */
static bool count_decimals(const mpq_t ratio, unsigned long *decimals) {
  mpz_t rest;
  mpz_init(rest);
  unsigned long twos = mpz_scan1(mpq_denref(ratio), 0);
  unsigned long fives = 0;
  mpz_tdiv_q_2exp(rest, mpq_denref(ratio), twos);
  for (; mpz_divisible_ui_p(rest, 5); fives++)
    mpz_divexact_ui(rest, rest, 5);
  bool ends = mpz_cmp_ui(rest, 1) == 0;
  mpz_clear(rest);
  *decimals = MAX(twos, fives);
  return ends;
}

char *structdb_ratio_decimal(const mpq_t ratio) {
  unsigned long decimals = 0;
  if (!count_decimals(ratio, &decimals))
    return NULL;
  mpz_t whole;
  mpz_init(whole);
  mpz_ui_pow_ui(whole, 10, decimals);
  mpz_mul(whole, whole, mpq_numref(ratio));
  mpz_divexact(whole, whole, mpq_denref(ratio));
  mpz_abs(whole, whole);
  g_autofree char *digits = mpz_get_str(g_malloc(mpz_sizeinbase(whole, 10) + 2), 10, whole);
  mpz_clear(whole);
  GString *text = g_string_new(digits);
  while (text->len <= decimals)
    g_string_prepend_c(text, '0');
  if (decimals)
    g_string_insert_c(text, (gssize)(text->len - decimals), '.');
  return g_string_free(g_string_prepend(text, mpq_sgn(ratio) < 0 ? "-" : ""), FALSE);
}

char *structdb_ratio_text(const mpq_t ratio) {
  char *decimal = structdb_ratio_decimal(ratio);
  if (decimal)
    return decimal;
  size_t size_bytes =
      mpz_sizeinbase(mpq_numref(ratio), 10) + mpz_sizeinbase(mpq_denref(ratio), 10) + 3;
  return mpq_get_str(g_malloc(size_bytes), 10, ratio);
}

char *structdb_ratio_canonical(const char *text) {
  mpq_t ratio;
  mpq_init(ratio);
  char *canonical = NULL;
  if (structdb_ratio_parse(text, ratio))
    canonical = structdb_ratio_text(ratio);
  mpq_clear(ratio);
  return canonical;
}

static bool apply(mpq_t left, char sign, const mpq_t right) {
  if (sign == '+')
    mpq_add(left, left, right);
  else if (sign == '-')
    mpq_sub(left, left, right);
  else if (sign == '*')
    mpq_mul(left, left, right);
  else if (sign == '/' && mpq_sgn(right))
    mpq_div(left, left, right);
  else
    return false;
  return true;
}

char *structdb_ratio_combine(const char *left, char sign, const char *right) {
  mpq_t result;
  mpq_t operand;
  mpq_inits(result, operand, (mpq_ptr)NULL);
  bool has_operands = structdb_ratio_parse(left, result) && structdb_ratio_parse(right, operand);
  char *text = has_operands && apply(result, sign, operand) ? structdb_ratio_text(result) : NULL;
  mpq_clears(result, operand, (mpq_ptr)NULL);
  return text;
}
