/* Paths such as motor.phase[2].amps, and the list of them that makes a CSV row. */
#include "decode/plan.h"

#include <inttypes.h>
#include <string.h>

static void push(GArray *steps, const structdb_node *node, uint64_t index) {
  structdb_step step = {node, index};
  g_array_append_val(steps, step);
}

static const structdb_node *last(const GArray *steps) {
  return g_array_index(steps, structdb_step, steps->len - 1).node;
}

static bool step_to_member(GArray *steps, const char *name, size_t length) {
  const structdb_node *record = last(steps);
  for (size_t i = 0; record->kind == STRUCTDB_VALUE_RECORD && i < record->child_count; i++) {
    const structdb_node *child = &record->children[i];
    push(steps, child, 0);
    if (child->transparent ? step_to_member(steps, name, length)
                           : !strncmp(child->name, name, length) && !child->name[length])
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
      return structdb_fail(error, "an index is a decimal number in brackets");
    if (node->kind != STRUCTDB_VALUE_ARRAY && node->kind != STRUCTDB_VALUE_STRING)
      return structdb_fail(error, "what comes before '%s' is not an array", at);
    if (node->capacity && index >= node->capacity)
      return structdb_fail(error, "the array has %" PRIu64 " elements", node->capacity);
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
  return structdb_fail(error, "there is no member '%.*s'%s", (int)length, at, list->str);
}

static structdb_path keep(structdb_arena *arena, const char *text, const GArray *steps) {
  return (structdb_path){structdb_arena_text(arena, *text ? text : "value"),
                         structdb_arena_copy(arena, steps->data, steps->len, sizeof(structdb_step)),
                         steps->len};
}

GArray *structdb_path_parse(const structdb_decoder *decoder, const char *text, GError **error) {
  g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(structdb_step));
  push(steps, &decoder->root, 0);
  for (const char *at = text; *at;) {
    if (!parse_step(steps, &at, error)) {
      g_prefix_error(error, "'%s' is not a path in '%s': ", text, decoder->type->id);
      return NULL;
    }
  }
  return g_steal_pointer(&steps);
}

/* An open array has no fixed set of columns, so it takes one, which holds JSON. */
static bool add_columns(structdb_decoder *decoder, GArray *steps, GString *text, size_t *budget) {
  const structdb_node *node = last(steps);
  bool is_record = node->kind == STRUCTDB_VALUE_RECORD;
  size_t cost = 1 + steps->len + text->len / sizeof(structdb_step);
  if (*budget < cost)
    return false;
  *budget -= cost;
  if (!is_record && (node->kind != STRUCTDB_VALUE_ARRAY || !node->capacity)) {
    structdb_path column = keep(&decoder->arena, text->str, steps);
    g_array_append_val(decoder->columns, column);
    return decoder->columns->len <= STRUCTDB_MAX_COLUMNS;
  }
  size_t length = text->len;
  for (uint64_t i = 0; i < (is_record ? node->child_count : node->capacity); i++) {
    const structdb_node *child = &node->children[is_record ? i : 0];
    if (!is_record)
      g_string_append_printf(text, "[%" PRIu64 "]", i);
    else if (!child->transparent)
      g_string_append_printf(text, "%s%s", length ? "." : "", child->name);
    push(steps, child, i);
    if (!add_columns(decoder, steps, text, budget))
      return false;
    g_array_set_size(steps, steps->len - 1);
    g_string_truncate(text, length);
  }
  return true;
}

bool structdb_plan_columns(structdb_decoder *decoder, const char *fields, GError **error) {
  g_autoptr(GArray) paths = g_array_new(FALSE, FALSE, sizeof(structdb_path));
  g_auto(GStrv) texts = g_strsplit(fields && *fields ? fields : " ", ",", -1);
  size_t budget = (size_t)STRUCTDB_MAX_COLUMNS * 32;
  bool fits = true;
  decoder->columns = g_array_new(FALSE, FALSE, sizeof(structdb_path));
  for (char **text = texts; *text; text++) {
    if (!*g_strstrip(*text) && fields)
      return structdb_fail(error, "the list of fields '%s' has an empty entry", fields);
    g_autoptr(GArray) steps = structdb_path_parse(decoder, *text, error);
    if (!steps)
      return false;
    structdb_path path = keep(&decoder->arena, *text, steps);
    g_autoptr(GString) name = g_string_new(*text);
    g_array_append_val(paths, path);
    fits = fits && add_columns(decoder, steps, name, &budget);
  }
  if (!fits)
    g_clear_pointer(&decoder->columns, g_array_unref);
  decoder->fields = fields ? g_steal_pointer(&paths) : NULL;
  return true;
}
