#include "tools/peek/operators.h"

#include "tools/peek/classes.h"
#include "tools/peek/spaces.h"

#include <inttypes.h>
#include <math.h>

static void enter_member(structdb_object *object, const structdb_node *member) {
  object->is_const |=
      structdb_peek_is_const(object->node->use) || structdb_peek_is_const(member->use);
  for (const structdb_node *each = member->parent; each->transparent && each != object->node;
       each = each->parent)
    object->is_const |= structdb_peek_is_const(each->use);
  object->is_node = false;
  object->node = member;
  object->offset_bits += member->named_offset_bits;
  object->file = member->parent->use->ref->file;
}

bool structdb_peek_member(structdb_object *object, const char *path, GError **error) {
  g_auto(GStrv) names = g_strsplit(path, ".", -1);
  for (char **name = names; *name; name++) {
    const char *type = object->node->use->written;
    if (object->node->kind != STRUCTDB_VALUE_RECORD)
      return structdb_fail_as(error, STRUCTDB_ERROR_INVALID, "'%s' has no members%s", type,
                              structdb_object_is_pointer(object) ? "; a pointer needs ->"
                              : object->node->children ? "; an array needs [*] or an index"
                                                       : "");
    const structdb_node *member = structdb_node_member(object->node, *name);
    g_autofree char *advice = member ? NULL : structdb_node_advice(object->node, *name);
    if (!member)
      return structdb_fail_as(error, STRUCTDB_ERROR_NOT_FOUND, "'%s' has no member '%s'%s", type,
                              *name, advice);
    enter_member(object, member);
  }
  return true;
}

bool structdb_peek_make(structdb_look *look, structdb_object *object, const structdb_use *use,
                        uint64_t number, GError **error) {
  const structdb_node *node = structdb_types_plan(&look->types, use, object->file, error);
  if (!node)
    return false;
  if (!structdb_kind_is_number(node->kind) || node->size_bits > 64)
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                            "a cast gives a number or a pointer, not '%s'; write *(%s *)ADDRESS",
                            use->written, use->written);
  *object = (structdb_object){.node = node,
                              .file = object->file,
                              .is_computed = true,
                              .number = node->kind == STRUCTDB_VALUE_BOOL ? number != 0 : number};
  return true;
}

bool structdb_peek_make_real(structdb_look *look, structdb_object *object, unsigned width_bits,
                             double number, GError **error) {
  union {
    float number;
    uint32_t bits;
  } single = {(float)number};
  union {
    double number;
    uint64_t bits;
  } whole = {number};
  return structdb_peek_make(look, object, structdb_types_real(&look->types, width_bits),
                            width_bits == 32 ? single.bits : whole.bits, error);
}

static bool enter_element(structdb_object *object, uint64_t index, GError **error) {
  const structdb_node *array = object->node;
  if (array->capacity && index >= array->capacity)
    return structdb_fail(
        error, "the index %" PRId64 " is outside the array, which has %" PRIu64 " elements",
        (int64_t)index, array->capacity);
  *object = (structdb_object){.node = array->children,
                              .file = object->file,
                              .address = structdb_object_address(object) +
                                         index * (array->children->size_bits / 8),
                              .is_const = object->is_const || structdb_peek_is_const(array->use)};
  return true;
}

void structdb_peek_unwrap(structdb_object *object) {
  const structdb_node *only =
      object->node->kind == STRUCTDB_VALUE_RECORD ? object->node->first_named : NULL;
  if (only && !only->next_named && structdb_node_has_elements(only))
    enter_member(object, only);
}

bool structdb_peek_element(structdb_look *look, structdb_object *object, uint64_t index,
                           GError **error) {
  structdb_peek_unwrap(object);
  const structdb_use *pointer = object->node->use;
  if (structdb_node_has_elements(object->node))
    return enter_element(object, index, error);
  if (!structdb_object_is_pointer(object))
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID, "'%s' is not a pointer or an array",
                            pointer->written);
  uint64_t bits = 0;
  uint64_t address = 0;
  const structdb_node *target =
      object->target ? object->target
                     : structdb_types_plan(&look->types, pointer->inner, object->file, error);
  if (!target || !structdb_peek_check_target(target->use, error) ||
      !structdb_object_number(look, object, &bits, error))
    return false;
  /* A cast may name address 0, where flash often starts. */
  if (!structdb_pointer_address(look, object, pointer, bits, &address, error))
    return false;
  *object = (structdb_object){.node = target,
                              .file = object->file,
                              .address = address + index * (target->size_bits / 8),
                              .is_const = structdb_peek_is_const(target->use)};
  return true;
}

bool structdb_peek_dereference(structdb_look *look, structdb_object *object, GError **error) {
  if (object->node->kind != STRUCTDB_VALUE_RECORD)
    return structdb_peek_element(look, object, 0, error);
  return object->is_node ||
         structdb_fail_as(error, STRUCTDB_ERROR_INVALID, "'%s' is not a pointer or an array",
                          object->node->use->written);
}

bool structdb_peek_address(structdb_look *look, structdb_object *object, GError **error) {
  if (object->is_computed || object->offset_bits % 8 ||
      object->node->size_bits != object->node->use->size_bits)
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                            "a bit-field or a computed value has no address");
  const structdb_node *target = object->node;
  if (!structdb_peek_make(look, object, structdb_types_pointer(&look->types, target->use),
                          structdb_object_address(object), error))
    return false;
  object->target = structdb_kind_is_number(target->kind) && !target->children ? target : NULL;
  object->is_placed = true;
  return true;
}

bool structdb_peek_decay(structdb_look *look, structdb_object *object, GError **error) {
  if (object->is_node)
    return structdb_peek_address(look, object, error);
  return !structdb_node_has_elements(object->node) ||
         (enter_element(object, 0, error) && structdb_peek_address(look, object, error));
}

/* A pointer that is cast to another still leads into the same object, and into the same memory
 * unless the cast names one. */
static bool cast_pointer(structdb_look *look, structdb_object *object, const structdb_use *use,
                         uint64_t bits, GError **error) {
  const structdb_use *from = object->node->use;
  uint64_t address = 0;
  uint64_t distance_bytes = 0;
  if ((!bits && !object->is_placed) || structdb_pointer_names_space(use))
    return structdb_peek_make(look, object, use, bits, error);
  if (!structdb_pointer_address(look, object, from, bits, &address, error) ||
      !structdb_peek_cast_distance(from->inner, use->inner, &distance_bytes, error) ||
      !structdb_peek_make(look, object, use, address + distance_bytes, error))
    return false;
  object->is_placed = true;
  return true;
}

static bool cast_real(structdb_look *look, structdb_object *object, const structdb_use *use,
                      GError **error) {
  double number = 0;
  if (structdb_object_is_pointer(object) || use->kind == STRUCTDB_USE_POINTER ||
      use->size_bits > 64)
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID, "'%s' cannot be cast to '%s'",
                            object->node->use->written, use->written);
  if (!structdb_object_real(look, object, &number, error))
    return false;
  if (use->encoding == STRUCTDB_ENCODING_FLOAT)
    return structdb_peek_make_real(look, object, use->size_bits > 32 ? 64 : 32, number, error);
  if (use->encoding == STRUCTDB_ENCODING_BOOL)
    return structdb_peek_make(look, object, use, number != 0, error);
  if (!structdb_peek_make(look, object, use, 0, error))
    return false;
  bool is_signed = object->node->is_signed;
  double limit = ldexp(1, (int)object->node->size_bits - is_signed);
  if (!(number < limit && trunc(number) >= (is_signed ? -limit : 0)))
    return structdb_fail(error, "%g does not fit the type of its cast", number);
  object->number = is_signed ? (uint64_t)(int64_t)number : (uint64_t)number;
  return true;
}

bool structdb_peek_cast(structdb_look *look, structdb_object *object, const structdb_use *use,
                        GError **error) {
  uint64_t number = 0;
  bool is_literal = object->is_literal;
  if (!structdb_peek_decay(look, object, error))
    return false;
  if (structdb_object_is_real(object) || use->encoding == STRUCTDB_ENCODING_FLOAT)
    return cast_real(look, object, use, error);
  if (!structdb_object_number(look, object, &number, error))
    return false;
  bool joins_pointers = structdb_object_is_pointer(object) && use->kind == STRUCTDB_USE_POINTER;
  if (joins_pointers ? !cast_pointer(look, object, use, number, error)
                     : !structdb_peek_make(look, object, use, number, error))
    return false;
  object->is_literal = is_literal;
  /* An address that is written out is never cut to a pointer's width. */
  uint64_t width_bits = object->node->size_bits;
  object->is_placed |=
      is_literal && structdb_object_is_pointer(object) && width_bits < 64 && number >> width_bits;
  return true;
}
