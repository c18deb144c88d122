#include "library/decode/checksums.h"

#include <inttypes.h>

#include "library/protocol/checksum.h"

uint64_t structdb_member_checksum(const structdb_checksum_plan *plan, const structdb_value *member,
                                  uint64_t start_bits) {
  structdb_bytes covered =
      structdb_bytes_slice(member->record, start_bits, member->offset_bits - start_bits);
  uint64_t sum = structdb_checksum_end(plan, structdb_checksum_begin(plan, covered),
                                       (structdb_optional_byte){0});
  /* These two are defined as a pair of bytes, whatever the member's byte order. */
  bool is_swapped = member->node->big_endian ? plan->spec.kind == STRUCTDB_CHECKSUM_FLETCHER8
                                             : plan->spec.kind == STRUCTDB_CHECKSUM_INTERNET;
  return is_swapped ? GUINT16_SWAP_LE_BE((uint16_t)sum) : sum;
}

static bool visit(const structdb_value *value, uint64_t start_bits,
                  structdb_checksum_visitor *visitor, void *context) {
  const structdb_node *node = value->node;
  if (node->checksum)
    return !structdb_bytes_hold(value->record, value->offset_bits, node->size_bits) ||
           visitor(context, value, structdb_member_checksum(node->checksum, value, start_bits));
  if (!node->holds_checksum || (node->is_union && !structdb_selected(value)))
    return true;
  structdb_value child;
  for (structdb_cursor at = structdb_cursor_open(value); structdb_cursor_next(&at, &child);)
    if (!visit(&child, node->transparent ? start_bits : value->offset_bits, visitor, context))
      return false;
  return true;
}

bool structdb_record_checksums_visit(const structdb_plan *plan, structdb_bytes record,
                                     structdb_checksum_visitor *visitor, void *context) {
  structdb_value whole = structdb_value_of(&plan->root, record);
  return visit(&whole, 0, visitor, context);
}

static bool compare(void *error, const structdb_value *member, uint64_t right) {
  const structdb_node *node = member->node;
  uint64_t stored = structdb_bits_read(member->record, member->offset_bits,
                                       (unsigned)node->size_bits, node->big_endian);
  int digits = (int)node->size_bits / 4;
  return stored == right || structdb_fail_as(error, STRUCTDB_ERROR_MALFORMED,
                                             "the checksum is wrong: '%s' is 0x%0*" PRIx64
                                             ", but the bytes before it give 0x%0*" PRIx64,
                                             node->name, digits, stored, digits, right);
}

bool structdb_record_checksums_hold(const structdb_plan *plan, structdb_bytes record,
                                    GError **error) {
  return !plan->root.holds_checksum ||
         structdb_record_checksums_visit(plan, record, compare, error);
}
