#include "library/expression/names.h"
#include "library/expression/path.h"
#include "library/expression/reader.h"

#include <string.h>

enum { MAX_DEPTH = 100 };

typedef struct operator_row {
  const char *sign;
  structdb_operation operation;
  int precedence;
} operator_row;

/* A sign that starts another comes after it. */
static const operator_row binaries[] = {
    {"||", STRUCTDB_OP_OR_ELSE, 1},     {"&&", STRUCTDB_OP_AND_THEN, 2},
    {"|", STRUCTDB_OP_OR, 3},           {"^", STRUCTDB_OP_XOR, 4},
    {"&", STRUCTDB_OP_AND, 5},          {"==", STRUCTDB_OP_EQUAL, 6},
    {"!=", STRUCTDB_OP_UNEQUAL, 6},     {"<<", STRUCTDB_OP_SHIFT_LEFT, 8},
    {">>", STRUCTDB_OP_SHIFT_RIGHT, 8}, {"<=", STRUCTDB_OP_AT_MOST, 7},
    {">=", STRUCTDB_OP_AT_LEAST, 7},    {"<", STRUCTDB_OP_LESS, 7},
    {">", STRUCTDB_OP_GREATER, 7},      {"+", STRUCTDB_OP_ADD, 9},
    {"-", STRUCTDB_OP_SUBTRACT, 9},     {"*", STRUCTDB_OP_MULTIPLY, 10},
    {"/", STRUCTDB_OP_DIVIDE, 10},      {"%", STRUCTDB_OP_REMAINDER, 10}};

static const structdb_term *parse_choice(structdb_reader *self);
static const structdb_term *parse_operand(structdb_reader *self);
static const structdb_term *parse_postfixes(structdb_reader *self, const structdb_term *term);

/* The length of the number at `at`, if it has a point or an exponent; else 0. */
static size_t fraction_bytes(const char *at) {
  char *end = NULL;
  g_ascii_strtod(at, &end);
  size_t whole_bytes = strspn(at, G_CSET_DIGITS);
  bool is_fraction = end > at + whole_bytes && (g_ascii_isdigit(*at) || *at == '.') &&
                     strchr(".eE", at[whole_bytes]);
  return is_fraction ? (size_t)(end - at) : 0;
}

static const structdb_term *parse_path(structdb_reader *self) {
  const char *path = structdb_reader_take_text(self, structdb_path_bytes(self->at));
  if (!path)
    return structdb_reader_expect(self, "a number or a name");
  structdb_expression *result = self->integer;
  size_t index = 0;
  while (index < result->name_count && strcmp(result->names[index], path) != 0)
    index++;
  if (index == STRUCTDB_MAX_EXPRESSION_NAMES)
    structdb_error_set_as(&self->error, STRUCTDB_ERROR_LIMIT,
                          "it has more than the limit of %d names", STRUCTDB_MAX_EXPRESSION_NAMES);
  else if (index == result->name_count)
    result->names[result->name_count++] = path;
  return structdb_term_make(self, (structdb_term){STRUCTDB_OP_NAME, {0}, (int64_t)index, path});
}

static const structdb_term *parse_variable(structdb_reader *self) {
  const char *name_start = self->at + structdb_file_prefix_bytes(self->at);
  const structdb_term *file = NULL;
  if (name_start > self->at) {
    const char *ends = structdb_reader_take(self, "'") ? "'" : ":";
    file = structdb_term_make(
        self, (structdb_term){.text = structdb_reader_take_text(self, strcspn(self->at, ends))});
    self->at = name_start;
  }
  const char *name =
      structdb_reader_take_text(self, structdb_qualified_name_bytes(structdb_reader_next(self)));
  return name ? structdb_term_make(self, (structdb_term){STRUCTDB_OP_NAME, {file}, 0, name})
              : structdb_reader_expect(self, "a variable");
}

/* Only over variables has C's comma a use. */
static const structdb_term *parse_sequence(structdb_reader *self) {
  const structdb_term *term = parse_choice(self);
  while (!self->integer && structdb_reader_take(self, ","))
    term = structdb_term_make(
        self, (structdb_term){STRUCTDB_OP_COMMA, {term, parse_choice(self)}, 0, ","});
  return term;
}

static const char *take_path(structdb_reader *self) {
  const char *path =
      structdb_reader_take_text(self, structdb_path_bytes(structdb_reader_next(self)));
  if (!path || strchr(path, '['))
    structdb_reader_expect(self, "a member's name");
  return path;
}

/* Takes the name and the '(' of a call, if they come next. `walk()::count` is a static. */
static bool take_call(structdb_reader *self, const char *name) {
  const char *start = self->at;
  if (structdb_reader_take_keyword(self, (const char *const[]){name, NULL}) &&
      structdb_reader_take(self, "(") && *structdb_reader_next(self) != ')')
    return true;
  self->at = start;
  return false;
}

static const structdb_term *parse_walk(structdb_reader *self) {
  const structdb_term *first = parse_choice(self);
  structdb_reader_need(self, ",");
  const char *path = take_path(self);
  structdb_reader_need(self, ")");
  return structdb_term_make(self, (structdb_term){STRUCTDB_OP_WALK, {first}, 0, path});
}

static const structdb_term *parse_member(structdb_reader *self, const structdb_term *record) {
  const char *name =
      structdb_reader_take_text(self, structdb_identifier_bytes(structdb_reader_next(self)));
  return name ? structdb_term_make(self, (structdb_term){STRUCTDB_OP_MEMBER, {record}, 0, name})
              : structdb_reader_expect(self, "a member's name");
}

static const structdb_term *make_zero(structdb_reader *self) {
  return structdb_term_make(self, (structdb_term){STRUCTDB_OP_NUMBER, {0}, 0, "0"});
}

/* The member's offset is found as C's offsetof does, from `&((TYPE *)0)->MEMBER`. */
static const structdb_term *parse_container(structdb_reader *self) {
  const structdb_term *inner = parse_choice(self);
  structdb_reader_need(self, ",");
  const structdb_term *type = structdb_reader_type(self, ",");
  if (!type)
    return structdb_reader_expect(self, "a type and a comma");
  const structdb_term *pointer =
      structdb_term_make(self, (structdb_term){STRUCTDB_OP_POINTER_TO, {type}, 0, NULL});

  const structdb_term *null = structdb_term_make(
      self, (structdb_term){STRUCTDB_OP_CAST, {make_zero(self), pointer}, 0, NULL});
  const structdb_term *record =
      structdb_term_make(self, (structdb_term){STRUCTDB_OP_DEREFERENCE, {null}, 0, NULL});
  const structdb_term *member = parse_postfixes(self, parse_member(self, record));
  structdb_reader_need(self, ")");
  const structdb_term *offset =
      structdb_term_make(self, (structdb_term){STRUCTDB_OP_ADDRESS, {member}, 0, NULL});
  return structdb_term_make(
      self, (structdb_term){STRUCTDB_OP_CONTAINER, {inner, pointer, offset}, 0, NULL});
}

static const structdb_term *parse_primary(structdb_reader *self) {
  const char *at = structdb_reader_next(self);
  if (!self->integer && structdb_file_prefix_bytes(at))
    return parse_variable(self);
  if (!self->integer && take_call(self, "walk"))
    return parse_walk(self);
  if (!self->integer && take_call(self, "container_of"))
    return parse_container(self);
  if (self->takes_fractions && fraction_bytes(at))
    return structdb_term_make(
        self, (structdb_term){STRUCTDB_OP_FRACTION,
                              {0},
                              0,
                              structdb_reader_take_text(
                                  self, fraction_bytes(at) +
                                            (!self->integer &&
                                             g_ascii_tolower(at[fraction_bytes(at)]) == 'f'))});
  if (g_ascii_isdigit(*at))
    return structdb_reader_number(self);
  if (at[0] == '\'' && g_ascii_isprint(at[1]) && at[1] != '\\' && at[2] == '\'')
    return structdb_term_make(
        self, (structdb_term){STRUCTDB_OP_NUMBER, {0}, at[1], structdb_reader_take_text(self, 3)});
  if (at[0] == '\'' && at[1] == '\\' && at[2] && strchr("0nrt\\'", at[2]) && at[3] == '\'') {
    const char *text = structdb_reader_take_text(self, 4);
    g_autofree char *plain = g_strcompress(text);
    return structdb_term_make(self, (structdb_term){STRUCTDB_OP_NUMBER, {0}, plain[1], text});
  }
  if (!structdb_reader_take(self, "("))
    return self->integer ? parse_path(self) : parse_variable(self);
  const structdb_term *inner = parse_sequence(self);
  structdb_reader_need(self, ")");
  return inner;
}

/* After a '[': an index, a slice, or `*`. */
static const structdb_term *parse_subscript(structdb_reader *self, const structdb_term *array) {
  const char *start = self->at;
  if (structdb_reader_take(self, "*") && structdb_reader_take(self, "]"))
    return structdb_term_make(self, (structdb_term){STRUCTDB_OP_SLICE, {array}, 0, NULL});
  self->at = start;
  bool has_first = *structdb_reader_next(self) != ':' || self->at[1] == ':';
  const structdb_term *first = has_first ? parse_choice(self) : NULL;
  bool is_slice = structdb_reader_take(self, ":");
  const structdb_term *end =
      is_slice && *structdb_reader_next(self) != ']' ? parse_choice(self) : NULL;
  structdb_reader_need(self, "]");
  return structdb_term_make(
      self, (structdb_term){
                is_slice ? STRUCTDB_OP_SLICE : STRUCTDB_OP_INDEX, {array, first, end}, 0, NULL});
}

static const structdb_term *parse_members(structdb_reader *self, const structdb_term *record) {
  g_autoptr(GString) paths = g_string_new(NULL);
  do {
    const char *path = take_path(self);
    g_string_append_printf(paths, paths->len ? ",%s" : "%s", path ? path : "");
  } while (structdb_reader_take(self, ","));
  structdb_reader_need(self, "}");
  return structdb_term_make(
      self, (structdb_term){
                STRUCTDB_OP_MEMBERS, {record}, 0, structdb_arena_text(self->arena, paths->str)});
}

static const structdb_term *parse_postfixes(structdb_reader *self, const structdb_term *term) {
  while (term && !self->integer) {
    if (structdb_reader_take(self, "[")) {
      term = parse_subscript(self, term);
      continue;
    }
    if (structdb_reader_take(self, "->"))
      term = structdb_term_make(self, (structdb_term){STRUCTDB_OP_DEREFERENCE, {term}, 0, NULL});
    else if (!structdb_reader_take(self, "."))
      break;
    term = structdb_reader_take(self, "{") ? parse_members(self, term) : parse_member(self, term);
  }
  return term;
}

/* Returns NULL, and takes nothing, if no type in parentheses comes next. */
static const structdb_term *take_type(structdb_reader *self) {
  const char *start = self->at;
  const structdb_term *type =
      structdb_reader_take(self, "(") ? structdb_reader_type(self, ")") : NULL;
  self->at = type ? self->at : start;
  return type;
}

static const structdb_term *parse_size(structdb_reader *self) {
  const structdb_term *type = take_type(self);
  return structdb_term_make(
      self, (structdb_term){STRUCTDB_OP_SIZE, {type ? type : parse_operand(self)}, 0, NULL});
}

static const structdb_term *parse_cast(structdb_reader *self, const structdb_term *type) {
  if (!self->integer)
    return structdb_term_make(
        self, (structdb_term){STRUCTDB_OP_CAST, {parse_operand(self), type}, 0, NULL});
  if (!type->text || !self->is_type(NULL, type->text))
    return structdb_reader_expect(self, "a cast to intN_t or uintN_t");
  bool is_signed = *type->text == 'i';
  g_autofree char *word = g_strndup(type->text, strlen(type->text) - strlen("_t"));
  return structdb_term_make(
      self, (structdb_term){is_signed ? STRUCTDB_OP_TO_SIGNED : STRUCTDB_OP_TO_UNSIGNED,
                            {parse_operand(self)},
                            g_ascii_strtoll(strpbrk(word, G_CSET_DIGITS), NULL, 10),
                            structdb_arena_text(self->arena, word)});
}

static const structdb_term *parse_unary(structdb_reader *self, structdb_operation operation,
                                        const char *word) {
  return structdb_term_make(self, (structdb_term){operation, {parse_operand(self)}, 0, word});
}

static const structdb_term *parse_prefixed(structdb_reader *self) {
  if (!self->integer && (structdb_reader_take(self, "++") || structdb_reader_take(self, "--")))
    return structdb_reader_expect(self, "an expression that changes nothing");
  if (structdb_reader_take(self, "+"))
    return self->integer
               ? parse_operand(self)
               : structdb_term_make(
                     self, (structdb_term){
                               STRUCTDB_OP_ADD, {parse_operand(self), make_zero(self)}, 0, "+"});
  if (structdb_reader_take(self, "-"))
    return parse_unary(self, STRUCTDB_OP_NEGATE, "negate");
  if (structdb_reader_take(self, "~"))
    return parse_unary(self, STRUCTDB_OP_INVERT, "~");
  if (structdb_reader_take(self, "!"))
    return parse_unary(self, STRUCTDB_OP_NOT, "!");
  if (!self->integer && structdb_reader_take(self, "*"))
    return parse_unary(self, STRUCTDB_OP_DEREFERENCE, NULL);
  if (!self->integer && structdb_reader_take(self, "&"))
    return parse_unary(self, STRUCTDB_OP_ADDRESS, NULL);
  if (!self->integer && structdb_reader_take_keyword(self, (const char *const[]){"sizeof", NULL}))
    return parse_size(self);
  const structdb_term *type = take_type(self);
  return type ? parse_cast(self, type) : parse_postfixes(self, parse_primary(self));
}

static const structdb_term *parse_nested(structdb_reader *self,
                                         const structdb_term *(*parse)(structdb_reader *)) {
  if (++self->depth > MAX_DEPTH)
    structdb_error_set_as(&self->error, STRUCTDB_ERROR_LIMIT,
                          "it nests deeper than the limit of %d levels", MAX_DEPTH);
  const structdb_term *parsed = self->error ? NULL : parse(self);
  self->depth--;
  return parsed;
}

static const structdb_term *parse_operand(structdb_reader *self) {
  return parse_nested(self, parse_prefixed);
}

static const operator_row *next_binary(structdb_reader *self) {
  for (size_t i = 0; i < G_N_ELEMENTS(binaries); i++)
    if (g_str_has_prefix(structdb_reader_next(self), binaries[i].sign))
      return &binaries[i];
  return NULL;
}

static const structdb_term *parse_binaries(structdb_reader *self, int least_precedence) {
  const structdb_term *left = parse_operand(self);
  for (const operator_row *row = NULL;
       left && (row = next_binary(self)) && row->precedence >= least_precedence;) {
    self->at += strlen(row->sign);
    const structdb_term *right = parse_binaries(self, row->precedence + 1);
    left = structdb_term_make(self, (structdb_term){row->operation, {left, right}, 0, row->sign});
  }
  return left;
}

static const structdb_term *parse_choice(structdb_reader *self) {
  const structdb_term *condition = parse_binaries(self, 0);
  if (!structdb_reader_take(self, "?"))
    return condition;
  const structdb_term *first = parse_nested(self, parse_choice);
  structdb_reader_need(self, ":");
  const structdb_term *second = parse_nested(self, parse_choice);
  return structdb_term_make(
      self, (structdb_term){STRUCTDB_OP_CHOOSE, {condition, first, second}, 0, "?"});
}

static const structdb_term *parse_all(structdb_reader self, GError **error) {
  if (strlen(self.at) > STRUCTDB_MAX_EXPRESSION_BYTES)
    structdb_error_set_as(&self.error, STRUCTDB_ERROR_LIMIT,
                          "it is beyond the limit of %d characters", STRUCTDB_MAX_EXPRESSION_BYTES);
  const structdb_term *root = parse_sequence(&self);
  if (*structdb_reader_next(&self))
    structdb_reader_expect(&self, "an operator");
  if (!self.error)
    return root;
  g_propagate_error(error, self.error);
  return NULL;
}

static bool is_fixed_width(G_GNUC_UNUSED void *context, const char *name) {
  static const char *const names[] = {"int8_t", "int16_t", "int32_t", "int64_t", NULL};
  return g_strv_contains(names, name + (*name == 'u'));
}

static const structdb_expression *parse_over_paths(const char *text, bool takes_fractions,
                                                   structdb_arena *arena, GError **error) {
  structdb_expression *result = structdb_arena_alloc(arena, 1, sizeof *result);
  result->root = parse_all((structdb_reader){.at = text,
                                             .integer = result,
                                             .takes_fractions = takes_fractions,
                                             .is_type = is_fixed_width,
                                             .arena = arena},
                           error);
  if (!result->root)
    g_prefix_error(error, "'%.200s' is not %s: ", text,
                   takes_fractions ? "a condition" : "an integer expression");
  return result->root ? result : NULL;
}

const structdb_expression *structdb_expression_parse(const char *text, structdb_arena *arena,
                                                     GError **error) {
  return parse_over_paths(text, false, arena, error);
}

const structdb_expression *
structdb_expression_parse_condition(const char *text, structdb_arena *arena, GError **error) {
  return parse_over_paths(text, true, arena, error);
}

const structdb_term *structdb_expression_parse_c(const char *text, structdb_type_test *is_type,
                                                 void *context, structdb_arena *arena,
                                                 GError **error) {
  return parse_all((structdb_reader){.at = text,
                                     .takes_fractions = true,
                                     .is_type = is_type,
                                     .context = context,
                                     .arena = arena},
                   error);
}
