/* Chooses the functions that a view shows, and writes them as DOT. */
#include "frontend/calls/callgraph.h"
#include "host/dot.h"
#include "host/path.h"

#include <string.h>

static gboolean gather(G_GNUC_UNUSED void *id, void *pointer, void *all) {
  structdb_function *function = pointer;
  function->shown = false;
  function->access = function->order = function->cycle = 0;
  g_ptr_array_add(all, function);
  return FALSE;
}

/* Tarjan's strongly connected components. */
static void find_cycles(structdb_function *function, GPtrArray *stack, unsigned *counter) {
  function->order = function->lowest = ++*counter;
  g_ptr_array_add(stack, function);
  for (size_t i = 0; i < function->callees->len; i++) {
    structdb_function *callee = function->callees->pdata[i];
    if (!callee->order)
      find_cycles(callee, stack, counter);
    if (!callee->cycle)
      function->lowest = MIN(function->lowest, callee->lowest);
  }
  while (function->lowest == function->order && !function->cycle)
    ((structdb_function *)g_ptr_array_steal_index(stack, stack->len - 1))->cycle = function->order;
}

static bool is_start(structdb_function *function, const structdb_callgraph_view *view) {
  for (size_t i = 0; view->types && i < view->types->len; i++)
    function->access |=
        GPOINTER_TO_UINT(g_hash_table_lookup(function->uses, view->types->pdata[i]));
  if (view->types)
    return function->access;
  if (view->root)
    return !strcmp(function->name, view->root) || !strcmp(function->id, view->root);
  if (view->file)
    return !g_strcmp0(function->file, view->file);
  if (view->depth < 0 || !function->callers->len)
    return true;
  return function->callers->len == 1 && function->callers->pdata[0] == function;
}

/* Marks what lies within `depth` calls of the functions in `frontier`, and empties it. */
static void spread(GPtrArray *frontier, int depth, bool upward) {
  for (int level = 0; frontier->len; level++) {
    unsigned count = frontier->len;
    for (unsigned i = 0; i < count && level != depth; i++) {
      const structdb_function *function = frontier->pdata[i];
      const GPtrArray *next = upward ? function->callers : function->callees;
      for (size_t n = 0; n < next->len; n++) {
        structdb_function *other = next->pdata[n];
        if (!other->shown)
          g_ptr_array_add(frontier, other);
        other->shown = true;
      }
    }
    g_ptr_array_remove_range(frontier, 0, count);
  }
}

static bool choose(GPtrArray *all, const structdb_callgraph_view *view, GError **error) {
  g_autoptr(GPtrArray) frontier = g_ptr_array_new();
  for (size_t i = 0; i < all->len; i++) {
    structdb_function *function = all->pdata[i];
    function->shown = is_start(function, view);
    if (function->shown)
      g_ptr_array_add(frontier, function);
  }
  if (view->root && !frontier->len)
    return structdb_fail(error, "no function is named '%s'", view->root);
  spread(frontier, view->file ? 1 : view->depth, view->types != NULL);
  return true;
}

static bool is_recursive(const structdb_function *function) {
  for (size_t i = 0; i < function->callees->len; i++)
    if (((const structdb_function *)function->callees->pdata[i])->cycle == function->cycle)
      return true;
  return false;
}

static void write_node(GString *dot, const structdb_function *function, bool ambiguous,
                       const structdb_callgraph_view *view) {
  static const char *const access[] = {"", "\nreads", "\nwrites", "\nreads and writes"};
  g_autofree char *label =
      g_strconcat(ambiguous ? function->id : function->name, access[function->access & 3], NULL);
  structdb_dot_quote(g_string_append(dot, "  "), function->id);
  structdb_dot_quote(g_string_append(dot, " [label="), label);
  if (function->file)
    structdb_dot_quote(g_string_append(dot, ", tooltip="), function->file);
  if (function->access)
    g_string_append_printf(dot, ", fillcolor=\"%s\"",
                           function->access & STRUCTDB_WRITES ? "#ffd9a8" : "#d5f0d0");
  else if (!function->file || (view->file && strcmp(function->file, view->file) != 0))
    g_string_append(dot, ", fillcolor=white, color=\"#9aa3ad\"");
  if (is_recursive(function))
    g_string_append(dot, ", color=\"#c62828\", penwidth=2, xlabel=\"recursive\"");
  g_string_append(dot, "];\n");
}

static int compare_functions(const void *a, const void *b) {
  return strcmp((*(structdb_function *const *)a)->id, (*(structdb_function *const *)b)->id);
}

static void write_edges(GString *dot, const structdb_function *function, bool with_indirect) {
  g_ptr_array_sort(function->callees, compare_functions);
  for (size_t i = 0; i < function->callees->len; i++) {
    const structdb_function *callee = function->callees->pdata[i];
    if (!callee->shown)
      continue;
    structdb_dot_quote(g_string_append(dot, "  "), function->id);
    structdb_dot_quote(g_string_append(dot, " -> "), callee->id);
    g_string_append(dot, callee->cycle == function->cycle ? " [color=\"#c62828\"];\n" : ";\n");
  }
  if (!function->indirect || !with_indirect)
    return;
  /* A node for each caller, since one shared node would pull the whole picture together. */
  g_autofree char *unknown = g_strconcat("unresolved in ", function->id, NULL);
  structdb_dot_quote(g_string_append(dot, "  "), unknown);
  g_string_append(dot,
                  " [label=\"unresolved: call through a pointer\", style=dashed, fontsize=9];\n");
  structdb_dot_quote(g_string_append(dot, "  "), function->id);
  structdb_dot_quote(g_string_append(dot, " -> "), unknown);
  g_string_append(dot, " [style=dashed];\n");
}

char *structdb_callgraph_dot(structdb_callgraph *graph, const structdb_callgraph_view *view,
                             GError **error) {
  g_autoptr(GPtrArray) all = g_ptr_array_new();
  g_autoptr(GPtrArray) stack = g_ptr_array_new();
  g_tree_foreach(graph, gather, all);
  if (!choose(all, view, error))
    return NULL;
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) ambiguous = g_hash_table_new(g_str_hash, g_str_equal);
  unsigned counter = 0;
  for (size_t i = 0; i < all->len; i++) {
    structdb_function *function = all->pdata[i];
    if (!function->order)
      find_cycles(function, stack, &counter);
    if (function->shown && !g_hash_table_add(names, function->name))
      g_hash_table_add(ambiguous, function->name);
  }
  GString *dot = structdb_dot_begin(view->file ? view->file : "calls");
  for (size_t i = 0; i < all->len; i++) {
    const structdb_function *function = all->pdata[i];
    if (!function->shown)
      continue;
    write_node(dot, function, g_hash_table_contains(ambiguous, function->name), view);
    if (!view->file || !g_strcmp0(function->file, view->file))
      write_edges(dot, function, !view->types);
  }
  return g_string_free(g_string_append(dot, "}\n"), FALSE);
}

bool structdb_callgraph_write_unit(structdb_callgraph *graph, const char *source,
                                   const char *output, GError **error) {
  g_autofree char *dot =
      structdb_callgraph_dot(graph, &(structdb_callgraph_view){.depth = -1}, error);
  g_autofree char *stem = structdb_path_stem(source);
  g_autofree char *path = *output ? g_strdup(output) : g_strconcat(stem, ".callgraph.dot", NULL);
  return structdb_dot_write(dot, path, "dot", error);
}
