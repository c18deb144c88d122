#include "library/decode/decoder.h"

#include <inttypes.h>

/* The walk that turns one field into columns. */
typedef struct column_finder {
  structdb_decoder *decoder;
  GArray *steps;
  GString *name;
  size_t budget; /* bounds the memory that deep paths with long names can take */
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
  if (self->budget < cost)
    return false;
  self->budget -= cost;
  if (node->kind == STRUCTDB_VALUE_RECORD)
    return add_member_columns(self, node);
  if (node->kind == STRUCTDB_VALUE_ARRAY && node->capacity)
    return add_element_columns(self, node);
  /* An open array has no fixed set of columns, so it takes one, which holds JSON. */
  structdb_decoder *decoder = self->decoder;
  structdb_path column = structdb_path_keep(&decoder->arena, self->name->str, self->steps);
  g_array_append_val(decoder->columns, column);
  return decoder->columns->len <= STRUCTDB_MAX_COLUMNS;
}

static bool add_field(structdb_decoder *decoder, const char *text, size_t *budget, GError **error) {
  g_autoptr(GArray) steps = structdb_path_parse(&decoder->plan, text, error);
  if (!steps)
    return false;
  structdb_path path = structdb_path_keep(&decoder->arena, text, steps);
  if (decoder->fields)
    g_array_append_val(decoder->fields, path);
  g_autoptr(GString) name = g_string_new(text);
  column_finder finder = {decoder, steps, name, *budget};
  if (decoder->columns && !add_columns(&finder, structdb_path_end(&path)))
    g_clear_pointer(&decoder->columns, g_array_unref);
  *budget = finder.budget;
  return true;
}

static bool choose_fields(structdb_decoder *decoder, const char *fields, GError **error) {
  size_t budget = (size_t)STRUCTDB_MAX_COLUMNS * 32;
  decoder->columns = g_array_new(FALSE, FALSE, sizeof(structdb_path));
  if (!fields)
    return add_field(decoder, "", &budget, error);
  decoder->fields = g_array_new(FALSE, FALSE, sizeof(structdb_path));
  g_auto(GStrv) texts = g_strsplit(*fields ? fields : " ", ",", -1);
  for (char **text = texts; *text; text++) {
    if (!*g_strstrip(*text))
      return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                              "the list of fields '%s' has an empty entry", fields);
    if (!add_field(decoder, *text, &budget, error))
      return false;
  }
  return true;
}

structdb_decoder *structdb_decoder_new(const structdb_db *db, const structdb_type *type,
                                       const char *fields, unsigned flags, GError **error) {
  if (flags & ~(unsigned)STRUCTDB_DECODE_RAW) {
    structdb_error_set_as(error, STRUCTDB_ERROR_INVALID, "there is no such flag");
    return NULL;
  }
  g_autoptr(structdb_decoder) decoder = g_new0(structdb_decoder, 1);
  structdb_arena_init(&decoder->arena);
  if (!structdb_plan_init(&decoder->plan, db, type, flags & STRUCTDB_DECODE_RAW, &decoder->arena,
                          error) ||
      !choose_fields(decoder, fields, error))
    return NULL;
  return g_steal_pointer(&decoder);
}

void structdb_decoder_destroy(structdb_decoder *decoder) {
  if (!decoder)
    return;
  g_clear_pointer(&decoder->fields, g_array_unref);
  g_clear_pointer(&decoder->columns, g_array_unref);
  structdb_arena_deinit(&decoder->arena);
  g_free(decoder);
}
