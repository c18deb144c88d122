/* Hash tables whose values are lists. Each table owns its lists, and lends their items. */
#ifndef STRUCTDB_TOOLS_DIFF_GROUPS_H
#define STRUCTDB_TOOLS_DIFF_GROUPS_H

#include <glib.h>

static inline GHashTable *structdb_groups_new(GHashFunc hash, GEqualFunc equal) {
  return g_hash_table_new_full(hash, equal, NULL, (GDestroyNotify)g_ptr_array_unref);
}

/* The key's list, which is made if it has none. */
static inline GPtrArray *structdb_group_of(GHashTable *groups, const void *key) {
  GPtrArray *group = g_hash_table_lookup(groups, key);
  if (!group) {
    group = g_ptr_array_new();
    g_hash_table_insert(groups, (void *)key, group);
  }
  return group;
}

#endif
