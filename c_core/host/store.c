#include "host/store.h"

#include "host/output.h"
#include "library/base/hash.h"

/* GVariant reads damaged bytes as empty values, so a hash of them goes first. */
static uint64_t hash_of(const void *bytes, size_t size_bytes, const char *type) {
  return structdb_hash_text(XXH3_64bits(bytes, size_bytes), type);
}

bool structdb_store_write(GVariant *value, const char *path, GError **error) {
  g_autoptr(GVariant) owned = g_variant_ref_sink(value);
  structdb_output output;
  if (!structdb_output_open(&output, path, error))
    return false;
  output.durable = false;
  const void *bytes = g_variant_get_data(owned);
  size_t size_bytes = g_variant_get_size(owned);
  uint64_t hash = hash_of(bytes, size_bytes, g_variant_get_type_string(owned));
  fwrite(&hash, sizeof hash, 1, output.stream);
  fwrite(bytes, 1, size_bytes, output.stream);
  return structdb_output_commit(&output, error);
}

char *structdb_store_add(GVariant *value, const char *folder, const char *extension,
                         GError **error) {
  g_autofree char *hash =
      structdb_content_hash(g_variant_get_data(value), g_variant_get_size(value));
  g_autofree char *path = g_strdup_printf("%s/%s.%s", folder, hash, extension);
  return structdb_store_write(value, path, error) ? g_steal_pointer(&path) : NULL;
}

GVariant *structdb_store_read(const char *path, const char *type, GError **error) {
  g_autofree char *contents = NULL;
  gsize size_bytes = 0;
  if (!g_file_get_contents(path, &contents, &size_bytes, error))
    return NULL;
  uint64_t hash = 0;
  memcpy(&hash, contents, MIN(sizeof hash, size_bytes));
  if (size_bytes <= sizeof hash ||
      hash != hash_of(contents + sizeof hash, size_bytes - sizeof hash, type)) {
    structdb_error_set(error, "%s is damaged", path);
    return NULL;
  }
  char *owner = g_steal_pointer(&contents);
  return g_variant_ref_sink(g_variant_new_from_data(G_VARIANT_TYPE(type), owner + sizeof hash,
                                                    size_bytes - sizeof hash, TRUE, g_free, owner));
}

GVariant *structdb_store_words(const GPtrArray *words) {
  static const char *const none[] = {NULL};
  return g_variant_new_bytestring_array(words->len ? (const char *const *)words->pdata : none,
                                        words->len);
}

void structdb_store_take_words(GVariant *stored, GPtrArray *words) {
  g_autofree const char **texts = g_variant_get_bytestring_array(stored, NULL);
  for (const char **text = texts; *text; text++)
    g_ptr_array_add(words, g_strdup(*text));
}
