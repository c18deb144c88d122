#include "library/print/template.h"

#include "library/print/plain.h"
#include "library/print/scalar.h"

enum {
  MOST_VALUES = 4096,
  TEXT_BYTES = 32 /* before one value; longer text takes several pieces */
};

typedef struct piece {
  char text[TEXT_BYTES];
  uint32_t text_bytes;
  structdb_plain_place plain;
  const structdb_node *node; /* NULL for none. An array is one of bytes */
  uint64_t offset_bits;
} piece;

struct structdb_template {
  GArray *pieces; /* the last is being filled */
  uint64_t reach_bits;
};

static piece *last_piece(const structdb_template *self) {
  return &g_array_index(self->pieces, piece, self->pieces->len - 1);
}

static void add_value(structdb_template *self, const structdb_node *node, uint64_t offset_bits) {
  piece *last = last_piece(self);
  last->node = node;
  last->offset_bits = offset_bits;
  if (node) {
    last->plain = structdb_plain_place_of(node, offset_bits);
    self->reach_bits = MAX(self->reach_bits, offset_bits + node->size_bits);
  }
  g_array_set_size(self->pieces, self->pieces->len + 1);
}

static void add_text(structdb_template *self, const char *text) {
  for (; *text; text++) {
    if (last_piece(self)->text_bytes == TEXT_BYTES)
      add_value(self, NULL, 0);
    piece *last = last_piece(self);
    last->text[last->text_bytes++] = *text;
  }
}

static void add_node(structdb_template *self, const structdb_node *node, uint64_t offset_bits);

static void add_members(structdb_template *self, const structdb_node *record,
                        uint64_t offset_bits) {
  add_text(self, "{");
  for (const structdb_node *member = record->first_named; member; member = member->next_named) {
    add_text(self, member->json_key + (member == record->first_named));
    add_node(self, member, offset_bits + member->named_offset_bits);
  }
  add_text(self, "}");
}

static void add_elements(structdb_template *self, const structdb_node *array,
                         uint64_t offset_bits) {
  const structdb_node *element = array->children;
  bool is_bytes =
      element->kind == STRUCTDB_VALUE_UNSIGNED && element->size_bits == 8 && !element->has_none;
  add_text(self, "[");
  if (is_bytes)
    add_value(self, array, offset_bits);
  for (uint64_t i = 0; !is_bytes && i < array->capacity; i++) {
    add_text(self, i ? "," : "");
    add_node(self, element, offset_bits + i * element->size_bits);
  }
  add_text(self, "]");
}

static void add_node(structdb_template *self, const structdb_node *node, uint64_t offset_bits) {
  if (node->kind == STRUCTDB_VALUE_RECORD)
    add_members(self, node, offset_bits);
  else if (node->kind == STRUCTDB_VALUE_ARRAY)
    add_elements(self, node, offset_bits);
  else
    add_value(self, node, offset_bits);
}

static bool has_control(const structdb_node *node) {
  for (size_t i = 0; i < node->child_count; i++)
    if (has_control(&node->children[i]))
      return true;
  return node->control != NULL;
}

/* `values_left` bounds the memory of one plan's templates. */
static structdb_template *create(const structdb_node *node, uint64_t *values_left) {
  if (node->variable || node->is_exact || node->values > *values_left || has_control(node))
    return NULL;
  *values_left -= node->values;
  structdb_template *self = g_new0(structdb_template, 1);
  self->pieces = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(piece)), 1);
  add_node(self, node, 0);
  return self;
}

static void destroy(void *self) {
  g_array_unref(((structdb_template *)self)->pieces);
  g_free(self);
}

static void find_elements(GHashTable *elements, const structdb_node *node, uint64_t *values_left) {
  bool is_list =
      node->kind == STRUCTDB_VALUE_ARRAY && node->children->kind == STRUCTDB_VALUE_RECORD;
  structdb_template *shape = is_list ? create(node->children, values_left) : NULL;
  if (shape)
    g_hash_table_insert(elements, node->children, shape);
  for (size_t i = 0; !shape && i < node->child_count; i++)
    find_elements(elements, &node->children[i], values_left);
}

structdb_templates *structdb_templates_create(const structdb_plan *plan) {
  uint64_t values_left = MOST_VALUES;
  structdb_templates *templates = g_new(structdb_templates, 1);
  templates->whole = create(&plan->root, &values_left);
  templates->elements = g_hash_table_new_full(NULL, NULL, NULL, destroy);
  if (!templates->whole)
    find_elements(templates->elements, &plan->root, &values_left);
  return templates;
}

void structdb_templates_free(structdb_templates *templates) {
  g_clear_pointer(&templates->whole, destroy);
  g_hash_table_unref(templates->elements);
  g_free(templates);
}

static void print_other(structdb_sink *sink, const piece *next, structdb_bytes record) {
  structdb_value value = structdb_value_at(next->node, record, next->offset_bits);
  if (value.kind == STRUCTDB_VALUE_ARRAY)
    structdb_print_byte_numbers(
        sink, structdb_bytes_slice(record, next->offset_bits, next->node->capacity * 8));
  else
    structdb_print_scalar(sink, &value, STRUCTDB_FORMAT_JSON);
}

bool structdb_template_print(const structdb_template *self, structdb_sink *sink,
                             structdb_bytes record) {
  if (!structdb_bytes_hold(record, 0, self->reach_bits))
    return false;
  uint8_t room[sizeof(uint64_t)];
  structdb_bytes wide = structdb_plain_widen(record, room);
  const piece *first = (const piece *)self->pieces->data;
  char *at = structdb_sink_room(sink, 0);
  for (const piece *next = first, *end = first + self->pieces->len; next < end; next++) {
    at = structdb_sink_more_room(sink, at, TEXT_BYTES + STRUCTDB_SHORTEST_BYTES);
    memcpy(at, next->text, TEXT_BYTES);
    at += next->text_bytes;
    char *after = next->node ? structdb_plain_write_from(at, &next->plain, wide) : at;
    if (!after) {
      structdb_sink_advance(sink, at);
      print_other(sink, next, record);
      after = structdb_sink_room(sink, 0);
    }
    at = after;
  }
  structdb_sink_advance(sink, at);
  return true;
}
