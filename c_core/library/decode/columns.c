#include "library/decode/columns.h"

#include <inttypes.h>

/* The walk that turns one field into columns. */
typedef struct column_finder {
  structdb_columns *columns;
  GArray *steps;
  GString *name;
} column_finder;

static bool add_columns(column_finder *self, const structdb_node *node);

static bool add_child_columns(column_finder *self, const structdb_node *child, uint64_t index) {
  size_t name_bytes = self->name->len;
  unsigned step_count = self->steps->len;
  if (child->name)
    g_string_append_printf(self->name, "%s%s", name_bytes ? "." : "", child->name);
  else
    g_string_append_printf(self->name, "[%" PRIu64 "]", index);
  structdb_path_push(self->steps, child, index);
  bool fits = add_columns(self, child);
  g_string_truncate(self->name, name_bytes);
  g_array_set_size(self->steps, step_count);
  return fits;
}

/* Returns false if there are too many. */
static bool add_columns(column_finder *self, const structdb_node *node) {
  size_t cost = 1 + self->steps->len + self->name->len / sizeof(structdb_step);
  self->columns->cost += cost;
  if (self->columns->cost > (size_t)STRUCTDB_MAX_COLUMNS * 32)
    return false;
  for (const structdb_node *member = node->first_named; member; member = member->next_named)
    if (!add_child_columns(self, member, 0))
      return false;
  bool sends_only_used = node->control && node->flows;
  uint64_t element_count =
      node->kind == STRUCTDB_VALUE_ARRAY && !sends_only_used ? node->capacity : 0;
  for (uint64_t i = 0; i < element_count; i++)
    if (!add_child_columns(self, node->children, i))
      return false;
  if (node->kind == STRUCTDB_VALUE_RECORD || element_count)
    return true;
  /* A list has no fixed set of columns, so it too takes one, which holds JSON. */
  structdb_path column = structdb_path_keep(self->columns->arena, self->name->str, self->steps);
  g_array_append_val(self->columns->paths, column);
  return self->columns->paths->len <= STRUCTDB_MAX_COLUMNS;
}

bool structdb_columns_add(structdb_columns *columns, const structdb_path *field, const char *name) {
  g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(structdb_step));
  g_array_append_vals(steps, field->steps, (unsigned)field->step_count);
  g_autoptr(GString) whole_name = g_string_new(name);
  return add_columns(&(column_finder){columns, steps, whole_name}, structdb_path_end(field));
}

const char *structdb_column_title(GHashTable *titles, const char *name) {
  GString *title = g_string_new(name);
  while (g_hash_table_contains(titles, title->str))
    g_string_prepend(title, "payload.");
  char *text = g_string_free(title, FALSE);
  g_hash_table_add(titles, text);
  return text;
}
