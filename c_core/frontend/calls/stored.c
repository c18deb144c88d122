/* A graph as it goes from a unit to `scan`. */
#include "frontend/calls/callgraph.h"

static void store_use(void *type_key, void *access, void *uses) {
  g_variant_builder_add(uses, "(^ayu)", type_key, GPOINTER_TO_UINT(access));
}

static gboolean store_function(G_GNUC_UNUSED void *id, void *pointer, void *functions) {
  const structdb_function *function = pointer;
  g_auto(GVariantBuilder) callees = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayay)"));
  for (size_t i = 0; i < function->callees->len; i++) {
    const structdb_function *callee = function->callees->pdata[i];
    g_variant_builder_add(&callees, "(^ay^ay)", callee->id, callee->name);
  }
  g_auto(GVariantBuilder) uses = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayu)"));
  g_hash_table_foreach(function->uses, store_use, &uses);
  g_variant_builder_add(functions, "(^ay^ay^ayba(ayay)a(ayu))", function->id, function->name,
                        function->file ? function->file : "", function->indirect, &callees, &uses);
  return FALSE;
}

GVariant *structdb_callgraph_store(structdb_callgraph *graph) {
  g_auto(GVariantBuilder) functions = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(STRUCTDB_STORED_CALLS));
  g_tree_foreach(graph, store_function, &functions);
  return g_variant_builder_end(&functions);
}

static void load_function(structdb_callgraph *graph, GVariant *stored) {
  const char *id = NULL;
  const char *name = NULL;
  const char *file = NULL;
  gboolean indirect = FALSE;
  g_autoptr(GVariantIter) uses = NULL;
  g_autoptr(GVariantIter) callees = NULL;
  g_variant_get(stored, "(^&ay^&ay^&ayba(ayay)a(ayu))", &id, &name, &file, &indirect, &callees,
                &uses);
  structdb_function *function = structdb_callgraph_function(graph, id, name);
  if (*file)
    structdb_function_define(function, file);
  function->indirect |= indirect;
  while (g_variant_iter_next(callees, "(^&ay^&ay)", &id, &name))
    structdb_function_add_call(function, structdb_callgraph_function(graph, id, name));
  const char *type_key = NULL;
  guint32 access = 0;
  while (g_variant_iter_next(uses, "(^&ayu)", &type_key, &access))
    structdb_function_add_use(function, type_key, access);
}

void structdb_callgraph_load(structdb_callgraph *graph, GVariant *stored) {
  for (size_t i = 0; i < g_variant_n_children(stored); i++) {
    g_autoptr(GVariant) function = g_variant_get_child_value(stored, i);
    load_function(graph, function);
  }
}
