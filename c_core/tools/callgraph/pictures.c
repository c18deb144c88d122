#include "tools/callgraph/pictures.h"

#include "host/dot.h"
#include "host/path.h"
#include "host/process.h"
#include "library/base/text.h"

#include <string.h>

static gboolean note_file(G_GNUC_UNUSED void *id, void *pointer, void *files) {
  const structdb_function *function = pointer;
  if (function->file)
    g_hash_table_add(files, function->file);
  return FALSE;
}

/* The units, and with them each header of a folder that defines functions. */
static GPtrArray *list_files(const structdb_scan *scan) {
  g_autoptr(GHashTable) defining = g_hash_table_new(g_str_hash, g_str_equal);
  g_tree_foreach(scan->graph, note_file, defining);
  GPtrArray *files = structdb_words_new();
  for (size_t i = 0; i < scan->units->len; i++) {
    const structdb_unit *unit = scan->units->pdata[i];
    g_autofree char *file = structdb_path_stored(unit->path, scan->root);
    bool failed = g_ptr_array_find_with_equal_func(scan->db->missing, file, g_str_equal, NULL);
    bool has_graph = !unit->is_spare || g_hash_table_contains(defining, file);
    bool listed = g_ptr_array_find_with_equal_func(files, file, g_str_equal, NULL);
    if (has_graph && !failed && !listed)
      g_ptr_array_add(files, g_steal_pointer(&file));
  }
  g_ptr_array_sort(files, structdb_text_compare);
  return files;
}

/* "motor" for motor.c, or its whole path with dashes if another file has that stem too. */
static char *picture_name(const GPtrArray *files, size_t index, GHashTable *taken) {
  g_autofree char *stem = structdb_path_stem(files->pdata[index]);
  bool shared = false;
  for (size_t i = 0; i < files->len; i++) {
    g_autofree char *other = structdb_path_stem(files->pdata[i]);
    shared |= i != index && !strcmp(stem, other);
  }
  const char *path = files->pdata[index];
  g_autofree char *base =
      shared ? g_strdelimit(g_strdup(path + strspn(path, "./")), "/", '-') : g_strdup(stem);
  char *name = g_strdup(base);
  for (unsigned n = 2; g_hash_table_contains(taken, name); n++) {
    g_free(name);
    name = g_strdup_printf("%s-%u", base, n);
  }
  g_hash_table_add(taken, name);
  return name;
}

bool structdb_draw_each_file(const structdb_scan *scan, structdb_picture_options options,
                             unsigned *count, GError **error) {
  g_autoptr(GPtrArray) files = list_files(scan);
  g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GError) cannot_draw = NULL;
  for (size_t i = 0; i < files->len; i++) {
    g_autofree char *dot = structdb_callgraph_dot(
        scan->graph, &(structdb_callgraph_view){.file = files->pdata[i]}, NULL);
    const char *name = picture_name(files, i, taken);
    if (options.format && !cannot_draw) {
      g_autofree char *picture_path = g_strconcat("./", name, ".", options.format, NULL);
      structdb_dot_write(dot, picture_path, NULL, &cannot_draw);
    }
    g_autofree char *dot_path = g_strconcat("./", name, ".dot", NULL);
    if ((options.keep_dot || cannot_draw) && !structdb_dot_write(dot, dot_path, NULL, error))
      return false;
  }
  if (cannot_draw)
    return structdb_fail(error, "%s; DOT files were written", cannot_draw->message);
  *count = files->len;
  return true;
}
