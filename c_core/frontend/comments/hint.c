#include "frontend/comments/hint.h"

#include "frontend/comments/marks.h"
#include "frontend/comments/terms.h"
#include "frontend/comments/value.h"
#include "library/base/nearest.h"
#include "library/base/text.h"
#include "library/expression/expression.h"
#include "library/model/hint_keys.h"
#include "library/protocol/catalogue.h"

#include <inttypes.h>
#include <string.h>

typedef struct reader {
  structdb_reading result;
  unsigned place;
  const structdb_names *names;
  structdb_arena *arena;
  unsigned keys_seen; /* a bit for each */
} reader;

static void G_GNUC_PRINTF(2, 3) complain(reader *self, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *problem = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  if (!self->result.problem)
    self->result.problem = structdb_arena_text(self->arena, problem);
}

static void complain_of_word(reader *self, const char *problem, const char *word,
                             const char *const *valid, size_t count) {
  structdb_nearest search = {.wanted = word};
  for (size_t i = 0; i < count; i++)
    structdb_nearest_offer(&search, valid[i]);
  complain(self, "%s (the nearest is '%s')", problem, search.best);
}

/* The value as decimal text, or NULL once a problem is reported. */
static char *read_integer(reader *self, const char *key, const char *text) {
  uint64_t number = 0;
  if (structdb_text_number(text, &number))
    return g_strdup_printf("%" PRId64, (int64_t)number);
  if (g_regex_match_simple("^\\d\\w*-\\d\\w*$", text, G_REGEX_RAW, 0)) {
    complain(self, "%s=%s looks like a range; list each value", key, text);
    return NULL;
  }
  g_autofree char *value = self->names->evaluate(self->names->context, text);
  if (value && structdb_text_number(value, &number))
    return g_strdup_printf("%" PRId64, (int64_t)number);
  complain(self, "%s=%s is not a number or an integer constant", key, text);
  return NULL;
}

static void set(reader *self, const structdb_hint_key *key, const char *value) {
  structdb_hint_set(key, &self->result.hints, value, self->arena);
}

static void add_to_list(reader *self, const structdb_hint_key *key, const char *item) {
  const char *list = structdb_hint_text(key, &self->result.hints);
  g_autofree char *longer = list ? g_strconcat(list, ",", item, NULL) : g_strdup(item);
  set(self, key, longer);
}

static void read_number(reader *self, const structdb_hint_key *key, const char *value) {
  bool is_list = key->form == STRUCTDB_HINT_CASES;
  g_autofree char *number =
      is_list && !strcmp(value, "default") ? g_strdup(value) : read_integer(self, key->name, value);
  if (number)
    (is_list ? add_to_list : set)(self, key, number);
}

static void read_rule(reader *self, const structdb_hint_key *key, const char *value) {
  g_autofree char *problem = g_strdup_printf("ignore=%s names no rule", value);
  if (structdb_rule_find(value) < 0)
    complain_of_word(self, problem, value, structdb_rule_names, STRUCTDB_RULE_COUNT);
  else
    add_to_list(self, key, value);
}

/* A division in the hint itself is exact, and so is a leading minus, which on an unsigned constant
 * would wrap. Those inside a macro are C's. */
static char *evaluate_ratio(reader *self, const char *text) {
  g_autoptr(GString) expression = g_string_new(text);
  if (*text == '-')
    g_string_insert(expression, 1, "1.0*");
  g_string_replace(expression, "/", "*1.0/", 0);
  return self->names->evaluate(self->names->context, expression->str);
}

static void read_ratio(reader *self, const structdb_hint_key *key, const char *text) {
  structdb_hints *hints = &self->result.hints;
  const char *divisor = strchr(text, '/');
  g_autofree char *dividend = g_strndup(text, strcspn(text, "/"));
  bool is_octal =
      structdb_text_looks_octal(dividend) || (divisor && structdb_text_looks_octal(divisor + 1));
  if (strchr(text, '^')) {
    complain(self, "%s=%s has C's exclusive or, not a power; write it like 1e-2 or 1/32", key->name,
             text);
  } else if (is_octal || !structdb_hint_set(key, hints, text, self->arena)) {
    g_autofree char *value = evaluate_ratio(self, text);
    if (!value || !structdb_hint_set(key, hints, value, self->arena))
      complain(self, "%s=%s is not a number or a constant", key->name, text);
  }
  if (!g_strcmp0(hints->scale.exact, "0")) {
    complain(self, "scale=%s is zero", text);
    hints->scale = (structdb_ratio_hint){0};
  }
}

/* Each constant becomes its value. Any other name is left for the check of the record. */
static void read_expression(reader *self, const structdb_hint_key *key, const char *text) {
  g_autoptr(GString) out = g_string_new(NULL);
  const char *rest = text;
  size_t size_bytes = 0;
  for (const char *at; (at = structdb_term_next(rest, &size_bytes)); rest = at + size_bytes) {
    g_autofree char *term = g_strndup(at, size_bytes);
    g_autofree char *first = g_strndup(term, strcspn(term, ".["));
    bool is_member = self->names->is_member(self->names->context, first);
    g_autofree char *value = is_member ? NULL : self->names->evaluate(self->names->context, term);
    g_string_append_printf(out, value && *value == '-' ? "%.*s(%s)" : "%.*s%s", (int)(at - rest),
                           rest, value ? value : term);
  }
  g_string_append(out, rest);
  g_autoptr(GError) error = NULL;
  const structdb_expression *expression = structdb_expression_parse(out->str, self->arena, &error);
  if (!expression) {
    complain(self, "%s=%s: %s", key->name, text, error->message);
    return;
  }
  self->result.hints.count = self->result.hints.bytes = NULL;
  set(self, key, expression->root->operation == STRUCTDB_OP_NAME ? expression->names[0] : out->str);
}

static void read_enumeration(reader *self, const char *name) {
  structdb_hints *hints = &self->result.hints;
  bool is_pattern = strchr(name, '*');
  hints->enumeration = self->names->enumeration(self->names->context, name);
  hints->macros = is_pattern && hints->enumeration ? structdb_arena_text(self->arena, name) : NULL;
  if (!hints->enumeration)
    complain(self, "enum=%s %s", name,
             is_pattern ? "matches no macro that is an integer" : "names no enum");
}

static void read_checksum(reader *self, const structdb_hint_key *key, const char *name) {
  structdb_checksum found;
  if (structdb_catalogue_find(name, &found)) {
    set(self, key, found.name ? found.name : name);
    return;
  }
  g_autofree char *advice = structdb_catalogue_advice(name);
  complain(self, "checksum=%s names no kind of checksum%s", name, advice);
}

static void read_value(reader *self, const structdb_hint_key *key, const char *value) {
  structdb_hints *hints = &self->result.hints;
  if (key->form == STRUCTDB_HINT_ID || key->form == STRUCTDB_HINT_CASES) {
    read_number(self, key, value);
  } else if (key->form == STRUCTDB_HINT_RULES) {
    read_rule(self, key, value);
  } else if (key->form == STRUCTDB_HINT_RATIO) {
    read_ratio(self, key, value);
  } else if (key->form == STRUCTDB_HINT_ENUM) {
    read_enumeration(self, value);
  } else if (key->form == STRUCTDB_HINT_EXPRESSION) {
    read_expression(self, key, value);
  } else if (key->form == STRUCTDB_HINT_CHECKSUM) {
    read_checksum(self, key, value);
  } else if (!structdb_hint_set(key, hints, value, self->arena)) {
    g_autofree char *problem =
        g_strdup_printf("as=%s is not be, le, be-signed, le-signed, text or bytes", value);
    complain_of_word(self, problem, value, structdb_view_names, STRUCTDB_VIEW_COUNT);
  }
}

/* 0 for a hint that may stand anywhere. */
static unsigned place_of(const structdb_hint_key *key) {
  if (key->form == STRUCTDB_HINT_RULES || key->form == STRUCTDB_HINT_NAME)
    return 0;
  if (structdb_hint_is_of_value(key))
    return STRUCTDB_PLACE_MEMBER | STRUCTDB_PLACE_VALUE;
  return key->form == STRUCTDB_HINT_ID ? STRUCTDB_PLACE_RECORD : STRUCTDB_PLACE_MEMBER;
}

static unsigned bit_of(const structdb_hint_key *key) {
  return 1U << (key - structdb_hint_keys);
}

/* For the `key=` at `at`. */
static const structdb_hint_key *find_key(const char *at) {
  size_t length = structdb_hint_name_bytes(at);
  for (const structdb_hint_key *key = structdb_hint_keys; key->name; key++)
    if (strlen(key->name) == length && !strncmp(at, key->name, length))
      return key;
  return NULL;
}

static void complain_of_key(reader *self, const char *name) {
  structdb_nearest search = {.wanted = name};
  for (const structdb_hint_key *key = structdb_hint_keys; key->name; key++)
    structdb_nearest_offer(&search, key->name);
  complain(self, "'%s' is not a hint (the nearest is '%s')", name, search.best);
}

static void apply(reader *self, const structdb_hint_key *key, const char *value) {
  if (!*value) {
    complain(self, "%s= lacks its value", key->name);
  } else if (!place_of(key) || self->place & place_of(key)) {
    /* `case=A case=B` means `case=A,B`, but the first replaces any cases that the member had. */
    if (key->form == STRUCTDB_HINT_CASES && !(self->keys_seen & bit_of(key)))
      set(self, key, NULL);
    self->keys_seen |= bit_of(key);
    read_value(self, key, value);
  } else if (!(self->place & STRUCTDB_PLACE_SHARED)) {
    complain(self, "%s= belongs on a %s", key->name,
             place_of(key) == STRUCTDB_PLACE_RECORD ? "struct or union" : "member");
  }
}

static char *evaluate_or_member(void *context, const char *expression) {
  const structdb_names *names = context;
  g_autofree char *first = g_strndup(expression, strcspn(expression, ".["));
  return names->is_member(names->context, first) ? g_strdup("1")
                                                 : names->evaluate(names->context, expression);
}

/* A member counts as an operand here, as a constant does. */
static const char *take_arithmetic(const reader *self, const char *at, GString *value,
                                   bool *is_ambiguous) {
  structdb_names operands = {.context = (structdb_names *)self->names,
                             .evaluate = evaluate_or_member};
  return structdb_value_take_expression(at, &operands, value, is_ambiguous);
}

static const char *read_pair(reader *self, const char *at) {
  g_autofree char *name = g_strndup(at, structdb_hint_name_bytes(at));
  const structdb_hint_key *key = find_key(at);
  if (!key)
    complain_of_key(self, name);
  structdb_hint_form form = key ? key->form : STRUCTDB_HINT_WORD;
  bool is_number =
      form == STRUCTDB_HINT_ID || form == STRUCTDB_HINT_CASES || form == STRUCTDB_HINT_RATIO;
  bool is_list = form == STRUCTDB_HINT_CASES || form == STRUCTDB_HINT_RULES;
  g_autoptr(GString) value = g_string_new(NULL);
  for (const char *item = strchr(at, '=') + 1; item;) {
    bool is_ambiguous = false;
    if (is_number)
      at = structdb_value_take_expression(item, self->names, value, &is_ambiguous);
    else if (form == STRUCTDB_HINT_EXPRESSION)
      at = take_arithmetic(self, item, value, &is_ambiguous);
    else
      at = structdb_value_take_word(item, value);
    if (is_ambiguous)
      complain(self,
               "%s=%s is followed by '%.20s', which may be arithmetic or prose; put the whole "
               "value in parentheses, or a full stop after it",
               name, value->str, at + strspn(at, " "));
    if (key && !(is_ambiguous && (form == STRUCTDB_HINT_RATIO || form == STRUCTDB_HINT_EXPRESSION)))
      apply(self, key, value->str);
    item = is_list ? structdb_value_next_item(at) : NULL;
  }
  return at + strspn(at, ".,;)");
}

/* Returns where the prose goes on. */
static const char *read_pairs(reader *self, const char *at) {
  for (at += strspn(at, " "); structdb_hint_name_bytes(at); at += strspn(at, " "))
    at = read_pair(self, at);
  return at;
}

/* A stray word ends the pairs, so any that follow it in the same sentence would go unread. */
static void check_for_lost_pairs(reader *self, const char *at, const char *end) {
  const char *stray = at;
  for (at += strcspn(at, " "); at < end && at[-1] != '.'; at += strcspn(at, " ")) {
    at += strspn(at, " ");
    const structdb_hint_key *key = at < end ? find_key(at) : NULL;
    if (key && place_of(key) & self->place && !(self->keys_seen & bit_of(key)))
      complain(self, "%s= is not read, since '%.*s' ends the hints before it", key->name,
               (int)MIN(strcspn(stray, " "), 40), stray);
  }
}

static void append_words(GString *description, const char *at, const char *end) {
  while ((at += strspn(at, " ")) < end) {
    size_t length = MIN(strcspn(at, " "), (size_t)(end - at));
    if (description->len)
      g_string_append_c(description, ' ');
    g_string_append_len(description, at, (gssize)length);
    at += length;
  }
}

structdb_reading structdb_hints_read(const char *text, unsigned place, const structdb_names *names,
                                     structdb_arena *arena) {
  reader self = {.place = place, .names = names, .arena = arena};
  if (!*text)
    return self.result;
  g_autofree char *clean = structdb_text_clean(text, -1);
  g_autoptr(GString) description = g_string_new(NULL);
  const char *at = clean;
  const char *end = clean + strlen(clean);
  for (const char *marker; (marker = structdb_marker_find(at, end));) {
    append_words(description, at, marker);
    at = marker + STRUCTDB_MARKER_BYTES;
    if (!structdb_hint_name_bytes(at + strspn(at, " ")))
      complain(&self, "'structdb:' is not followed by key=value");
    at = read_pairs(&self, at);
    const char *next_marker = structdb_marker_find(at, end);
    bool ends_sentence = at[-1] == ' ' && at[-2] == '.';
    if (!ends_sentence)
      check_for_lost_pairs(&self, at, next_marker ? next_marker : end);
  }
  append_words(description, at, end);
  self.result.description = structdb_arena_text(arena, description->str);
  return self.result;
}

structdb_reading structdb_hints_read_pairs(const char *text, const structdb_hints *base,
                                           unsigned place, const structdb_names *names,
                                           structdb_arena *arena) {
  reader self = {.result.hints = *base, .place = place, .names = names, .arena = arena};
  g_autofree char *clean = structdb_text_clean(text, -1);
  const char *rest = read_pairs(&self, clean);
  if (*rest || !*clean)
    complain(&self, "'%s' is not key=value", rest);
  return self.result;
}
