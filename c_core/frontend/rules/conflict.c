/* The rule conflicting-definition: one name, two layouts. */
#include "frontend/rules/finding.h"
#include "library/model/query.h"

#include <inttypes.h>
#include <string.h>

static char *describe_member(const structdb_type *record, size_t index) {
  if (index >= record->member_count)
    return g_strdup("nothing");
  const structdb_member *member = &record->members[index];
  return g_strdup_printf("'%s %s' (%" PRIu64 " bits at bit %" PRIu64 ")", member->use->written,
                         structdb_member_label(member), structdb_member_bits(member),
                         member->offset_bits);
}

static uint64_t member_shape(const structdb_type *record, size_t index) {
  structdb_type alone = {.hints = &structdb_no_hints};
  if (index < record->member_count) {
    alone.members = &record->members[index];
    alone.member_count = 1;
  }
  structdb_type_hash(&alone);
  return alone.shape_hash;
}

static char *first_difference(const structdb_type *a, const structdb_type *b) {
  for (size_t i = 0; i < MAX(a->member_count, b->member_count); i++) {
    if (member_shape(a, i) == member_shape(b, i))
      continue;
    g_autofree char *here = describe_member(a, i);
    g_autofree char *there = describe_member(b, i);
    if (!strcmp(here, there))
      return g_strdup_printf("the type or the hints of %s differ", here);
    return g_strdup_printf("the first member that differs is %s here and %s there", here, there);
  }
  for (size_t i = 0; i < MAX(a->item_count, b->item_count); i++) {
    if (i < MIN(a->item_count, b->item_count) && a->items[i].value == b->items[i].value &&
        !strcmp(a->items[i].name, b->items[i].name))
      continue;
    return g_strdup_printf("the first enumerator that differs is '%s'",
                           (i < a->item_count ? a : b)->items[i].name);
  }
  if (a->use)
    return g_strdup_printf("it is '%s' here and '%s' there",
                           a->use->base ? a->use->base : a->use->written,
                           b->use->base ? b->use->base : b->use->written);
  if (a->size_bytes != b->size_bytes)
    return g_strdup_printf("it has %" PRIu64 " bytes here and %" PRIu64 " there", a->size_bytes,
                           b->size_bytes);
  return g_strdup("its kind, byte order or message id differs");
}

/* Types with no name of their own, and types local to a function, cannot be asked for by a name
 * that they share, and a nameless member's difference shows in its parent. */
static bool has_public_name(const structdb_type *type) {
  return type->name && !type->incomplete && !strstr(type->key, "()::");
}

void structdb_check_conflicts(GPtrArray *findings, const structdb_db *db) {
  const structdb_type *first = NULL;
  for (size_t i = 0; i < db->types->len; i++) {
    const structdb_type *type = structdb_db_type(db, i);
    if (type->id == type->key || !has_public_name(type))
      continue;
    if (!first || strcmp(first->key, type->key) != 0 || !first->use != !type->use) {
      first = type;
      continue;
    }
    if (structdb_hints_ignore(first->hints, STRUCTDB_RULE_CONFLICT))
      continue;
    /* Ids sort by hash. Reporting at the later place keeps a baseline valid as the types change. */
    bool later = structdb_type_precedes(first, type);
    const structdb_type *here = later ? type : first;
    const structdb_type *there = later ? first : type;
    g_autofree char *difference = first_difference(here, there);
    structdb_findings_add(findings, STRUCTDB_RULE_CONFLICT, here, NULL,
                          "'%s' has a conflicting definition at %s:%u: %s; both are kept, as '%s' "
                          "and '%s'",
                          here->key, there->file ? there->file : "?", there->line, difference,
                          here->id, there->id);
  }
}
