#include "base/hash.h"
#include "base/output.h"
#include "base/text.h"
#include "merge/merge.h"
#include "unit/unit.h"
#include "xml/xml.h"

#include <inttypes.h>
#include <utime.h>

json_t *structdb_manifest_create(void) {
  return json_pack("{s[] s{} s[] s[] s[] s[]}", "chunks", "files", "absent", "findings",
                   "recovered", "calls");
}

static bool write_chunk(const structdb_db *db, const GPtrArray *types, const char *path,
                        GError **error) {
  g_autoptr(structdb_db) chunk = structdb_db_create();
  chunk->target = db->target;
  structdb_merge_types(chunk, types);
  structdb_db_seal(chunk);
  structdb_output output;
  if (!structdb_output_open(&output, path, error))
    return false;
  output.durable = false;
  structdb_xml_write(chunk, output.stream);
  return structdb_output_commit(&output, error);
}

static bool add_chunk(json_t *manifest, const structdb_db *db, const GPtrArray *types,
                      const char *folder, GError **error) {
  const structdb_target *target = &db->target;
  uint64_t hash = structdb_hash_text(target->pointer_bits * 2 + target->big_endian, target->triple);
  hash = structdb_hash_text(structdb_hash_text(hash, target->compiler), target->note);
  for (size_t i = 0; i < types->len; i++)
    hash += ((const structdb_type *)types->pdata[i])->deep_hash;
  g_autofree char *name = g_strdup_printf("%016" PRIx64 ".xml", hash);
  g_autofree char *path = g_build_filename(folder, name, NULL);
  json_array_append_new(json_object_get(manifest, "chunks"), json_string(name));
  /* Touching a chunk both finds it and keeps it from being pruned. */
  return utime(path, NULL) == 0 || write_chunk(db, types, path, error);
}

bool structdb_manifest_add_chunks(json_t *manifest, const structdb_db *db, const char *folder,
                                  GError **error) {
  g_autoptr(GHashTable) by_file = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  if (!db->types->len)
    g_ptr_array_add(groups, g_ptr_array_new()); /* so that the target is still known */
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
    if (!add_chunk(manifest, db, groups->pdata[i], folder, error))
      return false;
  return true;
}

char *structdb_content_hash(const char *bytes, size_t size_bytes) {
  XXH128_hash_t hash = XXH3_128bits(bytes, size_bytes);
  return g_strdup_printf("%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}

void structdb_manifest_add_file(json_t *manifest, const char *path, const char *bytes,
                                size_t size_bytes) {
  g_autofree char *hash = structdb_content_hash(bytes, size_bytes);
  g_autofree char *escaped = g_strescape(path, NULL);
  json_object_set_new(json_object_get(manifest, "files"), escaped, json_string(hash));
}

void structdb_manifest_add_absent(json_t *manifest, const char *path) {
  json_array_append_new(json_object_get(manifest, "absent"), structdb_json_from_bytes(path));
}

void structdb_manifest_add_recovered(json_t *manifest, const char *message) {
  g_autofree char *clean = structdb_text_clean(message, -1);
  json_array_append_new(json_object_get(manifest, "recovered"), json_string(clean));
}

void structdb_manifest_add_finding(json_t *manifest, const structdb_finding *finding) {
  json_array_append_new(json_object_get(manifest, "findings"),
                        json_pack("[isssii]", finding->rule, finding->subject, finding->message,
                                  finding->file, finding->line, finding->column));
}

void structdb_manifest_take_findings(const json_t *manifest, GPtrArray *findings) {
  const json_t *stored = json_object_get(manifest, "findings");
  for (size_t i = 0; i < json_array_size(stored); i++) {
    structdb_finding finding = {0};
    if (json_unpack(json_array_get(stored, i), "[isssii]", &finding.rule, &finding.subject,
                    &finding.message, &finding.file, &finding.line, &finding.column) != 0 ||
        finding.rule >= STRUCTDB_RULE_COUNT)
      continue;
    finding.subject = g_strdup(finding.subject);
    finding.message = g_strdup(finding.message);
    finding.file = g_strdup(finding.file);
    g_ptr_array_add(findings, g_memdup2(&finding, sizeof finding));
  }
}
