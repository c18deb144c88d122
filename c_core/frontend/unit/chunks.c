/* A unit's types, split by the file that defines them. */
#include "frontend/unit/unit.h"
#include "host/output.h"
#include "library/base/hash.h"
#include "library/model/merge.h"
#include "library/model/protocol.h"
#include "library/xml/xml.h"

#include <inttypes.h>
#include <utime.h>

static bool write_chunk(const structdb_db *db, const GPtrArray *types, const char *path,
                        GError **error) {
  g_autoptr(structdb_db) chunk = structdb_db_create();
  chunk->target = db->target;
  structdb_merge_types(chunk, types);
  if (!types->len)
    structdb_merge_constants(chunk, db);
  structdb_db_seal(chunk);
  structdb_output output;
  if (!structdb_output_open(&output, path, error))
    return false;
  output.durable = false;
  structdb_xml_write(chunk, output.stream);
  return structdb_output_commit(&output, error);
}

static uint64_t hash_constants(uint64_t hash, const structdb_db *db) {
  g_autoptr(GArray) constants = structdb_db_constants(db);
  for (size_t i = 0; i < constants->len; i++) {
    structdb_constant constant = g_array_index(constants, structdb_constant, i);
    hash = structdb_hash_text(structdb_hash_text(hash, constant.name), constant.value);
  }
  return hash;
}

static bool add_chunk(GPtrArray *names, const structdb_db *db, const GPtrArray *types,
                      const char *folder, GError **error) {
  const structdb_target *target = &db->target;
  uint64_t hash = structdb_hash_text(target->pointer_bits * 2 + target->big_endian, target->triple);
  hash = structdb_hash_text(structdb_hash_text(hash, target->compiler), target->note);
  for (size_t i = 0; i < types->len; i++)
    hash += ((const structdb_type *)types->pdata[i])->deep_hash;
  if (!types->len)
    hash = hash_constants(hash, db);
  g_autofree char *name = g_strdup_printf("%016" PRIx64 ".xml", hash);
  g_autofree char *path = g_build_filename(folder, name, NULL);
  g_ptr_array_add(names, g_strdup(name));
  /* Touching a chunk both finds it and keeps it from being pruned. */
  return utime(path, NULL) == 0 || write_chunk(db, types, path, error);
}

bool structdb_unit_write_chunks(const structdb_db *db, const char *folder, GPtrArray *names,
                                GError **error) {
  g_autoptr(GHashTable) by_file = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  /* A chunk with no type holds the constants, and tells the target of a unit that has nothing else.
   */
  if (!db->types->len || g_hash_table_size(db->constants))
    g_ptr_array_add(groups, g_ptr_array_new());
  for (size_t i = 0; i < db->types->len; i++) {
    structdb_type *type = structdb_db_type(db, i);
    GPtrArray *group = g_hash_table_lookup(by_file, type->file);
    if (!group) {
      g_ptr_array_add(groups, group = g_ptr_array_new());
      g_hash_table_insert(by_file, (char *)type->file, group);
    }
    g_ptr_array_add(group, type);
  }
  for (size_t i = 0; i < groups->len; i++)
    if (!add_chunk(names, db, groups->pdata[i], folder, error))
      return false;
  return true;
}
