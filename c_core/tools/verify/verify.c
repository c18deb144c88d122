/* Pairs each DWARF entry with the database's types of the same name. */
#include "tools/verify/verify.h"

#include "host/elf.h"
#include "host/process.h"

#include <dwarf.h>
#include <gelf.h>
#include <string.h>

enum { MAX_SCOPE_DEPTH = 200 };

typedef struct outcome {
  bool matched;
  GPtrArray *here;      /* differences from a definition in the type's own file */
  GPtrArray *elsewhere; /* from one in another file, which may be a library's own type */
} outcome;

typedef struct verifier {
  const structdb_db *db;
  GHashTable *by_name;  /* to a list of types */
  GHashTable *outcomes; /* by type */
  bool big_endian, wrong_order, found_dwarf;
} verifier;

static void free_outcome(void *pointer) {
  outcome *result = pointer;
  g_clear_pointer(&result->here, g_ptr_array_unref);
  g_clear_pointer(&result->elsewhere, g_ptr_array_unref);
  g_free(result);
}

/* Compilers space template arguments differently. */
static char *squeeze(const char *scope, const char *name) {
  GString *text = g_string_new(scope);
  g_string_replace(g_string_append(text, name), " ", "", 0);
  return g_string_free(text, FALSE);
}

static bool is_checkable(const structdb_type *type) {
  if (type->kind == STRUCTDB_TYPEDEF || type->incomplete)
    return false;
  return type->kind == STRUCTDB_ENUM || type->anonymous != STRUCTDB_ANONYMOUS_MEMBER;
}

static void index_type(verifier *self, const structdb_type *type) {
  bool by_item = !type->name && type->item_count;
  char *name = squeeze(by_item ? "{" : "", type->name ? type->name
                                           : by_item  ? type->items[0].name
                                                      : type->key);
  GPtrArray *types = g_hash_table_lookup(self->by_name, name);
  if (!types)
    g_hash_table_insert(self->by_name, g_strdup(name), types = g_ptr_array_new());
  g_ptr_array_add(types, (structdb_type *)type);
  g_hash_table_insert(self->outcomes, (structdb_type *)type, g_new0(outcome, 1));
  g_free(name);
}

static bool same_file(const structdb_type *type, Dwarf_Die *entry) {
  const char *theirs = dwarf_decl_file(entry);
  if (!theirs || !type->file)
    return true;
  g_autofree char *ours = g_strstrip(g_strdelimit(g_strdup(type->file), "<>", ' '));
  g_autofree char *our_name = g_path_get_basename(ours);
  g_autofree char *their_name = g_path_get_basename(theirs);
  return !strcmp(our_name, their_name);
}

static void check(verifier *self, const char *scope, const char *name, Dwarf_Die *entry) {
  g_autofree char *key = squeeze(scope, name);
  const GPtrArray *types = g_hash_table_lookup(self->by_name, key);
  if (!types || dwarf_hasattr(entry, DW_AT_declaration) || !dwarf_hasattr(entry, DW_AT_byte_size))
    return;
  g_autoptr(GPtrArray) fewest = NULL;
  const structdb_type *nearest = NULL;
  for (size_t i = 0; i < types->len; i++) {
    const structdb_type *type = types->pdata[i];
    if ((type->kind == STRUCTDB_ENUM) != (dwarf_tag(entry) == DW_TAG_enumeration_type))
      continue;
    g_autoptr(GPtrArray) differences = structdb_words_new();
    structdb_verify_type(type, entry, self->big_endian, differences);
    ((outcome *)g_hash_table_lookup(self->outcomes, type))->matched |= !differences->len;
    if (fewest && differences->len >= fewest->len)
      continue;
    g_clear_pointer(&fewest, g_ptr_array_unref);
    fewest = g_steal_pointer(&differences);
    nearest = type;
  }
  if (!nearest || !fewest->len)
    return;
  outcome *result = g_hash_table_lookup(self->outcomes, nearest);
  GPtrArray **slot = same_file(nearest, entry) ? &result->here : &result->elsewhere;
  if (!*slot)
    *slot = g_steal_pointer(&fewest);
}

static bool is_tag(Dwarf_Die *entry) {
  switch (dwarf_tag(entry)) {
  case DW_TAG_structure_type:
  case DW_TAG_union_type:
  case DW_TAG_class_type:
  case DW_TAG_enumeration_type: return true;
  default: return false;
  }
}

/* A typedef or a variable names the tagless type that it has. */
static void check_declarator(verifier *self, const char *scope, const char *name,
                             Dwarf_Die *entry) {
  Dwarf_Attribute attribute;
  Dwarf_Die type;
  if (!dwarf_formref_die(dwarf_attr(entry, DW_AT_type, &attribute), &type) ||
      dwarf_peel_type(&type, &type) != 0)
    return;
  if (!is_tag(&type) || dwarf_diename(&type))
    return;
  dwarf_formref_die(dwarf_attr(&type, DW_AT_signature, &attribute), &type);
  g_autofree char *key = g_strdup_printf("typeof(%s%s)", scope, name);
  if (dwarf_tag(entry) == DW_TAG_typedef)
    check(self, scope, name, &type);
  else
    check(self, "", key, &type);
}

static void walk(verifier *self, Dwarf_Die *parent, const char *scope, unsigned depth) {
  Dwarf_Die entry;
  Dwarf_Die first;
  for (int end = dwarf_child(parent, &entry); !end && depth < MAX_SCOPE_DEPTH;
       end = dwarf_siblingof(&entry, &entry)) {
    const char *name = dwarf_diename(&entry);
    int tag = dwarf_tag(&entry);
    if (name && is_tag(&entry))
      check(self, scope, name, &entry);
    else if (name && (tag == DW_TAG_typedef || tag == DW_TAG_variable))
      check_declarator(self, scope, name, &entry);
    else if (tag == DW_TAG_enumeration_type && !dwarf_child(&entry, &first) &&
             dwarf_diename(&first))
      check(self, "{", dwarf_diename(&first), &entry);
    if (!dwarf_haschildren(&entry))
      continue;
    bool is_scope = is_tag(&entry) || tag == DW_TAG_namespace;
    bool opens_scope = name && is_scope && !dwarf_hasattr(&entry, DW_AT_export_symbols);
    g_autofree char *inner = opens_scope ? g_strconcat(scope, name, "::", NULL)
                                         : g_strdup(tag == DW_TAG_subprogram ? "" : scope);
    walk(self, &entry, inner, depth + 1);
  }
}

static void visit_dwarf(Dwarf *dwarf, void *context) {
  verifier *self = context;
  const char *identity = elf_getident(dwarf_getelf(dwarf), NULL);
  self->big_endian = identity && identity[EI_DATA] == ELFDATA2MSB;
  self->wrong_order |= self->big_endian != self->db->target.big_endian;
  Dwarf_Die top;
  Dwarf_Die split;
  uint8_t kind = 0;
  for (Dwarf_CU *unit = NULL;
       dwarf_get_units(dwarf, unit, &unit, NULL, &kind, &top, &split) == 0;) {
    self->found_dwarf = true;
    walk(self, kind == DW_UT_skeleton && split.addr ? &split : &top, "", 0);
  }
}

static void sum_up(const verifier *self, structdb_verdict *verdict) {
  if (self->wrong_order)
    structdb_words_add(verdict->differences, "the database and the firmware differ in byte order",
                       NULL);
  for (size_t i = 0; i < self->db->types->len; i++) {
    const structdb_type *type = structdb_db_type(self->db, i);
    const outcome *result = g_hash_table_lookup(self->outcomes, type);
    if (!result)
      continue;
    const GPtrArray *differences = result->here      ? result->here
                                   : result->matched ? NULL
                                                     : result->elsewhere;
    if (differences)
      structdb_words_extend(verdict->differences, differences);
    else if (!result->matched)
      g_ptr_array_add(verdict->unchecked, (char *)type->id);
    verdict->differing += differences != NULL;
    verdict->matching += !differences && result->matched;
  }
}

bool structdb_verify(const structdb_db *db, char *const *elf_paths, structdb_verdict *verdict,
                     GError **error) {
  g_autoptr(GHashTable) by_name =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  g_autoptr(GHashTable) outcomes = g_hash_table_new_full(NULL, NULL, NULL, free_outcome);
  verifier self = {.db = db, .by_name = by_name, .outcomes = outcomes};
  for (size_t i = 0; i < db->types->len; i++)
    if (is_checkable(structdb_db_type(db, i)))
      index_type(&self, structdb_db_type(db, i));
  for (char *const *path = elf_paths; *path; path++)
    if (!structdb_elf_each_dwarf(*path, visit_dwarf, &self, error))
      return false;
  if (!self.found_dwarf)
    return structdb_fail(error,
                         "%s has no DWARF, so there is nothing to compare; build with -g (avr-gcc: "
                         "-gdwarf-4) and do not strip, or use --emit-asserts",
                         *elf_paths);
  sum_up(&self, verdict);
  return true;
}
