#include "tools/diff/uses.h"

#include <inttypes.h>

static const char *reading(const structdb_use *use) {
  static const char *const kinds[] = {NULL, "a struct",  "an array", "a union",
                                      NULL, "a pointer", "an enum"};
  static const char *const encodings[STRUCTDB_ENCODING_COUNT] = {"void",
                                                                 "signed",
                                                                 "unsigned",
                                                                 "a boolean",
                                                                 "plain char (signed)",
                                                                 "plain char (unsigned)",
                                                                 "floating-point",
                                                                 "x87 floating-point",
                                                                 "bfloat16",
                                                                 "ARM half-precision",
                                                                 "opaque"};
  return kinds[use->kind] ? kinds[use->kind] : encodings[use->encoding];
}

structdb_difference structdb_diff_uses(structdb_differ *differ, const structdb_use *before,
                                       const structdb_use *after) {
  const char *old_name = before->written;
  const char *new_name = after->written;
  for (; before->kind == STRUCTDB_USE_ARRAY && after->kind == STRUCTDB_USE_ARRAY;
       before = before->inner, after = after->inner)
    if (before->count != after->count)
      return (structdb_difference){.text = g_strdup_printf("was resized from %" PRIu64
                                                           " to %" PRIu64 " elements",
                                                           before->count, after->count),
                                   .is_resize = true};
  if (before->kind != after->kind || (before->encoding != after->encoding && !before->ref))
    return (structdb_difference){.text = g_strdup_printf("changed from %s (%s) to %s (%s)",
                                                         reading(before), old_name, reading(after),
                                                         new_name)};
  if (before->fraction_bits != after->fraction_bits)
    return (structdb_difference){
        .text = g_strdup_printf("changed from %u fraction bits (%s) to %u (%s)",
                                before->fraction_bits, old_name, after->fraction_bits, new_name)};
  if (before->ref && !before->by_name && !after->by_name) {
    differ->compare_held(differ, before->ref, after->ref);
    /* Only _Atomic padding can change a size that the held type does not explain. */
    if (before->size_bits <= before->ref->size_bytes * 8 &&
        after->size_bits <= after->ref->size_bytes * 8)
      return (structdb_difference){0};
  }
  if (before->size_bits != after->size_bits)
    return (structdb_difference){
        .text = g_strdup_printf("was resized from %" PRIu64 " bits (%s) to %" PRIu64 " bits (%s)",
                                before->size_bits, old_name, after->size_bits, new_name),
        .is_resize = true};
  return (structdb_difference){0};
}
