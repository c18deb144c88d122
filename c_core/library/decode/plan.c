#include "library/decode/plan.h"

#include "library/decode/controls.h"
#include "library/decode/hinted.h"
#include "library/decode/placement.h"
#include "library/model/query.h"
#include "library/print/quote.h"

#include <string.h>

typedef struct planner {
  structdb_plan *plan;
  structdb_arena *arena;
  structdb_hint_planner hinted;
  size_t nodes;
  bool is_exact;
  GError **error;
  bool can_hide; /* a count, a selector or a vtable pointer may leave bytes unshown */
} planner;

/* What a node inherits from where it stands. */
typedef struct place {
  bool big_endian, at_end, speculative, is_base;
  bool joins_bytes; /* an array of bytes is one number */
} place;

static bool plan_use(planner *self, structdb_node *node, const structdb_use *use,
                     const structdb_hints *hints, place at);

/* Its members are found once all are placed. */
static void add_control(planner *self, structdb_node *node, const char *key, const char *text) {
  structdb_control control = {.key = key, .name = text, .counts_bytes = !strcmp(key, "bytes")};
  self->can_hide = self->plan->has_controls = true;
  node->control = structdb_arena_copy(self->arena, &control, 1, sizeof control);
}

/* The key has room after it, so that a short one can be copied in one step. */
static void set_name(planner *self, structdb_node *node, const char *name) {
  structdb_sink key;
  structdb_sink_init(&key, NULL, NULL);
  structdb_sink_char(&key, ',');
  structdb_print_string(&key, structdb_bytes_of(name), STRUCTDB_FORMAT_JSON);
  structdb_sink_char(&key, ':');
  g_autoptr(GString) overflow = key.string;
  if (overflow)
    structdb_sink_drain(&key);
  node->name = name;
  node->name_bytes = strlen(name);
  node->transparent = false;
  node->json_key_bytes = overflow ? overflow->len : key.used;
  node->json_key = memcpy(
      structdb_arena_alloc(self->arena, MAX(node->json_key_bytes, STRUCTDB_SHORT_KEY_BYTES) + 1, 1),
      overflow ? overflow->str : key.buffer, node->json_key_bytes);
}

/* Adds the names that a node brings to its parent, and says whether all were new. */
static bool claim_names(const structdb_node *node, GHashTable *names) {
  if (!node->transparent)
    return g_hash_table_add(names, (char *)node->name);
  bool all_new = true;
  for (size_t i = 0; i < node->child_count; i++)
    all_new &= claim_names(&node->children[i], names);
  return all_new;
}

/* A base whose member is hidden by another of the same name stays an object, named as its type. */
static void separate_hidden_bases(planner *self, structdb_node *node) {
  g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
  for (size_t i = node->child_count; i-- > 0;) {
    structdb_node *child = &node->children[i];
    if (!claim_names(child, names) && child->member->role != STRUCTDB_ROLE_FIELD)
      set_name(self, child, child->member->use->written);
  }
}

static bool is_decoded(const structdb_member *member, place at) {
  if (member->role == STRUCTDB_ROLE_VIRTUAL_BASE)
    return !at.is_base; /* only the complete object knows where it lies */
  return member->role != STRUCTDB_ROLE_VPTR &&
         (member->name || structdb_member_is_transparent(member));
}

/* A hint that does not suit its member was reported when the source was read. */
static structdb_hints usable_hints(const planner *self, const structdb_member *member) {
  structdb_hints hints = *member->hints;
  hints.view = structdb_member_view(member);
  if (self->hinted.is_raw || !structdb_member_is_quantity(member)) {
    hints.scale = hints.offset = (structdb_ratio_hint){0};
    hints.unit = NULL;
  }
  if (self->hinted.is_raw)
    hints.none = (structdb_ratio_hint){0};
  if (self->plan->placement == STRUCTDB_PLACED_IN_MEMORY)
    hints.checksum = NULL;
  return hints;
}

static bool plan_member(planner *self, structdb_node *node, const structdb_member *member,
                        place at) {
  node->member = member;
  node->size_bits = structdb_member_bits(member);
  node->transparent = true;
  if (member->name)
    set_name(self, node, member->name);
  node->description = member->description;
  node->cases = &member->hints->cases;
  bool takes_wire_order = structdb_placement_is_wire(self->plan->placement) &&
                          !member->is_bitfield && !structdb_member_has_order(member);
  at.big_endian = takes_wire_order ? self->plan->placement == STRUCTDB_PLACED_BE
                                   : structdb_member_reads_big_endian(member);
  at.is_base = member->role != STRUCTDB_ROLE_FIELD;
  structdb_hints hints = usable_hints(self, member);
  at.joins_bytes = structdb_member_is_joined(member);
  return plan_use(self, node, member->use, &hints, at);
}

static bool plan_record(planner *self, structdb_node *node, const structdb_type *record, place at) {
  structdb_placer placer = {.node = node, .record = record, .placement = self->plan->placement};
  bool is_union = record->kind == STRUCTDB_UNION;
  bool is_unselected_union = is_union && !node->control;
  place inner = {.speculative = at.speculative || is_unselected_union};
  node->kind = STRUCTDB_VALUE_RECORD;
  node->is_union = is_union;
  node->reach_bits = 0;
  self->nodes += record->member_count;
  if (self->nodes > STRUCTDB_MAX_NODES)
    return structdb_fail_as(self->error, STRUCTDB_ERROR_LIMIT,
                            "cannot decode '%s': it expands to more than the limit of %d members",
                            self->plan->type->id, STRUCTDB_MAX_NODES);
  node->children = structdb_arena_alloc(self->arena, record->member_count, sizeof *node);
  bool has_bases = false;
  for (size_t i = 0; i < record->member_count; i++) {
    const structdb_member *member = &record->members[i];
    if (member->role == STRUCTDB_ROLE_VPTR && !structdb_placement_is_wire(placer.placement)) {
      node->vptr_bits = member->use->size_bits;
      self->can_hide = true;
    }
    if (!is_decoded(member, at)) {
      if (!structdb_placer_add(&placer, i, NULL, self->error))
        return false;
      continue;
    }
    has_bases |= member->role != STRUCTDB_ROLE_FIELD;
    structdb_node *child = &node->children[node->child_count++];
    inner.at_end = at.at_end && (is_union || i + 1 == record->member_count);
    child->parent = node;
    if (!plan_member(self, child, member, inner) ||
        !structdb_placer_add(&placer, i, child, self->error))
      return false;
    node->holds_checksum |= child->holds_checksum;
    node->values = structdb_saturate_product(1, node->values + child->values);
    node->variable |= child->variable;
  }
  structdb_placer_end(&placer, at.at_end);
  if (has_bases)
    separate_hidden_bases(self, node);
  return true;
}

static bool is_char_array(const structdb_use *array) {
  bool is_plain = array->form == STRUCTDB_FORM_FIXED || array->form == STRUCTDB_FORM_FLEXIBLE;
  return is_plain && structdb_encoding_is_char(array->inner->encoding) &&
         array->inner->size_bits == 8;
}

static bool is_string(const structdb_use *array, const structdb_hints *hints) {
  if (hints->view == STRUCTDB_VIEW_TEXT)
    return array->inner->kind != STRUCTDB_USE_ARRAY;
  return hints->view == STRUCTDB_VIEW_PLAIN && is_char_array(array) && !hints->enumeration &&
         !hints->macros;
}

static bool plan_array(planner *self, structdb_node *node, const structdb_use *use,
                       const structdb_hints *hints, place at) {
  bool is_text = is_string(use, hints);
  node->kind = is_text ? STRUCTDB_VALUE_STRING : STRUCTDB_VALUE_ARRAY;
  node->capacity = use->count;
  if (structdb_hints_length(hints))
    add_control(self, node, hints->count ? "count" : "bytes", structdb_hints_length(hints));
  node->takes_rest = !use->count && at.at_end && !node->control;
  /* In a union with no selector, a zero-length array is a view of the other members' bytes. */
  self->plan->takes_rest |= node->takes_rest && !at.speculative;
  self->plan->ends_in_text |= node->takes_rest && !at.speculative && is_text;
  structdb_node *element = structdb_arena_alloc(self->arena, 1, sizeof *element);
  node->children = element;
  node->child_count = 1;
  element->parent = node;
  element->size_bits = use->inner->size_bits;
  place inner = {
      .big_endian = at.big_endian, .speculative = at.speculative, .joins_bytes = at.joins_bytes};
  structdb_hints of_element = *hints;
  of_element.count = of_element.bytes = of_element.select = NULL;
  of_element.checksum = NULL;
  if (!plan_use(self, element, use->inner, &of_element, inner))
    return false;
  node->values = 1 + (is_text ? 0 : structdb_saturate_product(use->count, element->values));
  node->variable = node->control || node->takes_rest || element->variable;
  node->holds_checksum = element->holds_checksum;
  structdb_place_elements(node, self->plan->placement);
  return true;
}

static structdb_value_kind scalar_kind(const structdb_use *use, uint64_t size_bits) {
  if (use->kind == STRUCTDB_USE_POINTER)
    return STRUCTDB_VALUE_POINTER;
  if (use->encoding == STRUCTDB_ENCODING_OPAQUE)
    return STRUCTDB_VALUE_OPAQUE;
  if (!structdb_encoding_is_integer(use->encoding))
    return STRUCTDB_VALUE_FLOAT;
  if (size_bits > 64)
    return STRUCTDB_VALUE_WIDE;
  if (use->encoding == STRUCTDB_ENCODING_BOOL)
    return STRUCTDB_VALUE_BOOL;
  return structdb_encoding_is_signed(use->encoding) ? STRUCTDB_VALUE_SIGNED
                                                    : STRUCTDB_VALUE_UNSIGNED;
}

static bool plan_use(planner *self, structdb_node *node, const structdb_use *use,
                     const structdb_hints *hints, place at) {
  node->use = use;
  node->reach_bits = node->size_bits;
  node->values = 1;
  node->speculative = at.speculative;
  node->unit = hints->unit;
  node->is_exact = self->is_exact;
  structdb_use joined = {.encoding = hints->view > STRUCTDB_VIEW_BYTES ? STRUCTDB_ENCODING_SIGNED
                                                                       : STRUCTDB_ENCODING_UNSIGNED,
                         .size_bits = use->size_bits};
  if (at.joins_bytes && use->inner && !use->inner->inner)
    use = &joined;
  if (use->kind == STRUCTDB_USE_ARRAY)
    return plan_array(self, node, use, hints, at);
  if (structdb_use_is_record(use)) {
    if (hints->select && use->kind == STRUCTDB_USE_UNION)
      add_control(self, node, "select", hints->select);
    return plan_record(self, node, use->ref, at);
  }
  node->kind = scalar_kind(use, node->size_bits);

  node->encoding = use->encoding;
  node->is_signed = structdb_encoding_is_signed(use->encoding);
  node->big_endian = at.big_endian;
  node->stored_kind = node->kind;
  return structdb_node_apply_hints(&self->hinted, node, use, hints, self->error);
}

/* Adds the members of `node`, which lies at `offset_bits` in a record, to that record's list.
 * Returns the link that the next one goes into. */
static const structdb_node **link_members(structdb_node *node, uint64_t offset_bits,
                                          const structdb_node **link) {
  for (size_t i = 0; i < node->child_count; i++) {
    structdb_node *child = &node->children[i];
    child->named_offset_bits = offset_bits + child->offset_bits;
    if (child->transparent) {
      link = link_members(child, child->named_offset_bits, link);
      continue;
    }
    link_members(child, 0, &child->first_named);
    if (child->name) {
      *link = child;
      link = &child->next_named;
    }
  }
  return link;
}

static bool describe_root(const structdb_type *type, structdb_use *use, GError **error) {
  if (type->use && type->use->by_name)
    type = type->use->ref;
  if (type->incomplete || (type->use && !structdb_typedef_holds(type->use)))
    return structdb_fail_as(error, STRUCTDB_ERROR_NOT_FOUND,
                            "cannot decode '%s': the database has no single definition of it",
                            type->id);
  if (type->use) {
    *use = *type->use;
    return true;
  }
  *use = (structdb_use){
      .ref = (structdb_type *)type, .size_bits = type->size_bytes * 8, .kind = STRUCTDB_USE_STRUCT};
  if (type->kind == STRUCTDB_ENUM) {
    use->kind = STRUCTDB_USE_ENUM;
    use->encoding = structdb_type_encoding(type);
  }
  return true;
}

/* The innermost type that is uncertain has the reason that the user can act on. */
static const structdb_type *source_of_doubt(const structdb_type *type) {
  for (size_t i = 0; i < type->member_count; i++) {
    const structdb_type *held = structdb_use_element(type->members[i].use)->ref;
    if (held && held->uncertain)
      return source_of_doubt(held);
  }
  return type;
}

bool structdb_check_certain(const structdb_type *type, GError **error) {
  if (!type || !type->uncertain)
    return true;
  const structdb_type *source = source_of_doubt(type);
  g_autofree char *holding =
      source == type ? g_strdup("") : g_strdup_printf(", because of '%s'", source->id);
  return structdb_fail_as(error, STRUCTDB_ERROR_UNCERTAIN, "the layout of '%s' is uncertain%s: %s",
                          type->id, holding, source->uncertain);
}

bool structdb_plan_init(structdb_plan *plan, const structdb_db *db, const structdb_type *type,
                        unsigned flags, structdb_placement placement, structdb_arena *arena,
                        GError **error) {
  *plan = (structdb_plan){.type = type, .placement = placement};
  g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);
  planner self = {.plan = plan,
                  .arena = arena,
                  .hinted = {type, arena, shared, flags & STRUCTDB_DECODE_RAW},
                  .is_exact = flags & STRUCTDB_DECODE_EXACT,
                  .error = error};
  structdb_use use;
  if (!describe_root(type, &use, error))
    return false;
  if (!(flags & STRUCTDB_DECODE_ALLOW_UNCERTAIN) &&
      !(structdb_check_certain(type, error) && structdb_check_certain(use.ref, error)))
    return false;
  structdb_node *root = &plan->root;
  root->size_bits = use.size_bits;
  /* A typedef's hints are those of a member of its type. */
  structdb_member as_member = {.use = structdb_arena_copy(arena, &use, 1, sizeof use),
                               .hints = type->use ? type->hints : &structdb_no_hints,
                               .big_endian = db->target.big_endian};
  structdb_hints hints = usable_hints(&self, &as_member);
  place whole = {.big_endian = structdb_member_reads_big_endian(&as_member),
                 .at_end = true,
                 .joins_bytes = structdb_member_is_joined(&as_member)};
  if (!plan_use(&self, root, as_member.use, &hints, whole) ||
      !structdb_controls_bind(plan, arena, error))
    return false;
  link_members(root, 0, &root->first_named);
  plan->has_tail = root->flows;
  if (root->flows && !plan->takes_rest && !structdb_placement_is_wire(placement))
    plan->rounding_bytes = (size_t)MAX(type->align_bytes, 1) - 1;
  structdb_node *outermost = root;
  while (outermost->kind == STRUCTDB_VALUE_ARRAY)
    outermost = outermost->children;
  outermost->shows_rest = self.is_exact && self.can_hide;
  uint64_t record_bytes = MAX(root->size_bits, root->reach_bits) / 8;
  if (record_bytes > STRUCTDB_MAX_RECORD_BYTES || root->values > STRUCTDB_MAX_VALUES)
    return structdb_fail_as(
        error, STRUCTDB_ERROR_LIMIT,
        "cannot decode '%s': it is beyond the limit of %d bytes or %d values in a record", type->id,
        STRUCTDB_MAX_RECORD_BYTES, STRUCTDB_MAX_VALUES);
  return true;
}
