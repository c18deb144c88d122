/* Which types contain and point to which. A nameless member's edges count as its parent's. */
#include "host/dot.h"
#include "tools/views/views.h"

enum { MAX_EDGE_NAMES = 3 };

typedef struct edge {
  const structdb_type *from, *to;
  bool pointer;
  unsigned count;
  GString *label;
} edge;

static void free_edge(void *pointer) {
  g_string_free(((edge *)pointer)->label, TRUE);
  g_free(pointer);
}

static void add_edge(GPtrArray *edges, const structdb_type *from, const structdb_type *to,
                     bool pointer, const char *name) {
  edge *found = NULL;
  for (size_t i = edges->len; !found && i-- > 0 && ((edge *)edges->pdata[i])->from == from;)
    if (((edge *)edges->pdata[i])->to == to && ((edge *)edges->pdata[i])->pointer == pointer)
      found = edges->pdata[i];
  if (!found) {
    found = g_memdup2(&(edge){from, to, pointer, 0, g_string_new(NULL)}, sizeof *found);
    g_ptr_array_add(edges, found);
  }
  if (found->count++ <= MAX_EDGE_NAMES)
    g_string_append_printf(found->label, "%s%s", found->label->len ? "\n" : "",
                           found->count > MAX_EDGE_NAMES ? "..." : name);
}

static void add_edges(GPtrArray *edges, const structdb_type *from, const structdb_type *record,
                      GHashTable *opened) {
  for (size_t i = 0; i < record->member_count; i++) {
    const structdb_member *member = &record->members[i];
    const structdb_use *leaf = structdb_use_leaf(member->use);
    const char *name = member->name ? member->name : "(base)";
    if (member->hints->enumeration)
      add_edge(edges, from, member->hints->enumeration, false, name);
    if (leaf->ref && leaf->ref->anonymous != STRUCTDB_ANONYMOUS_MEMBER)
      add_edge(edges, from, leaf->ref, leaf->by_name, name);
    else if (leaf->ref && g_hash_table_add(opened, leaf->ref))
      add_edges(edges, from, leaf->ref, opened);
  }
}

static void spread(const GPtrArray *edges, GHashTable *shown, int depth, bool users) {
  for (bool grew = true; grew && depth--;) {
    g_autoptr(GPtrArray) next = g_ptr_array_new();
    for (size_t i = 0; i < edges->len; i++) {
      const edge *link = edges->pdata[i];
      if (g_hash_table_contains(shown, users ? link->to : link->from))
        g_ptr_array_add(next, (structdb_type *)(users ? link->from : link->to));
    }
    grew = false;
    for (size_t i = 0; i < next->len; i++)
      grew |= g_hash_table_add(shown, next->pdata[i]);
  }
}

static void write_node(GString *dot, const structdb_type *type, bool is_root) {
  g_autofree char *size = structdb_bits_text(structdb_type_size_bytes(type) * 8);
  g_autofree char *label =
      g_strconcat(type->id, "\n", type->incomplete ? "not defined" : size,
                  type->hints->id.text ? ", id " : NULL, type->hints->id.text, NULL);
  structdb_dot_quote(g_string_append(dot, "  "), type->id);
  structdb_dot_quote(g_string_append(dot, " [label="), label);
  const char *fill = type->incomplete               ? "white"
                     : type->kind == STRUCTDB_ENUM  ? "#d5f0d0"
                     : type->kind == STRUCTDB_UNION ? "#fdeccf"
                                                    : "#e8f0fb";
  g_string_append_printf(dot, ", fillcolor=\"%s\"%s];\n", fill, is_root ? ", penwidth=2" : "");
}

char *structdb_type_graph(const structdb_db *db, const structdb_type *root, int depth, bool users) {
  g_autoptr(GPtrArray) edges = g_ptr_array_new_with_free_func(free_edge);
  g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
  for (size_t i = 0; i < db->types->len; i++) {
    const structdb_type *type = structdb_db_type(db, i);
    g_autoptr(GHashTable) opened = g_hash_table_new(NULL, NULL);
    bool is_node = structdb_type_is_record(type) && type->anonymous != STRUCTDB_ANONYMOUS_MEMBER;
    if (is_node || (root && type == root))
      add_edges(edges, type, type, opened);

    if (root ? type == root : is_node && !structdb_type_is_system(type))
      g_hash_table_add(shown, (structdb_type *)type);
  }
  const structdb_use *aliased = root && root->use ? structdb_use_leaf(root->use) : NULL;
  if (aliased && aliased->ref)
    add_edge(edges, root, aliased->ref, aliased->by_name, "");
  spread(edges, shown, root ? depth : 1, users && root);
  GString *dot = structdb_dot_begin("types");
  for (size_t i = 0; i < db->types->len; i++)
    if (g_hash_table_contains(shown, structdb_db_type(db, i)))
      write_node(dot, structdb_db_type(db, i), structdb_db_type(db, i) == root);
  for (size_t i = 0; i < edges->len; i++) {
    const edge *link = edges->pdata[i];
    if (!g_hash_table_contains(shown, link->from) || !g_hash_table_contains(shown, link->to))
      continue;
    structdb_dot_quote(g_string_append(dot, "  "), link->from->id);
    structdb_dot_quote(g_string_append(dot, " -> "), link->to->id);
    structdb_dot_quote(g_string_append(dot, " [label="), link->label->str);
    g_string_append(dot, link->pointer ? ", style=dashed, arrowhead=vee];\n" : "];\n");
  }
  return g_string_free(g_string_append(dot, "}\n"), FALSE);
}
