#include "library/decode/path.h"

#include <inttypes.h>
#include <string.h>

static void push(GArray *steps, const structdb_node *node, uint64_t index) {
  structdb_step step = {node, index};
  g_array_append_val(steps, step);
}

static const structdb_node *last(const GArray *steps) {
  return g_array_index(steps, structdb_step, steps->len - 1).node;
}

static bool is_named(const structdb_node *node, const char *name, size_t length) {
  return !strncmp(node->name, name, length) && !node->name[length];
}

static bool step_to_member(GArray *steps, const char *name, size_t length) {
  const structdb_node *record = last(steps);
  for (size_t i = 0; record->kind == STRUCTDB_VALUE_RECORD && i < record->child_count; i++) {
    const structdb_node *child = &record->children[i];
    push(steps, child, 0);
    if (child->transparent && step_to_member(steps, name, length))
      return true;
    if (!child->transparent && is_named(child, name, length))
      return true;
    g_array_set_size(steps, steps->len - 1);
  }
  return false;
}

static void list_members(GString *list, const structdb_node *record) {
  for (size_t i = 0;
       record->kind == STRUCTDB_VALUE_RECORD && i < record->child_count && list->len < 400; i++) {
    if (record->children[i].transparent)
      list_members(list, &record->children[i]);
    else
      g_string_append_printf(list, "%s%s", list->len ? ", " : "; the members there are ",
                             record->children[i].name);
  }
}

static bool parse_step(GArray *steps, const char **cursor, GError **error) {
  const char *at = *cursor;
  const structdb_node *node = last(steps);
  if (*at == '[') {
    char *end = NULL;
    uint64_t index = g_ascii_strtoull(at + 1, &end, 10);
    if (!g_ascii_isdigit(at[1]) || *end != ']')
      return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                              "an index is a decimal number in brackets");
    if (node->kind != STRUCTDB_VALUE_ARRAY && node->kind != STRUCTDB_VALUE_STRING)
      return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                              "what comes before '%s' is not an array", at);
    if (node->capacity && index >= node->capacity)
      return structdb_fail_as(error, STRUCTDB_ERROR_NOT_FOUND, "the array has %" PRIu64 " elements",
                              node->capacity);
    push(steps, node->children, index);
    *cursor = end + 1;
    return true;
  }
  at += *at == '.' && steps->len > 1;
  size_t length = strcspn(at, ".[");
  *cursor = at + length;
  if (step_to_member(steps, at, length))
    return true;
  g_autoptr(GString) list = g_string_new(NULL);
  list_members(list, node);
  return structdb_fail_as(error, STRUCTDB_ERROR_NOT_FOUND, "there is no member '%.*s'%s",
                          (int)length, at, list->str);
}

structdb_path structdb_path_keep(structdb_arena *arena, const char *text, const GArray *steps) {
  return (structdb_path){structdb_arena_text(arena, *text ? text : "value"),
                         structdb_arena_copy(arena, steps->data, steps->len, sizeof(structdb_step)),
                         steps->len};
}

GArray *structdb_path_parse(const structdb_plan *plan, const char *text, GError **error) {
  g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(structdb_step));
  push(steps, &plan->root, 0);
  for (const char *at = text; *at;) {
    if (!parse_step(steps, &at, error)) {
      g_prefix_error(error, "'%s' is not a path in '%s': ", text, plan->type->id);
      return NULL;
    }
  }
  return g_steal_pointer(&steps);
}

/* Whether this record has what `step` leads to from `parent`. */
static bool is_present(const structdb_value *parent, const structdb_step *step) {
  if (parent->kind != STRUCTDB_VALUE_RECORD)
    return step->index < structdb_array_length(parent->node, parent->record, parent->offset_bits);
  const structdb_node *only = structdb_selected(parent->node, parent->record, parent->offset_bits);
  return !only || only == step->node;
}

bool structdb_locate(const structdb_path *path, structdb_bytes record, structdb_value *value) {
  *value = structdb_value_of(path->steps->node, record);
  return structdb_descend(path, value);
}

bool structdb_descend(const structdb_path *path, structdb_value *value) {
  for (size_t i = 1; i < path->step_count; i++) {
    const structdb_step *step = &path->steps[i];
    if (!is_present(value, step))
      return false;
    *value = structdb_value_child(value, step->node, step->index);
  }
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
