#include "tools/diff/enums.h"

#include "tools/diff/conventions.h"

#include <inttypes.h>
#include <string.h>

static GHashTable *index_items(const structdb_type *type) {
  GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
  for (size_t i = 0; i < type->item_count; i++)
    g_hash_table_insert(index, (char *)type->items[i].name, &type->items[i]);
  return index;
}

static void diff_old_item(structdb_differ *differ, const structdb_type *before,
                          const structdb_item *item, const structdb_type *after,
                          GHashTable *old_items, GHashTable *unseen) {
  const structdb_item *now = g_hash_table_lookup(unseen, item->name);
  for (size_t i = 0; !now && i < after->item_count; i++)
    if (after->items[i].value == item->value &&
        !g_hash_table_contains(old_items, after->items[i].name) &&
        g_hash_table_contains(unseen, after->items[i].name))
      now = &after->items[i];
  g_autofree char *old_value = structdb_item_value_text(before, item);
  g_autofree char *new_value = now ? structdb_item_value_text(after, now) : NULL;
  structdb_change *change = NULL;
  bool only_counts =
      structdb_is_sentinel(before, item) && (!now || structdb_is_sentinel(after, now));
  structdb_severity severity = only_counts ? STRUCTDB_COMPATIBLE : STRUCTDB_BREAKING;
  if (!now)
    change = structdb_diff_note(differ, severity, STRUCTDB_CHANGE_ENUMERATOR_REMOVED, after, NULL,
                                "enumerator %s (%s) was removed", item->name, old_value);
  else if (now->value != item->value)
    change =
        structdb_diff_note(differ, severity, STRUCTDB_CHANGE_ENUMERATOR_CHANGED, after, NULL,
                           "enumerator %s%s changed from %s to %s", item->name,
                           only_counts ? ", which counts the others," : "", old_value, new_value);
  else if (strcmp(now->name, item->name) != 0)
    change =
        structdb_diff_note(differ, STRUCTDB_COMPATIBLE, STRUCTDB_CHANGE_ENUMERATOR_RENAMED, after,
                           NULL, "enumerator %s was renamed to %s", item->name, now->name);
  if (change)
    change->member = item->name;
  if (now)
    g_hash_table_remove(unseen, now->name);
}

/* A value to the enumerator that it is shown as. */
static GHashTable *index_values(const structdb_type *type) {
  GHashTable *index = g_hash_table_new(g_int64_hash, g_int64_equal);
  for (size_t i = type->item_count; i-- > 0;)
    g_hash_table_insert(index, &type->items[i].value, &type->items[i]);
  return index;
}

static void diff_shown_names(structdb_differ *differ, const structdb_type *before,
                             const structdb_type *after) {
  g_autoptr(GHashTable) old_shown = index_values(before);
  g_autoptr(GHashTable) new_shown = index_values(after);
  g_autoptr(GHashTable) new_items = index_items(after);
  for (size_t i = 0; i < before->item_count; i++) {
    const structdb_item *item = &before->items[i];
    const structdb_item *kept = g_hash_table_lookup(new_items, item->name);
    const structdb_item *shown = g_hash_table_lookup(new_shown, &item->value);
    bool was_shown = g_hash_table_lookup(old_shown, &item->value) == item;
    if (was_shown && kept && kept->value == item->value && shown != kept)
      structdb_diff_note(differ, STRUCTDB_COMPATIBLE, STRUCTDB_CHANGE_ENUMERATOR_RENAMED, after,
                         NULL, "%s is now shown as %s, which has the same value", item->name,
                         shown->name)
          ->member = item->name;
  }
}

/* A change of sign alone is harmless while every old value reads the same either way. */
static bool sign_matters(const structdb_type *type) {
  for (size_t i = 0; i < type->item_count; i++)
    if (type->items[i].value >> (MIN(type->size_bytes, 8) * 8 - 1))
      return true;
  return false;
}

void structdb_diff_enums(structdb_differ *differ, const structdb_type *before,
                         const structdb_type *after) {
  if (before->size_bytes != after->size_bytes)
    structdb_diff_note(differ, STRUCTDB_BREAKING, STRUCTDB_CHANGE_TYPE_RESIZED, after, NULL,
                       "its size changed from %" PRIu64 " to %" PRIu64 " bytes", before->size_bytes,
                       after->size_bytes);
  else if (before->is_signed != after->is_signed)
    structdb_diff_note(differ,
                       sign_matters(before) || sign_matters(after) ? STRUCTDB_BREAKING
                                                                   : STRUCTDB_COMPATIBLE,
                       STRUCTDB_CHANGE_TYPE_CHANGED, after, NULL, "it became %s",
                       after->is_signed ? "signed" : "unsigned");
  g_autoptr(GHashTable) old_items = index_items(before);
  g_autoptr(GHashTable) unseen = index_items(after);
  for (size_t i = 0; i < before->item_count; i++)
    diff_old_item(differ, before, &before->items[i], after, old_items, unseen);
  diff_shown_names(differ, before, after);
  for (size_t i = 0; i < after->item_count; i++) {
    g_autofree char *value = structdb_item_value_text(after, &after->items[i]);
    if (g_hash_table_contains(unseen, after->items[i].name))
      structdb_diff_note(differ, STRUCTDB_COMPATIBLE, STRUCTDB_CHANGE_ENUMERATOR_ADDED, after, NULL,
                         "enumerator %s (%s) was added", after->items[i].name, value)
          ->member = after->items[i].name;
  }
}
