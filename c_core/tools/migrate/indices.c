#include "tools/migrate/indices.h"

#include "library/model/lookup.h"
#include "tools/diff/conventions.h"
#include "tools/diff/renames.h"

#include <inttypes.h>

static const char *index_key(const structdb_node *array) {
  return array->capacity && array->use ? array->use->index_key : NULL;
}

static const structdb_type *find_enum(const structdb_db *db, const char *key) {
  const structdb_type *found = key ? structdb_db_definitions(db, STRUCTDB_ENUM, key) : NULL;
  return found && found->kind == STRUCTDB_ENUM ? found : NULL;
}

/* The enum of the other database that has its key, or else its earlier name, or else one of its
 * enumerators. */
static const structdb_type *counterpart(const structdb_db *db, const structdb_type *known) {
  const structdb_type *found = find_enum(db, known->key);
  for (size_t i = 0; !found && i < db->types->len; i++) {
    const structdb_type *each = structdb_db_type(db, i);
    if (each->kind != STRUCTDB_ENUM || structdb_type_is_of_macros(each))
      continue;
    bool is_same = structdb_type_is_renamed(each, known) || structdb_type_is_renamed(known, each);
    for (size_t item = 0; !is_same && !known->name && item < known->item_count; item++)
      is_same = structdb_enum_item(each, known->items[item].name);
    found = is_same ? each : NULL;
  }
  return found;
}

static void find_index_enums(const structdb_db *const dbs[2], const structdb_node *old,
                             const structdb_node *new, const structdb_type *enums[2]) {
  enums[0] = find_enum(dbs[0], index_key(old));
  enums[1] = find_enum(dbs[1], index_key(new));
  if (!enums[0] && enums[1] && old->capacity)
    enums[0] = counterpart(dbs[0], enums[1]);
  if (!enums[1] && enums[0] && new->capacity)
    enums[1] = counterpart(dbs[1], enums[0]);
}

static bool is_dropped(const structdb_type *from, const structdb_renames *renames, uint64_t index) {
  for (size_t i = 0; i < from->item_count; i++)
    if (from->items[i].value == index &&
        !g_strcmp0(g_hash_table_lookup(renames->given, from->items[i].name), ""))
      return true;
  return false;
}

/* Whether the enum's values are surely the array's indices. Text, or a counted list, may only be as
 * long. */
static bool is_a_table(const structdb_node *array) {
  return array->kind == STRUCTDB_VALUE_ARRAY && !array->control && !array->use->index_is_shifted;
}

/* An enumerator that only counts the others may change. */
static bool keeps_its_values(const structdb_node *old, const structdb_type *const enums[2],
                             const structdb_renames *renames) {
  g_autoptr(GHashTable) bounds = g_hash_table_new(g_str_hash, g_str_equal);
  if (old->use->bound)
    g_hash_table_add(bounds, (char *)old->use->bound);
  for (const structdb_item *item = enums[0]->items; item < enums[0]->items + enums[0]->item_count;
       item++) {
    uint64_t now = 0;
    if (!structdb_is_sentinel(enums[0], item, bounds) &&
        !(structdb_migrate_enumerator(enums[0], enums[1], renames, item->value, &now, NULL) &&
          now == item->value))
      return false;
  }
  return true;
}

bool structdb_reindexing_create(const structdb_db *const dbs[2], const structdb_node *old,
                                const structdb_node *new, const structdb_renames *renames,
                                structdb_arena *arena, structdb_reindexing **reindexing,
                                GError **error) {
  const structdb_type *enums[2];
  find_index_enums(dbs, old, new, enums);
  *reindexing = NULL;
  if (!enums[0] || !enums[1])
    return true;
  if (enums[0]->rival || enums[1]->rival)
    return structdb_fail(error, "its indices are those of '%s', which has several definitions",
                         enums[!enums[0]->rival]->key);
  if (!is_a_table(old) || !is_a_table(new))
    return keeps_its_values(old, enums, renames) ||
           structdb_fail(error,
                         "its length comes from '%s', whose values changed, and nothing shows "
                         "which element is whose",
                         enums[0]->id);
  structdb_destination *destinations =
      structdb_arena_alloc(arena, (size_t)old->capacity, sizeof *destinations);
  g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
  bool moves = false;
  for (uint64_t i = 0; i < old->capacity; i++) {
    structdb_destination next = {.is_dropped = is_dropped(enums[0], renames, i)};
    g_autoptr(GError) problem = NULL;
    if (!next.is_dropped &&
        !structdb_migrate_enumerator(enums[0], enums[1], renames, i, &next.index, &problem)) {
      g_prefix_error(&problem, "its index has no place: ");
      next.obstacle = structdb_arena_text(arena, problem->message);
    } else if (!next.is_dropped && !g_hash_table_add(taken, GSIZE_TO_POINTER(next.index))) {
      return structdb_fail(error, "two of its elements would get the index %" PRIu64, next.index);
    }
    moves |= next.obstacle || next.is_dropped || next.index != i;
    destinations[i] = next;
  }
  if (moves)
    *reindexing = structdb_arena_copy(arena, &(structdb_reindexing){enums[1], destinations}, 1,
                                      sizeof **reindexing);
  return true;
}
