#include "frontend/comments/value.h"

#include <string.h>

static const char signs[] = "+-*/%&|^<>?:=!";

static const char *skip_spaces(const char *at) {
  return at + strspn(at, " ");
}

size_t structdb_key_bytes(const char *at) {
  size_t length = strspn(at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
  const char *equals = skip_spaces(at + length);
  return *equals == '=' && equals[1] != '=' ? length : 0;
}

static bool is_character(const char *at) {
  return at[0] == '\'' && at[1] && at[2] == '\'';
}

/* Up to a space, a comma or a semicolon that is outside parentheses, less any final full stop. */
static const char *word_end(const char *at) {
  const char *start = at;
  for (int depth = 0; *at && (depth || !strchr(" ,;)", *at)); at += is_character(at) ? 3 : 1)
    depth += (*at == '(') - (*at == ')');
  while (at > start && at[-1] == '.')
    at--;
  return at;
}

const char *structdb_value_take_word(const char *at, GString *value) {
  at = skip_spaces(at);
  const char *closing = *at == '"' || *at == '\'' ? strchr(at + 1, *at) : NULL;
  const char *start = closing ? at + 1 : at;
  const char *end = closing ? closing : word_end(at);
  if (!closing && structdb_key_bytes(at))
    end = start;
  g_string_append_len(g_string_truncate(value, 0), start, end - start);
  return closing ? closing + 1 : end;
}

static bool is_plain_word(const char *at, const char *end) {
  return end > at && at + strspn(at, G_CSET_a_2_z G_CSET_A_2_Z "'-") >= end;
}

/* In "id=5 - the motor" and "id=5 - 3 samples", the dash is the sentence's. */
static bool is_prose(const char *operand, const structdb_names *names) {
  const char *end = word_end(operand);
  g_autofree char *word = g_strndup(operand, (size_t)(end - operand));
  if (structdb_key_bytes(operand))
    return true;
  if (is_plain_word(operand, end) && strpbrk(word, G_CSET_a_2_z)) {
    g_autofree char *value = names->evaluate(names->context, word);
    return !value;
  }
  const char *next = skip_spaces(end);
  return g_ascii_isdigit(*operand) && g_ascii_islower(*next) && !structdb_key_bytes(next);
}

/* Where the expression goes on after the word that ends at `end`; else NULL. */
static const char *next_operand(const char *end, const structdb_names *names) {
  const char *sign = skip_spaces(end);
  if (sign == end || !*sign)
    return NULL;
  if (strchr("+-*/%&|^<>?", end[-1]))
    return structdb_key_bytes(sign) ? NULL : sign;
  size_t sign_bytes = strspn(sign, signs);
  const char *operand = skip_spaces(sign + sign_bytes);
  if (!sign_bytes || !*operand || g_str_has_prefix(sign, "--") || g_str_has_prefix(sign, "->"))
    return NULL;
  return *sign == '-' && is_prose(operand, names) ? NULL : operand;
}

const char *structdb_value_take_expression(const char *at, const structdb_names *names,
                                           GString *value) {
  at = skip_spaces(at);
  const char *end = structdb_key_bytes(at) ? at : word_end(at);
  for (const char *operand; end > at && (operand = next_operand(end, names));)
    end = word_end(operand);
  g_string_append_len(g_string_truncate(value, 0), at, end - at);
  return end;
}

const char *structdb_value_next_item(const char *at) {
  if (*at != ',')
    return NULL;
  const char *next = skip_spaces(at + 1);
  return *next && !structdb_key_bytes(next) ? next : NULL;
}
