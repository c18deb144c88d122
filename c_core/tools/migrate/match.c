#include "tools/migrate/match.h"

#include "library/base/nearest.h"
#include "tools/diff/conventions.h"
#include "tools/diff/renames.h"

/* The rename of the longest start of the path counts. NULL if that drops it. */
static char *new_name(const structdb_match *self, const char *name) {
  g_autofree char *start = g_strdup(name);
  for (char *end = start + strlen(start); end; end = strrchr(start, '.')) {
    *end = '\0';
    const char *renamed = g_hash_table_lookup(self->renames.given, start);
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
  g_hash_table_iter_init(&each, self->renames.given);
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

static bool offers(const structdb_type *enumeration, const char *name, structdb_nearest *search) {
  for (size_t i = 0; enumeration && i < enumeration->item_count; i++) {
    if (!strcmp(enumeration->items[i].name, name))
      return true;
    structdb_nearest_offer(search, enumeration->items[i].name);
  }
  return false;
}

static bool has_indexed_array(const structdb_outline *outline) {
  for (size_t i = 0; i < outline->parts->len; i++) {
    const structdb_use *use = ((structdb_part *)outline->parts->pdata[i])->node->use;
    if (use && use->index_key)
      return true;
  }
  return false;
}

/* Any enum of the database counts where one indexes an array, since an older database does not say
 * which. */
static bool is_an_index(const structdb_match *self, int side, const char *name,
                        structdb_nearest *search) {
  bool can_be = has_indexed_array(&self->from) || has_indexed_array(&self->to);
  for (size_t i = 0; can_be && i < self->dbs[side]->types->len; i++)
    if (offers(structdb_db_type(self->dbs[side], i), name, search))
      return true;
  return false;
}

static bool has_enumerator(const structdb_outline *outline, const char *name,
                           structdb_nearest *search) {
  for (size_t i = 0; i < outline->parts->len; i++) {
    const structdb_part *part = outline->parts->pdata[i];
    const structdb_enumeration *enumeration = part->node->enumeration;
    structdb_nearest_offer(search, *part->name ? part->name : NULL);
    if (enumeration && offers(enumeration->type, name, search))
      return true;
  }
  return false;
}

static bool check_name(const structdb_match *self, int side, const char *name, GError **error) {
  const structdb_outline *outline = side ? &self->to : &self->from;
  structdb_nearest search = {.wanted = name};
  if (g_hash_table_contains(outline->by_name, name) || has_enumerator(outline, name, &search) ||
      is_an_index(self, side, name, &search))
    return true;
  g_autofree char *advice = structdb_nearest_advice(&search);
  return structdb_fail(error, "--rename: the %s layout has no member or enumerator '%s'%s",
                       side ? "new" : "old", name, advice);
}

static bool check_renames(const structdb_match *self, GError **error) {
  GHashTableIter each;
  void *source = NULL;
  void *destination = NULL;
  g_hash_table_iter_init(&each, self->renames.given);
  while (g_hash_table_iter_next(&each, &source, &destination))
    if ((strcmp(source, destination) != 0 && !check_name(self, 0, source, error)) ||
        !check_name(self, 1, destination, error))
      return false;
  return true;
}

static GArray *names_in(const structdb_node *record) {
  GArray *names = g_array_new(FALSE, FALSE, sizeof(structdb_name));
  for (const structdb_node *each = record->first_named; each; each = each->next_named) {
    const char *was = each->member ? each->member->hints->was : NULL;
    g_array_append_vals(names, &(structdb_name){.text = each->name, .was = was, .owner = each}, 1);
  }
  return names;
}

static gboolean has_value(G_GNUC_UNUSED void *key, void *value, void *wanted) {
  return !strcmp(value, wanted);
}

/* Adds the renames of two records' members that was= or the spelling shows. The user's own win. */
static void add_source_renames(structdb_match *self, const structdb_node *from,
                               const structdb_node *to) {
  g_autoptr(GArray) old = names_in(from);
  g_autoptr(GArray) new = names_in(to);
  structdb_names_pair(old, new, true);
  GHashTable *renames = self->renames.given;
  for (size_t i = 0; i < old->len; i++) {
    const structdb_name *name = structdb_name_at(old, i);
    if (!name->match || !strcmp(name->text, name->match->text))
      continue;
    const char *source = structdb_outline_part(&self->from, name->owner)->name;
    const char *destination = structdb_outline_part(&self->to, name->match->owner)->name;
    if (!g_hash_table_contains(renames, source) &&
        !g_hash_table_find(renames, has_value, (char *)destination))
      g_hash_table_insert(renames, g_strdup(source), g_strdup(destination));
  }
}

static void find_reserves(structdb_match *self) {
  g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
  structdb_find_read_members(self->dbs[0], read);
  for (size_t i = 0; i < self->from.parts->len; i++) {
    const structdb_part *part = self->from.parts->pdata[i];
    bool is_reserved = part->node->member && structdb_is_reserved(part->node->member, read) &&
                       !g_hash_table_contains(self->renames.given, part->name);
    if (is_reserved || (part->parent && g_hash_table_contains(self->reserves, part->parent->node)))
      g_hash_table_add(self->reserves, (structdb_node *)part->node);
  }
}

/* Reserved space keeps what it held as far as it keeps its form. */
static bool is_reshaped_reserve(const structdb_match *self, const structdb_node *old,
                                const structdb_node *target) {
  return g_hash_table_contains(self->reserves, old) &&
         (old->kind != target->kind || (!old->children && old->size_bits != target->size_bits) ||
          (old->kind == STRUCTDB_VALUE_STRING && old->capacity != target->capacity));
}

/* Whether the user has said what is to become of a member: it is dropped, or carried as it is. */
static bool is_settled(const structdb_match *self, const structdb_part *part) {
  const char *renamed = g_hash_table_lookup(self->renames.given, part->name);
  return renamed && (!*renamed || !strcmp(renamed, part->name));
}

static bool add_pair(structdb_match *self, const structdb_part *old, const structdb_part *target,
                     GError **error) {
  if (!target->node->checksum && !check_pair(old, target, error))
    return false;
  g_hash_table_insert(self->targets, (structdb_node *)old->node, (structdb_part *)target);
  if (old->node->kind == STRUCTDB_VALUE_RECORD)
    add_source_renames(self, old->node, target->node);
  structdb_reindexing *reindexing = NULL;
  g_autoptr(GError) problem = NULL;
  if (!is_settled(self, old) &&
      !structdb_reindexing_create(self->dbs, old->node, target->node, &self->renames,
                                  &self->from.arena, &reindexing, &problem))
    return structdb_fail(error, "%s cannot be carried: %s; --rename %s=%s carries it by position",
                         old->shape, problem->message, old->name, old->name);
  if (reindexing)
    g_hash_table_insert(self->reindexings, (structdb_node *)old->node, reindexing);
  return true;
}

static bool fail_for_checksum(const structdb_part *part, GError **error) {
  return structdb_fail(
      error,
      "%s looks like a checksum, and nothing says how to work it out; give it a checksum= "
      "hint. If it does not cover this record, --rename %s=%s carries it as it is",
      part->shape, part->name, part->name);
}

/* A copy of a checksum is stale as soon as any byte of the record changes, if only its padding. */
static bool check_checksums(const structdb_match *self, GError **error) {
  for (size_t i = 0; i < self->to.parts->len; i++) {
    const structdb_part *part = self->to.parts->pdata[i];
    const structdb_node *node = part->node;
    bool is_plain = node->kind == STRUCTDB_VALUE_UNSIGNED || node->kind == STRUCTDB_VALUE_SIGNED ||
                    structdb_node_has_elements(node);
    if (node->member && is_plain && !node->checksum && !is_settled(self, part) &&
        structdb_has_checksum_name(node->member))
      return fail_for_checksum(part, error);
  }
  for (size_t i = 0; i < self->from.parts->len; i++) {
    const structdb_part *old = self->from.parts->pdata[i];
    const structdb_part *target = structdb_match_target(self, old->node);
    if (old->node->checksum && target && !target->node->checksum && !is_settled(self, target))
      return fail_for_checksum(target, error);
  }
  return true;
}

bool structdb_match_init(structdb_match *match, const structdb_db *const dbs[2],
                         const structdb_plan *from, const structdb_plan *to, GHashTable *renames,
                         GError **error) {
  *match = (structdb_match){.targets = g_hash_table_new(NULL, NULL),
                            .reindexings = g_hash_table_new(NULL, NULL),
                            .reserves = g_hash_table_new(NULL, NULL),
                            .dbs = {dbs[0], dbs[1]}};
  structdb_renames_init(&match->renames, renames);
  structdb_outline_init(&match->from, from);
  structdb_outline_init(&match->to, to);
  if (!check_renames(match, error))
    return false;
  find_reserves(match);
  for (size_t i = 0; i < match->from.parts->len; i++) {
    const structdb_part *old = match->from.parts->pdata[i];
    const structdb_part *target = find_target(match, old);
    if (!target || is_displaced(match, old, target) ||
        is_reshaped_reserve(match, old->node, target->node))
      continue;
    if (!add_pair(match, old, target, error))
      return false;
  }
  return check_checksums(match, error);
}

void structdb_match_deinit(structdb_match *match) {
  structdb_outline_deinit(&match->from);
  structdb_outline_deinit(&match->to);
  structdb_renames_deinit(&match->renames);
  g_hash_table_unref(match->targets);
  g_hash_table_unref(match->reindexings);
  g_hash_table_unref(match->reserves);
}
