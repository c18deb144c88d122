#include "frontend/rules/suitability.h"
#include "library/base/text.h"
#include "library/decode/bits.h"
#include "library/expression/expression.h"
#include "library/protocol/catalogue.h"

typedef struct checker {
  const structdb_scope *scope;
  const structdb_member *member;
  GPtrArray *faults;
} checker;

static void fault(const checker *self, const char *key, const char *value, const char *problem) {
  g_ptr_array_add(self->faults, g_strdup_printf("%s=%s on '%s' %s", key, value,
                                                structdb_member_label(self->member), problem));
}

static void offer_once(structdb_nearest *search, const structdb_type *record, GHashTable *seen) {
  if (!g_hash_table_add(seen, (structdb_type *)record))
    return;
  for (size_t i = 0; i < record->member_count; i++) {
    structdb_nearest_offer(search, record->members[i].name);
    if (structdb_member_is_transparent(&record->members[i]))
      offer_once(search, record->members[i].use->ref, seen);
  }
}

void structdb_offer_members(structdb_nearest *search, const structdb_type *record) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  offer_once(search, record, seen);
}

static bool check_reference(const checker *self, const char *key, const char *hint,
                            const char *path, structdb_found *found) {
  if (!structdb_scope_find(self->scope, path, found)) {
    structdb_nearest search = {.wanted = path};
    for (const structdb_scope *scope = self->scope; scope; scope = scope->outer)
      structdb_offer_members(&search, scope->record);
    g_autofree char *nearest =
        search.best ? g_strdup_printf(" (the nearest is '%s')", search.best) : NULL;
    g_autofree char *problem = g_strconcat("names no member of the record", nearest, NULL);
    fault(self, key, hint, problem);
    return false;
  }
  if (!structdb_member_reads_as_integer(found->member))
    fault(self, key, hint, "names a member that is not an integer");
  return structdb_member_reads_as_integer(found->member);
}

/* With either sign: 255 and -1 both fit in 8 bits. */
static bool fits(uint64_t value, unsigned width_bits) {
  return structdb_case_matches(value, value & structdb_low_bits(width_bits), width_bits);
}

static bool cases_fit(const structdb_type *readings, unsigned width_bits) {
  for (size_t i = 0; i < readings->member_count; i++) {
    const structdb_case_hint *cases = &readings->members[i].hints->cases;
    for (size_t n = 0; n < cases->value_count; n++)
      if (!fits(cases->values[n], width_bits))
        return false;
  }
  return true;
}

static void check_select(const checker *self, const char *select) {
  const structdb_use *use = self->member->use;
  structdb_found selector;
  if (use->kind != STRUCTDB_USE_UNION)
    fault(self, "select", select, "needs a union");
  else if (!structdb_record_has_cases(use->ref))
    fault(self, "select", select, "has no case= in its union");
  else if (check_reference(self, "select", select, select, &selector) &&
           !cases_fit(use->ref, (unsigned)structdb_member_bits(selector.member)))
    fault(self, "select", select, "has a case= that the selector is too narrow to hold");
}

static void check_quantity(const checker *self, const structdb_hints *hints) {
  const char *const pairs[][2] = {
      {"scale", hints->scale.text}, {"offset", hints->offset.text}, {"unit", hints->unit}};
  for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
    if (pairs[i][1] && !structdb_member_is_quantity(self->member))
      fault(self, pairs[i][0], pairs[i][1], "needs a plain number, or an array of them");
}

static void check_view(const checker *self, structdb_view view) {
  if (view == structdb_member_view(self->member))
    return;
  fault(self, "as", structdb_view_names[view],
        view < STRUCTDB_VIEW_TEXT
            ? "needs a number that is no bit-field, or an array of 1 to 8 bytes"
        : view <= STRUCTDB_VIEW_BYTES ? "needs an array of one-byte elements"
                                      : "needs an array of 1 to 8 bytes");
}

static void check_length(const checker *self, const char *key, const char *text) {
  if (self->member->use->kind != STRUCTDB_USE_ARRAY) {
    fault(self, key, text, "needs an array");
    return;
  }
  structdb_arena arena;
  structdb_arena_init(&arena);
  const structdb_expression *expression = structdb_expression_parse(text, &arena, NULL);
  for (size_t i = 0; expression && i < expression->name_count; i++) {
    structdb_found found;
    bool is_sound = check_reference(self, key, text, expression->names[i], &found);
    if (is_sound && structdb_use_is_open(self->member->use) && found.member > self->member &&
        found.member < self->scope->record->members + self->scope->record->member_count)
      fault(self, key, text, "names a later member, whose place depends on it");
  }
  structdb_arena_deinit(&arena);
}

static void check_none(const checker *self, structdb_ratio_hint none) {
  const structdb_member *member = self->member;
  const structdb_use *element = structdb_use_element(member->use);
  uint64_t width_bits = member->is_bitfield ? member->width_bits : element->size_bits;
  uint64_t value = 0;
  bool is_float = element->encoding == STRUCTDB_ENCODING_FLOAT;
  bool is_text = structdb_member_view(member) == STRUCTDB_VIEW_TEXT;
  if (width_bits > 64 || !width_bits || is_text || structdb_use_is_record(element) ||
      element->encoding == STRUCTDB_ENCODING_OPAQUE)
    fault(self, "none", none.text, "needs a number of up to 64 bits, or an array of them");
  else if (!is_float && !structdb_member_is_joined(member) &&
           !(structdb_text_number(none.exact, &value) && fits(value, (unsigned)width_bits)))
    fault(self, "none", none.text,
          "is no value that it can hold; give the stored number, unscaled");
}

static void check_checksum(const checker *self, const char *name) {
  structdb_checksum spec = {0};
  structdb_catalogue_find(name, &spec);
  if (!structdb_member_reads_as_integer(self->member) || self->member->is_bitfield ||
      structdb_checksum_bytes(&spec) * 8 > self->member->use->size_bits)
    fault(self, "checksum", name, "needs a whole integer that is wide enough");
  else if (!self->member->offset_bits && !self->scope->outer)
    fault(self, "checksum", name, "has no bytes before it to cover");
}

GPtrArray *structdb_hint_faults(const structdb_scope *scope, const structdb_member *member) {
  checker self = {scope, member, g_ptr_array_new_with_free_func(g_free)};
  const structdb_hints *hints = member->hints;
  if (structdb_hints_length(hints))
    check_length(&self, hints->count ? "count" : "bytes", structdb_hints_length(hints));
  if (hints->none.text)
    check_none(&self, hints->none);
  if (hints->checksum)
    check_checksum(&self, hints->checksum);
  if (hints->select)
    check_select(&self, hints->select);
  if (hints->cases.text && scope->record->kind != STRUCTDB_UNION)
    fault(&self, "case", hints->cases.text, "needs a member of a union");
  if (hints->enumeration && !structdb_use_is_integer(structdb_use_element(member->use)))
    fault(&self, "enum", hints->macros ? hints->macros : hints->enumeration->key,
          "needs an integer");
  check_quantity(&self, hints);
  check_view(&self, hints->view);
  return self.faults;
}
