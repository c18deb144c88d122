#include "tools/verify/compare.h"

#include "library/decode/bits.h"
#include "library/model/query.h"

#include <dwarf.h>
#include <inttypes.h>
#include <string.h>

static void compare_type(const structdb_comparison *self, const structdb_type *type,
                         Dwarf_Die *entry, const char *prefix);

static void G_GNUC_PRINTF(2, 3) differ(const structdb_comparison *self, const char *format, ...) {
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

bool structdb_entry_type(Dwarf_Die *entry, Dwarf_Die *type) {
  Dwarf_Attribute attribute;
  if (!dwarf_formref_die(dwarf_attr(entry, DW_AT_type, &attribute), type) ||
      dwarf_peel_type(type, type) != 0)
    return false;
  dwarf_formref_die(dwarf_attr(type, DW_AT_signature, &attribute), type);
  return true;
}

/* DWARF 2 and 3 count a bit-field from the most significant end of its storage unit. */
static uint64_t offset_bits(const structdb_comparison *self, Dwarf_Die *member,
                            uint64_t type_bytes) {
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

/* How an element reads, in words that can be compared; NULL if that is not known. */
static const char *stored_reading(const structdb_use *element) {
  static const char *const kinds[] = {[STRUCTDB_USE_STRUCT] = "a struct",
                                      [STRUCTDB_USE_UNION] = "a union",
                                      [STRUCTDB_USE_POINTER] = "a pointer",
                                      [STRUCTDB_USE_ENUM] = "an enum"};
  if (element->kind != STRUCTDB_USE_BUILTIN)
    return kinds[element->kind];
  bool is_signed = structdb_encoding_is_signed(element->encoding);
  if (element->fraction_bits)
    return is_signed ? "signed fixed-point" : "unsigned fixed-point";
  if (element->encoding == STRUCTDB_ENCODING_BOOL)
    return "a boolean";
  if (structdb_encoding_is_integer(element->encoding))
    return is_signed ? "a signed integer" : "an unsigned integer";
  return element->encoding == STRUCTDB_ENCODING_OPAQUE ? NULL : "floating-point";
}

static const char *dwarf_reading(Dwarf_Die *element) {
  switch (dwarf_tag(element)) {
  case DW_TAG_structure_type:
  case DW_TAG_class_type: return "a struct";
  case DW_TAG_union_type: return "a union";
  case DW_TAG_enumeration_type: return "an enum";
  case DW_TAG_pointer_type:
  case DW_TAG_reference_type:
  case DW_TAG_rvalue_reference_type: return "a pointer";
  default: break;
  }
  uint64_t encoding = 0;
  number(element, DW_AT_encoding, &encoding);
  switch (encoding) {
  case DW_ATE_boolean: return "a boolean";
  case DW_ATE_float:
  case DW_ATE_complex_float: return "floating-point";
  case DW_ATE_signed:
  case DW_ATE_signed_char: return "a signed integer";
  case DW_ATE_unsigned:
  case DW_ATE_unsigned_char:
  case DW_ATE_UTF: return "an unsigned integer";
  case DW_ATE_signed_fixed: return "signed fixed-point";
  case DW_ATE_unsigned_fixed: return "unsigned fixed-point";
  default: return NULL;
  }
}

static const char *order_name(bool big_endian) {
  return big_endian ? "big-endian" : "little-endian";
}

/* Compares what the member, or each of its elements, is: its kind, its width and its byte order. */
static bool compare_reading(const structdb_comparison *self, const structdb_member *member,
                            Dwarf_Die *element, const char *name) {
  const structdb_use *stored = structdb_use_element(member->use);
  const char *ours = stored_reading(stored);
  const char *theirs = dwarf_reading(element);
  const char *other_side = self->other_side;
  if (ours && theirs && strcmp(ours, theirs) != 0) {
    differ(self, "member '%s' is %s in the database, and %s %s", name, ours, theirs, other_side);
    return false;
  }
  uint64_t size_bytes = 0;
  uint64_t encoding = 0;
  if (!ours || dwarf_tag(element) != DW_TAG_base_type ||
      !number(element, DW_AT_byte_size, &size_bytes))
    return true;
  number(element, DW_AT_encoding, &encoding);
  bool is_whole_number = theirs && encoding != DW_ATE_complex_float;
  if (encoding == DW_ATE_complex_float && stored == member->use)
    differ(self, "member '%s' is a real number in the database, and a complex one %s", name,
           other_side);
  const char *their_name = dwarf_diename(element);
  bool has_whole_part = stored->fraction_bits + 1 < stored->size_bits;
  if (stored->fraction_bits && their_name && has_whole_part == !strstr(their_name, "Accum"))
    differ(self, "member '%s' is %s in the database, and %s %s", name,
           has_whole_part ? "an _Accum" : "a _Fract", their_name, other_side);
  if (stored != member->use && is_whole_number && size_bytes * 8 != stored->size_bits)
    differ(self,
           "member '%s' has elements of %" PRIu64 " bits in the database, and of %" PRIu64 " %s",
           name, stored->size_bits, size_bytes * 8, other_side);
  uint64_t order = DW_END_default;
  number(element, DW_AT_endianity, &order);
  bool big_endian = order == DW_END_default ? self->big_endian : order == DW_END_big;
  if (size_bytes > 1 && big_endian != member->big_endian)
    differ(self, "member '%s' is %s in the database, and %s %s", name,
           order_name(member->big_endian), order_name(big_endian), other_side);
  return true;
}

/* avr-gcc 5 pads an enum to the alignment that it asks for, and DWARF counts the padding. */
static bool is_padded_enum(const structdb_type *type, uint64_t size_bytes) {
  return type && type->kind == STRUCTDB_ENUM && type->size_bytes < size_bytes &&
         type->align_bytes == size_bytes;
}

/* For a member of the right size, this tells [2][3] from [3][2]. */
static void compare_first_bound(const structdb_comparison *self, const structdb_member *member,
                                Dwarf_Die *type, const char *name) {
  const structdb_use *use = member->use;
  Dwarf_Die range;
  if (use->kind != STRUCTDB_USE_ARRAY || use->form != STRUCTDB_FORM_FIXED ||
      dwarf_tag(type) != DW_TAG_array_type)
    return;
  uint64_t count = 0;
  if (dwarf_child(type, &range) != 0 || !use->size_bits)
    return;
  if (number(&range, DW_AT_upper_bound, &count))
    count++;
  else if (!number(&range, DW_AT_count, &count))
    return;
  if (count != use->count)
    differ(self, "member '%s' has %" PRIu64 " elements in the database, and %" PRIu64 " %s", name,
           use->count, count, self->other_side);
}

static void compare_target(const structdb_comparison *self, const structdb_use *pointer,
                           Dwarf_Die *entry, const char *name) {
  const structdb_use *use = pointer->inner;
  Dwarf_Die target;
  bool has_value =
      use->kind != STRUCTDB_USE_ARRAY && (use->kind != STRUCTDB_USE_BUILTIN || use->encoding);
  if (!has_value || !structdb_entry_type(entry, &target))
    return;
  const char *ours = stored_reading(use);
  const char *theirs = dwarf_reading(&target);
  const char *tag = dwarf_diename(&target);
  uint64_t size_bytes = 0;
  bool has_other_width = use->kind == STRUCTDB_USE_BUILTIN && use->size_bits &&
                         number(&target, DW_AT_byte_size, &size_bytes) &&
                         size_bytes * 8 != use->size_bits;
  bool has_other_tag = use->ref && use->ref->name && tag && !strchr(tag, '<') &&
                       !g_str_has_suffix(use->ref->name, tag);
  if (has_other_width || has_other_tag || (ours && theirs && strcmp(ours, theirs) != 0))
    differ(self, "member '%s' points to '%s' in the database, and to '%s' %s", name, use->written,
           tag      ? tag
           : theirs ? theirs
                    : "?",
           self->other_side);
  else if (use->kind == STRUCTDB_USE_POINTER)
    compare_target(self, use, &target, name);
}

static void compare_member(const structdb_comparison *self, const structdb_member *member,
                           Dwarf_Die *entry, bool in_union, const char *prefix) {
  g_autofree char *name = g_strconcat(prefix, structdb_member_label(member), NULL);
  Dwarf_Die type;
  Dwarf_Word type_bytes = 0;
  bool typed = structdb_entry_type(entry, &type);
  bool sized = typed && dwarf_aggregate_size(&type, &type_bytes) == 0;
  /* GCC gives an under-aligned bit-field in a union a place that it cannot have. */
  uint64_t offset = in_union ? 0 : offset_bits(self, entry, type_bytes);
  /* Clang 14 gives a bit-field that is as wide as its type only the byte that it starts in. */
  if (member->is_bitfield && !dwarf_hasattr(entry, DW_AT_bit_size))
    offset += member->offset_bits % 8;
  if (member->role != STRUCTDB_ROLE_VIRTUAL_BASE && offset != member->offset_bits)
    differ(self, "member '%s' is at bit %" PRIu64 " in the database, and at bit %" PRIu64 " %s",
           name, member->offset_bits, offset, self->other_side);
  uint64_t width = type_bytes * 8;
  sized =
      sized && dwarf_tag(&type) != DW_TAG_ptr_to_member_type && !structdb_use_is_open(member->use);
  sized |= number(entry, DW_AT_bit_size, &width);
  /* DWARF gives an _Atomic record its plain size, even where Clang pads it. */
  const structdb_use *element = structdb_use_element(member->use);
  bool padded = element->ref && element->size_bits > element->ref->size_bytes * 8;
  padded |= is_padded_enum(member->use->ref, type_bytes);
  bool is_comparable = member->role == STRUCTDB_ROLE_FIELD && sized && !padded;
  if (is_comparable && width != structdb_member_bits(member))
    differ(self, "member '%s' has %" PRIu64 " bits in the database, and %" PRIu64 " %s", name,
           structdb_member_bits(member), width, self->other_side);
  const structdb_type *inner = element->ref;
  if (typed && is_comparable && width == structdb_member_bits(member))
    compare_first_bound(self, member, &type, name);
  for (int i = 0; typed && dwarf_tag(&type) == DW_TAG_array_type && i < STRUCTDB_MAX_DERIVED; i++)
    typed = structdb_entry_type(&type, &type);
  if (!typed || !compare_reading(self, member, &type, name))
    return;
  if (self->checks_targets && element->kind == STRUCTDB_USE_POINTER)
    compare_target(self, element, &type, name);
  if (!inner)
    return;
  structdb_pairing pairing = {inner, type};
  g_array_append_val(self->held, pairing);
  if (inner->anonymous == STRUCTDB_ANONYMOUS_MEMBER) {
    g_autofree char *longer = member->name ? g_strconcat(name, ".", NULL) : g_strdup(prefix);
    compare_type(self, inner, &type, longer);
  }
}

/* A name that was renumbered agrees with the compiler's in all but its digits. */
static bool has_name(const char *name, bool renumbered, const char *theirs) {
  if (!renumbered || !theirs)
    return !g_strcmp0(name, theirs);
  for (;; name++, theirs++) {
    name += strspn(name, G_CSET_DIGITS);
    theirs += strspn(theirs, G_CSET_DIGITS);
    if (*name != *theirs || !*name)
      return *name == *theirs;
  }
}

static bool is_counterpart(const structdb_member *member, Dwarf_Die *entry) {
  if (dwarf_tag(entry) == DW_TAG_inheritance)
    return member->role == STRUCTDB_ROLE_BASE;
  bool is_filler = member->is_bitfield && !member->name;
  return member->role == STRUCTDB_ROLE_FIELD && !is_filler &&
         has_name(member->name, member->renumbered, dwarf_diename(entry));
}

static bool holds_data(Dwarf_Die *entry) {
  if (dwarf_tag(entry) == DW_TAG_inheritance)
    return !dwarf_hasattr(entry, DW_AT_virtuality);
  if (dwarf_tag(entry) != DW_TAG_member)
    return false;
  const char *name = dwarf_diename(entry);
  bool is_filler = dwarf_hasattr(entry, DW_AT_bit_size) && !name;
  /* GCC marks the members of its own va_list as artificial too, and those do hold data. */
  bool is_vtable_pointer =
      dwarf_hasattr(entry, DW_AT_artificial) && (!name || g_str_has_prefix(name, "_vptr"));
  return !is_filler && !is_vtable_pointer && !dwarf_hasattr(entry, DW_AT_declaration);
}

static void compare_members(const structdb_comparison *self, const structdb_type *record,
                            Dwarf_Die *entry, const char *prefix) {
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
      differ(self, "member '%s%s' is %s, but not in the database", prefix,
             dwarf_diename(&child) ? dwarf_diename(&child) : "(anonymous)", self->other_side);
  }
  for (size_t i = 0; i < record->member_count; i++)
    if (!seen[i] && record->members[i].name)
      differ(self, "member '%s%s' is in the database, but not %s", prefix, record->members[i].name,
             self->other_side);
}

/* The sign shows only in an enumerator that has the top bit. */
static void compare_sign(const structdb_comparison *self, const structdb_type *type,
                         Dwarf_Die *entry) {
  bool has_top_bit = false;
  for (size_t i = 0; i < type->item_count; i++)
    has_top_bit |= type->items[i].value >> (8 * MIN(type->size_bytes, 8) - 1) & 1;
  Dwarf_Die integer;
  const char *theirs =
      has_top_bit && structdb_entry_type(entry, &integer) ? dwarf_reading(&integer) : NULL;
  const char *ours = type->is_signed ? "a signed integer" : "an unsigned integer";
  if (theirs && strcmp(ours, theirs) != 0)
    differ(self, "it is %s in the database, and %s %s", ours, theirs, self->other_side);
}

static void compare_items(const structdb_comparison *self, const structdb_type *type,
                          Dwarf_Die *entry) {
  g_autoptr(GHashTable) left = g_hash_table_new(g_str_hash, g_str_equal);
  for (size_t i = 0; i < type->item_count; i++)
    g_hash_table_insert(left, (char *)type->items[i].name, &type->items[i]);
  compare_sign(self, type, entry);
  /* DWARF does not say whether a constant is signed, so only the enum's own bits count. */
  uint64_t mask = structdb_low_bits(8 * type->size_bytes);
  size_t index = 0;
  Dwarf_Die child;
  for (int end = dwarf_child(entry, &child); !end; end = dwarf_siblingof(&child, &child)) {
    const char *name = dwarf_diename(&child);
    uint64_t value = 0;
    if (!name || dwarf_tag(&child) != DW_TAG_enumerator)
      continue;
    const structdb_item *item = g_hash_table_lookup(left, name);
    const structdb_item *in_place = index < type->item_count ? &type->items[index] : NULL;
    index++;
    if (in_place && in_place->renumbered && has_name(in_place->name, true, name))
      item = in_place;
    if (!item)
      differ(self, "enumerator %s is %s, but not in the database", name, self->other_side);
    else if (number(&child, DW_AT_const_value, &value) && (item->value ^ value) & mask)
      differ(self, "enumerator %s is %" PRId64 " in the database, and %" PRId64 " %s", name,
             (int64_t)item->value, (int64_t)value, self->other_side);
    if (item)
      g_hash_table_remove(left, item->name);
  }
  for (size_t i = 0; i < type->item_count; i++)
    if (g_hash_table_contains(left, type->items[i].name))
      differ(self, "enumerator %s is in the database, but not %s", type->items[i].name,
             self->other_side);
}

static void compare_type(const structdb_comparison *self, const structdb_type *type,
                         Dwarf_Die *entry, const char *prefix) {
  uint64_t size_bytes = 0;
  if (type->anonymous != STRUCTDB_ANONYMOUS_MEMBER && number(entry, DW_AT_byte_size, &size_bytes) &&
      size_bytes != type->size_bytes && !is_padded_enum(type, size_bytes))
    differ(self, "its size is %" PRIu64 " bytes in the database, and %" PRIu64 " %s",
           type->size_bytes, size_bytes, self->other_side);
  if (type->kind == STRUCTDB_ENUM)
    compare_items(self, type, entry);
  else
    compare_members(self, type, entry, prefix);
}

static void compare_typedef(const structdb_comparison *self, const structdb_type *type,
                            Dwarf_Die *entry) {
  Dwarf_Die target;
  Dwarf_Word size_bytes = 0;
  if (structdb_entry_type(entry, &target))
    dwarf_aggregate_size(&target, &size_bytes);
  if (size_bytes != structdb_type_size_bytes(type))
    differ(self, "its size is %" PRIu64 " bytes in the database, and %" PRIu64 " %s",
           structdb_type_size_bytes(type), size_bytes, self->other_side);
}

void structdb_compare_type(const structdb_comparison *self, const structdb_type *type,
                           Dwarf_Die *entry) {
  if (type->kind == STRUCTDB_TYPEDEF)
    compare_typedef(self, type, entry);
  else
    compare_type(self, type, entry, "");
}

void structdb_compare_variable(const structdb_comparison *self, const structdb_member *member,
                               Dwarf_Die *entry) {
  compare_member(self, member, entry, true, "");
}
