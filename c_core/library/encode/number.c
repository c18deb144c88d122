#include "library/encode/number.h"

#include "library/base/nearest.h"
#include "library/base/ratio.h"
#include "library/base/text.h"
#include "library/encode/float.h"
#include "library/model/lookup.h"

#include <string.h>

/* A scaled value may be off by this fraction of itself, as a power of two, and still count as
 * exact. That covers a few roundings of the double that it was worked out in. */
enum { SLACK_BITS = 50 };

#define HEXADECIMAL_DIGITS "0123456789abcdefABCDEF"

typedef struct reader {
  const structdb_node *node;
  const char *text;
  bool rounds;
  mpq_t number;         /* as it is given, and then as it is stored */
  mpq_t factor, offset; /* 1 and 0 if the node has no scale */
  GError **error;
} reader;

static bool is_all(const char *text, const char *characters) {
  return *text && !text[strspn(text, characters)];
}

static bool parse_literal(const char *text, mpq_t number) {
  const char *digits = text + (*text == '-');
  bool is_hexadecimal =
      !g_ascii_strncasecmp(digits, "0x", 2) && is_all(digits + 2, HEXADECIMAL_DIGITS);
  if (!is_hexadecimal && !is_all(digits, G_CSET_DIGITS))
    return structdb_ratio_parse(text, number);
  mpq_set_str(number, digits + (is_hexadecimal ? 2 : 0), is_hexadecimal ? 16 : 10);
  if (digits != text)
    mpq_neg(number, number);
  return true;
}

static bool parse_enumerator(const reader *self, const char *name, mpz_t value) {
  const structdb_type *type = self->node->enumeration->type;
  const structdb_item *item = structdb_enum_item(type, name);
  if (item) {
    mpz_import(value, 1, 1, sizeof item->value, 0, 0, &item->value);
    if (type->is_signed && mpz_tstbit(value, 63))
      mpz_cdiv_r_2exp(value, value, 64);
    return true;
  }
  structdb_nearest search = {.wanted = name};
  for (size_t i = 0; i < type->item_count; i++)
    structdb_nearest_offer(&search, type->items[i].name);
  g_autofree char *advice = structdb_nearest_advice(&search);
  return structdb_fail_as(self->error, STRUCTDB_ERROR_NOT_FOUND,
                          "'%s' has no enumerator '%.100s'%s", type->id, name, advice);
}

/* Names and numbers, joined by '|'. */
static bool parse_flags(reader *self) {
  g_auto(GStrv) words = g_strsplit(*self->text ? self->text : " ", "|", -1);
  mpq_t flag;
  mpq_init(flag);
  bool ok = true;
  for (char **word = words; ok && *word; word++) {
    bool is_integer = parse_literal(g_strstrip(*word), flag) && !mpz_cmp_ui(mpq_denref(flag), 1);
    ok = is_integer || parse_enumerator(self, *word, mpq_numref(flag));
    mpz_ior(mpq_numref(self->number), mpq_numref(self->number), mpq_numref(flag));
  }
  mpq_clear(flag);
  return ok;
}

static bool parse_number(reader *self) {
  if (!strcmp(self->text, "true") || !strcmp(self->text, "false")) {
    mpq_set_ui(self->number, *self->text == 't', 1);
    if (structdb_kind_is_integer(self->node->kind))
      return true;
  }
  if (structdb_text_looks_octal(self->text))
    return structdb_fail_as(self->error, STRUCTDB_ERROR_INVALID,
                            "'%.100s' could be octal or decimal; leave out the leading zero",
                            self->text);
  if (parse_literal(self->text, self->number))
    return true;
  mpq_set_ui(self->number, 0, 1);
  if (self->node->enumeration)
    return parse_flags(self);
  return structdb_fail_as(self->error, STRUCTDB_ERROR_INVALID, "'%.100s' is not a number",
                          self->text);
}

/* How a stored integer is shown. The caller frees the text. */
static char *shown_text(const reader *self, const mpz_t stored) {
  mpq_t shown;
  mpq_init(shown);
  mpq_set_z(shown, stored);
  mpq_mul(shown, shown, self->factor);
  mpq_add(shown, shown, self->offset);
  char *text = structdb_ratio_text(shown);
  mpq_clear(shown);
  return text;
}

static bool is_near_enough(const reader *self, const mpz_t stored) {
  if (self->rounds || !mpz_cmp_ui(mpq_denref(self->number), 1))
    return true;
  if (!self->node->scale)
    return false;
  mpq_t miss;
  mpq_t slack;
  mpq_inits(miss, slack, (mpq_ptr)NULL);
  mpq_div(slack, self->offset, self->factor);
  mpq_abs(slack, slack);
  mpq_abs(miss, self->number);
  mpq_add(slack, slack, miss);
  mpq_div_2exp(slack, slack, SLACK_BITS);
  mpq_set_z(miss, stored);
  mpq_sub(miss, miss, self->number);
  mpq_abs(miss, miss);
  bool is_near = mpq_cmp(miss, slack) <= 0;
  mpq_clears(miss, slack, (mpq_ptr)NULL);
  return is_near;
}

static bool check_range(const reader *self, const mpz_t stored) {
  const structdb_node *node = self->node;
  mpz_t least;
  mpz_t most;
  mpz_inits(least, most, (mpz_ptr)NULL);
  mpz_setbit(most, node->stored_kind == STRUCTDB_VALUE_BOOL
                       ? 1
                       : (mp_bitcnt_t)node->size_bits - node->is_signed);
  if (node->is_signed)
    mpz_neg(least, most);
  mpz_sub_ui(most, most, 1);
  bool fits = mpz_cmp(stored, least) >= 0 && mpz_cmp(stored, most) <= 0;
  if (!fits) {
    g_autofree char *from = shown_text(self, least);
    g_autofree char *to = shown_text(self, most);
    structdb_error_set_as(self->error, STRUCTDB_ERROR_INVALID,
                          "%.100s does not fit: the member holds %s to %s", self->text, from, to);
  }
  mpz_clears(least, most, (mpz_ptr)NULL);
  return fits;
}

static bool store_integer(const reader *self, mpz_t bits) {
  structdb_nearest_integer(self->number, bits);
  if (!check_range(self, bits))
    return false;
  if (!is_near_enough(self, bits)) {
    g_autofree char *nearest = shown_text(self, bits);
    return structdb_fail_as(
        self->error, STRUCTDB_ERROR_INVALID,
        "%.100s cannot be stored exactly; the nearest value is %s, which rounding would give",
        self->text, nearest);
  }
  mpz_fdiv_r_2exp(bits, bits, (mp_bitcnt_t)self->node->size_bits);
  return true;
}

static bool store_float(reader *self, mpz_t bits) {
  structdb_float_format format = structdb_float_format_of(self->node);
  int sign = mpq_sgn(self->number);
  bool is_negative = sign ? sign < 0 : *self->text == '-' && !self->node->scale;
  /* As in C, where a literal is a double before it is anything narrower. */
  if (self->node->size_bits < 64)
    structdb_float_round(self->number, structdb_binary64);
  structdb_float_round(self->number, format);
  bool vanished = sign && !mpq_sgn(self->number) && !self->rounds;
  if (!vanished && structdb_float_pack(self->number, is_negative, format, bits))
    return true;
  return structdb_fail_as(self->error, STRUCTDB_ERROR_INVALID,
                          "%.100s does not fit: it is too %s for a float of %u bits", self->text,
                          vanished ? "small" : "large", structdb_number_width_bits(self->node));
}

static bool is_special(const char *text) {
  return !strcmp(text, "NaN") || !strcmp(text + (*text == '-'), "Infinity");
}

static bool store_special(const reader *self, mpz_t bits) {
  const structdb_node *node = self->node;
  if (node->stored_kind != STRUCTDB_VALUE_FLOAT || !structdb_float_format_of(node).has_specials)
    return structdb_fail_as(self->error, STRUCTDB_ERROR_INVALID, "the member cannot hold %s",
                            self->text);
  bool is_nan = *self->text == 'N';
  bool is_negative = !is_nan && (*self->text == '-') != (mpq_sgn(self->factor) < 0);
  structdb_float_pack_special(is_nan, is_negative, structdb_float_format_of(node), bits);
  return true;
}

static bool store_bits(const reader *self, mpz_t bits) {
  const char *digits = self->text + strlen(STRUCTDB_BITS_PREFIX);
  unsigned width_bits = structdb_number_width_bits(self->node);
  if (is_all(digits, HEXADECIMAL_DIGITS) && !mpz_set_str(bits, digits, 16) &&
      mpz_sizeinbase(bits, 2) <= width_bits)
    return true;
  return structdb_fail_as(self->error, STRUCTDB_ERROR_INVALID,
                          "'%.100s' is not a hexadecimal number of up to %u bits", self->text,
                          width_bits);
}

static bool store(reader *self, mpz_t bits) {
  if (g_str_has_prefix(self->text, STRUCTDB_BITS_PREFIX))
    return store_bits(self, bits);
  if (!strcmp(self->text, "null")) {
    mpz_import(bits, 1, 1, sizeof self->node->none_bits, 0, 0, &self->node->none_bits);
    return self->node->has_none || structdb_fail_as(self->error, STRUCTDB_ERROR_INVALID,
                                                    "null is no value for a member with no none= "
                                                    "hint; give a number, or leave the member out");
  }
  if (!self->node->enumeration && is_special(self->text))
    return store_special(self, bits);
  if (!parse_number(self))
    return false;
  if (self->node->scale) {
    if (!mpq_sgn(self->factor))
      return structdb_fail_as(self->error, STRUCTDB_ERROR_INVALID,
                              "its scale is 0, so only a raw value can be given");
    mpq_sub(self->number, self->number, self->offset);
    mpq_div(self->number, self->number, self->factor);
  }
  return self->node->stored_kind == STRUCTDB_VALUE_FLOAT ? store_float(self, bits)
                                                         : store_integer(self, bits);
}

bool structdb_number_parse(const structdb_node *node, const char *text, bool rounds,
                           uint64_t words[2], GError **error) {
  reader self = {.node = node, .text = text, .rounds = rounds, .error = error};
  mpq_inits(self.number, self.factor, self.offset, (mpq_ptr)NULL);
  mpq_set_str(self.factor, node->scale ? node->scale->factor : "1", 10);
  mpq_set_str(self.offset, node->scale ? node->scale->offset : "0", 10);
  mpz_t bits;
  mpz_init(bits);
  bool ok = store(&self, bits);
  words[0] = words[1] = 0;
  if (ok)
    mpz_export(words, NULL, -1, sizeof *words, 0, 0, bits);
  mpz_clear(bits);
  mpq_clears(self.number, self.factor, self.offset, (mpq_ptr)NULL);
  bool may_be_none = !strcmp(text, "null") || g_str_has_prefix(text, STRUCTDB_BITS_PREFIX);
  if (ok && node->has_none && words[0] == node->none_bits && !may_be_none)
    return structdb_fail_as(
        error, STRUCTDB_ERROR_INVALID,
        "%.100s would be stored as the member's none= value; for that, give null", text);
  return ok;
}
