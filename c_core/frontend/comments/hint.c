#include "frontend/comments/hint.h"

#include "frontend/comments/marks.h"
#include "frontend/comments/value.h"
#include "library/base/nearest.h"
#include "library/base/text.h"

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

/* In decimal. */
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

static char *extend_list(const char *list, const char *item) {
  return list ? g_strconcat(list, ",", item, NULL) : g_strdup(item);
}

static void read_count(reader *self, const char *value) {
  structdb_hint_set_path(&self->result.hints.count, value, self->arena);
}

static void read_select(reader *self, const char *value) {
  structdb_hint_set_path(&self->result.hints.select, value, self->arena);
}

static void read_case(reader *self, const char *value) {
  structdb_case_hint *cases = &self->result.hints.cases;
  g_autofree char *item =
      strcmp(value, "default") ? read_integer(self, "case", value) : g_strdup(value);
  g_autofree char *list = item ? extend_list(cases->text, item) : NULL;
  if (list)
    structdb_hint_set_cases(cases, list, self->arena);
}

static void read_enum(reader *self, const char *value) {
  self->result.hints.enumeration = self->names->enumeration(self->names->context, value);
  if (!self->result.hints.enumeration)
    complain(self, "enum=%s names no enum", value);
}

static void read_id(reader *self, const char *value) {
  g_autofree char *id = read_integer(self, "id", value);
  if (id)
    structdb_hint_set_id(&self->result.hints.id, id, self->arena);
}

static void read_ignore(reader *self, const char *value) {
  structdb_ignore_hint *ignore = &self->result.hints.ignore;
  g_autofree char *list = extend_list(ignore->text, value);
  g_autofree char *problem = g_strdup_printf("ignore=%s names no rule", value);
  if (structdb_rule_find(value) < 0)
    complain_of_word(self, problem, value, structdb_rule_names, STRUCTDB_RULE_COUNT);
  else
    structdb_hint_set_ignore(ignore, list, self->arena);
}

/* A division in the hint itself is exact, and so is a leading minus, which on an unsigned constant
 * would wrap. Those inside a macro are C's. */
static void read_ratio(reader *self, const char *key, const char *text, structdb_ratio_hint *hint) {
  if (structdb_hint_set_ratio(hint, text, self->arena))
    return;
  if (strchr(text, '^')) {
    complain(self, "%s=%s has C's exclusive or, not a power; write it like 1e-2 or 1/32", key,
             text);
    return;
  }
  g_autoptr(GString) expression = g_string_new(text);
  if (*text == '-')
    g_string_insert(expression, 1, "1.0*");
  g_string_replace(expression, "/", "*1.0/", 0);
  g_autofree char *value = self->names->evaluate(self->names->context, expression->str);
  if (!value || !structdb_hint_set_ratio(hint, value, self->arena))
    complain(self, "%s=%s is not a number or a constant", key, text);
}

static void read_scale(reader *self, const char *value) {
  structdb_ratio_hint *scale = &self->result.hints.scale;
  read_ratio(self, "scale", value, scale);
  if (g_strcmp0(scale->exact, "0") != 0)
    return;
  complain(self, "scale=%s is zero", value);
  *scale = (structdb_ratio_hint){0};
}

static void read_offset(reader *self, const char *value) {
  read_ratio(self, "offset", value, &self->result.hints.offset);
}

static void read_unit(reader *self, const char *value) {
  self->result.hints.unit = structdb_arena_text(self->arena, value);
}

static void read_view(reader *self, const char *value) {
  int view = structdb_text_index(value, structdb_view_names, STRUCTDB_VIEW_COUNT);
  g_autofree char *problem = g_strdup_printf("as=%s is not be, le, text or bytes", value);
  if (view < 0)
    complain_of_word(self, problem, value, structdb_view_names, STRUCTDB_VIEW_COUNT);
  else
    self->result.hints.view = (structdb_view)view;
}

enum { ANYWHERE = 0, MEMBER = STRUCTDB_PLACE_MEMBER, RECORD = STRUCTDB_PLACE_RECORD };
enum { WORD = 0, EXPRESSION = 1, LIST = 2, RATIO = 4 };

typedef struct hint_key {
  const char *name;
  unsigned place;
  unsigned form;
  void (*read)(reader *self, const char *value); /* once for each item of a list */
} hint_key;

static const hint_key keys[] = {
    {"count", MEMBER, WORD, read_count},
    {"select", MEMBER, WORD, read_select},
    {"case", MEMBER, EXPRESSION | LIST, read_case},
    {"enum", MEMBER, WORD, read_enum},
    {"id", RECORD, EXPRESSION, read_id},
    {"ignore", ANYWHERE, WORD | LIST, read_ignore},
    {"scale", MEMBER, EXPRESSION | RATIO, read_scale},
    {"offset", MEMBER, EXPRESSION | RATIO, read_offset},
    {"unit", MEMBER, WORD, read_unit},
    {"as", MEMBER, WORD, read_view},
};

static const hint_key *find_key(reader *self, const char *name) {
  const char *names[G_N_ELEMENTS(keys)];
  for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
    names[i] = keys[i].name;
  int index = structdb_text_index(name, names, G_N_ELEMENTS(keys));
  if (index >= 0)
    return &keys[index];
  g_autofree char *problem = g_strdup_printf("'%s' is not a hint", name);
  complain_of_word(self, problem, name, names, G_N_ELEMENTS(keys));
  return NULL;
}

static void apply(reader *self, const hint_key *key, const char *value) {
  if (!*value) {
    complain(self, "%s= lacks its value", key->name);
  } else if (key->place == ANYWHERE || self->place & key->place) {
    /* `case=A case=B` means `case=A,B`, but cases from elsewhere give way. */
    unsigned bit = 1U << (key - keys);
    if (key->read == read_case && !(self->keys_seen & bit))
      self->result.hints.cases = (structdb_case_hint){0};
    self->keys_seen |= bit;
    key->read(self, value);
  } else if (!(self->place & STRUCTDB_PLACE_SHARED)) {
    complain(self, "%s= belongs on a %s", key->name,
             key->place == RECORD ? "struct or union" : "member");
  }
}

static const char *read_pair(reader *self, const char *at) {
  g_autofree char *name = g_strndup(at, structdb_key_bytes(at));
  const hint_key *key = find_key(self, name);
  g_autoptr(GString) value = g_string_new(NULL);
  for (const char *item = strchr(at, '=') + 1; item;) {
    bool is_ambiguous = false;
    at = key && key->form & EXPRESSION
             ? structdb_value_take_expression(item, self->names, value, &is_ambiguous)
             : structdb_value_take_word(item, value);
    if (is_ambiguous)
      complain(self,
               "%s=%s is followed by '%.20s', which may be arithmetic or prose; put the whole "
               "value in parentheses, or a full stop after it",
               name, value->str, at + strspn(at, " "));
    if (key && !(is_ambiguous && key->form & RATIO))
      apply(self, key, value->str);
    item = key && key->form & LIST ? structdb_value_next_item(at) : NULL;
  }
  return at + strspn(at, ".,;)");
}

/* Returns where the prose goes on. */
static const char *read_pairs(reader *self, const char *at) {
  for (at += strspn(at, " "); structdb_key_bytes(at); at += strspn(at, " "))
    at = read_pair(self, at);
  return at;
}

/* A stray word ends the pairs, so any that follow it in the same sentence would go unread. */
static void check_for_lost_pairs(reader *self, const char *at, const char *end) {
  const char *stray = at;
  for (at += strcspn(at, " "); at < end && at[-1] != '.'; at += strcspn(at, " ")) {
    at += strspn(at, " ");
    size_t length = at < end ? structdb_key_bytes(at) : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
      bool is_key = strlen(keys[i].name) == length && !strncmp(at, keys[i].name, length);
      if (is_key && keys[i].place & self->place && !(self->keys_seen & 1U << i))
        complain(self, "%s= is not read, since '%.*s' ends the hints before it", keys[i].name,
                 (int)MIN(strcspn(stray, " "), 40), stray);
    }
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
    if (!structdb_key_bytes(at + strspn(at, " ")))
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
