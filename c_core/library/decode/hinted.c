#include "library/decode/hinted.h"

#include "library/base/text.h"
#include "library/decode/kind.h"
#include "library/encode/number.h"
#include "library/model/macros.h"
#include "library/protocol/catalogue.h"
#include "library/protocol/checksum.h"

static bool refuse(const structdb_hint_planner *self, const structdb_node *node, const char *key,
                   const char *value, const char *problem, GError **error) {
  return structdb_fail_as(error, STRUCTDB_ERROR_MALFORMED,
                          "cannot decode '%s': the hint %s=%s on '%s' %s", self->type->id, key,
                          value, node->name ? node->name : "an array", problem);
}

/* For an integer, -1 and 255 are one value in 8 bits. */
static bool add_none(const structdb_hint_planner *self, structdb_node *node, const char *text,
                     GError **error) {
  uint64_t mask = structdb_low_bits(node->size_bits);
  uint64_t value = 0;
  if (node->kind == STRUCTDB_VALUE_FLOAT && node->size_bits <= 64) {
    uint64_t words[2];
    node->has_none = structdb_number_parse(node, text, false, words, NULL);
    value = words[0];
  } else if (structdb_kind_fits_64_bits(node->kind)) {
    node->has_none = structdb_text_number(text, &value) &&
                     structdb_case_matches(value, value & mask, (unsigned)node->size_bits);
  }
  node->none_bits = value & mask;
  return node->has_none || refuse(self, node, "none", text, "is no value that it can hold", error);
}

static bool add_checksum(const structdb_hint_planner *self, structdb_node *node, const char *name,
                         GError **error) {
  structdb_checksum spec;
  if (!structdb_catalogue_find(name, &spec))
    return refuse(self, node, "checksum", name, "names no kind of checksum", error);
  uint64_t width_bits = structdb_checksum_width_bits(&spec);
  if (!structdb_kind_is_integer(node->kind) || node->size_bits < width_bits ||
      (node->member && node->member->is_bitfield))
    return refuse(self, node, "checksum", name, "needs a whole integer that is wide enough", error);
  if (!g_hash_table_contains(self->shared, name)) {
    structdb_checksum_plan *plan = structdb_arena_alloc(self->arena, 1, sizeof *plan);
    structdb_checksum_plan_init(plan, &spec);
    g_hash_table_insert(self->shared, (char *)name, plan);
  }
  node->checksum = g_hash_table_lookup(self->shared, name);
  node->holds_checksum = true;
  return true;
}

static bool add_names(const structdb_hint_planner *self, structdb_node *node,
                      const structdb_type *type, GError **error) {
  if (!g_hash_table_contains(self->shared, type)) {
    const structdb_item *conflict =
        structdb_type_is_of_macros(type) ? structdb_macros_conflict(type) : NULL;
    if (conflict)
      return structdb_fail_as(error, STRUCTDB_ERROR_AMBIGUOUS,
                              "cannot decode '%s': the macro %s has another value in some units",
                              self->type->id, conflict->name);
    g_hash_table_insert(self->shared, (structdb_type *)type,
                        (structdb_enumeration *)structdb_enumeration_create(type, self->arena));
  }
  node->kind = STRUCTDB_VALUE_ENUM;
  node->enumeration = g_hash_table_lookup(self->shared, type);
  return true;
}

bool structdb_node_apply_hints(const structdb_hint_planner *planner, structdb_node *node,
                               const structdb_use *use, const structdb_hints *hints,
                               GError **error) {
  if (hints->none.exact && !add_none(planner, node, hints->none.exact, error))
    return false;
  if (hints->checksum && node->member && !node->speculative &&
      !add_checksum(planner, node, hints->checksum, error))
    return false;
  if (!planner->is_raw && (use->fraction_bits || hints->scale.exact || hints->offset.exact)) {
    node->kind = STRUCTDB_VALUE_FLOAT;
    node->scale = structdb_scale_create(planner->arena, use->fraction_bits, hints->scale.exact,
                                        hints->offset.exact);
  }
  const structdb_type *enumeration = hints->enumeration ? hints->enumeration : use->ref;
  return !enumeration || !structdb_kind_is_integer(node->kind) ||
         add_names(planner, node, enumeration, error);
}
