#include "library/model/query.h"

#include "library/base/text.h"
#include "library/expression/path.h"

#include <inttypes.h>
#include <string.h>

static int compare_spans(const void *left, const void *right) {
  uint64_t a = ((const structdb_hole *)left)->offset_bits;
  uint64_t b = ((const structdb_hole *)right)->offset_bits;
  return (a > b) - (a < b);
}

GArray *structdb_record_holes(const structdb_type *record) {
  g_autoptr(GArray) covered = g_array_new(FALSE, FALSE, sizeof(structdb_hole));
  for (size_t i = 0; i < record->member_count; i++) {
    const structdb_member *member = &record->members[i];
    structdb_hole span = {member->offset_bits, structdb_member_bits(member)};
    g_array_append_val(covered, span);
  }
  structdb_hole end = {record->size_bytes * 8, 0};
  g_array_append_val(covered, end);
  g_array_sort(covered, compare_spans);
  GArray *holes = g_array_new(FALSE, FALSE, sizeof(structdb_hole));
  uint64_t reached_bits = 0;
  for (size_t i = 0; i < covered->len; i++) {
    structdb_hole span = g_array_index(covered, structdb_hole, i);
    if (span.offset_bits > reached_bits) {
      structdb_hole hole = {reached_bits, span.offset_bits - reached_bits};
      g_array_append_val(holes, hole);
    }
    reached_bits = MAX(reached_bits, span.offset_bits + span.size_bits);
  }
  return holes;
}

uint64_t structdb_record_wasted_bits(const structdb_type *record) {
  g_autoptr(GArray) holes = structdb_record_holes(record);
  uint64_t bits = 0;
  for (size_t i = 0; i < holes->len; i++)
    bits += g_array_index(holes, structdb_hole, i).size_bits;
  return bits;
}

/* `searched` keeps a diamond of bases or anonymous members from being searched twice. */
static bool find_name(const structdb_type *record, uint64_t offset_bits, const char *name,
                      GHashTable *searched, structdb_found *found) {
  if (!g_hash_table_add(searched, (structdb_type *)record))
    return false;
  for (size_t i = 0; i < record->member_count; i++) {
    const structdb_member *member = &record->members[i];
    if (!g_strcmp0(member->name, name)) {
      *found = (structdb_found){member, offset_bits + member->offset_bits, member->use};
      return true;
    }
  }
  for (size_t i = 0; i < record->member_count; i++) {
    const structdb_member *member = &record->members[i];
    if (structdb_member_is_transparent(member) &&
        find_name(member->use->ref, offset_bits + member->offset_bits, name, searched, found))
      return true;
  }
  return false;
}

static bool find_path(const structdb_scope *scope, const char *path, structdb_found *found) {
  g_autoptr(GArray) parts = structdb_path_split(path);
  const structdb_type *record = scope->record;
  const structdb_use *use = NULL;
  *found = (structdb_found){.offset_bits = scope->offset_bits};
  for (size_t i = 0; parts && i < parts->len; i++) {
    const structdb_path_part *part = &g_array_index(parts, structdb_path_part, i);
    g_autoptr(GHashTable) searched = g_hash_table_new(NULL, NULL);
    if (part->name && record && find_name(record, found->offset_bits, part->name, searched, found))
      use = found->member->use;
    else if (!part->name && use && use->kind == STRUCTDB_USE_ARRAY)
      use = use->inner;
    else
      return false;
    found->offset_bits += part->index * use->size_bits;
    record = structdb_use_is_record(use) ? use->ref : NULL;
  }
  found->use = use;
  return use != NULL;
}

bool structdb_scope_find(const structdb_scope *scope, const char *path, structdb_found *found) {
  for (; scope && !strchr(path, '['); scope = scope->outer)
    if (find_path(scope, path, found))
      return true;
  return false;
}

bool structdb_record_find(const structdb_type *record, const char *path, structdb_found *found) {
  return find_path(&(structdb_scope){record, 0, NULL}, path, found);
}

bool structdb_record_has_cases(const structdb_type *record) {
  for (size_t i = 0; i < record->member_count; i++)
    if (record->members[i].hints->cases.text)
      return true;
  return false;
}

bool structdb_member_has_own_size(const structdb_member *member, GHashTable *known) {
  return (structdb_use_is_open(member->use) && structdb_hints_length(member->hints)) ||
         structdb_record_has_own_size(structdb_use_element(member->use)->ref, known);
}

bool structdb_record_has_own_size(const structdb_type *record, GHashTable *known) {
  void *answer = NULL;
  if (!record || g_hash_table_lookup_extended(known, record, NULL, &answer))
    return answer != NULL;
  for (size_t i = 0; !answer && i < record->member_count; i++)
    answer =
        structdb_member_has_own_size(&record->members[i], known) ? (structdb_type *)record : NULL;
  g_hash_table_insert(known, (structdb_type *)record, answer);
  return answer != NULL;
}

uint64_t structdb_use_packed_bits(const structdb_use *use, GHashTable *known) {
  if (use->kind == STRUCTDB_USE_ARRAY)
    return use->count * structdb_use_packed_bits(use->inner, known);
  return structdb_use_is_record(use) ? structdb_record_packed_bits(use->ref, known)
                                     : use->size_bits;
}

uint64_t structdb_record_packed_bits(const structdb_type *record, GHashTable *known) {
  void *answer = NULL;
  if (g_hash_table_lookup_extended(known, record, NULL, &answer))
    return (uint64_t)GPOINTER_TO_SIZE(answer) * 8;
  uint64_t bits = 0;
  for (const structdb_member *each = record->members;
       each && each < record->members + record->member_count; each++) {
    uint64_t own_bits = each->is_bitfield ? each->width_bits
                        : each->role == STRUCTDB_ROLE_VPTR
                            ? 0
                            : structdb_use_packed_bits(each->use, known);
    bits = record->kind == STRUCTDB_UNION
               ? MAX(bits, own_bits)
               : (each->is_bitfield ? bits : (bits + 7) / 8 * 8) + own_bits;
  }
  g_hash_table_insert(known, (structdb_type *)record, GSIZE_TO_POINTER((bits + 7) / 8));
  return (bits + 7) / 8 * 8;
}

bool structdb_enum_names_indices(const structdb_type *enumeration, uint64_t length) {
  uint64_t named = 0;
  bool names_first = false;
  bool names_last = false;
  for (size_t i = 0; i < enumeration->item_count; i++) {
    named += enumeration->items[i].value < length;
    names_first |= enumeration->items[i].value <= 1;
    names_last |= enumeration->items[i].value == length - 1;
  }
  return length && names_first && names_last && named * 2 >= length;
}

void structdb_type_reach(const structdb_type *root, GHashTable *reached) {
  if (!root || !g_hash_table_add(reached, (structdb_type *)root))
    return;
  if (root->use)
    structdb_type_reach(structdb_use_element(root->use)->ref, reached);
  for (size_t i = 0; i < root->member_count; i++) {
    structdb_type_reach(structdb_use_element(root->members[i].use)->ref, reached);
    structdb_type_reach(root->members[i].hints->enumeration, reached);
  }
}

const char *structdb_member_label(const structdb_member *member) {
  if (member->name)
    return member->name;
  if (member->role == STRUCTDB_ROLE_VPTR)
    return "(vtable pointer)";
  if (member->role != STRUCTDB_ROLE_FIELD)
    return member->use->written;
  if (member->is_bitfield)
    return "(unnamed bit-field)";
  return member->use->kind == STRUCTDB_USE_UNION ? "(anonymous union)" : "(anonymous struct)";
}

char *structdb_item_value_text(const structdb_type *enumeration, const structdb_item *item) {
  return enumeration->is_signed ? g_strdup_printf("%" PRId64, (int64_t)item->value)
                                : g_strdup_printf("%" PRIu64, item->value);
}

char *structdb_bits_text(uint64_t bits) {
  GString *text = g_string_new(NULL);
  if (bits >= 8 || !bits)
    g_string_printf(text, "%" PRIu64 " byte%s", bits / 8, structdb_text_plural(bits / 8));
  if (bits % 8)
    g_string_append_printf(text, "%s%" PRIu64 " bit%s", text->len ? " and " : "", bits % 8,
                           structdb_text_plural(bits % 8));
  return g_string_free(text, FALSE);
}

static bool is_byte_array(const structdb_use *use) {
  if (use->kind != STRUCTDB_USE_ARRAY)
    return false;
  return structdb_use_is_integer(use->inner) && use->inner->size_bits == 8;
}

/* The innermost array, of `use` or of its elements at any rank; or `use` if it is no array. */
static const structdb_use *last_rank(const structdb_use *use) {
  while (use->kind == STRUCTDB_USE_ARRAY && use->inner->kind == STRUCTDB_USE_ARRAY)
    use = use->inner;
  return use;
}

static bool is_number(const structdb_use *use) {
  return use->encoding != STRUCTDB_ENCODING_NONE && use->encoding != STRUCTDB_ENCODING_OPAQUE;
}

static bool can_have_order(const structdb_member *member) {
  const structdb_use *inner = last_rank(member->use);
  if (is_byte_array(inner))
    return inner->count >= 1 && inner->count <= 8 &&
           (inner != member->use || !structdb_hints_length(member->hints));
  const structdb_use *element = structdb_use_element(inner);
  return !member->is_bitfield && is_number(element) && element->encoding != STRUCTDB_ENCODING_X87;
}

structdb_view structdb_member_view(const structdb_member *member) {
  structdb_view view = member->hints->view;
  if (view == STRUCTDB_VIEW_PLAIN)
    return view;
  bool is_of_bytes = is_byte_array(last_rank(member->use));
  bool suits = view == STRUCTDB_VIEW_TEXT || view == STRUCTDB_VIEW_BYTES
                   ? is_of_bytes
                   : can_have_order(member) && (is_of_bytes || view < STRUCTDB_VIEW_TEXT);
  return suits ? view : STRUCTDB_VIEW_PLAIN;
}

bool structdb_member_has_order(const structdb_member *member) {
  structdb_view view = structdb_member_view(member);
  return view != STRUCTDB_VIEW_PLAIN && view != STRUCTDB_VIEW_TEXT && view != STRUCTDB_VIEW_BYTES;
}

bool structdb_member_is_joined(const structdb_member *member) {
  return structdb_member_has_order(member) && is_byte_array(last_rank(member->use));
}

bool structdb_member_reads_big_endian(const structdb_member *member) {
  return structdb_member_has_order(member)
             ? member->hints->view == STRUCTDB_VIEW_BIG_ENDIAN ||
                   member->hints->view == STRUCTDB_VIEW_BIG_ENDIAN_SIGNED
             : member->big_endian;
}

bool structdb_member_reads_as_integer(const structdb_member *member) {
  return structdb_use_is_integer(member->use) ||
         (is_byte_array(member->use) && structdb_member_has_order(member));
}

bool structdb_member_is_quantity(const structdb_member *member) {
  const structdb_use *element = structdb_use_element(member->use);
  if (!is_number(element) || element->encoding == STRUCTDB_ENCODING_BOOL)
    return false;
  if (element->kind == STRUCTDB_USE_ENUM || member->hints->enumeration || member->hints->macros)
    return false;
  structdb_view view = structdb_member_view(member);
  bool is_char_array = element != member->use && structdb_encoding_is_char(element->encoding);
  return view == STRUCTDB_VIEW_PLAIN ? !is_char_array : view != STRUCTDB_VIEW_TEXT;
}

static bool is_power_of_two(uint64_t number) {
  return (number & (number - 1)) == 0;
}

bool structdb_use_has_sound_size(const structdb_use *use) {
  uint64_t bits = use->size_bits;
  if (use->kind == STRUCTDB_USE_POINTER)
    return bits >= 8 && bits <= 64;
  if (use->fraction_bits)
    return structdb_encoding_is_integer(use->encoding) && bits <= 64 && use->fraction_bits <= bits;
  switch (use->encoding) {
  case STRUCTDB_ENCODING_NONE: return false;
  case STRUCTDB_ENCODING_OPAQUE: return use->kind == STRUCTDB_USE_BUILTIN;
  case STRUCTDB_ENCODING_FLOAT: return bits >= 16 && bits <= 128 && is_power_of_two(bits);
  case STRUCTDB_ENCODING_X87: return bits >= 80 && bits <= 128;
  case STRUCTDB_ENCODING_BFLOAT:
  case STRUCTDB_ENCODING_ARM_HALF: return bits == 16;
  default: return bits >= 8 && bits <= 128;
  }
}
