#include "tools/peek/expression.h"

#include "tools/peek/arithmetic.h"
#include "tools/peek/lists.h"
#include "tools/peek/operators.h"
#include "tools/peek/primaries.h"
#include "tools/peek/spaces.h"

#include <inttypes.h>

enum { MOST_OPERANDS = 3 };

static bool evaluate(structdb_look *look, const structdb_term *term, structdb_object *object,
                     GError **error);

static bool is_type_term(const structdb_term *term) {
  return term->operation == STRUCTDB_OP_TYPE_NAME || term->operation == STRUCTDB_OP_POINTER_TO ||
         term->operation == STRUCTDB_OP_ARRAY_OF;
}

static const structdb_use *find_type(structdb_look *look, const structdb_term *term,
                                     GError **error) {
  structdb_types *types = &look->types;
  if (term->operation == STRUCTDB_OP_TYPE_NAME) {
    const structdb_type *alias = structdb_db_definitions(types->db, STRUCTDB_TYPEDEF, term->text);
    const structdb_use *named = structdb_staleness_check_type(types->staleness, alias, error)
                                    ? structdb_types_named(types, term->text, error)
                                    : NULL;
    return named && term->number ? structdb_use_in_space(types, named, (structdb_space)term->number)
                                 : named;
  }
  const structdb_use *inner = find_type(look, term->operands[0], error);
  if (!inner)
    return NULL;
  return term->operation == STRUCTDB_OP_POINTER_TO
             ? structdb_types_pointer(types, inner)
             : structdb_types_array(types, inner, (uint64_t)term->number);
}

/* A term whose operands are worked out. The first becomes the result. */
typedef struct application {
  const structdb_term *term;
  structdb_object operands[MOST_OPERANDS];
  const structdb_use *type; /* of a cast, or of container_of */
} application;

static bool check_has_value(const structdb_object *operand, GError **error) {
  if (operand->problem)
    return structdb_fail(error, "%s", operand->problem);
  return !operand->list ||
         structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                          "nothing can be done with a set of members; put the .{ } last");
}

static bool is_conditional(const structdb_term *term) {
  return term->operation == STRUCTDB_OP_CHOOSE || term->operation == STRUCTDB_OP_AND_THEN ||
         term->operation == STRUCTDB_OP_OR_ELSE;
}

/* Whether `?:`, `&&` or `||` takes no notice of an operand, once the first is known. */
static bool is_passed_over(const structdb_term *term, size_t index, bool is_true) {
  return term->operation == STRUCTDB_OP_CHOOSE
             ? (index == 1) != is_true
             : is_true == (term->operation == STRUCTDB_OP_OR_ELSE);
}

static bool apply_conditional(structdb_look *look, application *it, GError **error) {
  structdb_object *first = it->operands;
  if (!structdb_peek_truth(look, first, error))
    return false;
  bool is_choice = it->term->operation == STRUCTDB_OP_CHOOSE;
  size_t taken = is_choice && !first->number ? 2 : 1;
  if (is_passed_over(it->term, taken, first->number))
    return true;
  *first = it->operands[taken];
  return check_has_value(first, error) &&
         (is_choice ? structdb_peek_balance(look, first, &it->operands[3 - taken], error)
                    : structdb_peek_truth(look, first, error));
}

static bool apply_index(structdb_look *look, structdb_object *array, const structdb_object *index,
                        GError **error) {
  uint64_t number = 0;
  if (!structdb_object_number(look, index, &number, error))
    return false;
  if (!array->list)
    return structdb_peek_element(look, array, number, error);
  if (number >= array->list->count)
    return structdb_fail(error, "the index %" PRId64 " is outside the list, which has %zu nodes",
                         (int64_t)number, array->list->count);
  *array = array->list->items[number];
  return check_has_value(array, error);
}

static bool apply_container(structdb_look *look, application *it, GError **error) {
  uint64_t offset_bytes = 0;
  return structdb_object_number(look, &it->operands[2], &offset_bytes, error) &&
         structdb_peek_cast(
             look, it->operands,
             structdb_types_pointer(&look->types, structdb_types_integer(&look->types, 8, false)),
             error) &&
         structdb_peek_move(look, it->operands, 0 - offset_bytes, error) &&
         structdb_peek_cast(look, it->operands, it->type, error);
}

static bool apply_once(structdb_look *look, application *it, GError **error) {
  const structdb_term *term = it->term;
  structdb_object *first = it->operands;
  for (size_t i = first->list && first->list->is_walk;
       i < (is_conditional(term) ? 1 : MOST_OPERANDS); i++)
    if (!check_has_value(&it->operands[i], error))
      return false;
  switch (term->operation) {
  case STRUCTDB_OP_MEMBER: return structdb_peek_member(first, term->text, error);
  case STRUCTDB_OP_MEMBERS: return structdb_peek_members(look, first, term->text, error);
  case STRUCTDB_OP_INDEX: return apply_index(look, first, &it->operands[1], error);
  case STRUCTDB_OP_SLICE:
    return structdb_peek_slice(look, first, term->operands[1] ? &it->operands[1] : NULL,
                               term->operands[2] ? &it->operands[2] : NULL, error);
  case STRUCTDB_OP_WALK: return structdb_peek_walk(look, first, term->text, error);
  case STRUCTDB_OP_CONTAINER: return apply_container(look, it, error);
  case STRUCTDB_OP_DEREFERENCE: return structdb_peek_dereference(look, first, error);
  case STRUCTDB_OP_ADDRESS: return structdb_peek_address(look, first, error);
  case STRUCTDB_OP_CAST: return structdb_peek_cast(look, first, it->type, error);
  case STRUCTDB_OP_NEGATE:
  case STRUCTDB_OP_INVERT: return structdb_peek_negate(look, first, term->operation, error);
  case STRUCTDB_OP_NOT:
    return structdb_peek_truth(look, first, error) &&
           structdb_peek_make(look, first, first->node->use, !first->number, error);
  case STRUCTDB_OP_CHOOSE:
  case STRUCTDB_OP_AND_THEN:
  case STRUCTDB_OP_OR_ELSE: return apply_conditional(look, it, error);
  default: return structdb_peek_combine(look, first, term->operation, &it->operands[1], error);
  }
}

/* The operand's list, if the term applies to each of its items. */
static const structdb_items *list_to_map(const application *it, size_t index) {
  const structdb_items *list = it->operands[index].list;
  bool chooses_nodes = !index && (it->term->operation == STRUCTDB_OP_INDEX ||
                                  it->term->operation == STRUCTDB_OP_SLICE);
  return list && !list->names && !(list->is_walk && chooses_nodes) ? list : NULL;
}

/* An operation on lists gives the list of its results. Two lists are taken item by item. */
static bool apply(structdb_look *look, application *it, GError **error) {
  const structdb_items *longest = NULL;
  for (size_t i = 0; i < MOST_OPERANDS; i++) {
    const structdb_items *list = list_to_map(it, i);
    if (list && longest && list->count != longest->count)
      return structdb_fail(error, "one list has %zu items, and the other %zu", longest->count,
                           list->count);
    longest = list ? list : longest;
  }
  if (!longest)
    return apply_once(look, it, error);
  structdb_items *results = structdb_items_create(look, longest->count, error);
  for (size_t item = 0; results && item < results->count; item++) {
    application each = *it;
    for (size_t i = 0; i < MOST_OPERANDS; i++)
      each.operands[i] = list_to_map(it, i) ? it->operands[i].list->items[item] : it->operands[i];
    if (!apply(look, &each, error) && !structdb_item_keep_problem(look, each.operands, error))
      return false;
    results->items[item] = each.operands[0];
  }
  it->operands[0] = (structdb_object){.list = results};
  return results != NULL;
}

/* Finds the term's type, and reads nothing. */
static bool evaluate_dry(structdb_look *look, const structdb_term *term, structdb_object *object,
                         GError **error) {
  look->dry_depth++;
  bool ok = evaluate(look, term, object, error);
  look->dry_depth--;
  return ok;
}

static bool evaluate_size(structdb_look *look, const structdb_term *operand,
                          structdb_object *object, GError **error) {
  structdb_types *types = &look->types;
  *object = (structdb_object){0};
  const structdb_use *type = is_type_term(operand) ? find_type(look, operand, error) : NULL;
  if (type)
    object->node = structdb_types_plan(types, type, NULL, error);
  if (is_type_term(operand) ? !object->node : !evaluate_dry(look, operand, object, error))
    return false;
  const structdb_node *node = object->node;
  if (!node || node->size_bits != node->use->size_bits || structdb_use_is_open(node->use))
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                            "a list, a bit-field or a flexible array has no size");
  return structdb_peek_make(
      look, object, structdb_types_integer(types, (unsigned)types->db->target.pointer_bits, false),
      node->size_bits / 8, error);
}

/* An operand that C would not evaluate is not read, since reading a register can have an effect. */
static bool evaluate_operand(structdb_look *look, application *it, size_t index, GError **error) {
  const structdb_term *operand = it->term->operands[index];
  const structdb_object *first = it->operands;
  if (is_type_term(operand))
    return (it->type = find_type(look, operand, error)) != NULL;
  if (!index || !is_conditional(it->term) || first->list ||
      !is_passed_over(it->term, index, first->number))
    return evaluate(look, operand, &it->operands[index], error);
  if (!evaluate_dry(look, operand, &it->operands[index], error))
    return structdb_item_keep_problem(look, &it->operands[index], error);
  it->operands[index].list = NULL;
  return true;
}

static bool evaluate(structdb_look *look, const structdb_term *term, structdb_object *object,
                     GError **error) {
  if (!term->operands[0] || term->operation == STRUCTDB_OP_NAME)
    return structdb_peek_primary(look, term, object, error);
  if (term->operation == STRUCTDB_OP_SIZE)
    return evaluate_size(look, term->operands[0], object, error);
  if (term->operation == STRUCTDB_OP_COMMA)
    return evaluate_dry(look, term->operands[0], object, error) &&
           evaluate(look, term->operands[1], object, error);
  application it = {.term = term};
  for (size_t i = 0; i < MOST_OPERANDS; i++) {
    if (term->operands[i] && !evaluate_operand(look, &it, i, error))
      return false;
    if (!i && is_conditional(term) && !it.operands->list &&
        !structdb_peek_truth(look, it.operands, error))
      return false;
  }
  bool ok = apply(look, &it, error);
  *object = it.operands[0];
  return ok;
}

/* A variable hides a type of its name. */
static bool is_type(void *context, const char *name) {
  structdb_look *look = context;
  structdb_placed placed;
  return structdb_types_named(&look->types, name, NULL) &&
         !structdb_peek_find(look->types.db, look->linkage, NULL, name, &placed, NULL);
}

bool structdb_peek_evaluate(structdb_look *look, const char *text, structdb_object *object,
                            GError **error) {
  const structdb_term *root =
      structdb_expression_parse_c(text, is_type, look, &look->types.arena, error);
  if (!root)
    (*error)->code = STRUCTDB_ERROR_INVALID; /* so that a watch does not try it again */
  return root && evaluate(look, root, object, error);
}
