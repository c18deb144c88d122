#include "tools/migrate/match.h"

#include "library/base/nearest.h"

/* The rename of the longest start of the path counts. NULL if that drops it. */
static char *new_name(const structdb_match *self, const char *name) {
  g_autofree char *start = g_strdup(name);
  for (char *end = start + strlen(start); end; end = strrchr(start, '.')) {
    *end = '\0';
    const char *renamed = g_hash_table_lookup(self->renames, start);
    if (renamed)
      return *renamed ? g_strconcat(renamed, name + strlen(start), NULL) : NULL;
  }
  return g_strdup(name);
}

static const structdb_part *find_target(const structdb_match *self, const structdb_part *part) {
  if (part->parent && structdb_node_has_elements(part->parent->node)) {
    const structdb_part *array = structdb_match_target(self, part->parent->node);
    return array ? structdb_outline_part(&self->to, array->node->children) : NULL;
  }
  g_autofree char *name = new_name(self, part->name);
  return name ? g_hash_table_lookup(self->to.by_name, name) : NULL;
}

static const char *form_of(const structdb_node *node) {
  if (structdb_node_has_elements(node))
    return "an array";
  if (node->kind == STRUCTDB_VALUE_OPAQUE)
    return "bytes of no known meaning";
  return node->kind == STRUCTDB_VALUE_RECORD ? "a struct or union" : "a number";
}

static bool check_pair(const structdb_part *old, const structdb_part *target, GError **error) {
  const char *shown = *old->shape ? old->shape : "the record";
  if (strcmp(form_of(old->node), form_of(target->node)) != 0)
    return structdb_fail(error,
                         "%s cannot be carried: it was %s, and is now %s; --rename %s=NEW moves "
                         "it, and --rename %s= drops it",
                         shown, form_of(old->node), form_of(target->node), old->name, old->name);
  if (old->arrays != target->arrays)
    return structdb_fail(error,
                         "%s cannot be carried to %s: they lie in different numbers of arrays",
                         shown, target->shape);
  const char *unit = old->node->unit;
  if (unit && target->node->unit && strcmp(unit, target->node->unit) != 0)
    return structdb_fail(error,
                         "%s cannot be carried: its unit was %s, and is now %s; --raw carries the "
                         "stored numbers, and --rename %s= drops it",
                         shown, unit, target->node->unit, old->name);
  return true;
}

/* A member that is renamed takes its new place from one that has that name already. */
static bool is_displaced(const structdb_match *self, const structdb_part *old,
                         const structdb_part *target) {
  if (strcmp(old->name, target->name) != 0 || old->node->kind == STRUCTDB_VALUE_RECORD)
    return false;
  GHashTableIter each;
  void *source = NULL;
  void *destination = NULL;
  g_hash_table_iter_init(&each, self->renames);
  while (g_hash_table_iter_next(&each, &source, &destination)) {
    if (!*(char *)destination || !g_str_has_prefix(target->name, destination))
      continue;
    g_autofree char *rival = g_strconcat(source, target->name + strlen(destination), NULL);
    g_autofree char *renamed = new_name(self, rival);
    if (strcmp(rival, old->name) != 0 && g_hash_table_contains(self->from.by_name, rival) &&
        !g_strcmp0(renamed, target->name))
      return true;
  }
  return false;
}

static bool has_enumerator(const structdb_outline *outline, const char *name,
                           structdb_nearest *search) {
  for (size_t i = 0; i < outline->parts->len; i++) {
    const structdb_part *part = outline->parts->pdata[i];
    const structdb_enumeration *enumeration = part->node->enumeration;
    structdb_nearest_offer(search, *part->name ? part->name : NULL);
    for (size_t item = 0; enumeration && item < enumeration->type->item_count; item++) {
      if (!strcmp(enumeration->type->items[item].name, name))
        return true;
      structdb_nearest_offer(search, enumeration->type->items[item].name);
    }
  }
  return false;
}

static bool check_name(const structdb_outline *outline, const char *layout, const char *name,
                       GError **error) {
  structdb_nearest search = {.wanted = name};
  if (g_hash_table_contains(outline->by_name, name) || has_enumerator(outline, name, &search))
    return true;
  g_autofree char *advice = structdb_nearest_advice(&search);
  return structdb_fail(error, "--rename: the %s layout has no member or enumerator '%s'%s", layout,
                       name, advice);
}

static bool check_renames(const structdb_match *self, GError **error) {
  GHashTableIter each;
  void *source = NULL;
  void *destination = NULL;
  g_hash_table_iter_init(&each, self->renames);
  while (g_hash_table_iter_next(&each, &source, &destination))
    if (!check_name(&self->from, "old", source, error) ||
        !check_name(&self->to, "new", destination, error))
      return false;
  return true;
}

bool structdb_match_init(structdb_match *match, const structdb_plan *from, const structdb_plan *to,
                         GHashTable *renames, GError **error) {
  *match = (structdb_match){.targets = g_hash_table_new(NULL, NULL), .renames = renames};
  structdb_outline_init(&match->from, from);
  structdb_outline_init(&match->to, to);
  if (!check_renames(match, error))
    return false;
  for (size_t i = 0; i < match->from.parts->len; i++) {
    const structdb_part *old = match->from.parts->pdata[i];
    const structdb_part *target = find_target(match, old);
    if (!target || is_displaced(match, old, target))
      continue;
    if (!check_pair(old, target, error))
      return false;
    g_hash_table_insert(match->targets, (structdb_node *)old->node, (structdb_part *)target);
  }
  return true;
}

void structdb_match_deinit(structdb_match *match) {
  structdb_outline_deinit(&match->from);
  structdb_outline_deinit(&match->to);
  g_hash_table_unref(match->targets);
}
