/* Rules for structs that go on the wire, and for all that they hold. */
#include "frontend/rules/finding.h"
#include "library/model/query.h"
#include "library/model/sent.h"

#include <inttypes.h>
#include <string.h>

typedef struct checker {
  GPtrArray *findings;
  const structdb_db *db;
  const structdb_type *message; /* the first one that holds the record in hand */
  GHashTable *packed, *padded;  /* the types that protocols send with a `wire`, and with none */
} checker;

/* Says how a record that is not itself a message gets onto the wire. */
static char *subject(const checker *self, const structdb_type *record) {
  return record == self->message
             ? g_strdup_printf("message '%s'", record->key)
             : g_strdup_printf("'%s' (sent in '%s')", record->key, self->message->key);
}

static uint64_t alignment_bits(const structdb_type *record, const structdb_member *member) {
  const structdb_use *element = structdb_use_element(member->use);
  uint64_t natural =
      element->ref ? element->ref->align_bytes * 8 : element->size_bits & (0 - element->size_bits);
  /* The member's place in the real layout bounds what its alignment can be. */
  uint64_t placed = member->offset_bits | MAX(record->align_bytes, 1) * 8;
  return MAX(MIN(natural, placed & (0 - placed)), 8);
}

static int by_alignment(const void *left, const void *right, void *record) {
  const structdb_member *a = *(const structdb_member *const *)left;
  const structdb_member *b = *(const structdb_member *const *)right;
  uint64_t first = structdb_use_is_open(a->use) ? 0 : alignment_bits(record, a);
  uint64_t second = structdb_use_is_open(b->use) ? 0 : alignment_bits(record, b);
  return first != second ? (first < second ? 1 : -1) : (a > b) - (a < b);
}

static uint64_t end_of_data_bits(const structdb_type *record) {
  const structdb_member *last =
      record->member_count ? &record->members[record->member_count - 1] : NULL;
  return last && record->kind == STRUCTDB_STRUCT && structdb_use_is_open(last->use)
             ? last->offset_bits
             : record->size_bytes * 8;
}

static char *padding_advice(const structdb_type *record, uint64_t wasted_bits) {
  g_autoptr(GPtrArray) order = g_ptr_array_new();
  bool movable = record->kind == STRUCTDB_STRUCT;
  for (size_t i = 0; i < record->member_count; i++) {
    movable &= record->members[i].role == STRUCTDB_ROLE_FIELD;
    g_ptr_array_add(order, &record->members[i]);
  }
  g_ptr_array_sort_with_data(order, by_alignment, (structdb_type *)record);
  g_autoptr(GString) names = g_string_new(NULL);
  uint64_t at_bits = 0;
  uint64_t left_bits = 0;
  uint64_t end_align_bits = record->align_bytes * 8;
  for (size_t i = 0; i < order->len; i++) {
    const structdb_member *member = order->pdata[i];
    uint64_t unit = member->is_bitfield ? member->use->size_bits : alignment_bits(record, member);
    bool moves = !member->is_bitfield || at_bits % unit + member->width_bits > unit;
    uint64_t gap = moves ? (unit - at_bits % unit) % unit : 0;
    left_bits += gap;
    at_bits += gap + structdb_member_bits(member);
    end_align_bits = structdb_use_is_open(member->use) ? 8 : end_align_bits;
    g_string_append_printf(names, "%s%s", i ? ", " : "", structdb_member_label(member));
  }
  left_bits += end_align_bits ? (end_align_bits - at_bits % end_align_bits) % end_align_bits : 0;
  g_autofree char *left = structdb_bits_text(left_bits);
  if (movable && !left_bits)
    return g_strdup_printf("the order %s removes it", names->str);
  if (movable && (left_bits < wasted_bits ||
                  g_ptr_array_index(order, order->len - 1) != &record->members[order->len - 1]))
    return g_strdup_printf(
        "the order %s leaves only %s, at the end, to fill with a reserved member", names->str,
        left);
  return g_strdup("no order removes it, so fill it with a reserved member or pack the record");
}

static void check_padding(const checker *self, const structdb_type *record) {
  g_autoptr(GArray) holes = structdb_record_holes(record);
  uint64_t wasted_bits = 0;
  g_autoptr(GArray) sent = g_array_new(FALSE, FALSE, sizeof(structdb_padding));
  for (size_t h = 0; h < holes->len; h++) {
    structdb_hole hole = g_array_index(holes, structdb_hole, h);
    const structdb_member *neighbour = NULL;
    bool ignored = false;
    for (size_t i = 0; i < record->member_count; i++) {
      const structdb_member *member = &record->members[i];
      bool ends_here = member->offset_bits + structdb_member_bits(member) == hole.offset_bits;
      neighbour = ends_here ? member : neighbour;
      ignored |= (ends_here || member->offset_bits == hole.offset_bits + hole.size_bits) &&
                 structdb_hints_ignore(member->hints, STRUCTDB_RULE_PADDING);
    }
    /* What lies after the start of a final open array holds its elements. */
    if (ignored || !neighbour || hole.offset_bits >= end_of_data_bits(record))
      continue;
    structdb_padding padding = {structdb_member_label(neighbour), hole.offset_bits, hole.size_bits};
    g_array_append_val(sent, padding);
    wasted_bits += hole.size_bits;
  }
  if (!sent->len)
    return;
  g_autofree char *who = subject(self, record);
  g_autofree char *amount = structdb_bits_text(wasted_bits);
  g_autofree char *advice = padding_advice(record, wasted_bits);
  structdb_finding *finding =
      structdb_findings_add(self->findings, STRUCTDB_RULE_PADDING, record, NULL,
                            "%s has %s of implicit padding, first after '%s'; %s", who, amount,
                            g_array_index(sent, structdb_padding, 0).after, advice);
  if (finding)
    finding->padding = g_steal_pointer(&sent);
}

static const char *unqualified(const char *written) {
  static const char *const prefixes[] = {"const ", "volatile ", "std::", "::"};
  for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
    written += g_str_has_prefix(written, prefixes[i]) ? strlen(prefixes[i]) : 0;
  return written;
}

/* Follows typedefs until a name decides. One that states its width, such as u32, is a promise that
 * the project keeps on each compiler. */
static const char *loose_width(const structdb_db *db, const structdb_use *use) {
  static const char loose[] =
      "^(u?int_fast\\d+_t|u?int(ptr|max)_t|s?size_t|ptrdiff_t|wchar_t|wint_t|time_t|"
      "clock_t|off_t|(unsigned )?(int|long)|long double)$";
  static const char exact[] =
      "^_*[A-Za-z_]*(8|16|24|32|64|128)(_[tT]|_?[bl]e)?$|^(BYTE|[DQ]?WORD)$";
  const char *name = unqualified(use->written);
  for (int i = 0; i < STRUCTDB_MAX_DERIVED; i++) {
    if (g_regex_match_simple(loose, name, 0, 0))
      return name;
    const structdb_type *alias = structdb_db_definitions(db, STRUCTDB_TYPEDEF, name);
    if (!alias || g_regex_match_simple(exact, name, 0, 0))
      break;
    name = unqualified(alias->use->written);
  }
  return NULL;
}

static void check_width(const checker *self, const structdb_type *record,
                        const structdb_member *member, const char *who) {
  const structdb_use *element = structdb_use_element(member->use);
  if (member->is_bitfield || !member->name)
    return;
  const char *loose = element->kind == STRUCTDB_USE_BUILTIN ? loose_width(self->db, element) : NULL;
  if (loose)
    structdb_findings_add(self->findings, STRUCTDB_RULE_WIDTH, record, member,
                          "'%s' in %s has the type '%s', which is %" PRIu64
                          " bits here but not for every "
                          "compiler; use a fixed-width type",
                          member->name, who, loose, element->size_bits);
  else if (element->kind == STRUCTDB_USE_ENUM && !element->ref->packed)
    structdb_findings_add(
        self->findings, STRUCTDB_RULE_WIDTH, record, member,
        "'%s' in %s is an enum, which is %" PRIu64 " bits here but not for every compiler; use a "
        "fixed-width integer with the comment /* structdb: enum=%s */",
        member->name, who, element->size_bits, element->ref->name ? element->ref->name : "NAME");
}

static bool is_byte_array(const structdb_use *use) {
  return use->kind == STRUCTDB_USE_ARRAY && use->inner->kind == STRUCTDB_USE_BUILTIN &&
         use->inner->size_bits == 8;
}

/* A register and its bits, or a value and its bytes: every reading of such a union is true. */
static bool is_one_value_in_views(const structdb_type *readings) {
  size_t meanings = 0;
  for (size_t i = 0; i < readings->member_count; i++) {
    const structdb_member *member = &readings->members[i];
    const structdb_use *use = member->use;
    bool whole = use->size_bits == readings->size_bytes * 8;
    bool raw = whole && is_byte_array(use);
    bool bits = use->ref && use->ref->member_count && whole;
    for (size_t m = 0; bits && m < use->ref->member_count; m++)
      bits = use->ref->members[m].is_bitfield;
    meanings += !raw && !bits;
  }
  return meanings <= 1;
}

static bool lacks_selector(const structdb_member *member) {
  const structdb_use *element = structdb_use_element(member->use);
  if (element->kind != STRUCTDB_USE_UNION || member->hints->select)
    return false;
  return !is_one_value_in_views(element->ref) &&
         !structdb_hints_ignore(element->ref->hints, STRUCTDB_RULE_UNION);
}

static void check_member(const checker *self, const structdb_type *record,
                         const structdb_member *member) {
  const structdb_use *element = structdb_use_element(member->use);
  const char *label = structdb_member_label(member);
  g_autofree char *who = subject(self, record);
  if (element->kind == STRUCTDB_USE_POINTER)
    structdb_findings_add(self->findings, STRUCTDB_RULE_POINTER, record, member,
                          "'%s' in %s is a pointer, so the receiver gets an address that it cannot "
                          "follow; send the value or an index",
                          label, who);
  else if (lacks_selector(member))
    structdb_findings_add(
        self->findings, STRUCTDB_RULE_UNION, record, member,
        "'%s' in %s is a union with no selector, so a decoder cannot tell which member "
        "is live; add /* structdb: select=MEMBER */ and a case= on each of its members",
        label, who);
  else
    check_width(self, record, member, who);
}

static void check_held(const checker *self, const structdb_type *record, GHashTable *seen) {
  /* A system header cannot be edited, so there is nothing to tell about its types. */
  if (!record || !structdb_type_is_record(record) || structdb_type_is_system(record))
    return;
  if (!g_hash_table_add(seen, (structdb_type *)record))
    return;
  if (!g_hash_table_contains(self->packed, record) || g_hash_table_contains(self->padded, record))
    check_padding(self, record);
  for (size_t i = 0; i < record->member_count; i++) {
    check_member(self, record, &record->members[i]);
    check_held(self, structdb_use_element(record->members[i].use)->ref, seen);
  }
}

static void check_ids(GPtrArray *findings, const GPtrArray *messages) {
  g_autoptr(GHashTable) owners = g_hash_table_new(g_int64_hash, g_int64_equal);
  for (size_t i = 0; i < messages->len; i++) {
    const structdb_type *type = messages->pdata[i];
    const structdb_id_hint *id = &type->hints->id;
    if (!id->text)
      continue;
    const structdb_type *first = g_hash_table_lookup(owners, &id->value);
    structdb_finding *finding = NULL;
    if (!first)
      g_hash_table_insert(owners, (uint64_t *)&id->value, (structdb_type *)type);
    else if (strcmp(first->key, type->key) != 0 &&
             !structdb_hints_ignore(first->hints, STRUCTDB_RULE_DUPLICATE_ID))
      finding = structdb_findings_add(
          findings, STRUCTDB_RULE_DUPLICATE_ID, type, NULL,
          "'%s' has id=%s, and so has '%s' at %s:%u, so a decoder cannot tell "
          "them apart; give each its own",
          type->key, id->text, first->key, first->file, first->line);
    if (finding)
      finding->other_file = first->file;
  }
}

void structdb_check_messages(GPtrArray *findings, const structdb_db *db,
                             const GPtrArray *messages) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) packed = structdb_db_types_by_wire(db, true);
  g_autoptr(GHashTable) padded = structdb_db_types_by_wire(db, false);
  check_ids(findings, messages);
  for (size_t i = 0; i < messages->len; i++) {
    checker self = {findings, db, messages->pdata[i], packed, padded};
    const structdb_type *message = self.message;
    if (message->kind == STRUCTDB_UNION && !is_one_value_in_views(message))
      structdb_findings_add(findings, STRUCTDB_RULE_UNION, message, NULL,
                            "message '%s' is a union, so a decoder cannot tell which member is "
                            "live; put it in a struct with a selector",
                            message->key);
    check_held(&self, message->use ? structdb_use_element(message->use)->ref : message, seen);
  }
}
