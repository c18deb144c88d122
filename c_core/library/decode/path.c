#include "library/decode/path.h"

#include "library/expression/path.h"

#include <inttypes.h>

void structdb_path_push(GArray *steps, const structdb_node *node, uint64_t index) {
  if (node->parent != g_array_index(steps, structdb_step, steps->len - 1).node)
    structdb_path_push(steps, node->parent, 0);
  g_array_append_vals(steps, &(structdb_step){node, index}, 1);
}

static bool fail_to_find(const structdb_node *record, const char *name, GError **error) {
  g_autoptr(GString) list = g_string_new(NULL);
  for (const structdb_node *member = record->first_named; member && list->len < 400;
       member = member->next_named)
    g_string_append_printf(list, "%s%s", list->len ? ", " : "; the members there are ",
                           member->name);
  return structdb_fail_as(error, STRUCTDB_ERROR_NOT_FOUND, "there is no member '%s'%s", name,
                          list->str);
}

static bool add_step(GArray *steps, const structdb_path_part *part, GError **error) {
  const structdb_node *node = g_array_index(steps, structdb_step, steps->len - 1).node;
  const structdb_node *next = part->name ? structdb_node_member(node, part->name) : node->children;
  if (part->name && !next)
    return fail_to_find(node, part->name, error);
  if (!part->name && !structdb_node_has_elements(node))
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                            "what comes before '[%" PRIu64 "]' is not an array", part->index);
  if (node->capacity && part->index >= node->capacity)
    return structdb_fail_as(error, STRUCTDB_ERROR_NOT_FOUND, "the array has %" PRIu64 " elements",
                            node->capacity);
  structdb_path_push(steps, next, part->index);
  return true;
}

structdb_path structdb_path_keep(structdb_arena *arena, const char *text, const GArray *steps) {
  return (structdb_path){structdb_arena_text(arena, *text ? text : "value"),
                         structdb_arena_copy(arena, steps->data, steps->len, sizeof(structdb_step)),
                         steps->len};
}

GArray *structdb_path_parse(const structdb_plan *plan, const char *text, GError **error) {
  g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(structdb_step));
  g_array_append_vals(steps, &(structdb_step){&plan->root, 0}, 1);
  g_autoptr(GArray) parts = structdb_path_split(text);
  if (!parts)
    structdb_error_set_as(error, STRUCTDB_ERROR_INVALID,
                          "a name follows a dot, and an index is a decimal number in brackets");
  bool ok = parts != NULL;
  for (size_t i = 0; ok && i < parts->len; i++)
    ok = add_step(steps, &g_array_index(parts, structdb_path_part, i), error);
  if (!ok)
    g_prefix_error(error, "'%s' is not a path in '%s': ", text, plan->type->id);
  return ok ? g_steal_pointer(&steps) : NULL;
}

bool structdb_path_find(const structdb_plan *plan, const char *text, structdb_arena *arena,
                        structdb_path *path, GError **error) {
  g_autoptr(GArray) steps = structdb_path_parse(plan, text, error);
  if (steps)
    *path = structdb_path_keep(arena, text, steps);
  return steps != NULL;
}

bool structdb_locate(const structdb_path *path, structdb_bytes record, structdb_value *value) {
  *value = structdb_value_of(path->steps->node, record);
  return structdb_descend(path, value);
}

bool structdb_descend(const structdb_path *path, structdb_value *value) {
  for (size_t i = 1; i < path->step_count; i++)
    if (!structdb_value_child(value, path->steps[i].node, path->steps[i].index, value))
      return false;
  return true;
}

uint64_t structdb_path_offset_bits(const structdb_path *path) {
  uint64_t offset_bits = 0;
  for (size_t i = 1; i < path->step_count; i++)
    offset_bits +=
        path->steps[i].node->offset_bits + path->steps[i].index * path->steps[i].node->size_bits;
  return offset_bits;
}

bool structdb_path_is_in_every_record(const structdb_path *path) {
  for (size_t i = 0; i + 1 < path->step_count; i++) {
    const structdb_node *node = path->steps[i].node;
    if (node->control || (node->kind != STRUCTDB_VALUE_RECORD && !node->capacity))
      return false;
  }
  return true;
}

bool structdb_path_is_fixed(const structdb_path *path) {
  for (size_t i = 1; i < path->step_count; i++)
    if (path->steps[i].node->follows || (path->steps[i].index && path->steps[i].node->flows))
      return false;
  return structdb_path_is_in_every_record(path);
}
