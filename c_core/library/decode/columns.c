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
  structdb_step step = {child, index};
  g_array_append_val(self->steps, step);
  bool fits = add_columns(self, child);
  g_array_set_size(self->steps, self->steps->len - 1);
  return fits;
}

static bool add_member_columns(column_finder *self, const structdb_node *record) {
  size_t length = self->name->len;
  for (size_t i = 0; i < record->child_count; i++) {
    const structdb_node *member = &record->children[i];
    if (!member->transparent)
      g_string_append_printf(self->name, "%s%s", length ? "." : "", member->name);
    if (!add_child_columns(self, member, 0))
      return false;
    g_string_truncate(self->name, length);
  }
  return true;
}

static bool add_element_columns(column_finder *self, const structdb_node *array) {
  size_t length = self->name->len;
  for (uint64_t i = 0; i < array->capacity; i++) {
    g_string_append_printf(self->name, "[%" PRIu64 "]", i);
    if (!add_child_columns(self, array->children, i))
      return false;
    g_string_truncate(self->name, length);
  }
  return true;
}

/* Returns false if there are too many. */
static bool add_columns(column_finder *self, const structdb_node *node) {
  size_t cost = 1 + self->steps->len + self->name->len / sizeof(structdb_step);
  self->columns->cost += cost;
  if (self->columns->cost > (size_t)STRUCTDB_MAX_COLUMNS * 32)
    return false;
  if (node->kind == STRUCTDB_VALUE_RECORD)
    return add_member_columns(self, node);
  if (node->kind == STRUCTDB_VALUE_ARRAY && node->capacity)
    return add_element_columns(self, node);
  /* An open array has no fixed set of columns, so it takes one, which holds JSON. */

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
