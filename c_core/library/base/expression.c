#include "library/base/expression.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum { MAX_DEPTH = 100 };

typedef enum operation {
  NUMBER,
  NAME,
  CHOOSE,
  NEGATE,
  INVERT,
  NOT,
  TO_SIGNED,
  TO_UNSIGNED,
  OR_ELSE,
  AND_THEN,
  OR,
  XOR,
  AND,
  EQUAL,
  UNEQUAL,
  AT_MOST,
  AT_LEAST,
  LESS,
  GREATER,
  SHIFT_LEFT,
  SHIFT_RIGHT,
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  REMAINDER
} operation;

typedef struct structdb_term {
  operation operation;
  int64_t number; /* or a name's index, or a cast's width */
  const struct structdb_term *operands[3];
} term;

typedef struct binary {
  const char *sign;
  int precedence;
  operation operation;
} binary;

/* A sign that starts another comes after it. */
static const binary binaries[] = {
    {"||", 1, OR_ELSE},     {"&&", 2, AND_THEN}, {"|", 3, OR},        {"^", 4, XOR},
    {"&", 5, AND},          {"==", 6, EQUAL},    {"!=", 6, UNEQUAL},  {"<<", 8, SHIFT_LEFT},
    {">>", 8, SHIFT_RIGHT}, {"<=", 7, AT_MOST},  {">=", 7, AT_LEAST}, {"<", 7, LESS},
    {">", 7, GREATER},      {"+", 9, ADD},       {"-", 9, SUBTRACT},  {"*", 10, MULTIPLY},
    {"/", 10, DIVIDE},      {"%", 10, REMAINDER}};

typedef struct parser {
  const char *at;
  structdb_expression *result;
  structdb_arena *arena;
  unsigned depth;
  GError **error;
} parser;

static const term *parse_choice(parser *self);
static const term *parse_operand(parser *self);

static const term *expected(parser *self, const char *what) {
  if (*self->at)
    structdb_error_set_as(self->error, STRUCTDB_ERROR_MALFORMED, "expected %s at '%s'", what,
                          self->at);
  else
    structdb_error_set_as(self->error, STRUCTDB_ERROR_MALFORMED, "expected %s at its end", what);
  return NULL;
}

static const term *make(parser *self, term made) {
  return structdb_arena_copy(self->arena, &made, 1, sizeof made);
}

static void skip_spaces(parser *self) {
  while (g_ascii_isspace(*self->at))
    self->at++;
}

static bool take(parser *self, const char *sign) {
  skip_spaces(self);
  if (!g_str_has_prefix(self->at, sign))
    return false;
  self->at += strlen(sign);
  return true;
}

static size_t word_bytes(const char *text) {
  return g_ascii_isdigit(*text) ? 0 : strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_$");
}

size_t structdb_expression_path_bytes(const char *text) {
  const char *at = text + word_bytes(text);
  while (at > text) {
    size_t digits = *at == '[' ? strspn(at + 1, G_CSET_DIGITS) : 0;
    if (digits && at[digits + 1] == ']')
      at += digits + 2;
    else if (*at == '.' && word_bytes(at + 1))
      at += 1 + word_bytes(at + 1);
    else
      break;
  }
  return (size_t)(at - text);
}

static const term *parse_name(parser *self, size_t length) {
  g_autofree char *path = g_strndup(self->at, length);
  structdb_expression *result = self->result;
  size_t index = 0;
  while (index < result->name_count && strcmp(result->names[index], path) != 0)
    index++;
  if (index == STRUCTDB_MAX_EXPRESSION_NAMES) {
    structdb_error_set_as(self->error, STRUCTDB_ERROR_LIMIT,
                          "it has more than the limit of %d names", STRUCTDB_MAX_EXPRESSION_NAMES);
    return NULL;
  }
  if (index == result->name_count)
    result->names[result->name_count++] = structdb_arena_text(self->arena, path);
  self->at += length;
  return make(self, (term){.operation = NAME, .number = (int64_t)index});
}

static const term *parse_number(parser *self) {
  bool is_binary =
      self->at[0] == '0' && g_ascii_tolower(self->at[1]) == 'b' && g_ascii_isdigit(self->at[2]);
  char *end = NULL;
  errno = 0;
  uint64_t number = g_ascii_strtoull(self->at + (is_binary ? 2 : 0), &end, is_binary ? 2 : 0);
  end += strspn(end, "uUlL");
  if (errno || g_ascii_isalnum(*end) || *end == '.')
    return expected(self, "an integer of up to 64 bits");
  self->at = end;
  return make(self, (term){.operation = NUMBER, .number = (int64_t)number});
}

static const term *parse_unary(parser *self, operation which, int64_t width_bits) {
  const term *operand = parse_operand(self);
  return operand ? make(self, (term){which, width_bits, {operand}}) : NULL;
}

/* The opening parenthesis has been taken. */
static const term *parse_cast_or_group(parser *self) {
  for (int width_bits = 8; width_bits <= 64; width_bits *= 2) {
    char name[16];
    g_snprintf(name, sizeof name, "uint%d_t)", width_bits);
    if (take(self, name))
      return parse_unary(self, TO_UNSIGNED, width_bits);
    if (take(self, name + 1))
      return parse_unary(self, TO_SIGNED, width_bits);
  }
  const term *inner = parse_choice(self);
  if (!inner)
    return NULL;
  return take(self, ")") ? inner : expected(self, "')'");
}

static bool is_character(const char *at) {
  return at[0] == '\'' && g_ascii_isprint(at[1]) && at[1] != '\\' && at[2] == '\'';
}

static const term *parse_any_operand(parser *self) {
  if (take(self, "("))
    return parse_cast_or_group(self);
  if (take(self, "+"))
    return parse_operand(self);
  if (take(self, "-"))
    return parse_unary(self, NEGATE, 0);
  if (take(self, "~"))
    return parse_unary(self, INVERT, 0);
  if (take(self, "!"))
    return parse_unary(self, NOT, 0);
  if (g_ascii_isdigit(*self->at))
    return parse_number(self);
  if (is_character(self->at)) {
    self->at += 3;
    return make(self, (term){.operation = NUMBER, .number = (unsigned char)self->at[-2]});
  }
  size_t length = structdb_expression_path_bytes(self->at);
  return length ? parse_name(self, length) : expected(self, "a number or a name");
}

static const term *parse_nested(parser *self, const term *(*parse)(parser *)) {
  if (++self->depth > MAX_DEPTH) {
    structdb_error_set_as(self->error, STRUCTDB_ERROR_LIMIT,
                          "it nests deeper than the limit of %d levels", MAX_DEPTH);
    return NULL;
  }
  const term *parsed = parse(self);
  self->depth--;
  return parsed;
}

static const term *parse_operand(parser *self) {
  return parse_nested(self, parse_any_operand);
}

static const binary *next_binary(parser *self) {
  skip_spaces(self);
  for (size_t i = 0; i < G_N_ELEMENTS(binaries); i++)
    if (g_str_has_prefix(self->at, binaries[i].sign))
      return &binaries[i];
  return NULL;
}

static const term *parse_binaries(parser *self, int least_precedence) {
  const term *left = parse_operand(self);
  while (left) {
    const binary *next = next_binary(self);
    if (!next || next->precedence < least_precedence)
      break;
    self->at += strlen(next->sign);
    const term *right = parse_binaries(self, next->precedence + 1);
    left = right ? make(self, (term){next->operation, 0, {left, right}}) : NULL;
  }
  return left;
}

static const term *parse_choice(parser *self) {
  const term *condition = parse_binaries(self, 0);
  if (!condition || !take(self, "?"))
    return condition;
  const term *first = parse_nested(self, parse_choice);
  if (!first)
    return NULL;
  const term *second = take(self, ":") ? parse_nested(self, parse_choice) : expected(self, "':'");
  return second ? make(self, (term){CHOOSE, 0, {condition, first, second}}) : NULL;
}

const structdb_expression *structdb_expression_parse(const char *text, structdb_arena *arena,
                                                     GError **error) {
  if (strlen(text) > STRUCTDB_MAX_EXPRESSION_BYTES) {
    structdb_error_set_as(error, STRUCTDB_ERROR_LIMIT,
                          "an expression is beyond the limit of %d characters",
                          STRUCTDB_MAX_EXPRESSION_BYTES);
    return NULL;
  }
  structdb_expression *result = structdb_arena_alloc(arena, 1, sizeof *result);
  parser self = {text, result, arena, 0, error};
  result->root = parse_choice(&self);
  if (result->root && *self.at)
    result->root = expected(&self, "an operator");
  if (!result->root)
    g_prefix_error(error, "'%s' is not an integer expression: ", text);
  return result->root ? result : NULL;
}

bool structdb_expression_is_name(const structdb_expression *expression) {
  return expression->root->operation == NAME;
}

static void write_words(GString *words, const term *each) {
  static const char *const others[] = {
      [CHOOSE] = "?", [NEGATE] = "negate", [INVERT] = "~", [NOT] = "!"};
  if (each->operation == NUMBER)
    g_string_append_printf(words, "#%" PRIx64 " ", (uint64_t)each->number);
  else if (each->operation == NAME)
    g_string_append_printf(words, "$%" PRId64 " ", each->number + 1);
  else if (each->operation == TO_SIGNED || each->operation == TO_UNSIGNED)
    g_string_append_printf(words, "%sint%" PRId64 " ", each->operation == TO_SIGNED ? "" : "u",
                           each->number);
  else if (each->operation <= NOT)
    g_string_append_printf(words, "%s ", others[each->operation]);
  for (size_t i = 0; i < G_N_ELEMENTS(binaries); i++)
    if (binaries[i].operation == each->operation)
      g_string_append_printf(words, "%s ", binaries[i].sign);
  for (size_t i = 0; i < G_N_ELEMENTS(each->operands) && each->operands[i]; i++)
    write_words(words, each->operands[i]);
}

char *structdb_expression_words(const structdb_expression *expression) {
  GString *words = g_string_new(NULL);
  write_words(words, expression->root);
  return g_strchomp(g_string_free(words, FALSE));
}

typedef struct evaluator {
  const int64_t *values;
  bool failed;
} evaluator;

static int64_t shift(evaluator *self, operation which, int64_t left, int64_t right) {
  if (right < 0 || right > 63) {
    self->failed = true;
    return 0;
  }
  return which == SHIFT_LEFT ? (int64_t)((uint64_t)left << right) : left >> right;
}

static int64_t divide(evaluator *self, operation which, int64_t left, int64_t right) {
  if (!right || (left == INT64_MIN && right == -1)) {
    self->failed = true;
    return 0;
  }
  return which == DIVIDE ? left / right : left % right;
}

static int64_t combine(evaluator *self, operation which, int64_t left, int64_t right) {
  switch (which) {
  case OR: return left | right;
  case XOR: return left ^ right;
  case AND: return left & right;
  case EQUAL: return left == right;
  case UNEQUAL: return left != right;
  case AT_MOST: return left <= right;
  case AT_LEAST: return left >= right;
  case LESS: return left < right;
  case GREATER: return left > right;
  case ADD: return (int64_t)((uint64_t)left + (uint64_t)right);
  case SUBTRACT: return (int64_t)((uint64_t)left - (uint64_t)right);
  case MULTIPLY: return (int64_t)((uint64_t)left * (uint64_t)right);
  case SHIFT_LEFT:
  case SHIFT_RIGHT: return shift(self, which, left, right);
  default: return divide(self, which, left, right);
  }
}

static int64_t cast(const term *conversion, int64_t value) {
  int64_t spare_bits = 64 - conversion->number;
  uint64_t raised = (uint64_t)value << spare_bits;
  return conversion->operation == TO_SIGNED ? (int64_t)raised >> spare_bits
                                            : (int64_t)(raised >> spare_bits);
}

static int64_t evaluate(evaluator *self, const term *each) {
  if (each->operation == NUMBER)
    return each->number;
  if (each->operation == NAME)
    return self->values[each->number];
  int64_t first = evaluate(self, each->operands[0]);
  switch (each->operation) {
  case CHOOSE: return evaluate(self, each->operands[first ? 1 : 2]);
  case NEGATE: return (int64_t)(0 - (uint64_t)first);
  case INVERT: return ~first;
  case NOT: return !first;
  case TO_SIGNED:
  case TO_UNSIGNED: return cast(each, first);
  case OR_ELSE: return first || evaluate(self, each->operands[1]);
  case AND_THEN: return first && evaluate(self, each->operands[1]);
  default: return combine(self, each->operation, first, evaluate(self, each->operands[1]));
  }
}

bool structdb_expression_evaluate(const structdb_expression *expression, const int64_t *values,
                                  int64_t *result) {
  evaluator self = {values, false};
  *result = evaluate(&self, expression->root);
  return !self.failed;
}
