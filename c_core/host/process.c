#include "host/process.h"

char **structdb_environment(const GPtrArray *changes) {
  char **environment = g_get_environ();
  for (size_t i = 0; changes && i < changes->len; i++) {
    const char *change = changes->pdata[i];
    g_auto(GStrv) parts = g_strsplit(change, "=", 2);
    if (!*change) {
      g_strfreev(environment);
      environment = g_new0(char *, 1);
    } else if (parts[1]) {
      environment = g_environ_setenv(environment, parts[0], parts[1], TRUE);
    } else {
      environment = g_environ_unsetenv(environment, change);
    }
  }
  return environment;
}

bool structdb_process_run_with(const GPtrArray *arguments, const char *folder,
                               const GPtrArray *changes, char **out, char **err, GError **error) {
  g_autofree char **vector = structdb_words_vector(arguments);
  g_auto(GStrv) environment = g_environ_setenv(structdb_environment(changes), "LC_ALL", "C", TRUE);
  int status = 0;
  return g_spawn_sync(folder, vector, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, out, err,
                      &status, error) &&
         g_spawn_check_wait_status(status, error);
}

bool structdb_process_run(const GPtrArray *arguments, const char *folder, char **out, char **err,
                          GError **error) {
  return structdb_process_run_with(arguments, folder, NULL, out, err, error);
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

void structdb_words_append_to(GString *key, const GPtrArray *words) {
  for (size_t i = 0; i < words->len; i++)
    g_string_append_c(g_string_append(key, words->pdata[i]), '\n');
}
