/* Call graphs: who calls whom, and who reads and writes which record. */
#ifndef STRUCTDB_FRONTEND_CALLS_CALLGRAPH_H
#define STRUCTDB_FRONTEND_CALLS_CALLGRAPH_H

#include "library/base/fail.h"

G_BEGIN_DECLS

enum { STRUCTDB_READS = 1, STRUCTDB_WRITES = 2 };

typedef struct structdb_function {
  char *id;
  char *name;
  char *file; /* NULL for a function that is called but not defined */
  GPtrArray *callees, *callers;
  GHashTable *uses; /* a type's key to STRUCTDB_READS and STRUCTDB_WRITES */
  bool indirect;
  bool shown;
  unsigned access;        /* to the type that was asked about */
  unsigned order, lowest; /* of the search for cycles */
  unsigned cycle;         /* equal for functions that can reach each other */
} structdb_function;

/* It owns its structdb_functions, by id. Free it with g_tree_unref. */
typedef GTree structdb_callgraph;

structdb_callgraph *structdb_callgraph_create(void);

/* Lends the function with this id, which is added if it is new. */
structdb_function *structdb_callgraph_function(structdb_callgraph *graph, const char *id,
                                               const char *name);

void structdb_function_define(structdb_function *function, const char *file);
void structdb_function_add_call(structdb_function *caller, structdb_function *callee);
void structdb_function_add_use(structdb_function *function, const char *type_key, unsigned access);

/* A graph as it goes from a unit to `scan`. For each function: its id, name and file, whether it
 * calls through a pointer, the id and name of each callee, and its access to each type. */
#define STRUCTDB_STORED_CALLS "a(ayayayba(ayay)a(ayu))"
GVariant *structdb_callgraph_store(structdb_callgraph *graph);
/* Adds to what the graph has. */
void structdb_callgraph_load(structdb_callgraph *graph, GVariant *stored);

typedef struct structdb_callgraph_view {
  const char *file;       /* only this file's functions and their callees; or NULL */
  const char *root;       /* only what this function reaches; or NULL */
  const GPtrArray *types; /* only functions that use these keys, and their callers; or NULL */
  int depth;              /* negative for no limit */
} structdb_callgraph_view;

/* Returns DOT, for the caller to free. Fails if the view's root is not in the graph. */
char *structdb_callgraph_dot(structdb_callgraph *graph, const structdb_callgraph_view *view,
                             GError **error);

/* For the bare checker. An empty `output` means NAME.callgraph.dot for the source NAME.c. */
bool structdb_callgraph_write_unit(structdb_callgraph *graph, const char *source,
                                   const char *output, GError **error);

G_END_DECLS
#endif
