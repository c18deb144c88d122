#include "library/protocol/formula.h"
#include "library/base/text.h"

/* The path of one of the header's integers. */
static bool find_integer(const structdb_plan *header, const char *text, structdb_arena *arena,
                         structdb_path *path, GError **error) {
  if (!structdb_path_find(header, text, arena, path, error))
    return false;
  const structdb_node *node = structdb_path_end(path);
  bool is_array = structdb_node_has_elements(node);
  if (structdb_kind_is_number(node->kind) && structdb_kind_is_integer(node->stored_kind))
    return true;
  return structdb_fail_as(
      error, STRUCTDB_ERROR_INVALID, "'%s' in '%s' is not an integer%s", text, header->type->id,
      is_array ? "; the hint as=be or as=le makes one of an array of bytes" : "");
}

/* Most formulas are one member, or depend on one byte, and then need no arithmetic for a frame. */
static void find_shortcut(structdb_formula *formula, structdb_arena *arena) {
  const structdb_node *member = structdb_path_end(formula->members);
  if (member->is_signed)
    return;
  if (formula->expression->root->operation != STRUCTDB_OP_NAME) {
    int64_t results[UINT8_MAX + 1];
    for (int64_t value = 0; value <= UINT8_MAX; value++)
      if (member->size_bits > 8 ||
          !structdb_expression_evaluate(formula->expression, &value, &results[value]))
        return;
    formula->results = structdb_arena_copy(arena, results, G_N_ELEMENTS(results), sizeof *results);
  }
  formula->sole = member;
  formula->sole_offset_bits = structdb_path_offset_bits(formula->members);
}

/* A header's own member named `packet` hides the facts of that name. */
static bool find_name(structdb_formula *formula, size_t index, const structdb_plan *header,
                      structdb_arena *arena, GError **error) {
  const char *name = formula->expression->names[index];
  g_autofree char *first = g_strndup(name, strcspn(name, "."));
  int fact = structdb_text_index(name, structdb_fact_names, STRUCTDB_FACT_COUNT);
  const structdb_node *namesake = structdb_node_member(&header->root, first);
  if (fact < 0 || (namesake && namesake->kind == STRUCTDB_VALUE_RECORD))
    return find_integer(header, name, arena, &formula->members[index], error);
  formula->facts[index] = (structdb_fact)fact;
  formula->needed_facts |= 1U << fact;
  return true;
}

bool structdb_formula_init(structdb_formula *formula, const char *text, const structdb_plan *header,
                           structdb_arena *arena, GError **error) {
  *formula = (structdb_formula){.is_constant = !text};
  if (!text)
    return true;
  const structdb_expression *expression = structdb_expression_parse(text, arena, error);
  if (!expression)
    return false;
  formula->expression = expression;
  formula->text = structdb_arena_text(arena, text);
  formula->members = structdb_arena_alloc(arena, expression->name_count, sizeof *formula->members);
  formula->facts = structdb_arena_alloc(arena, expression->name_count, sizeof *formula->facts);
  for (size_t i = 0; i < expression->name_count; i++)
    if (!find_name(formula, i, header, arena, error))
      return false;
  formula->is_constant =
      !expression->name_count && structdb_expression_evaluate(expression, NULL, &formula->constant);
  if (expression->name_count == 1 && !formula->needed_facts &&
      structdb_path_is_fixed(formula->members))
    find_shortcut(formula, arena);
  return true;
}

bool structdb_formula_work_out(const structdb_formula *formula, structdb_bytes header,
                               const structdb_facts *facts, int64_t *result) {
  if (formula->needed_facts & ~facts->known)
    return false;
  int64_t values[STRUCTDB_MAX_EXPRESSION_NAMES];
  for (size_t i = 0; i < formula->expression->name_count; i++) {
    structdb_value value;
    if (!formula->members[i].step_count)
      values[i] = facts->values[formula->facts[i]];
    else
      values[i] = structdb_locate(&formula->members[i], header, &value)
                      ? (int64_t)structdb_value_bits(&value)
                      : 0;
  }
  return structdb_expression_evaluate(formula->expression, values, result);
}

unsigned structdb_formula_width_bits(const structdb_formula *formula) {
  unsigned width_bits = 0;
  for (size_t i = 0; formula->expression && i < formula->expression->name_count; i++)
    if (formula->members[i].step_count)
      width_bits += (unsigned)structdb_path_end(&formula->members[i])->size_bits;
  return width_bits;
}
