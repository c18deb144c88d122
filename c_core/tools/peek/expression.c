#include "tools/peek/expression.h"

#include "library/model/lookup.h"
#include "tools/peek/operators.h"
#include "tools/peek/scanner.h"
#include <errno.h>

enum { MAX_EXPRESSION_BYTES = 4096, MAX_DEPTH = 100 };

#define WORD "[\\w$\\x80-\\xff]+"
/* A part of a name may have a template's arguments, and a function's parentheses. */
#define PART "(?!\\d)" WORD "(?:<[^<>]*(?:<[^<>]*>[^<>]*)*>)?"
#define NAME "(?:::)?(?:" PART "(?:\\(\\))?::)*" PART
#define QUALIFIERS "(?:(?:const|volatile|restrict)\\b\\s*)*"

typedef struct parser {
  structdb_look *look;
  const structdb_linkage *linkage;
  structdb_scanner text;
  unsigned depth;
  GError **error;
} parser;

static bool parse_binary(parser *self, size_t level, structdb_object *object);

static bool take(parser *self, const char *pattern) {
  return structdb_scanner_take(&self->text, pattern);
}

static bool fail_to_parse(const parser *self, const char *wanted) {
  const char *rest = self->text.rest;
  return structdb_fail_as(self->error, STRUCTDB_ERROR_INVALID, "expected %s %s%s%s", wanted,
                          *rest ? "at '" : "at the end", rest, *rest ? "'" : "");
}

/* A literal has the first type that holds it, and a decimal one is signed unless it says not. */
static bool make_integer(parser *self, uint64_t number, bool may_be_signed, bool may_be_unsigned,
                         unsigned least_bits, structdb_object *object) {
  structdb_types *types = &self->look->types;
  unsigned width_bits = MAX(structdb_types_int_bits(types), least_bits);
  while (width_bits < 64 && number >> (width_bits - !may_be_unsigned))
    width_bits = MIN(width_bits * 2, 64);
  bool is_signed = may_be_signed && !(number >> (width_bits - 1));
  *object = (structdb_object){0};
  if (!structdb_peek_make(self->look, object, structdb_types_integer(types, width_bits, is_signed),
                          number, self->error))
    return false;
  object->is_literal = true;
  return true;
}

static bool parse_literal(parser *self, structdb_object *object) {
  const char *text = self->text.taken;
  char *end = NULL;
  errno = 0;
  uint64_t number = g_ascii_strtoull(text, &end, 0);
  g_autofree char *suffix = g_ascii_strdown(end, -1);
  if (errno || strspn(suffix, "ul") != strlen(suffix))
    return structdb_fail_as(self->error, STRUCTDB_ERROR_INVALID,
                            "'%s' is not an integer of up to 64 bits", text);
  bool is_unsigned = strchr(suffix, 'u');
  unsigned least_bits = strstr(suffix, "ll") ? 64
                        : strchr(suffix, 'l')
                            ? (unsigned)MAX(self->look->types.db->target.pointer_bits, 32)
                            : 0;
  return make_integer(self, number, !is_unsigned, is_unsigned || *text == '0', least_bits, object);
}

/* Fails unless the enumerators of that name have one value. */
static bool find_enumerator(const structdb_db *db, const char *name, uint64_t *value) {
  bool is_found = false;
  for (size_t i = 0; i < db->types->len; i++) {
    const structdb_type *type = structdb_db_type(db, i);
    for (const structdb_item *item = type->items;
         type->item_count && item < type->items + type->item_count; item++) {
      if (strcmp(item->name, name) != 0)
        continue;
      if (is_found && *value != item->value)
        return false;
      is_found = true;
      *value = item->value;
    }
  }
  return is_found;
}

static bool parse_name(parser *self, const char *file, structdb_object *object) {
  if (!take(self, NAME))
    return fail_to_parse(self, "a variable");
  structdb_types *types = &self->look->types;
  structdb_placed placed;
  uint64_t value = 0;
  if (!structdb_peek_find(types->db, self->linkage, file, self->text.taken, &placed, self->error)) {
    if (file || (*self->error)->code != STRUCTDB_ERROR_NOT_FOUND || placed.variable ||
        !find_enumerator(types->db, self->text.taken, &value))
      return false;
    g_clear_error(self->error);
    *object = (structdb_object){0};
    if ((int64_t)value < 0)
      return structdb_peek_make(self->look, object, structdb_types_integer(types, 64, true), value,
                                self->error);
    return make_integer(self, value, true, true, 0, object);
  }
  const structdb_variable *variable = placed.variable;
  *object = (structdb_object){.file = variable->holder.file,
                              .address = placed.symbol->address,
                              .symbol_bytes = placed.symbol->size_bytes};
  object->node =
      structdb_types_plan(types, structdb_variable_use(variable), object->file, self->error);
  return object->node != NULL;
}

static bool parse_primary(parser *self, structdb_object *object) {
  if (take(self, "\\("))
    return parse_binary(self, 0, object) && (take(self, "\\)") || fail_to_parse(self, "')'"));
  /* GDB's 'motor.c'::count, with or without the quotes. */
  if (take(self, "'([^']+)'\\s*::?") || take(self, "((?:[\\w.+-]+/)*[\\w.-]+\\.[ch]\\w{0,2})::?")) {
    g_autofree char *file = g_strdup(self->text.taken);
    return parse_name(self, file, object);
  }
  return take(self, "\\d\\w*") ? parse_literal(self, object) : parse_name(self, NULL, object);
}

static bool parse_member(parser *self, structdb_object *object) {
  return take(self, WORD) ? structdb_peek_member(object, self->text.taken, self->error)
                          : fail_to_parse(self, "a member's name");
}

static bool parse_index(parser *self, structdb_object *object) {
  structdb_object index;
  return parse_binary(self, 0, &index) && (take(self, "\\]") || fail_to_parse(self, "']'")) &&
         structdb_peek_index(self->look, object, &index, self->error);
}

static bool parse_postfix(parser *self, structdb_object *object) {
  bool ok = parse_primary(self, object);
  while (ok && take(self, "->|\\.|\\[")) {
    if (*self->text.taken == '[')
      ok = parse_index(self, object);
    else
      ok = (*self->text.taken == '.' ||
            structdb_peek_dereference(self->look, object, self->error)) &&
           parse_member(self, object);
  }
  return ok;
}

/* Takes "(" and the type's name, if a cast starts here. A lone name must be known as a type. */
static bool take_cast_start(parser *self) {
  if (take(self, "\\(\\s*" QUALIFIERS "((?:struct|union|enum)\\s+" NAME
                 "(?:#\\w+)?|(?:(?:signed|unsigned|char|short|int|long|float|double|void|_Bool)"
                 "\\b\\s*)+)") ||
      take(self, "\\(\\s*" QUALIFIERS "(" NAME ")(?=\\s*" QUALIFIERS "(?:(?:\\*\\s*" QUALIFIERS
                 ")+\\)|\\**\\s*\\(\\s*\\*\\s*\\)))"))
    return true;
  const char *start = self->text.rest;
  if (take(self, "\\(\\s*(" NAME ")(?=\\s*\\)\\s*[\\w(*&'-])") &&
      structdb_types_named(&self->look->types, self->text.taken, NULL)) {
    structdb_placed placed;
    if (!structdb_peek_find(self->look->types.db, self->linkage, NULL, self->text.taken, &placed,
                            NULL))
      return true;
  }
  self->text.rest = start;
  return false;
}

static const structdb_use *parse_bounds(parser *self, const structdb_use *element,
                                        unsigned levels) {
  if (levels == MAX_DEPTH || !take(self, "\\[\\s*(0[xX][[:xdigit:]]+|[1-9]\\d*)\\s*\\]"))
    return element;
  uint64_t count = g_ascii_strtoull(self->text.taken, NULL, 0);
  return structdb_types_array(&self->look->types, parse_bounds(self, element, levels + 1), count);
}

/* What follows take_cast_start: stars, and perhaps "(*)[N]". */
static const structdb_use *parse_cast_type(parser *self) {
  structdb_types *types = &self->look->types;
  g_auto(GStrv) words = g_regex_split_simple("\\s+", g_strstrip(self->text.taken), G_REGEX_RAW, 0);
  g_autofree char *name = g_strjoinv(" ", words);
  const structdb_use *use = structdb_types_named(types, name, self->error);
  if (!use)
    return NULL;
  while (take(self, QUALIFIERS "\\*"))
    use = structdb_types_pointer(types, use);
  if (take(self, QUALIFIERS "\\(\\s*\\*\\s*\\)"))
    use = structdb_types_pointer(types, parse_bounds(self, use, 0));
  return take(self, QUALIFIERS "\\)") || fail_to_parse(self, "the ')' of a cast") ? use : NULL;
}

static bool parse_unary(parser *self, structdb_object *object);

static bool parse_prefixed(parser *self, structdb_object *object) {
  if (take_cast_start(self)) {
    const structdb_use *use = parse_cast_type(self);
    return use && parse_unary(self, object) &&
           structdb_peek_cast(self->look, object, use, self->error);
  }
  if (take(self, "\\*"))
    return parse_unary(self, object) && structdb_peek_dereference(self->look, object, self->error);
  if (take(self, "&"))
    return parse_unary(self, object) && structdb_peek_address(self->look, object, self->error);
  if (!take(self, "-"))
    return parse_postfix(self, object);
  structdb_object right;
  return parse_unary(self, &right) && make_integer(self, 0, true, false, 0, object) &&
         structdb_peek_combine(self->look, object, '-', &right, self->error);
}

static bool parse_unary(parser *self, structdb_object *object) {
  if (self->depth++ == MAX_DEPTH)
    return structdb_fail_as(self->error, STRUCTDB_ERROR_INVALID,
                            "it nests deeper than the limit of %d levels", MAX_DEPTH);
  bool ok = parse_prefixed(self, object);
  self->depth--;
  return ok;
}

static bool parse_binary(parser *self, size_t level, structdb_object *object) {
  static const char *const levels[] = {"\\|(?!\\|)", "&(?!&)", "<<|>>", "\\+(?!\\+)|-(?!-)",
                                       "[*/%]"};
  if (level == G_N_ELEMENTS(levels))
    return parse_unary(self, object);
  bool ok = parse_binary(self, level + 1, object);
  while (ok && take(self, levels[level])) {
    char sign = *self->text.taken;
    structdb_object right;
    ok = parse_binary(self, level + 1, &right) &&
         structdb_peek_combine(self->look, object, sign, &right, self->error);
  }
  return ok;
}

bool structdb_peek_evaluate(structdb_look *look, const structdb_linkage *linkage, const char *text,
                            structdb_object *object, GError **error) {
  if (strlen(text) > MAX_EXPRESSION_BYTES)
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                            "it is beyond the limit of %d characters", MAX_EXPRESSION_BYTES);
  parser self = {look, linkage, {text, NULL}, 0, error};
  bool ok =
      parse_binary(&self, 0, object) && (take(&self, "\\z") || fail_to_parse(&self, "an operator"));
  g_free(self.text.taken);
  return ok;
}
