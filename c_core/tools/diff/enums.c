#include "tools/diff/enums.h"

#include "tools/diff/conventions.h"
#include "tools/diff/renames.h"

#include <inttypes.h>
#include <string.h>

static GHashTable *index_items(const structdb_type *type) {
  GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
  for (size_t i = 0; i < type->item_count; i++)
    g_hash_table_insert(index, (char *)type->items[i].name, &type->items[i]);
  return index;
}

/* A value to the enumerator that it is shown as. */
static GHashTable *index_values(const structdb_type *type) {
  GHashTable *index = g_hash_table_new(g_int64_hash, g_int64_equal);
  for (size_t i = type->item_count; i-- > 0;)
    g_hash_table_insert(index, &type->items[i].value, &type->items[i]);
  return index;
}

typedef struct comparison {
  structdb_differ *differ;
  const structdb_type *before, *after;
  GHashTable *matched;    /* the new enumerators that stand for an old one */
  GHashTable *vacant;     /* a value to the new enumerator that has it, and has no match */
  structdb_change *shift; /* the one finding for all whose values changed */
  GPtrArray *shifted;     /* the names of those after the first */
} comparison;

static void find_vacant(const comparison *self, const structdb_item *const *heirs) {
  for (size_t i = 0; i < self->before->item_count; i++)
    g_hash_table_add(self->matched, (structdb_item *)heirs[i]);
  for (size_t i = self->after->item_count; i-- > 0;)
    if (!g_hash_table_contains(self->matched, &self->after->items[i]))
      g_hash_table_insert(self->vacant, &self->after->items[i].value, &self->after->items[i]);
}

/* A counter that was renamed counts still. Any other may have a new meaning. */
static structdb_change *note_unmatched(comparison *self, const structdb_item *item) {
  structdb_differ *differ = self->differ;
  g_autofree char *value = structdb_item_value_text(self->before, item);
  bool only_counts = structdb_is_sentinel(self->before, item, differ->bounds);
  structdb_item *heir = only_counts ? NULL : g_hash_table_lookup(self->vacant, &item->value);
  if (!heir)
    return structdb_diff_note(differ, only_counts ? STRUCTDB_COMPATIBLE : STRUCTDB_BREAKING,
                              STRUCTDB_CHANGE_ENUMERATOR_REMOVED, self->after, NULL,
                              "enumerator %s (%s) was removed", item->name, value);
  g_hash_table_add(self->matched, heir);
  g_hash_table_remove(self->vacant, &item->value);
  return structdb_diff_note(differ, STRUCTDB_BREAKING, STRUCTDB_CHANGE_ENUMERATOR_RENAMED,
                            self->after, NULL,
                            "the value %s was %s, and is now %s" STRUCTDB_RENAME_ADVICE, value,
                            item->name, heir->name, item->name);
}

static structdb_change *note_new_value(comparison *self, const structdb_item *item,
                                       const structdb_item *now) {
  structdb_differ *differ = self->differ;
  bool only_counts = structdb_is_sentinel(self->before, item, differ->bounds) &&
                     structdb_is_sentinel(self->after, now, differ->bounds);
  if (self->shift && !only_counts) {
    g_ptr_array_add(self->shifted, (char *)item->name);
    return NULL;
  }
  g_autofree char *old_value = structdb_item_value_text(self->before, item);
  g_autofree char *new_value = structdb_item_value_text(self->after, now);
  structdb_change *change =
      structdb_diff_note(differ, only_counts ? STRUCTDB_COMPATIBLE : STRUCTDB_BREAKING,
                         STRUCTDB_CHANGE_ENUMERATOR_CHANGED, self->after, NULL,
                         "enumerator %s%s changed from %s to %s", item->name,
                         only_counts ? ", which counts the others," : "", old_value, new_value);
  self->shift = only_counts ? self->shift : change;
  return change;
}

static void diff_old_item(comparison *self, const structdb_item *item, const structdb_item *now) {
  structdb_change *change = NULL;
  if (!now)
    change = note_unmatched(self, item);
  else if (now->value != item->value)
    change = note_new_value(self, item, now);
  else if (strcmp(now->name, item->name) != 0)
    change = structdb_diff_note(self->differ, STRUCTDB_COMPATIBLE,
                                STRUCTDB_CHANGE_ENUMERATOR_RENAMED, self->after, NULL,
                                "enumerator %s was renamed to %s", item->name, now->name);
  if (change)
    change->member = item->name;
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
  g_autofree const structdb_item **heirs = structdb_enum_heirs(before, after);
  g_autoptr(GHashTable) matched = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) vacant = g_hash_table_new(g_int64_hash, g_int64_equal);
  g_autoptr(GPtrArray) shifted = g_ptr_array_new();
  comparison self = {differ, before, after, matched, vacant, NULL, shifted};
  find_vacant(&self, heirs);
  for (size_t i = 0; i < before->item_count; i++)
    diff_old_item(&self, &before->items[i], heirs[i]);
  structdb_change_add_names(self.shift, ", and so did ", shifted);
  diff_shown_names(differ, before, after);
  for (size_t i = 0; i < after->item_count; i++) {
    g_autofree char *value = structdb_item_value_text(after, &after->items[i]);
    if (!g_hash_table_contains(matched, &after->items[i]))
      structdb_diff_note(differ, STRUCTDB_COMPATIBLE, STRUCTDB_CHANGE_ENUMERATOR_ADDED, after, NULL,
                         "enumerator %s (%s) was added", after->items[i].name, value)
          ->member = after->items[i].name;
  }
}
