#include "tools/peek/arithmetic.h"

#include "tools/peek/classes.h"
#include "tools/peek/operators.h"

#include <inttypes.h>

static bool is_comparison(structdb_operation operation) {
  return operation >= STRUCTDB_OP_EQUAL && operation <= STRUCTDB_OP_GREATER;
}

static bool make_int(structdb_look *look, structdb_object *object, uint64_t number,
                     GError **error) {
  return structdb_peek_make(look, object,
                            structdb_types_integer(&look->types, look->types.int_bits, true),
                            number, error);
}

bool structdb_peek_move(structdb_look *look, structdb_object *object, uint64_t distance_bytes,
                        GError **error) {
  structdb_object start = *object;
  uint64_t bits = 0;
  if (!structdb_object_number(look, object, &bits, error))
    return false;
  if (!bits && !start.is_literal && !start.is_placed)
    return structdb_fail(error, "it is a null pointer");
  if (!structdb_peek_make(look, object, start.node->use,
                          (start.is_placed ? start.number : bits) + distance_bytes, error))
    return false;
  object->is_placed = start.is_placed;
  object->is_literal = start.is_literal;
  object->target = start.target;
  return true;
}

/* As in GNU C, void has a size of one. */
static bool find_step(structdb_look *look, const structdb_object *pointer, uint64_t *step_bytes,
                      GError **error) {
  const structdb_use *inner = pointer->node->use->inner;
  bool is_void = inner->kind == STRUCTDB_USE_BUILTIN && !inner->size_bits;
  const structdb_node *target =
      is_void ? NULL : structdb_types_plan(&look->types, inner, pointer->file, error);
  *step_bytes = target ? target->size_bits / 8 : 1;
  return is_void || target;
}

static bool combine_pointers(structdb_look *look, structdb_object *left,
                             structdb_operation operation, structdb_object right, GError **error) {
  if (operation == STRUCTDB_OP_ADD && !structdb_object_is_pointer(left)) {
    structdb_object pointer = right;
    right = *left;
    *left = pointer;
  }
  bool has_two = structdb_object_is_pointer(&right);
  bool moves = structdb_object_is_pointer(left) &&
               (operation == STRUCTDB_OP_SUBTRACT || (operation == STRUCTDB_OP_ADD && !has_two));
  if (!moves && !is_comparison(operation))
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                            "a pointer can only be compared, subtracted, or moved by an integer; "
                            "cast it to an integer");
  uint64_t a = 0;
  uint64_t b = 0;
  uint64_t step_bytes = 0;
  if (!structdb_object_number(look, &right, &b, error) ||
      (moves && !find_step(look, left, &step_bytes, error)))
    return false;
  if (moves && !has_two)
    return structdb_peek_move(look, left, (operation == STRUCTDB_OP_ADD ? b : 0 - b) * step_bytes,
                              error);
  uint64_t to_base_bytes = 0;
  if (!structdb_object_number(look, left, &a, error) ||
      (has_two && structdb_object_is_pointer(left) &&
       !structdb_peek_cast_distance(left->node->use->inner, right.node->use->inner, &to_base_bytes,
                                    error)))
    return false;
  a += a ? to_base_bytes : 0;
  if (!moves)
    return structdb_operation_apply(operation, a, b, false, &a) && make_int(look, left, a, error);
  if (!structdb_operation_apply(STRUCTDB_OP_DIVIDE, a - b, step_bytes, true, &a))
    return structdb_fail(error, "it divides by zero");
  return structdb_peek_make(
      look, left, structdb_types_integer(&look->types, (unsigned)left->node->size_bits, true), a,
      error);
}

static unsigned real_bits(const structdb_object *a, const structdb_object *b) {
  bool is_double = (structdb_object_is_real(a) && a->node->size_bits > 32) ||
                   (structdb_object_is_real(b) && b->node->size_bits > 32);
  return is_double ? 64 : 32;
}

static bool combine_reals(structdb_look *look, structdb_object *left, structdb_operation operation,
                          const structdb_object *right, GError **error) {
  unsigned width_bits = real_bits(left, right);
  double a = 0;
  double b = 0;
  if (MAX(left->node->size_bits, right->node->size_bits) > 64)
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                            "arithmetic has at most 64 bits; cast it to double");
  if (!structdb_object_real(look, left, &a, error) || !structdb_object_real(look, right, &b, error))
    return false;
  a = width_bits == 32 ? (float)a : a;
  b = width_bits == 32 ? (float)b : b;
  switch (operation) {
  case STRUCTDB_OP_ADD: return structdb_peek_make_real(look, left, width_bits, a + b, error);
  case STRUCTDB_OP_SUBTRACT: return structdb_peek_make_real(look, left, width_bits, a - b, error);
  case STRUCTDB_OP_MULTIPLY: return structdb_peek_make_real(look, left, width_bits, a * b, error);
  case STRUCTDB_OP_DIVIDE: return structdb_peek_make_real(look, left, width_bits, a / b, error);
  case STRUCTDB_OP_EQUAL: return make_int(look, left, a == b, error);
  case STRUCTDB_OP_UNEQUAL: return make_int(look, left, a != b, error);
  case STRUCTDB_OP_AT_MOST: return make_int(look, left, a <= b, error);
  case STRUCTDB_OP_AT_LEAST: return make_int(look, left, a >= b, error);
  case STRUCTDB_OP_LESS: return make_int(look, left, a < b, error);
  case STRUCTDB_OP_GREATER: return make_int(look, left, a > b, error);
  default:
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                            "that operator needs integers, not floating-point numbers");
  }
}

typedef struct integer {
  uint64_t bits;
  unsigned width_bits;
  bool is_signed;
} integer;

static integer promoted(const structdb_look *look, const structdb_object *object, uint64_t bits) {
  unsigned int_bits = look->types.int_bits;
  unsigned width_bits = (unsigned)object->node->size_bits;
  return width_bits < int_bits ? (integer){bits, int_bits, true}
                               : (integer){bits, width_bits, object->node->is_signed};
}

/* C's usual arithmetic conversions. */
static void convert(integer *a, integer *b) {
  unsigned width_bits = MAX(a->width_bits, b->width_bits);
  bool is_signed =
      (a->is_signed || a->width_bits < width_bits) && (b->is_signed || b->width_bits < width_bits);
  uint64_t mask = is_signed ? UINT64_MAX : structdb_low_bits(width_bits);
  *a = (integer){a->bits & mask, width_bits, is_signed};
  *b = (integer){b->bits & mask, width_bits, is_signed};
}

static bool make_integer(structdb_look *look, structdb_object *object, integer number,
                         GError **error) {
  unsigned whole_bits = (number.width_bits + 7) / 8 * 8;
  return structdb_peek_make(look, object,
                            structdb_types_integer(&look->types, whole_bits, number.is_signed),
                            number.bits, error);
}

static bool combine_integers(structdb_look *look, structdb_object *left,
                             structdb_operation operation, const structdb_object *right,
                             GError **error) {
  integer a = promoted(look, left, 0);
  integer b = promoted(look, right, 0);
  if (!structdb_object_number(look, left, &a.bits, error) ||
      !structdb_object_number(look, right, &b.bits, error))
    return false;
  bool is_shift = operation == STRUCTDB_OP_SHIFT_LEFT || operation == STRUCTDB_OP_SHIFT_RIGHT;
  if (is_shift && b.bits >= a.width_bits)
    return structdb_fail(error, "a shift of %" PRId64 " bits has no value", (int64_t)b.bits);
  if (!is_shift)
    convert(&a, &b);
  if (!structdb_operation_apply(operation, a.bits, b.bits, a.is_signed, &a.bits) &&
      !look->dry_depth)
    return structdb_fail(error, "it divides by zero");
  bool is_literal = left->is_literal && right->is_literal;
  bool ok = is_comparison(operation) ? make_int(look, left, a.bits, error)
                                     : make_integer(look, left, a, error);
  left->is_literal = is_literal;
  return ok;
}

bool structdb_peek_combine(structdb_look *look, structdb_object *object,
                           structdb_operation operation, const structdb_object *right,
                           GError **error) {
  structdb_object second = *right;
  if (!structdb_peek_decay(look, object, error) || !structdb_peek_decay(look, &second, error))
    return false;
  if (structdb_object_is_pointer(object) || structdb_object_is_pointer(&second))
    return combine_pointers(look, object, operation, second, error);
  if (structdb_object_is_real(object) || structdb_object_is_real(&second))
    return combine_reals(look, object, operation, &second, error);
  return combine_integers(look, object, operation, &second, error);
}

bool structdb_peek_negate(structdb_look *look, structdb_object *object,
                          structdb_operation operation, GError **error) {
  double real = 0;
  if (structdb_object_is_real(object) && operation == STRUCTDB_OP_NEGATE)
    return structdb_object_real(look, object, &real, error) &&
           structdb_peek_make_real(look, object, real_bits(object, object), -real, error);
  integer number = promoted(look, object, 0);
  if (structdb_object_is_pointer(object))
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                            "a pointer has no negative; cast it to an integer");
  if (!structdb_object_number(look, object, &number.bits, error))
    return false;
  number.bits = operation == STRUCTDB_OP_NEGATE ? 0 - number.bits : ~number.bits;
  return make_integer(look, object, number, error);
}

bool structdb_peek_truth(structdb_look *look, structdb_object *object, GError **error) {
  double number = 0;
  return structdb_peek_decay(look, object, error) &&
         structdb_object_real(look, object, &number, error) &&
         make_int(look, object, number != 0, error);
}

static bool is_arithmetic(const structdb_object *object) {
  return object->node && structdb_kind_is_number(object->node->kind) &&
         !structdb_object_is_pointer(object);
}

bool structdb_peek_balance(structdb_look *look, structdb_object *object,
                           const structdb_object *other, GError **error) {
  if (!is_arithmetic(object) || !is_arithmetic(other))
    return true;
  const structdb_node *a = object->node;
  const structdb_node *b = other->node;
  /* Of one type, it keeps its enumerators and its scale. Only sizeof can tell that it is not
   * promoted. */
  if (a->encoding == b->encoding && a->size_bits == b->size_bits && !look->dry_depth)
    return true;
  if (structdb_object_is_real(object) || structdb_object_is_real(other))
    return structdb_peek_cast(look, object,
                              structdb_types_real(&look->types, real_bits(object, other)), error);
  integer taken = promoted(look, object, 0);
  integer passed = promoted(look, other, 0);
  if (!structdb_object_number(look, object, &taken.bits, error))
    return false;
  convert(&taken, &passed);
  return make_integer(look, object, taken, error);
}
