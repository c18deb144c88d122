#include "frontend/toolchain/entries.h"

#include "host/path.h"

#include <string.h>

GHashTable *structdb_entries_create(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
}

static const GPtrArray *read_once(GHashTable *entries, const char *path, GError **error) {
  GPtrArray *commands = g_hash_table_lookup(entries, path);
  if (commands)
    return commands;
  commands = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? structdb_commands_read(path, error)
                                                       : structdb_commands_new();
  if (commands)
    g_hash_table_insert(entries, g_strdup(path), commands);
  return commands;
}

/* Names are compared first, because resolving every entry's path would be slow. */
static bool compiles(const structdb_compile_command *command, const char *source) {
  if (!g_str_has_suffix(command->file, strrchr(source, '/') + 1) ||
      structdb_command_is_internal(command->arguments))
    return false;
  g_autofree char *path = structdb_path_resolve(command->file, command->directory);
  return !strcmp(path, source);
}

GPtrArray *structdb_entries_find(GHashTable *entries, const char *source, GError **error) {
  static const char *const names[] = {"compile_commands.json", "build/compile_commands.json"};
  g_autofree char *own_folder = g_path_get_dirname(source);
  g_autoptr(GPtrArray) folders = structdb_path_folders_upward(own_folder);
  g_ptr_array_add(folders, structdb_path_resolve(".", NULL));
  g_autoptr(GPtrArray) found = g_ptr_array_new();
  for (size_t i = 0; i < folders->len * G_N_ELEMENTS(names) && !found->len; i++) {
    g_autofree char *path = g_build_filename(folders->pdata[i / G_N_ELEMENTS(names)],
                                             names[i % G_N_ELEMENTS(names)], NULL);
    const GPtrArray *commands = read_once(entries, path, error);
    if (!commands)
      return NULL;
    for (size_t n = 0; n < commands->len; n++)
      if (compiles(commands->pdata[n], source))
        g_ptr_array_add(found, commands->pdata[n]);
  }
  return g_steal_pointer(&found);
}
