/* One type against one DWARF entry. */
#include "library/model/query.h"
#include "tools/verify/verify.h"

#include <dwarf.h>
#include <inttypes.h>
#include <string.h>

typedef struct comparison {
  const char *id;
  bool big_endian;
  GPtrArray *differences;
} comparison;

static void compare_type(comparison *self, const structdb_type *type, Dwarf_Die *entry,
                         const char *prefix);

static void G_GNUC_PRINTF(2, 3) differ(comparison *self, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_ptr_array_add(self->differences, g_strdup_printf("%s: %s", self->id, text));
}

static bool number(Dwarf_Die *entry, unsigned name, uint64_t *value) {
  Dwarf_Attribute attribute;
  Dwarf_Word word = 0;
  if (!dwarf_attr(entry, name, &attribute) || dwarf_formudata(&attribute, &word) != 0)
    return false;
  *value = word;
  return true;
}

static bool type_of(Dwarf_Die *entry, Dwarf_Die *type) {
  Dwarf_Attribute attribute;
  if (!dwarf_formref_die(dwarf_attr(entry, DW_AT_type, &attribute), type) ||
      dwarf_peel_type(type, type) != 0)
    return false;
  dwarf_formref_die(dwarf_attr(type, DW_AT_signature, &attribute), type);
  return true;
}

/* DWARF 2 and 3 count a bit-field from the most significant end of its storage unit. */
static uint64_t offset_bits(const comparison *self, Dwarf_Die *member, uint64_t type_bytes) {
  uint64_t bits = 0;
  if (number(member, DW_AT_data_bit_offset, &bits))
    return bits;
  Dwarf_Attribute attribute;
  Dwarf_Op *operations = NULL;
  size_t count = 0;
  if (dwarf_attr(member, DW_AT_data_member_location, &attribute) &&
      dwarf_getlocation(&attribute, &operations, &count) == 0 && count == 1)
    bits = operations[0].number * 8;
  uint64_t from_top = 0;
  uint64_t width = 0;
  if (!number(member, DW_AT_bit_offset, &from_top) || !number(member, DW_AT_bit_size, &width))
    return bits;
  number(member, DW_AT_byte_size, &type_bytes);
  return bits + (self->big_endian ? from_top : type_bytes * 8 - from_top - width);
}

static void compare_member(comparison *self, const structdb_member *member, Dwarf_Die *entry,
                           bool in_union, const char *prefix) {
  g_autofree char *name = g_strconcat(prefix, structdb_member_label(member), NULL);
  Dwarf_Die type;
  Dwarf_Word type_bytes = 0;
  bool typed = type_of(entry, &type);
  bool sized = typed && dwarf_aggregate_size(&type, &type_bytes) == 0;
  /* GCC gives an under-aligned bit-field in a union a place that it cannot have. */
  uint64_t offset = in_union ? 0 : offset_bits(self, entry, type_bytes);
  if (member->role != STRUCTDB_ROLE_VIRTUAL_BASE && offset != member->offset_bits)
    differ(self,
           "member '%s' is at bit %" PRIu64 " in the database, and at bit %" PRIu64
           " in the firmware",
           name, member->offset_bits, offset);
  uint64_t width = type_bytes * 8;
  sized =
      sized && dwarf_tag(&type) != DW_TAG_ptr_to_member_type && !structdb_use_is_open(member->use);
  sized |= number(entry, DW_AT_bit_size, &width);
  /* DWARF gives an _Atomic record its plain size, even where Clang pads it. */
  bool padded = member->use->ref && member->use->size_bits > member->use->ref->size_bytes * 8;
  bool is_comparable = member->role == STRUCTDB_ROLE_FIELD && sized && !padded;
  if (is_comparable && width != structdb_member_bits(member))
    differ(self,
           "member '%s' has %" PRIu64 " bits in the database, and %" PRIu64 " in the firmware",
           name, structdb_member_bits(member), width);
  const structdb_type *inner = structdb_use_element(member->use)->ref;
  for (int i = 0; typed && dwarf_tag(&type) == DW_TAG_array_type && i < STRUCTDB_MAX_DERIVED; i++)
    typed = type_of(&type, &type);
  if (typed && inner && inner->anonymous == STRUCTDB_ANONYMOUS_MEMBER) {
    g_autofree char *longer = member->name ? g_strconcat(name, ".", NULL) : g_strdup(prefix);
    compare_type(self, inner, &type, longer);
  }
}

static bool is_counterpart(const structdb_member *member, Dwarf_Die *entry) {
  if (dwarf_tag(entry) == DW_TAG_inheritance)
    return member->role == STRUCTDB_ROLE_BASE;
  bool is_filler = member->is_bitfield && !member->name;
  return member->role == STRUCTDB_ROLE_FIELD && !is_filler &&
         !g_strcmp0(member->name, dwarf_diename(entry));
}

static bool holds_data(Dwarf_Die *entry) {
  if (dwarf_tag(entry) == DW_TAG_inheritance)
    return !dwarf_hasattr(entry, DW_AT_virtuality);
  if (dwarf_tag(entry) != DW_TAG_member)
    return false;
  bool is_filler = dwarf_hasattr(entry, DW_AT_bit_size) && !dwarf_diename(entry);
  return !is_filler && !dwarf_hasattr(entry, DW_AT_declaration) &&
         !dwarf_hasattr(entry, DW_AT_artificial);
}

static void compare_members(comparison *self, const structdb_type *record, Dwarf_Die *entry,
                            const char *prefix) {
  g_autofree bool *seen = g_new0(bool, record->member_count + 1);
  Dwarf_Die child;
  for (int end = dwarf_child(entry, &child); !end; end = dwarf_siblingof(&child, &child)) {
    if (!holds_data(&child))
      continue;
    size_t i = 0;
    while (i < record->member_count && (seen[i] || !is_counterpart(&record->members[i], &child)))
      i++;
    seen[i] = true;
    if (i < record->member_count)
      compare_member(self, &record->members[i], &child, dwarf_tag(entry) == DW_TAG_union_type,
                     prefix);
    else
      differ(self, "member '%s%s' is in the firmware, but not in the database", prefix,
             dwarf_diename(&child) ? dwarf_diename(&child) : "(anonymous)");
  }
  for (size_t i = 0; i < record->member_count; i++)
    if (!seen[i] && record->members[i].name)
      differ(self, "member '%s%s' is in the database, but not in the firmware", prefix,
             record->members[i].name);
}

static void compare_items(comparison *self, const structdb_type *type, Dwarf_Die *entry) {
  g_autoptr(GHashTable) left = g_hash_table_new(g_str_hash, g_str_equal);
  for (size_t i = 0; i < type->item_count; i++)
    g_hash_table_insert(left, (char *)type->items[i].name, &type->items[i]);
  /* DWARF does not say whether a constant is signed, so only the enum's own bits count. */
  uint64_t mask = type->size_bytes < 8 ? (UINT64_C(1) << 8 * type->size_bytes) - 1 : UINT64_MAX;
  Dwarf_Die child;
  for (int end = dwarf_child(entry, &child); !end; end = dwarf_siblingof(&child, &child)) {
    const char *name = dwarf_diename(&child);
    uint64_t value = 0;
    if (!name || dwarf_tag(&child) != DW_TAG_enumerator)
      continue;
    const structdb_item *item = g_hash_table_lookup(left, name);
    if (!item)
      differ(self, "enumerator %s is in the firmware, but not in the database", name);
    else if (number(&child, DW_AT_const_value, &value) && (item->value ^ value) & mask)
      differ(self, "enumerator %s is %" PRId64 " in the database, and %" PRId64 " in the firmware",
             name, (int64_t)item->value, (int64_t)value);
    g_hash_table_remove(left, name);
  }
  for (size_t i = 0; i < type->item_count; i++)
    if (g_hash_table_contains(left, type->items[i].name))
      differ(self, "enumerator %s is in the database, but not in the firmware",
             type->items[i].name);
}

static void compare_type(comparison *self, const structdb_type *type, Dwarf_Die *entry,
                         const char *prefix) {
  uint64_t size_bytes = 0;
  if (type->anonymous != STRUCTDB_ANONYMOUS_MEMBER && number(entry, DW_AT_byte_size, &size_bytes) &&
      size_bytes != type->size_bytes)
    differ(self, "its size is %" PRIu64 " bytes in the database, and %" PRIu64 " in the firmware",
           type->size_bytes, size_bytes);
  if (type->kind == STRUCTDB_ENUM)
    compare_items(self, type, entry);
  else
    compare_members(self, type, entry, prefix);
}

void structdb_verify_type(const structdb_type *type, Dwarf_Die *entry, bool big_endian,
                          GPtrArray *differences) {
  compare_type(&(comparison){type->id, big_endian, differences}, type, entry, "");
}
