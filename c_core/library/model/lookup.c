#include "library/model/lookup.h"

#include "library/base/nearest.h"
#include "library/model/sent.h"

#include <string.h>

enum { MAX_SUGGESTIONS = 5 };

static void fail_unknown(const structdb_db *db, const char *name, GError **error) {
  const char *space = strrchr(name, ' ');
  const char *bare = space ? space + 1 : name;
  size_t limit = MAX((size_t)2, strlen(bare) / 3);
  g_autoptr(GPtrArray) near = g_ptr_array_new();
  for (size_t allowed = 0; allowed <= limit + 1 && !near->len; allowed++) {
    for (size_t i = 0; i < db->types->len && near->len < MAX_SUGGESTIONS; i++) {
      const char *candidate = structdb_db_type(db, i)->name;
      if (!candidate || g_ptr_array_find_with_equal_func(near, candidate, g_str_equal, NULL))
        continue;
      /* The last round takes any name that holds the one that was asked for. */
      bool is_near = allowed > limit ? strstr(candidate, bare) != NULL
                                     : structdb_edit_distance(bare, candidate) <= allowed;
      if (is_near)
        g_ptr_array_add(near, (char *)candidate);
    }
  }
  g_ptr_array_add(near, NULL);
  g_autofree char *list = g_strjoinv("', '", (char **)near->pdata);
  structdb_nearest search = {.wanted = bare};
  for (size_t i = 0; !*list && i < db->types->len; i++)
    structdb_nearest_offer(&search, structdb_db_type(db, i)->name);
  g_autofree char *nearest =
      search.best ? g_strdup_printf(" (the nearest is '%s')", search.best) : g_strdup("");
  if (*list)
    structdb_error_set_as(error, STRUCTDB_ERROR_NOT_FOUND, "no type named '%s'; did you mean '%s'?",
                          name, list);
  else
    structdb_error_set_as(error, STRUCTDB_ERROR_NOT_FOUND,
                          "no type named '%s'%s; 'structdb show DB' lists the types", name,
                          nearest);
}

static void add_match(GPtrArray *matches, const structdb_type *type) {
  if (!g_ptr_array_find(matches, type, NULL))
    g_ptr_array_add(matches, (structdb_type *)type);
}

/* Adds what `type` stands for: a typedef of a record or an enum stands for that. */
static void add_meaning(const structdb_db *db, GPtrArray *matches, const structdb_type *type) {
  if (type->use && type->use->by_name)
    type = type->use->ref;
  const structdb_type *first =
      type->incomplete ? structdb_db_definitions(db, type->kind, type->key) : NULL;
  if (!first)
    add_match(matches, type);
  for (; first; first = first->rival)
    add_match(matches, first);
}

static bool has_id(const structdb_type *type, const char *name) {
  bool is_plain_typedef = type->kind == STRUCTDB_TYPEDEF && type->id == type->key;
  return !is_plain_typedef && !strcmp(type->id, name);
}

static bool has_global_name(const structdb_type *type, const char *name) {
  return !strcmp(type->key, name) || (!g_strcmp0(type->name, name) && !strstr(type->key, "()::"));
}

static bool has_inner_name(const structdb_type *type, const char *name) {
  const char *space = strchr(name, ' ');
  g_autofree char *suffix = g_strconcat("::", space ? space + 1 : name, NULL);
  return g_str_has_suffix(type->key, suffix);
}

static GPtrArray *find_all(const structdb_db *db, const char *name) {
  bool (*const tests[])(const structdb_type *, const char *) = {has_id, has_global_name,
                                                                has_inner_name};
  GPtrArray *matches = g_ptr_array_new();
  for (size_t t = 0; t < G_N_ELEMENTS(tests) && !matches->len; t++)
    for (size_t i = 0; i < db->types->len; i++)
      if (tests[t](structdb_db_type(db, i), name))
        add_meaning(db, matches, structdb_db_type(db, i));
  return matches;
}

GPtrArray *structdb_db_messages(const structdb_db *db, bool with_sent, char *const *names,
                                GError **error) {
  g_autoptr(GPtrArray) messages = with_sent ? structdb_db_sent_types(db) : g_ptr_array_new();
  for (; names && *names; names++) {
    g_autoptr(GPtrArray) matches = find_all(db, *names);
    if (!matches->len) {
      fail_unknown(db, *names, error);
      return NULL;
    }
    for (size_t i = 0; i < matches->len; i++)
      add_match(messages, matches->pdata[i]);
  }
  return g_steal_pointer(&messages);
}

const structdb_type *structdb_db_lookup(const structdb_db *db, const char *name, GError **error) {
  g_autoptr(GPtrArray) matches = find_all(db, name);
  if (matches->len == 1)
    return matches->pdata[0];
  if (!matches->len) {
    fail_unknown(db, name, error);
    return NULL;
  }
  g_autoptr(GString) list = g_string_new(NULL);
  for (size_t i = 0; i < matches->len; i++) {
    const structdb_type *type = matches->pdata[i];
    g_string_append_printf(list, "\n  %s", type->id);
    if (type->file)
      g_string_append_printf(list, "  (%s:%u)", type->file, type->line);
  }
  structdb_error_set_as(error, STRUCTDB_ERROR_AMBIGUOUS,
                        "'%s' has %u definitions; give one of these ids:%s", name, matches->len,
                        list->str);
  return NULL;
}

bool structdb_db_enumerator(const structdb_db *db, const char *name, uint64_t *value,
                            GError **error) {
  bool is_found = false;
  for (size_t i = 0; i < db->types->len; i++) {
    const structdb_item *item = structdb_enum_item(structdb_db_type(db, i), name);
    if (!item)
      continue;
    if ((is_found && *value != item->value) ||
        structdb_item_has_other_value(structdb_db_type(db, i), item))
      return structdb_fail_as(error, STRUCTDB_ERROR_AMBIGUOUS,
                              "the enumerator %s has more than one value; give the number", name);
    is_found = true;
    *value = item->value;
  }
  return is_found || structdb_fail_as(error, STRUCTDB_ERROR_NOT_FOUND,
                                      "'%s' is not a number or an enumerator", name);
}

const structdb_item *structdb_enum_item(const structdb_type *type, const char *name) {
  for (size_t i = 0; i < type->item_count; i++)
    if (!strcmp(type->items[i].name, name))
      return &type->items[i];
  return NULL;
}

bool structdb_item_has_other_value(const structdb_type *type, const structdb_item *item) {
  for (size_t i = 0; i < type->item_count; i++)
    if (type->items[i].value != item->value && !strcmp(type->items[i].name, item->name))
      return true;
  return false;
}
