#include "host/process.h"

bool structdb_process_run(const GPtrArray *arguments, const char *folder, char **out, char **err,
                          GError **error) {
  g_autofree char **vector = structdb_words_vector(arguments);
  g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE);
  int status = 0;
  return g_spawn_sync(folder, vector, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, out, err,
                      &status, error) &&
         g_spawn_check_wait_status(status, error);
}

GPtrArray *structdb_words_new(void) {
  return g_ptr_array_new_with_free_func(g_free);
}

void structdb_words_add(GPtrArray *words, ...) {
  va_list more;
  va_start(more, words);
  for (const char *word; (word = va_arg(more, const char *));)
    g_ptr_array_add(words, g_strdup(word));
  va_end(more);
}

void structdb_words_extend(GPtrArray *words, const GPtrArray *more) {
  for (size_t i = 0; i < more->len; i++)
    g_ptr_array_add(words, g_strdup(more->pdata[i]));
}

char **structdb_words_vector(const GPtrArray *words) {
  char **vector = g_new0(char *, words->len + 1);
  for (size_t i = 0; i < words->len; i++)
    vector[i] = words->pdata[i];
  return vector;
}

void structdb_words_add_vector(GPtrArray *words, char *const *vector) {
  for (; vector && *vector; vector++)
    structdb_words_add(words, *vector, NULL);
}
