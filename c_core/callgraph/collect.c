/* From the checker's calls to JSON, and from the JSON of many units to one graph. */
#include "callgraph/callgraph.h"

#include <string.h>

json_t *structdb_calls_define(json_t *functions, const char *id, const char *name,
                              const char *file) {
  json_t *function =
      json_pack("{ss ss ss s{} s{}}", "id", id, "name", name, "file", file, "calls", "uses");
  json_array_append_new(functions, function);
  return function;
}

void structdb_calls_add(json_t *function, const char *callee_id, const char *callee_name) {
  json_object_set_new(json_object_get(function, "calls"), callee_id, json_string(callee_name));
}

void structdb_calls_add_indirect(json_t *function) {
  json_object_set_new(function, "indirect", json_true());
}

void structdb_calls_add_use(json_t *function, const char *type_key, bool written) {
  json_t *uses = json_object_get(function, "uses");
  json_int_t before = json_integer_value(json_object_get(uses, type_key));
  json_object_set_new(uses, type_key,
                      json_integer(before | (written ? STRUCTDB_WRITES : STRUCTDB_READS)));
}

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
  structdb_callgraph *graph = g_new0(structdb_callgraph, 1);
  graph->functions = g_tree_new_full(compare_ids, NULL, NULL, free_function);
  return graph;
}

void structdb_callgraph_free(structdb_callgraph *graph) {
  g_tree_unref(graph->functions);
  g_free(graph);
}

static structdb_function *find_or_add(structdb_callgraph *graph, const char *id, const char *name) {
  structdb_function *function = g_tree_lookup(graph->functions, id);
  if (function)
    return function;
  function = g_new0(structdb_function, 1);
  function->id = g_strdup(id);
  function->name = g_strdup(name ? name : id);
  function->callees = g_ptr_array_new();
  function->callers = g_ptr_array_new();
  function->uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_tree_insert(graph->functions, function->id, function);
  return function;
}

static void add_function(structdb_callgraph *graph, const json_t *json) {
  const char *file = structdb_json_text(json, "file");
  if (!structdb_json_text(json, "id") || !file)
    return;
  structdb_function *function =
      find_or_add(graph, structdb_json_text(json, "id"), structdb_json_text(json, "name"));
  if (!function->file || strcmp(file, function->file) < 0) {
    g_free(function->file);
    function->file = g_strdup(file);
  }
  function->indirect |= json_is_true(json_object_get(json, "indirect"));
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach(json_object_get(json, "calls"), key, value) {
    structdb_function *callee = find_or_add(graph, key, json_string_value(value));
    if (g_ptr_array_find(function->callees, callee, NULL))
      continue;
    g_ptr_array_add(function->callees, callee);
    g_ptr_array_add(callee->callers, function);
  }
  json_object_foreach(json_object_get(json, "uses"), key, value) {
    unsigned access = GPOINTER_TO_UINT(g_hash_table_lookup(function->uses, key));
    g_hash_table_insert(function->uses, g_strdup(key),
                        GUINT_TO_POINTER(access | (unsigned)json_integer_value(value)));
  }
}

void structdb_callgraph_add(structdb_callgraph *graph, const json_t *functions) {
  for (size_t i = 0; i < json_array_size(functions); i++)
    add_function(graph, json_array_get(functions, i));
}
