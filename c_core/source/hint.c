#include "source/hint.h"

#include "base/text.h"
#include "rules/finding.h"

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

static bool append_value(reader *self, GString *out, const char *key, const char *word) {
  if (!strcmp(key, "ignore") && structdb_rule_find(word) < 0) {
    complain(self, "ignore=%s names no rule", word);
    return false;
  }
  if (strcmp(key, "ignore") != 0 && strcmp(word, "default") != 0)
    return append_constant(self, out, key, word);
  g_string_append(out, word);
  return true;
}

/* Adds to a list, so that `case=A case=B` means `case=A,B`. */
static void read_list(reader *self, const char **list, const char *key, const char *value) {
  g_autoptr(GString) out = g_string_new(*list);
  g_auto(GStrv) words = g_strsplit(value, ",", -1);
  for (char **word = words; *word; word++) {
    if (out->len)
      g_string_append_c(out, ',');
    if (!append_value(self, out, key, *word))
      return;
  }
  *list = structdb_arena_text(self->arena, out->str);
}

static bool fits_here(reader *self, const char *key, unsigned place) {
  if (!(self->place & (place | STRUCTDB_PLACE_SHARED)))
    complain(self, "%s= belongs on a %s", key,
             place == STRUCTDB_PLACE_RECORD ? "struct or union" : "member");
  return self->place & place;
}

static void apply(reader *self, const char *key, const char *value) {
  static const char *const member_keys[] = {"count", "select", "case", "enum", NULL};
  structdb_hints *hints = &self->result.hints;
  if (!*value) {
    complain(self, "%s= lacks its value", key);
  } else if (!strcmp(key, "ignore")) {
    read_list(self, &hints->ignore, key, value);
  } else if (!strcmp(key, "id")) {
    g_autoptr(GString) id = g_string_new(NULL);
    if (fits_here(self, key, STRUCTDB_PLACE_RECORD) && append_constant(self, id, key, value))
      hints->id = structdb_arena_text(self->arena, id->str);
  } else if (!g_strv_contains(member_keys, key)) {
    complain(self, "'%s' is not a hint; the hints are count, select, case, enum, id and ignore",
             key);
  } else if (!fits_here(self, key, STRUCTDB_PLACE_MEMBER)) {
    return;
  } else if (!strcmp(key, "count")) {
    hints->count = structdb_arena_text(self->arena, value);
  } else if (!strcmp(key, "select")) {
    hints->select = structdb_arena_text(self->arena, value);
  } else if (!strcmp(key, "case")) {
    read_list(self, &hints->cases, key, value);
  } else if (!(hints->enumeration = self->names->enumeration(self->names->context, value))) {
    complain(self, "enum=%s names no enum", value);
  }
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
