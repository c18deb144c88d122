/* Call graphs. A unit reports its functions as JSON:
 *
 *   [{"id": "main.c:tick", "name": "tick", "file": "main.c", "calls": {id: name}, "indirect": true,
 *     "uses": {"struct motor": 1 for a read, 2 for a write, 3 for both}}] */
#ifndef STRUCTDB_CALLGRAPH_CALLGRAPH_H
#define STRUCTDB_CALLGRAPH_CALLGRAPH_H

#include "base/json.h"

G_BEGIN_DECLS

/* Appends a function and lends it to the three calls that follow. */
json_t *structdb_calls_define(json_t *functions, const char *id, const char *name,
                              const char *file);
void structdb_calls_add(json_t *function, const char *callee_id, const char *callee_name);
void structdb_calls_add_indirect(json_t *function);
void structdb_calls_add_use(json_t *function, const char *type_key, bool written);

enum { STRUCTDB_READS = 1, STRUCTDB_WRITES = 2 };

typedef struct structdb_function {
  char *id;
  char *name;
  char *file; /* NULL for a function that is called but not defined */
  GPtrArray *callees, *callers;
  GHashTable *uses;
  bool indirect;
  bool shown;
  unsigned access;        /* to the type that was asked about */
  unsigned order, lowest; /* of the search for cycles */
  unsigned cycle;         /* equal for functions that can reach each other */
} structdb_function;

typedef struct structdb_callgraph {
  GTree *functions; /* by id */
} structdb_callgraph;

structdb_callgraph *structdb_callgraph_create(void);
void structdb_callgraph_free(structdb_callgraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(structdb_callgraph, structdb_callgraph_free)

/* Joins a unit's functions to the graph. */
void structdb_callgraph_add(structdb_callgraph *graph, const json_t *functions);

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
bool structdb_callgraph_write_unit(const json_t *functions, const char *source, const char *output,
                                   GError **error);

G_END_DECLS
#endif
