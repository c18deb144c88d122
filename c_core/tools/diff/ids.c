#include "library/model/protocol.h"
#include "tools/diff/groups.h"
#include "tools/diff/protocols.h"

#include <string.h>

/* An id to the types that have it. Rival definitions count once. */
static GHashTable *index_ids(const structdb_db *db) {
  GHashTable *index = structdb_groups_new(g_int64_hash, g_int64_equal);
  for (size_t i = 0; i < db->types->len; i++) {
    structdb_type *type = structdb_db_type(db, i);
    const structdb_id_hint *id = &type->hints->id;
    if (!id->text)
      continue;
    GPtrArray *owners = structdb_group_of(index, &id->value);
    const structdb_type *last = owners->len ? owners->pdata[owners->len - 1] : NULL;
    if (!last || strcmp(last->key, type->key) != 0)
      g_ptr_array_add(owners, type);
  }
  return index;
}

static bool has_key(const GPtrArray *types, const char *key) {
  for (size_t i = 0; types && i < types->len; i++)
    if (!strcmp(((const structdb_type *)types->pdata[i])->key, key))
      return true;
  return false;
}

/* Then two links may use one id, and a list cannot. */
static bool lists_every_message(const structdb_db *db) {
  for (size_t i = 0; i < db->protocols->len; i++)
    if (!((const structdb_protocol *)db->protocols->pdata[i])->lists_messages)
      return false;
  return db->protocols->len > 0;
}

void structdb_diff_shared_ids(structdb_differ *differ, const GPtrArray *types) {
  if (lists_every_message(differ->after))
    return;
  g_autoptr(GHashTable) old_ids = index_ids(differ->before);
  g_autoptr(GHashTable) new_ids = index_ids(differ->after);
  for (size_t i = 0; i < types->len; i++) {
    const structdb_id_hint *id = &((const structdb_type *)types->pdata[i])->hints->id;
    const GPtrArray *old = g_hash_table_lookup(old_ids, &id->value);
    const GPtrArray *new = id->text ? g_hash_table_lookup(new_ids, &id->value) : NULL;
    if (!new || new->len < 2 || (old && old->len >= new->len))
      continue;
    size_t newest = new->len - 1;
    while (newest && has_key(old, ((const structdb_type *)new->pdata[newest])->key))
      newest--;
    const structdb_type *other = new->pdata[newest ? 0 : 1];
    structdb_diff_note(differ, STRUCTDB_BREAKING, STRUCTDB_CHANGE_MESSAGE_ID_CHANGED,
                       new->pdata[newest], NULL, "it has the message id %s, and so has '%s'",
                       id->text, other->id);
    g_hash_table_remove(new_ids, &id->value);
  }
}
