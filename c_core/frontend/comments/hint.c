#include "frontend/comments/hint.h"

#include "library/base/text.h"

#include <inttypes.h>
#include <string.h>

static const char marker[] = "structdb:";
static const char spaces[] = " \t\r\n";

typedef struct reader {
  structdb_reading result;
  unsigned place;
  const structdb_names *names;
  structdb_arena *arena;
} reader;

static void G_GNUC_PRINTF(2, 3) complain(reader *self, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *problem = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  if (!self->result.problem)
    self->result.problem = structdb_arena_text(self->arena, problem);
}

/* Appends a number or a named constant in decimal. */
static bool append_constant(reader *self, GString *out, const char *key, const char *word) {
  uint64_t value = 0;
  if (!structdb_text_number(word, &value) &&
      !self->names->constant(self->names->context, word, &value)) {
    complain(self, "%s=%s is not a number, an enumerator or an integer macro", key, word);
    return false;
  }
  g_string_append_printf(out, "%" PRId64, (int64_t)value);
  return true;
}

static bool append_case(reader *self, GString *out, const char *word) {
  if (strcmp(word, "default") != 0)
    return append_constant(self, out, "case", word);
  g_string_append(out, word);
  return true;
}

static bool append_rule(reader *self, GString *out, const char *word) {
  if (structdb_rule_find(word) < 0) {
    complain(self, "ignore=%s names no rule", word);
    return false;
  }
  g_string_append(out, word);
  return true;
}

/* Adds to the list so far, so that `case=A case=B` means `case=A,B`. */
static bool append_list(reader *self, GString *list, const char *value,
                        bool (*append)(reader *, GString *, const char *)) {
  g_auto(GStrv) words = g_strsplit(value, ",", -1);
  for (char **word = words; *word; word++) {
    if (list->len)
      g_string_append_c(list, ',');
    if (!append(self, list, *word))
      return false;
  }
  return true;
}

static void read_count(reader *self, const char *value) {
  structdb_hint_set_path(&self->result.hints.count, value, self->arena);
}

static void read_select(reader *self, const char *value) {
  structdb_hint_set_path(&self->result.hints.select, value, self->arena);
}

static void read_cases(reader *self, const char *value) {
  structdb_case_hint *cases = &self->result.hints.cases;
  g_autoptr(GString) list = g_string_new(cases->text);
  if (append_list(self, list, value, append_case))
    structdb_hint_set_cases(cases, list->str, self->arena);
}

static void read_enum(reader *self, const char *value) {
  self->result.hints.enumeration = self->names->enumeration(self->names->context, value);
  if (!self->result.hints.enumeration)
    complain(self, "enum=%s names no enum", value);
}

static void read_id(reader *self, const char *value) {
  g_autoptr(GString) id = g_string_new(NULL);
  if (append_constant(self, id, "id", value))
    structdb_hint_set_id(&self->result.hints.id, id->str, self->arena);
}

static void read_ignore(reader *self, const char *value) {
  structdb_ignore_hint *ignore = &self->result.hints.ignore;
  g_autoptr(GString) list = g_string_new(ignore->text);
  if (append_list(self, list, value, append_rule))
    structdb_hint_set_ignore(ignore, list->str, self->arena);
}

enum { ANYWHERE = 0 };

typedef struct hint_key {
  const char *name;
  unsigned place;
  void (*read)(reader *self, const char *value);
} hint_key;

static const hint_key keys[] = {
    {"count", STRUCTDB_PLACE_MEMBER, read_count}, {"select", STRUCTDB_PLACE_MEMBER, read_select},
    {"case", STRUCTDB_PLACE_MEMBER, read_cases},  {"enum", STRUCTDB_PLACE_MEMBER, read_enum},
    {"id", STRUCTDB_PLACE_RECORD, read_id},       {"ignore", ANYWHERE, read_ignore},
};

static const hint_key *find_key(const char *name) {
  for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
    if (!strcmp(keys[i].name, name))
      return &keys[i];
  return NULL;
}

static void apply(reader *self, const char *name, const char *value) {
  const hint_key *key = find_key(name);
  if (!*value)
    complain(self, "%s= lacks its value", name);
  else if (!key)
    complain(self, "'%s' is not a hint; the hints are count, select, case, enum, id and ignore",
             name);
  else if (key->place == ANYWHERE || self->place & key->place)
    key->read(self, value);
  else if (!(self->place & STRUCTDB_PLACE_SHARED))
    complain(self, "%s= belongs on a %s", name,
             key->place == STRUCTDB_PLACE_RECORD ? "struct or union" : "member");
}

static size_t key_length(const char *at) {
  size_t length = 0;
  while (g_ascii_isalnum(at[length]) || at[length] == '_')
    length++;
  return length && at[length + strspn(at + length, " ")] == '=' ? length : 0;
}

/* Words joined by commas, without the punctuation of the sentence around them. */
static const char *take_value(const char *at, GString *value) {
  for (bool more = true; more;) {
    at += strspn(at, " ");
    size_t length = strcspn(at, spaces);
    g_string_append_len(value, at, (gssize)length);
    at += length;
    more = length && at[-1] == ',' && !key_length(at + strspn(at, spaces));
  }
  while (value->len && strchr(".,;)", value->str[value->len - 1]))
    g_string_truncate(value, value->len - 1);
  return at;
}

/* Reads the pairs after one marker, and returns where the prose goes on. */
static const char *read_pairs(reader *self, const char *at) {
  at += strspn(at, spaces);
  if (!key_length(at))
    complain(self, "'structdb:' is not followed by key=value");
  for (size_t length; (length = key_length(at)); at += strspn(at, spaces)) {
    g_autofree char *key = g_strndup(at, length);
    g_autoptr(GString) value = g_string_new(NULL);
    at = take_value(strchr(at, '=') + 1, value);
    apply(self, key, value->str);
  }
  return at;
}

static void append_words(GString *description, const char *at, const char *end) {
  while ((at += strspn(at, spaces)) < end) {
    size_t length = MIN(strcspn(at, spaces), (size_t)(end - at));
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
  for (const char *found; (found = strstr(at, marker));) {
    append_words(description, at, found);
    at = read_pairs(&self, found + strlen(marker));
  }
  append_words(description, at, at + strlen(at));
  self.result.description = structdb_arena_text(arena, description->str);
  return self.result;
}
