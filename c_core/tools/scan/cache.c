#include "tools/scan/cache.h"
#include "tools/scan/setup.h"

#include "host/files.h"
#include "host/process.h"
#include "library/base/hash.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

enum { DAY_SECONDS = 24 * 60 * 60, KEEP_SECONDS = 30 * DAY_SECONDS };

static char *hash_contents(const char *path) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
  if (!file)
    return g_strdup("");
  return structdb_content_hash(g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
}

/* Each path is looked at once in a scan. `path` is room to work in. */
static const char *look(GHashTable *seen, char *(*describe)(const char *), const char *name,
                        const char *folder, GString *path) {
  g_string_assign(path, *name == '/' ? "" : folder);
  g_string_append(*name == '/' ? path : g_string_append_c(path, '/'), name);
  char *description = g_hash_table_lookup(seen, path->str);
  if (!description) {
    description = describe(path->str);
    g_hash_table_insert(seen, g_strdup(path->str), description);
  }
  return description;
}

/* Once a day, removes what no scan has used for a month, from every plugin's folder. */
static void prune(const char *top) {
  g_autofree char *stamp = g_build_filename(top, "pruned", NULL);
  GStatBuf status;
  if (g_stat(stamp, &status) == 0 && time(NULL) - status.st_mtime < DAY_SECONDS)
    return;
  g_file_set_contents_full(stamp, "\n", 1, 0, 0666, NULL);
  g_autoptr(GDir) listing = g_dir_open(top, 0, NULL);
  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    g_autofree char *folder = g_build_filename(top, name, NULL);
    if (g_str_has_prefix(name, "structdb-units-") && g_stat(folder, &status) == 0 &&
        time(NULL) - status.st_ctime > 60)
      structdb_folder_prune(folder, KEEP_SECONDS);
  }
}

bool structdb_cache_open(structdb_cache *cache, const char *folder, const char *clang,
                         const char *plugin, GError **error) {
  if (!cache->hashes) {
    cache->hashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    cache->places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  }
  if (!folder) {
    cache->folder = g_dir_make_tmp("structdb-XXXXXX", error);
    cache->temporary = true;
    return cache->folder != NULL;
  }
  GStatBuf status = {0};
  g_stat(clang, &status);
  g_autofree char *top = g_canonicalize_filename(folder, NULL);
  g_autofree char *plugin_hash = hash_contents(plugin);
  g_autofree char *tools = g_strdup_printf("%s %lld %lld", plugin_hash, (long long)status.st_size,
                                           (long long)status.st_ctime);
  g_autofree char *hash = structdb_content_hash(tools, strlen(tools));
  g_autofree char *inner = g_strdup_printf("%s/structdb-units-%s", top, hash);
  prune(top);
  if (g_mkdir_with_parents(inner, 0777) != 0 || access(inner, W_OK) != 0) {
    bool is_full = errno == ENOSPC || errno == EDQUOT;
    return structdb_fail_as(error, is_full ? STRUCTDB_ERROR_LIMIT : STRUCTDB_ERROR_IO,
                            "cannot use the cache folder %s: %s", top, g_strerror(errno));
  }
  cache->folder = g_steal_pointer(&inner);
  return true;
}

void structdb_cache_close(structdb_cache *cache) {
  if (cache->temporary && cache->folder)
    structdb_folder_prune(cache->folder, 0);
  g_clear_pointer(&cache->folder, g_free);
  g_clear_pointer(&cache->hashes, g_hash_table_unref);
  g_clear_pointer(&cache->places, g_hash_table_unref);
}

char *structdb_cache_path(const structdb_cache *cache, const GPtrArray *command, const char *folder,
                          const GPtrArray *environment) {
  static const char *const variables[] = {STRUCTDB_INCLUDE_VARIABLES, "CCC_OVERRIDE_OPTIONS"};
  g_autoptr(GString) key = g_string_new(folder);
  for (size_t i = 0; i < command->len; i++)
    g_string_append(g_string_append_c(key, '\0'), command->pdata[i]);
  for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
    g_string_append(g_string_append_c(key, '\0'),
                    g_getenv(variables[i]) ? g_getenv(variables[i]) : "");
  structdb_words_append_to(key, environment);
  g_autofree char *hash = structdb_content_hash(key->str, key->len);
  return g_strdup_printf("%s/%s.unit", cache->folder, hash);
}

const char *structdb_cache_hash(structdb_cache *cache, const char *name, const char *folder) {
  g_autoptr(GString) path = g_string_new(NULL);
  return look(cache->hashes, hash_contents, name, folder, path);
}

static bool still_holds(const structdb_file_states *stated, GHashTable *seen,
                        char *(*describe)(const char *), const char *folder) {
  g_autoptr(GString) path = g_string_new(NULL);
  for (const char *name = NULL; (name = structdb_file_states_next(stated, name));)
    if (strcmp(look(seen, describe, name, folder, path), structdb_file_state_of(name)) != 0)
      return false;
  return true;
}

structdb_manifest *structdb_cache_load(structdb_cache *cache, const char *path,
                                       const char *folder) {
  g_autoptr(structdb_manifest) manifest = structdb_manifest_read(path, NULL);
  if (!manifest ||
      !still_holds(&manifest->places, cache->places, structdb_manifest_place, folder) ||
      !still_holds(&manifest->files, cache->hashes, hash_contents, folder))
    return NULL;
  utime(path, NULL);
  return g_steal_pointer(&manifest);
}
