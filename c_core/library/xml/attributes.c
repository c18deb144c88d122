#include "library/xml/attributes.h"

#include "library/base/text.h"

#include <inttypes.h>
#include <string.h>

const char *structdb_attribute_peek(structdb_builder *self, const char *name) {
  for (size_t i = 0; i < self->element->attribute_count; i++) {
    const structdb_attribute *attribute = &self->element->attributes[i];
    if (attribute->name[0] != name[0] || strcmp(attribute->name, name) != 0)
      continue;
    g_string_append_len(g_string_truncate(self->value, 0), attribute->value,
                        (gssize)attribute->size_bytes);
    return attribute->size_bytes ? self->value->str : NULL;
  }
  return NULL;
}

const char *structdb_attribute_need(structdb_builder *self, const char *name) {
  const char *value = structdb_attribute_peek(self, name);
  if (!value)
    structdb_error_set_as(&self->error, STRUCTDB_ERROR_MALFORMED, "<%s> lacks its '%s'",
                          self->element->name, name);
  return value ? value : "?";
}

const char *structdb_attribute_text(structdb_builder *self, const char *name) {
  return structdb_arena_text(&self->db->arena, structdb_attribute_peek(self, name));
}

const char *structdb_attribute_needed_text(structdb_builder *self, const char *name) {
  return structdb_arena_text(&self->db->arena, structdb_attribute_need(self, name));
}

uint64_t structdb_attribute_number(structdb_builder *self, const char *name, uint64_t limit) {
  const char *digits = structdb_attribute_need(self, name);
  guint64 value = 0;
  if (!g_ascii_string_to_unsigned(digits, 10, 0, limit, &value, NULL))
    structdb_error_set_as(&self->error, STRUCTDB_ERROR_MALFORMED,
                          "%s=\"%s\" is not a number from 0 to %" PRIu64, name, digits, limit);
  return value;
}

uint64_t structdb_attribute_any_number(structdb_builder *self, const char *name) {
  const char *text = structdb_attribute_need(self, name);
  uint64_t value = 0;
  if (!structdb_text_number(text, &value))
    structdb_error_set_as(&self->error, STRUCTDB_ERROR_MALFORMED,
                          "%s=\"%s\" is not a 64-bit number", name, text);
  return value;
}

uint64_t structdb_attribute_optional_number(structdb_builder *self, const char *name,
                                            uint64_t limit) {
  return structdb_attribute_peek(self, name) ? structdb_attribute_number(self, name, limit) : 0;
}

void structdb_attribute_refuse(structdb_builder *self, const char *name) {
  structdb_error_set_as(&self->error, STRUCTDB_ERROR_MALFORMED,
                        "%s=\"%s\" is not a value that the format has", name,
                        structdb_attribute_need(self, name));
}

unsigned structdb_attribute_choice(structdb_builder *self, const char *name,
                                   const char *const *words, size_t count) {
  const char *word = structdb_attribute_peek(self, name);
  int index = word ? structdb_text_index(word, words, count) : 0;
  if (index < 0)
    structdb_attribute_refuse(self, name);
  return index < 0 ? 0 : (unsigned)index;
}

bool structdb_attribute_flag(structdb_builder *self, const char *name) {
  return structdb_attribute_choice(self, name, (const char *const[]){"false", "true"}, 2);
}
