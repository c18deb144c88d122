#include "tools/migrate/carry.h"

#include "host/process.h"
#include "library/decode/path.h"
#include "library/print/quote.h"
#include "tools/migrate/values.h"
#include <inttypes.h>

typedef struct carried_float {
  char *path;
  structdb_value old;
} carried_float;

typedef struct loader {
  structdb_cargo *cargo;
  const structdb_match *match;
  GArray *indices;  /* in the arrays around the value */
  bool has_no_room; /* one of them is past the new array's end */
  GError **error;
} loader;

static bool load_value(loader *self, const structdb_value *value);

/* The caller frees the text. */
static char *path_of(const loader *self, const structdb_part *part) {
  GString *path = g_string_new(NULL);
  size_t used = 0;
  for (const char *at = part->shape; *at; at++) {
    g_string_append_c(path, *at);
    if (*at == '[')
      g_string_append_printf(path, "%" PRIu64, g_array_index(self->indices, uint64_t, used++));
  }
  return g_string_free(path, FALSE);
}

static char *old_path_of(const loader *self, const structdb_value *value) {
  return path_of(self, structdb_outline_part(&self->match->from, value->node));
}

static bool blame(const loader *self, const structdb_value *value) {
  g_autofree char *path = old_path_of(self, value);
  g_prefix_error(self->error, "%s: ", *path ? path : "the value");
  return false;
}

/* A type that is one number or one text has no path, so its JSON is that value alone. */
static void add(loader *self, const structdb_part *target, const char *json) {
  GString *all = self->cargo->json;
  if (!target->parent) {
    g_string_assign(all, json);
    return;
  }
  g_autofree char *path = path_of(self, target);
  g_autofree char *key = structdb_json_quote(path);
  g_string_append_printf(all, "%c%s:%s", all->len ? ',' : '{', key, json);
}

static bool is_zero(const structdb_value *value) {
  for (uint64_t done = 0; done < value->node->size_bits; done += 64)
    if (structdb_bits_read(value->record, value->offset_bits + done,
                           (unsigned)MIN(value->node->size_bits - done, 64),
                           value->node->big_endian))
      return false;
  return true;
}

static bool load_single(loader *self, const structdb_value *value, const structdb_part *target) {
  if (self->has_no_room) {
    if (is_zero(value))
      return true;
    structdb_error_set(self->error, "it is not zero, and the new array is too short to hold it");
    return blame(self, value);
  }
  bool loses_leftovers = false;
  g_autofree char *json =
      value->kind == STRUCTDB_VALUE_STRING
          ? structdb_migrate_text(value, target->node, &loses_leftovers, self->error)
          : structdb_migrate_number(value, target->node, self->match->renames, self->error);
  if (!json)
    return blame(self, value);
  add(self, target, json);
  if (loses_leftovers) {
    g_autofree char *path = old_path_of(self, value);
    g_ptr_array_add(
        self->cargo->warnings,
        g_strdup_printf("%s: the bytes after the end of the text are left behind", path));
  }
  if (target->node->stored_kind == STRUCTDB_VALUE_FLOAT)
    g_array_append_vals(self->cargo->floats, &(carried_float){path_of(self, target), *value}, 1);
  return true;
}

static bool load_elements(loader *self, const structdb_value *array, const structdb_part *target) {
  const structdb_node *room = target->node;
  bool had_no_room = self->has_no_room;
  bool has_own_length = (room->control || !room->capacity) && !had_no_room && target->parent;
  /* Or the base's later elements would stay. */
  if (has_own_length)
    add(self, target, "[]");
  uint64_t count = structdb_array_length(array->node, array->record, array->offset_bits);
  for (uint64_t i = 0; i < count; i++) {
    structdb_value element = structdb_value_child(array, array->node->children, i);
    size_t length_before = self->cargo->json->len;
    self->has_no_room = had_no_room || (room->capacity && i >= room->capacity);
    g_array_append_val(self->indices, i);
    if (!load_value(self, &element))
      return false;
    if (has_own_length && !self->has_no_room && self->cargo->json->len == length_before)
      add(self, structdb_outline_part(&self->match->to, room->children), "null");
    g_array_set_size(self->indices, self->indices->len - 1);
  }
  self->has_no_room = had_no_room;
  return true;
}

static bool load_members(loader *self, const structdb_value *record) {
  const structdb_node *only = structdb_selected(record->node, record->record, record->offset_bits);
  for (size_t i = 0; i < (only ? 1 : record->node->child_count); i++) {
    structdb_value member =
        structdb_value_child(record, only ? only : &record->node->children[i], 0);
    if (!load_value(self, &member))
      return false;
  }
  return true;
}

static bool load_value(loader *self, const structdb_value *value) {
  if (value->kind == STRUCTDB_VALUE_RECORD)
    return load_members(self, value);
  const structdb_part *target = structdb_match_target(self->match, value->node);
  if (!target)
    return true;
  bool stays_text =
      value->kind == STRUCTDB_VALUE_STRING && target->node->kind == STRUCTDB_VALUE_STRING;
  if (structdb_node_has_elements(value->node) && !stays_text)
    return load_elements(self, value, target);
  return load_single(self, value, target);
}

static void clear_float(void *carried) {
  g_free(((carried_float *)carried)->path);
}

bool structdb_cargo_load(structdb_cargo *cargo, const structdb_match *match, structdb_bytes record,
                         GError **error) {
  *cargo = (structdb_cargo){g_string_new(NULL), g_array_new(FALSE, FALSE, sizeof(carried_float)),
                            structdb_words_new()};
  g_array_set_clear_func(cargo->floats, clear_float);
  g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(uint64_t));
  const structdb_part *root = match->from.parts->pdata[0];
  structdb_value whole = structdb_value_of(root->node, record);
  if (!load_value(&(loader){cargo, match, indices, false, error}, &whole))
    return false;
  if (*cargo->json->str == '{')
    g_string_append_c(cargo->json, '}');
  else if (!cargo->json->len)
    g_string_assign(cargo->json, "null");
  return true;
}

bool structdb_cargo_check_floats(const structdb_cargo *cargo, const structdb_plan *plan,
                                 structdb_bytes record, GError **error) {
  for (size_t i = 0; i < cargo->floats->len; i++) {
    const carried_float *carried = &g_array_index(cargo->floats, carried_float, i);
    g_autoptr(GArray) steps = structdb_path_parse(plan, carried->path, error);
    if (!steps)
      return false;
    structdb_path path = {carried->path, (structdb_step *)steps->data, steps->len};
    structdb_value stored;
    if (structdb_locate(&path, record, &stored) &&
        !structdb_migrate_check_float(&carried->old, &stored, error)) {
      g_prefix_error(error, "%s: ", carried->path);
      return false;
    }
  }
  return true;
}

void structdb_cargo_deinit(structdb_cargo *cargo) {
  if (!cargo->json)
    return;
  g_string_free(cargo->json, TRUE);
  g_array_unref(cargo->floats);
  g_ptr_array_unref(cargo->warnings);
}
