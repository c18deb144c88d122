#include "tools/peek/names.h"

#include "library/base/nearest.h"
#include "library/model/lookup.h"
#include <inttypes.h>

/* A function needs no parentheses, and a template no spaces. The caller frees the text. */
static char *simplified(const char *name) {
  g_autoptr(GString) text = g_string_new(name);
  g_string_replace(text, "()", "", 0);
  g_string_replace(text, " ", "", 0);
  return g_strdup(text->str);
}

static bool ends_with_whole(const char *text, const char *end, char separator) {
  size_t rest = text && g_str_has_suffix(text, end) ? strlen(text) - strlen(end) + 1 : 0;
  return rest == 1 || (rest && text[rest - 2] == separator);
}

typedef enum closeness {
  CLOSENESS_NONE,
  CLOSENESS_INNER,
  CLOSENESS_WHOLE,
  CLOSENESS_GLOBAL
} closeness;

/* A bare name matches all its variables alike. A file or a leading "::" says which is meant. */
static closeness closeness_of(const structdb_variable *variable, const char *file,
                              const char *name) {
  bool is_rooted = g_str_has_prefix(name, "::");
  const char *wanted = name + (is_rooted ? 2 : 0);
  if (!strchr(wanted, '<') && !g_str_has_suffix(wanted, structdb_variable_own_name(variable)))
    return CLOSENESS_NONE;
  g_autofree char *own = simplified(variable->holder.key);
  if (!ends_with_whole(own, wanted, ':'))
    return CLOSENESS_NONE;
  if (file && !ends_with_whole(variable->unit, file, '/') &&
      !ends_with_whole(variable->holder.file, file, '/'))
    return CLOSENESS_NONE;
  bool is_whole = !strcmp(own, wanted);
  if (is_rooted)
    return !is_whole ? CLOSENESS_NONE : variable->unit ? CLOSENESS_WHOLE : CLOSENESS_GLOBAL;
  return is_whole && (file || strstr(wanted, "::")) ? CLOSENESS_WHOLE : CLOSENESS_INNER;
}

static GPtrArray *find_named(const structdb_db *db, const char *file, const char *name) {
  GPtrArray *named = g_ptr_array_new();
  closeness best = CLOSENESS_INNER;
  for (size_t i = 0; i < db->variables->len; i++) {
    closeness own = closeness_of(structdb_db_variable(db, i), file, name);
    if (own > best)
      g_ptr_array_set_size(named, 0);
    best = MAX(best, own);
    if (own == best)
      g_ptr_array_add(named, structdb_db_variable(db, i));
  }
  return named;
}

static bool fail_unknown(const structdb_db *db, const char *file, const char *name,
                         GError **error) {
  if (!db->variables->len)
    return structdb_fail_as(error, STRUCTDB_ERROR_NOT_FOUND,
                            "the database has no variables; scan with --variables");
  structdb_nearest search = {.wanted = name};
  for (size_t i = 0; !file && i < db->variables->len; i++)
    structdb_nearest_offer(&search, structdb_variable_own_name(structdb_db_variable(db, i)));
  g_autofree char *advice = structdb_nearest_advice(&search);
  return structdb_fail_as(error, STRUCTDB_ERROR_NOT_FOUND, "%s has no variable '%s'%s",
                          file ? file : "the database", name, advice);
}

static bool fail_ambiguous(const structdb_linkage *linkage, const GPtrArray *choices,
                           const char *name, GError **error) {
  g_autoptr(GString) list = g_string_new(NULL);
  for (size_t i = 0; i < choices->len; i++) {
    const structdb_variable *variable = choices->pdata[i];
    g_autofree char *own = simplified(variable->holder.key);
    g_string_append_printf(list, "\n  '%s'::%s  (%s, line %u)",
                           variable->unit ? variable->unit : variable->holder.file, own,
                           structdb_variable_use(variable)->written, variable->holder.line);
    /* The statics of overloaded functions have one name, so only a cast tells them apart. */
    const structdb_symbol *symbol = structdb_linkage_find(linkage, variable, NULL);
    if (structdb_variable_is_macro(variable))
      g_string_append_printf(list, variable->value ? " is %s" : " at %s",
                             variable->value ? variable->value : variable->address);
    else if (symbol)
      g_string_append_printf(list, " at 0x%" PRIx64, symbol->address);
  }
  return structdb_fail_as(error, STRUCTDB_ERROR_AMBIGUOUS,
                          "'%s' is ambiguous; give one of these, or cast its address:%s", name,
                          list->str);
}

/* Two headers may each define a macro alike. */
static bool repeats_a_macro(const GPtrArray *choices, const structdb_variable *macro) {
  for (size_t i = 0; i < choices->len; i++) {
    const structdb_variable *other = choices->pdata[i];
    if (!g_strcmp0(other->value, macro->value) && !g_strcmp0(other->address, macro->address) &&
        other->holder.shape_hash == macro->holder.shape_hash)
      return true;
  }
  return false;
}

char *structdb_peek_name(const structdb_linkage *linkage, const structdb_variable *variable) {
  g_autofree char *own = simplified(variable->holder.key);
  if (!structdb_linkage_has_namesake(linkage, variable))
    return g_steal_pointer(&own);
  return variable->unit ? g_strdup_printf("'%s'::%s", variable->unit, own)
                        : g_strconcat("::", own, NULL);
}

bool structdb_peek_find(const structdb_db *db, const structdb_linkage *linkage, const char *file,
                        const char *name, structdb_placed *placed, GError **error) {
  g_autofree char *wanted = simplified(name);
  g_autoptr(GPtrArray) named =
      find_named(db, file && g_str_has_prefix(file, "./") ? file + 2 : file, wanted);
  *placed = (structdb_placed){0};
  if (!named->len)
    return fail_unknown(db, file, name, error);
  /* Those that the program lacks are no choice. */
  g_autoptr(GPtrArray) linked = g_ptr_array_new();
  for (size_t i = 0; i < named->len; i++) {
    g_autoptr(GError) failure = NULL;
    bool is_choice = structdb_variable_is_macro(named->pdata[i])
                         ? !repeats_a_macro(linked, named->pdata[i])
                         : structdb_linkage_find(linkage, named->pdata[i], &failure) ||
                               failure->code != STRUCTDB_ERROR_NOT_FOUND;
    if (is_choice)
      g_ptr_array_add(linked, named->pdata[i]);
  }
  if (linked->len > 1)
    return fail_ambiguous(linkage, linked, name, error);
  placed->variable = linked->len ? linked->pdata[0] : named->pdata[0];
  if (structdb_variable_is_macro(placed->variable))
    return true;
  placed->symbol = structdb_linkage_find(linkage, placed->variable, error);
  if (placed->symbol && placed->symbol->is_per_thread)
    return structdb_fail(error, "each thread has its own '%s', which has no fixed address", name);
  return placed->symbol != NULL;
}

/* A plain enum's enumerators lie in the scope around it too. */
static bool is_in_scope(const structdb_type *type, const char *own, const char *name) {
  const char *key = type->name ? type->name : type->key;
  const char *colons = g_strrstr(key, "::");
  g_autofree char *inside = g_strconcat(key, "::", own, NULL);
  g_autofree char *around =
      g_strdup_printf("%.*s%s", colons ? (int)(colons + 2 - key) : 0, key, own);
  if (g_str_has_prefix(name, "::"))
    return !strcmp(inside, name + 2) || !strcmp(around, name + 2);
  return ends_with_whole(inside, name, ':') || ends_with_whole(around, name, ':');
}

bool structdb_peek_find_enumerator(const structdb_db *db, const char *name,
                                   structdb_enumerator_found *found, GError **error) {
  const char *own = g_strrstr(name, "::") ? g_strrstr(name, "::") + 2 : name;
  *found = (structdb_enumerator_found){0};
  for (size_t i = 0; i < db->types->len; i++) {
    const structdb_type *type = structdb_db_type(db, i);
    const structdb_item *item = structdb_enum_item(type, own);
    if (!item || !is_in_scope(type, own, name))
      continue;
    if (structdb_item_has_other_value(type, item))
      return structdb_fail_as(error, STRUCTDB_ERROR_AMBIGUOUS,
                              "the macro %s has another value in some units", own);
    if (found->item && found->item->value != item->value)
      return structdb_fail_as(error, STRUCTDB_ERROR_AMBIGUOUS,
                              "'%s' is ambiguous: '%s' and '%s' each have it; give ENUM::%s", name,
                              found->type->id, type->id, own);
    *found = (structdb_enumerator_found){type, item};
  }
  return true;
}
