#include "library/xml/elements.h"

#include "library/base/text.h"
#include "library/model/hint_keys.h"
#include "library/model/merge.h"
#include "library/xml/attributes.h"
#include "library/xml/protocols.h"
#include "library/xml/xml.h"

#include <inttypes.h>
#include <string.h>

enum { ROOT_DEPTH = 1, SECTION_DEPTH, TYPE_DEPTH, PART_DEPTH };

static void free_draft(void *draft) {
  GPtrArray *enum_ids = ((structdb_draft *)draft)->enum_ids;
  if (enum_ids)
    g_ptr_array_unref(enum_ids);
  g_free(draft);
}

void structdb_builder_init(structdb_builder *builder) {
  *builder =
      (structdb_builder){.db = structdb_db_create(),
                         .drafts = g_ptr_array_new_with_free_func(free_draft),
                         .protocols = g_ptr_array_new_with_free_func(structdb_protocol_draft_free),
                         .value = g_string_new(NULL),
                         .members = g_array_new(FALSE, FALSE, sizeof(structdb_member)),
                         .items = g_array_new(FALSE, FALSE, sizeof(structdb_item))};
}

void structdb_builder_deinit(structdb_builder *builder) {
  structdb_db_close(builder->db);
  g_ptr_array_unref(builder->drafts);
  g_ptr_array_unref(builder->protocols);
  g_string_free(builder->value, TRUE);
  g_array_unref(builder->members);
  g_array_unref(builder->items);
  g_clear_error(&builder->error);
}

static bool is_big_endian(structdb_builder *self) {
  structdb_attribute_need(self, "endian");
  return structdb_attribute_choice(self, "endian", (const char *const[]){"little", "big"}, 2);
}

static structdb_use *read_use(structdb_builder *self, const char *size_name) {
  structdb_use *use = structdb_arena_alloc(&self->db->arena, 1, sizeof *use);
  use->written = structdb_attribute_needed_text(self, "type");
  use->base = structdb_attribute_text(self, "base");
  use->qualifiers = structdb_attribute_text(self, "qualifiers");
  use->ref_key = structdb_attribute_text(self, "ref");
  uint64_t base_type = structdb_attribute_number(self, "baseType", STRUCTDB_USE_ENUM);
  use->kind = (structdb_use_kind)base_type;
  use->encoding =
      structdb_attribute_choice(self, "encoding", structdb_encoding_names, STRUCTDB_ENCODING_COUNT);
  use->fraction_bits = (uint32_t)structdb_attribute_optional_number(self, "fractionBits",
                                                                    STRUCTDB_MAX_FRACTION_BITS);
  use->size_bits = structdb_attribute_optional_number(self, size_name, STRUCTDB_MAX_BITS);
  if (base_type == STRUCTDB_BASE_TYPE_BITFIELD) {
    self->wants_width = true;
    use->kind = use->ref_key ? STRUCTDB_USE_ENUM : STRUCTDB_USE_BUILTIN;
  }
  return self->use = use;
}

static const structdb_hints *read_hints(structdb_builder *self, bool is_variable) {
  structdb_hints *hints = NULL;
  for (const structdb_hint_key *key = structdb_hint_keys; key->name; key++) {
    const char *attribute = is_variable ? structdb_hint_variable_attribute(key) : key->attribute;
    const char *text = structdb_attribute_peek(self, attribute);
    if (text && !hints)
      hints = structdb_arena_alloc(&self->db->arena, 1, sizeof *hints);
    if (text && !structdb_hint_set(key, hints, text, &self->db->arena))
      structdb_attribute_refuse(self, attribute);
  }
  return hints ? hints : &structdb_no_hints;
}

/* `index` is the member's. A typedef and a variable have only 0. */
static void note_enum(structdb_builder *self, unsigned index) {
  if (!structdb_attribute_peek(self, "enum"))
    return;
  if (!self->draft->enum_ids)
    self->draft->enum_ids = g_ptr_array_new();
  g_ptr_array_set_size(self->draft->enum_ids, (int)index);
  g_ptr_array_add(self->draft->enum_ids, (char *)structdb_attribute_text(self, "enum"));
}

/* What sealing puts after a rival's key: '#' and 8 or 16 hexadecimal digits. */
static bool is_rival_mark(const char *mark) {
  size_t digits = strlen(mark + 1);
  return (digits == 8 || digits == 16) && strspn(mark + 1, "0123456789abcdef") == digits;
}

static const char *key_of(structdb_builder *self, const char *id) {
  const char *mark = strrchr(id, '#');
  if (!mark || mark == id || !is_rival_mark(mark))
    return id;
  g_autofree char *key = g_strndup(id, (size_t)(mark - id));
  return structdb_arena_text(&self->db->arena, key);
}

static structdb_draft *open_draft(structdb_builder *self) {
  self->draft = g_new0(structdb_draft, 1);
  self->draft->xml_line = self->element->line;
  g_ptr_array_add(self->drafts, self->draft);
  return self->draft;
}

static void open_type(structdb_builder *self, structdb_kind kind) {
  structdb_type *type = &open_draft(self)->type;
  type->kind = kind;
  type->id = structdb_attribute_needed_text(
      self, kind == STRUCTDB_TYPEDEF && !structdb_attribute_peek(self, "id") ? "name" : "id");
  type->key = key_of(self, type->id);
  type->name = structdb_attribute_text(self, "name");
  type->description = structdb_attribute_text(self, "description");
  type->uncertain = structdb_attribute_text(self, "uncertain");
  type->file = structdb_attribute_text(self, "file");
  type->line = (uint32_t)structdb_attribute_optional_number(self, "line", UINT32_MAX);
  type->hints = read_hints(self, false);
  if (kind == STRUCTDB_TYPEDEF) {
    type->use = read_use(self, "bits");
    note_enum(self, 0);
    return;
  }
  type->incomplete = structdb_attribute_flag(self, "incomplete");
  if (type->incomplete)
    return;
  type->size_bytes =
      structdb_attribute_number(self, "size", kind == STRUCTDB_ENUM ? 16 : STRUCTDB_MAX_BITS / 8);
  type->align_bytes = structdb_attribute_number(self, "align", UINT32_MAX);
  if (kind == STRUCTDB_ENUM) {
    if (!type->size_bytes)
      structdb_error_set_as(&self->error, STRUCTDB_ERROR_MALFORMED, "'%s' has no size", type->id);
    structdb_attribute_need(self, "encoding");
    type->packed = structdb_attribute_flag(self, "fixed");
    type->is_signed =
        structdb_attribute_choice(self, "encoding", (const char *const[]){"unsigned", "signed"}, 2);
    return;
  }
  self->field_count = structdb_attribute_number(self, "fieldCount", UINT32_MAX);
  type->packed = structdb_attribute_flag(self, "packed");
  type->reversed =
      structdb_attribute_peek(self, "endian") && is_big_endian(self) != self->db->target.big_endian;
  type->anonymous = structdb_attribute_choice(self, "anonymous", structdb_anonymous_names,
                                              STRUCTDB_ANONYMOUS_COUNT);
}

static void open_variable(structdb_builder *self) {
  const char *name = structdb_attribute_needed_text(self, "name");
  structdb_variable variable = structdb_variable_begin(self->db, name, read_use(self, "size"));
  variable.symbol = structdb_attribute_text(self, "symbol");
  variable.unit = structdb_attribute_text(self, "unit");
  variable.value = structdb_attribute_text(self, "value");
  variable.address = structdb_attribute_text(self, "address");
  variable.is_extern = structdb_attribute_flag(self, "extern");
  variable.holder.file = structdb_attribute_text(self, "file");
  variable.holder.line = (uint32_t)structdb_attribute_optional_number(self, "line", UINT32_MAX);
  variable.holder.members->origin = self->element->line;
  variable.holder.members->hints = read_hints(self, true);
  structdb_draft *draft = open_draft(self);
  draft->type = variable.holder;
  draft->variable = structdb_arena_copy(&self->db->arena, &variable, 1, sizeof variable);
  note_enum(self, 0);
}

static void close_type(structdb_builder *self) {
  structdb_type *type = &self->draft->type;
  structdb_arena *arena = &self->db->arena;
  type->member_count = self->members->len;
  type->members =
      structdb_arena_copy(arena, self->members->data, type->member_count, sizeof *type->members);
  type->item_count = self->items->len;
  type->items =
      structdb_arena_copy(arena, self->items->data, type->item_count, sizeof *type->items);
  for (size_t i = 0; i < type->member_count; i++)
    self->field_count -= type->members[i].role == STRUCTDB_ROLE_FIELD;
  if (self->field_count)
    structdb_error_set_as(&self->error, STRUCTDB_ERROR_MALFORMED,
                          "the fieldCount of '%s' is not its number of fields", type->id);
  g_array_set_size(self->members, 0);
  g_array_set_size(self->items, 0);
}

static void open_member(structdb_builder *self, structdb_role role) {
  structdb_member member = {.role = role, .origin = self->element->line};
  member.name = structdb_attribute_text(self, "name");
  member.renumbered = structdb_attribute_flag(self, "renumbered");
  member.description = structdb_attribute_text(self, "description");
  member.use = read_use(self, "size");
  member.hints = read_hints(self, false);
  member.offset_bits = structdb_attribute_number(self, "offset", STRUCTDB_MAX_BITS);
  member.line = (uint32_t)structdb_attribute_optional_number(self, "line", UINT32_MAX);
  note_enum(self, self->members->len);
  g_array_append_val(self->members, member);
}

static void open_item(structdb_builder *self) {
  structdb_item item = {.name = structdb_attribute_needed_text(self, "name")};
  item.renumbered = structdb_attribute_flag(self, "renumbered");
  item.description = structdb_attribute_text(self, "description");
  item.was = structdb_attribute_text(self, "was");
  item.value = structdb_attribute_any_number(self, "value");
  g_array_append_val(self->items, item);
}

static bool open_derived(structdb_builder *self, const char *name) {
  structdb_use *outer = self->use;
  if (!outer)
    return false;
  bool is_in_member = self->depth == PART_DEPTH + 1 && self->members->len;
  if (self->wants_width && is_in_member && !strcmp(name, "bitfield")) {
    structdb_member *member =
        &g_array_index(self->members, structdb_member, self->members->len - 1);
    member->is_bitfield = true;
    member->width_bits = (uint32_t)structdb_attribute_number(self, "width", UINT32_MAX);
    self->wants_width = false;
    return true;
  }
  if (outer->kind == STRUCTDB_USE_ARRAY && !strcmp(name, "array")) {
    outer->count = structdb_attribute_number(self, "count", STRUCTDB_MAX_BITS);
    outer->index_key = structdb_attribute_text(self, "indexedBy");
    outer->index_is_shifted = structdb_attribute_flag(self, "indexShifted");
    outer->bound = structdb_attribute_text(self, "boundBy");
    outer->form = structdb_attribute_choice(self, "form", structdb_form_names, STRUCTDB_FORM_COUNT);
  } else if (outer->kind != STRUCTDB_USE_POINTER || strcmp(name, "pointer") != 0) {
    return false;
  }
  if (self->depth > PART_DEPTH + STRUCTDB_MAX_DERIVED)
    structdb_error_set_as(&self->error, STRUCTDB_ERROR_LIMIT,
                          "more than %d array and pointer levels", STRUCTDB_MAX_DERIVED);
  outer->inner = read_use(self, "bits");
  return true;
}

static bool open_part(structdb_builder *self, const char *name) {
  if (!self->draft)
    return self->protocol && self->depth == PART_DEPTH && structdb_protocols_open_part(self);
  const structdb_type *type = &self->draft->type;
  if (self->depth > PART_DEPTH || type->kind == STRUCTDB_TYPEDEF || self->draft->variable)
    return open_derived(self, name);
  int role = structdb_text_index(name, structdb_role_names, STRUCTDB_ROLE_COUNT);
  if (structdb_type_is_record(type) && role >= 0)
    open_member(self, (structdb_role)role);
  else if (type->kind == STRUCTDB_ENUM && !strcmp(name, "item"))
    open_item(self);
  else
    return !strcmp(name, "padding"); /* it follows from the members */
  return true;
}

static void read_units(structdb_builder *self) {
  const char *list = structdb_attribute_peek(self, "units");
  g_auto(GStrv) escaped = g_strsplit(list ? list : "", " ", -1);
  for (char **each = escaped; *each; each++) {
    g_autofree char *unit = g_uri_unescape_string(*each, NULL);
    if (unit)
      structdb_merge_unit(self->db, unit);
    else
      structdb_error_set_as(&self->error, STRUCTDB_ERROR_MALFORMED,
                            "the unit \"%s\" has a %% with no two hexadecimal digits", *each);
  }
}

static void open_root(structdb_builder *self) {
  if (strcmp(self->element->name, "structdb") != 0) {
    structdb_error_set_as(&self->error, STRUCTDB_ERROR_MALFORMED,
                          "not a StructDB database: the root element is <%s>", self->element->name);
    return;
  }
  uint64_t version = structdb_attribute_number(self, "version", UINT32_MAX);
  if (!version || version > STRUCTDB_FORMAT_VERSION)
    structdb_error_set_as(&self->error, STRUCTDB_ERROR_UNSUPPORTED,
                          "the database has format version %" PRIu64
                          ", and this StructDB reads versions 1 to %d; install a newer StructDB",
                          version, STRUCTDB_FORMAT_VERSION);
  read_units(self);
}

static bool open_section(structdb_builder *self, const char *name) {
  structdb_target *target = &self->db->target;
  if (!strcmp(name, "target") && !target->triple) {
    target->triple = structdb_attribute_needed_text(self, "triple");
    target->compiler = structdb_attribute_needed_text(self, "compiler");
    target->note = structdb_attribute_text(self, "note");
    target->big_endian = is_big_endian(self);
    target->pointer_bits = structdb_attribute_number(self, "pointerBits", 64);
    return true;
  }
  if (!target->triple)
    structdb_error_set_as(&self->error, STRUCTDB_ERROR_MALFORMED, "<target> must come first");
  static const char *const sections[] = {"typedefs",  "enums",     "structs",
                                         "protocols", "constants", "variables"};
  if (strcmp(name, "missing") != 0)
    return structdb_text_index(name, sections, G_N_ELEMENTS(sections)) >= 0;
  g_ptr_array_add(self->db->missing, (char *)structdb_attribute_needed_text(self, "unit"));
  return true;
}

void structdb_builder_open(structdb_builder *builder, const structdb_element *element) {
  builder->element = element;
  builder->depth++;
  bool known = true;
  if (builder->depth == ROOT_DEPTH) {
    open_root(builder);
  } else if (builder->depth == SECTION_DEPTH) {
    known = open_section(builder, element->name);
  } else if (builder->depth == TYPE_DEPTH) {
    int kind =
        structdb_text_index(element->name, structdb_kind_names, G_N_ELEMENTS(structdb_kind_names));
    if (kind >= 0)
      open_type(builder, (structdb_kind)kind);
    else if (!strcmp(element->name, "variable"))
      open_variable(builder);
    else
      known = structdb_protocols_open(builder);
  } else {
    known = open_part(builder, element->name);
  }
  if (!known)
    structdb_error_set_as(&builder->error, STRUCTDB_ERROR_MALFORMED, "<%s> cannot stand here",
                          element->name);
  builder->element = NULL;
}

void structdb_builder_close(structdb_builder *builder) {
  if (builder->wants_width)
    structdb_error_set_as(&builder->error, STRUCTDB_ERROR_MALFORMED,
                          "a bit-field lacks its <bitfield>");
  if (builder->depth == TYPE_DEPTH && builder->draft && !builder->draft->variable)
    close_type(builder);
  if (builder->depth == TYPE_DEPTH) {
    builder->draft = NULL;
    builder->protocol = NULL;
  }
  if (builder->depth == ROOT_DEPTH && !builder->db->target.triple)
    structdb_error_set_as(&builder->error, STRUCTDB_ERROR_MALFORMED,
                          "the database lacks its <target>");
  builder->use = NULL;
  builder->depth--;
}
