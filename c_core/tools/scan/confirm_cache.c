#include "tools/scan/confirm_cache.h"

#include "host/process.h"
#include "host/store.h"

#include <sys/stat.h>
#include <utime.h>

#define STORED_ENTRY "(a(ayay)at)"

char *structdb_confirm_cache_path(const structdb_cache *cache, const structdb_subject *subject,
                                  const GPtrArray *command, const char *root) {
  const structdb_invocation *invocation = subject->unit->invocation;
  g_autoptr(GPtrArray) key = structdb_words_new();
  structdb_words_add(key, "confirmed", root, NULL);
  structdb_words_extend(key, command);
  structdb_words_extend(key, subject->setup->flags); /* they name the profile by its contents */
  structdb_words_extend(key, subject->chunk_names);
  struct stat status = {0};
  stat(invocation->compiler, &status);
  g_ptr_array_add(key, g_strdup_printf("%jd %jd %ld", (intmax_t)status.st_size,
                                       (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec));
  return structdb_cache_path(cache, key, invocation->folder, invocation->environment);
}

GArray *structdb_confirm_cache_load(structdb_cache *cache, const char *path,
                                    const structdb_subject *subject) {
  g_autoptr(GVariant) stored = structdb_store_read(path, STORED_ENTRY, NULL);
  if (!stored)
    return NULL;
  g_autoptr(GVariantIter) files = NULL;
  g_autoptr(GVariant) hashes = NULL;
  g_variant_get(stored, "(a(ayay)@at)", &files, &hashes);
  const char *name = NULL;
  const char *hash = NULL;
  while (g_variant_iter_next(files, "(^&ay^&ay)", &name, &hash))
    if (strcmp(hash, structdb_cache_hash(cache, name, subject->unit->invocation->folder)) != 0)
      return NULL;
  utime(path, NULL);
  gsize count = 0;
  const void *confirmed = g_variant_get_fixed_array(hashes, &count, sizeof(uint64_t));
  return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(uint64_t)), confirmed, (guint)count);
}

/* Splits a rule for make into its words. A backslash protects a space or a `#`, or joins two lines,
 * and `$$` is one dollar sign. */
static GPtrArray *split_rule(const char *text) {
  GPtrArray *words = structdb_words_new();
  g_autoptr(GString) word = g_string_new(NULL);
  for (const char *at = text;; at++) {
    bool is_escaped =
        (at[0] == '\\' && at[1] && strchr(" \t#", at[1])) || (at[0] == '$' && at[1] == '$');
    bool joins_lines = at[0] == '\\' && at[1] == '\n';
    at += is_escaped;
    if (is_escaped || (*at && !g_ascii_isspace(*at) && !joins_lines)) {
      g_string_append_c(word, *at);
    } else if (word->len) {
      structdb_words_add(words, word->str, NULL);
      g_string_truncate(word, 0);
    }
    if (!*at)
      return words;
  }
}

void structdb_confirm_cache_store(structdb_cache *cache, const char *path,
                                  const structdb_subject *subject, const char *dependencies,
                                  const GArray *confirmed) {
  g_autofree char *rule = NULL;
  if (cache->temporary || !g_file_get_contents(dependencies, &rule, NULL, NULL))
    return;
  const char *folder = subject->unit->invocation->folder;
  g_autoptr(GPtrArray) words = split_rule(rule);
  g_auto(GVariantBuilder) files = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayay)"));
  /* The first word is the rule's target. */
  for (size_t i = 1; i < words->len; i++)
    g_variant_builder_add(&files, "(^ay^ay)", words->pdata[i],
                          structdb_cache_hash(cache, words->pdata[i], folder));
  GVariant *hashes = g_variant_new_fixed_array(G_VARIANT_TYPE_UINT64, confirmed->data,
                                               confirmed->len, sizeof(uint64_t));
  structdb_store_write(g_variant_new("(a(ayay)@at)", &files, hashes), path, NULL);
}
