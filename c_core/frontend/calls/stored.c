/* A graph as it goes from a unit to `scan`. */
#include "frontend/calls/callgraph.h"

static void store_use(void *type_key, void *access, void *uses) {
  g_variant_builder_add(uses, "(^ayu)", type_key, GPOINTER_TO_UINT(access));
}

static gboolean store_function(G_GNUC_UNUSED void *id, void *pointer, void *functions) {
  const structdb_function *function = pointer;
  g_auto(GVariantBuilder) callees = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aay"));
  for (size_t i = 0; i < function->callees->len; i++)
    g_variant_builder_add(&callees, "^ay", ((structdb_function *)function->callees->pdata[i])->id);
  g_auto(GVariantBuilder) uses = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayu)"));
  g_hash_table_foreach(function->uses, store_use, &uses);
  g_variant_builder_add(functions, "(^ay^ay^aybaaya(ayu))", function->id, function->name,
                        function->file ? function->file : "", function->indirect, &callees, &uses);
  return FALSE;
}

GVariant *structdb_callgraph_store(const structdb_callgraph *graph) {
  g_auto(GVariantBuilder) functions = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(STRUCTDB_STORED_CALLS));
  g_tree_foreach(graph->functions, store_function, &functions);
  return g_variant_builder_end(&functions);
}

static void load_function(structdb_callgraph *graph, GVariant *stored) {
  const char *id = NULL;
  const char *name = NULL;
  const char *file = NULL;
  gboolean indirect = FALSE;
  g_autoptr(GVariantIter) uses = NULL;
  g_variant_get(stored, "(^&ay^&ay^&aybaaya(ayu))", &id, &name, &file, &indirect, NULL, &uses);
  structdb_function *function = structdb_callgraph_function(graph, id, name);
  if (*file)
    structdb_function_define(function, file);
  function->indirect = indirect;
  const char *type_key = NULL;
  guint32 access = 0;
  while (g_variant_iter_next(uses, "(^&ayu)", &type_key, &access))
    structdb_function_add_use(function, type_key, access);
}

static void load_calls(structdb_callgraph *graph, GVariant *stored) {
  const char *id = NULL;
  g_autoptr(GVariantIter) callees = NULL;
  g_variant_get(stored, "(^&ay@ay@aybaaya(ayu))", &id, NULL, NULL, NULL, &callees, NULL);
  structdb_function *caller = structdb_callgraph_function(graph, id, id);
  while (g_variant_iter_next(callees, "^&ay", &id))
    structdb_function_add_call(caller, structdb_callgraph_function(graph, id, id));
}

void structdb_callgraph_load(structdb_callgraph *graph, GVariant *stored) {
  /* Every function gets its name before any call can add it without one. */
  void (*const passes[])(structdb_callgraph *, GVariant *) = {load_function, load_calls};
  for (size_t pass = 0; pass < G_N_ELEMENTS(passes); pass++) {
    for (size_t i = 0; i < g_variant_n_children(stored); i++) {
      g_autoptr(GVariant) function = g_variant_get_child_value(stored, i);
      passes[pass](graph, function);
    }
  }
}
