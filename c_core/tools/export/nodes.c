#include "tools/export/nodes.h"

#include "library/decode/float.h"
#include "tools/export/literals.h"

#include <inttypes.h>

static const int64_t most_exact = INT64_C(1) << 53; /* of a Lua number */

static const char *kind_of(const structdb_node *node) {
  switch (node->kind) {
  case STRUCTDB_VALUE_BOOL: return "bool";
  case STRUCTDB_VALUE_POINTER: return "pointer";
  case STRUCTDB_VALUE_FLOAT: return "real";
  case STRUCTDB_VALUE_WIDE: return "wide";
  case STRUCTDB_VALUE_STRING: return "text";
  case STRUCTDB_VALUE_OPAQUE: return "opaque";
  case STRUCTDB_VALUE_RECORD: return "record";
  case STRUCTDB_VALUE_ARRAY: return "array";
  default: return "integer";
  }
}

void structdb_lua_write_number(GString *lua, const structdb_node *node, uint64_t offset_bits) {
  structdb_lua_integer(lua, "offset", (int64_t)offset_bits);
  structdb_lua_integer(lua, "bits", (int64_t)node->size_bits);
  structdb_lua_flag(lua, "big", node->big_endian);
  structdb_lua_flag(lua, "signed", node->is_signed);
}

static void write_real(GString *lua, const structdb_node *node) {
  if (node->stored_kind == STRUCTDB_VALUE_FLOAT) {
    structdb_float_format format = structdb_float_format_of(node);
    g_string_append(lua, "float={");
    structdb_lua_integer(lua, "exponent_bits", format.exponent_bits);
    structdb_lua_integer(lua, "fraction_bits", format.fraction_bits);
    structdb_lua_flag(lua, "explicit_one", format.explicit_one);
    structdb_lua_flag(lua, "has_specials", format.has_specials);
    g_string_append(lua, "},");
  }
  if (node->scale) {
    g_string_append(lua, "scale={");
    structdb_lua_real(lua, "multiplier", node->scale->fraction.multiplier);
    structdb_lua_real(lua, "addend", node->scale->fraction.addend);
    structdb_lua_real(lua, "divisor", node->scale->fraction.divisor);
    g_string_append(lua, "},");
  }
}

static void write_control(GString *lua, const structdb_control *control) {
  g_string_append(lua, "control={");
  structdb_lua_write_number(lua, control->operands->member, control->operands->delta_bits);
  g_string_append(lua, "},");
}

/* Each as the selector's bits, with no sign. */
static void write_cases(GString *lua, const structdb_case_hint *cases, unsigned width_bits) {
  uint64_t mask = structdb_low_bits(width_bits);
  structdb_lua_flag(lua, "is_default", cases->is_default);
  g_string_append(lua, "cases={");
  for (size_t i = 0; i < cases->value_count; i++)
    if (structdb_case_matches(cases->values[i], cases->values[i] & mask, width_bits))
      g_string_append_printf(lua, "[\"%016" PRIx64 "\"]=true,", cases->values[i] & mask);
  g_string_append(lua, "},");
}

static gboolean have_one_type(const void *left, const void *right) {
  return ((const structdb_enumeration *)left)->type == ((const structdb_enumeration *)right)->type;
}

static unsigned number_enumeration(structdb_lua_nodes *self,
                                   const structdb_enumeration *enumeration) {
  unsigned index = self->enumerations->len;
  if (!g_ptr_array_find_with_equal_func(self->enumerations, enumeration, have_one_type, &index))
    g_ptr_array_add(self->enumerations, (structdb_enumeration *)enumeration);
  return index + 1;
}

/* The list is flat, since Lua's tables can be nested only so deep. */
static void write_node(structdb_lua_nodes *self, const structdb_node *node) {
  GString *lua = self->lua;
  self->count++;
  g_string_append(lua, "\n    {");
  structdb_lua_text(lua, "name", node->name);
  structdb_lua_text(lua, "kind", kind_of(node));
  structdb_lua_write_number(lua, node, node->offset_bits);
  structdb_lua_text(lua, "unit", node->unit);
  structdb_lua_text(lua, "description", node->description);
  structdb_lua_flag(lua, "transparent", node->transparent);
  structdb_lua_flag(lua, "variable", node->variable);
  structdb_lua_flag(lua, "speculative", node->speculative);
  structdb_lua_flag(lua, "takes_rest", node->takes_rest);
  if (node->child_count)
    structdb_lua_integer(lua, "children", (int64_t)node->child_count);
  if (structdb_node_has_elements(node))
    structdb_lua_integer(lua, "capacity", (int64_t)node->capacity);
  if (node->kind == STRUCTDB_VALUE_FLOAT)
    write_real(lua, node);
  if (node->enumeration)
    structdb_lua_integer(lua, "enum", number_enumeration(self, node->enumeration));
  if (node->control)
    write_control(lua, node->control);
  if (node->parent && node->parent->is_union && node->parent->control)
    write_cases(lua, node->cases, (unsigned)node->parent->control->operands->member->size_bits);
  g_string_append(lua, "},");
  for (size_t i = 0; i < node->child_count; i++)
    write_node(self, &node->children[i]);
}

void structdb_lua_write_plan(structdb_lua_nodes *nodes, const structdb_plan *plan) {
  structdb_lua_text(nodes->lua, "name", plan->type->name ? plan->type->name : plan->type->id);
  structdb_lua_text(nodes->lua, "description", plan->type->description);
  g_string_append(nodes->lua, "nodes={");
  write_node(nodes, &plan->root);
  g_string_append(nodes->lua, "},");
}

static void write_names(GString *lua, const structdb_enumeration *enumeration) {
  g_string_append(lua, "names={");
  for (size_t i = 0; i < enumeration->count; i++) {
    int64_t value = (int64_t)enumeration->sorted[i]->value;
    g_autofree char *key = g_strdup_printf("[%" PRId64 "]", value);
    if (value <= most_exact && value >= (enumeration->type->is_signed ? -most_exact : 0))
      structdb_lua_text(lua, key, enumeration->sorted[i]->name);
  }
  g_string_append(lua, "},");
}

static void write_flags(GString *lua, const structdb_enumeration *enumeration) {
  g_string_append(lua, "flags={");
  for (size_t i = 0; i < enumeration->count; i++) {
    const structdb_item *item = enumeration->sorted[i];
    if (!(item->value & enumeration->flags) || item->value & (item->value - 1))
      continue;
    g_string_append_c(lua, '{');
    structdb_lua_text(lua, "name", item->name);
    structdb_lua_text(lua, "description", item->description);
    structdb_lua_integer(lua, "place", __builtin_ctzll(item->value));
    g_string_append(lua, "},");
  }
  g_string_append(lua, "},");
}

void structdb_lua_write_enumerations(const structdb_lua_nodes *nodes) {
  g_string_append(nodes->lua, "\nenums={");
  for (size_t i = 0; i < nodes->enumerations->len; i++) {
    g_string_append(nodes->lua, "\n  {");
    write_names(nodes->lua, nodes->enumerations->pdata[i]);
    write_flags(nodes->lua, nodes->enumerations->pdata[i]);
    g_string_append(nodes->lua, "},");
  }
  g_string_append(nodes->lua, "},");
}

const char *structdb_lua_find_unsupported(const structdb_node *node) {
  if (node->has_none)
    return "the hint none=";
  if (node->checksum)
    return "the hint checksum=";
  if (node->control && node->control->counts_bytes)
    return "the hint bytes=";
  if (node->control && node->control->expression)
    return "arithmetic in the hint count=";
  if (node->follows || (node->flows && !node->member && node->parent))
    return "a member or an element after a counted array";
  if (node->flows && node->control && (node->capacity || (node->is_union && !node->size_bits)))
    return "a counted array or a selected union under 'wire'";
  const char *found = NULL;
  for (size_t i = 0; !found && i < node->child_count; i++)
    found = structdb_lua_find_unsupported(&node->children[i]);
  return found;
}
