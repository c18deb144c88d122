#include "library/encode/constraints.h"

#include <inttypes.h>

#include "library/base/text.h"
#include "library/encode/solve.h"

static structdb_value value_of(const structdb_constraint *constraint,
                               const structdb_buffer *buffer) {
  return structdb_value_in(constraint->node, structdb_buffer_bytes(buffer), constraint->offset_bits,
                           constraint->origin_bits);
}

static structdb_bit_range range_of(const structdb_value *value, size_t index) {
  const structdb_operand *operand = &value->node->control->operands[index];
  return (structdb_bit_range){structdb_operand_offset_bits(value, operand),
                              (unsigned)operand->member->size_bits, operand->member->big_endian};
}

static int64_t control_of(const structdb_value *value) {
  uint64_t number = 0;
  structdb_control_read(value, &number);
  return (int64_t)number;
}

void structdb_control_settle(const structdb_value *value, structdb_buffer *buffer) {
  for (size_t i = 0; i < value->node->control->operand_count; i++)
    structdb_buffer_set(buffer, range_of(value, i),
                        structdb_buffer_read(buffer, range_of(value, i)));
}

/* Of the members that its count or selector reads. */
static size_t count_open_members(const structdb_value *value, const structdb_buffer *buffer) {
  size_t count = 0;
  for (size_t i = 0; value->node->control && i < value->node->control->operand_count; i++)
    count += structdb_buffer_set_bits(buffer, range_of(value, i)) !=
             structdb_low_bits(range_of(value, i).width_bits);
  return count;
}

static bool fill_count(const structdb_constraint *constraint, const structdb_value *array,
                       structdb_buffer *buffer, GError **error) {
  const structdb_control *control = constraint->node->control;
  uint64_t length = structdb_datum_length(constraint->datum);
  uint64_t wanted = control->counts_bytes ? constraint->size_bytes : length;
  /* Setting one element leaves the base's later ones in place. */
  if (constraint->datum->is_sparse && (int64_t)wanted <= control_of(array))
    return true;
  if (control->expression
          ? structdb_count_solve(array, wanted, buffer)
          : wanted <= structdb_low_bits(range_of(array, 0).width_bits) >> control->is_signed) {
    if (!control->expression)
      structdb_buffer_set(buffer, range_of(array, 0), wanted);
    return true;
  }
  return structdb_datum_fail(constraint->datum, error, STRUCTDB_ERROR_INVALID,
                             "it has %" PRIu64 " elements, which is %s '%s' can count", length,
                             control->expression ? "not a number that" : "more than",
                             control->name);
}

bool structdb_constraint_fill(const structdb_constraint *constraint, structdb_buffer *buffer,
                              GError **error) {
  structdb_value value = value_of(constraint, buffer);
  /* Several members, as in rows * columns, could give one count in many ways. */
  if (count_open_members(&value, buffer) != 1)
    return true;
  if (!constraint->member)
    return fill_count(constraint, &value, buffer, error);
  if (structdb_selected(&value) != constraint->member && constraint->member->cases->value_count)
    structdb_buffer_set(buffer, range_of(&value, 0), constraint->member->cases->values[0]);
  return true;
}

static bool check_selector(const structdb_constraint *constraint, const structdb_value *value,
                           GError **error) {
  const structdb_node *selected = structdb_selected(value);
  /* A union that is sent whole shows all its members if none is selected. */
  if (selected ? selected == constraint->member : value->node->size_bits || !value->node->flows)
    return true;
  const char *name = !selected ? "nothing" : selected->name ? selected->name : "another member";
  return structdb_datum_fail(constraint->datum, error, STRUCTDB_ERROR_INVALID,
                             "'%s' is %" PRId64 ", which selects '%s', not '%s'",
                             constraint->node->control->name, control_of(value), name,
                             constraint->member->name ? constraint->member->name : "this one");
}

bool structdb_constraint_check(const structdb_constraint *constraint, const structdb_buffer *buffer,
                               GError **error) {
  structdb_value value = value_of(constraint, buffer);
  if (constraint->member)
    return check_selector(constraint, &value, error);
  const structdb_control *control = constraint->node->control;
  uint64_t given = structdb_datum_length(constraint->datum);
  bool counts_bytes = control && control->counts_bytes;
  uint64_t found = control && constraint->node->flows ? (uint64_t)control_of(&value)
                                                      : structdb_array_length(&value);
  uint64_t wanted = counts_bytes && constraint->node->flows ? constraint->size_bytes : given;
  if (constraint->datum->is_sparse ? found >= wanted : found == wanted)
    return true;
  const char *noun =
      structdb_datum_is_single(constraint->datum) || counts_bytes ? "byte" : "element";
  given = counts_bytes ? constraint->size_bytes : given;
  if (!control)
    return structdb_datum_fail(constraint->datum, error, STRUCTDB_ERROR_INVALID,
                               "it has %" PRIu64 " %s%s, but there is room for %" PRIu64, given,
                               noun, structdb_text_plural(given), found);
  return structdb_datum_fail(constraint->datum, error, STRUCTDB_ERROR_INVALID,
                             "it has %" PRIu64 " %s%s, but '%s' is %" PRId64 "; %s", given, noun,
                             structdb_text_plural(given), control->name, control_of(&value),
                             control->operand_count > 1 ? "give all but one of its members"
                                                        : "a count that is left out is filled in");
}
