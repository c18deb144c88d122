/* Building a graph. */
#include "frontend/calls/callgraph.h"

#include <string.h>

static void free_function(void *pointer) {
  structdb_function *function = pointer;
  g_free(function->id);
  g_free(function->name);
  g_free(function->file);
  g_ptr_array_unref(function->callees);
  g_ptr_array_unref(function->callers);
  g_hash_table_unref(function->uses);
  g_free(function);
}

static int compare_ids(const void *a, const void *b, G_GNUC_UNUSED void *context) {
  return strcmp(a, b);
}

structdb_callgraph *structdb_callgraph_create(void) {
  return g_tree_new_full(compare_ids, NULL, NULL, free_function);
}

structdb_function *structdb_callgraph_function(structdb_callgraph *graph, const char *id,
                                               const char *name) {
  structdb_function *function = g_tree_lookup(graph, id);
  if (function)
    return function;
  function = g_new0(structdb_function, 1);
  function->id = g_strdup(id);
  function->name = g_strdup(name);
  function->callees = g_ptr_array_new();
  function->callers = g_ptr_array_new();
  function->uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_tree_insert(graph, function->id, function);
  return function;
}

void structdb_function_define(structdb_function *function, const char *file) {
  /* If several files define it, the first by name is kept, so that the order of the units does not
   * matter. */
  if (function->file && strcmp(function->file, file) <= 0)
    return;
  g_free(function->file);
  function->file = g_strdup(file);
}

void structdb_function_add_call(structdb_function *caller, structdb_function *callee) {
  if (g_ptr_array_find(caller->callees, callee, NULL))
    return;
  g_ptr_array_add(caller->callees, callee);
  g_ptr_array_add(callee->callers, caller);
}

void structdb_function_add_use(structdb_function *function, const char *type_key, unsigned access) {
  access |= GPOINTER_TO_UINT(g_hash_table_lookup(function->uses, type_key));
  g_hash_table_insert(function->uses, g_strdup(type_key), GUINT_TO_POINTER(access));
}
