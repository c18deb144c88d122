#include "tools/peek/staleness.h"

#include "host/elf.h"
#include "host/process.h"
#include "tools/diff/groups.h"
#include "tools/peek/constants.h"
#include "tools/verify/compare.h"
#include "tools/verify/verify.h"

#include <dwarf.h>
#include <inttypes.h>

enum { MAX_SCOPE_DEPTH = 200 };

static const char other_side[] = "in the ELF file";

struct structdb_staleness {
  const structdb_db *db;
  structdb_matcher *matcher;
  GHashTable *namesakes;   /* a name, with no scope, to a list of the variables that have it */
  GHashTable *differences; /* see key_of; to a sentence */
  GHashTable *aliases;     /* a typedef to a sentence, or to NULL once any entry agrees with it */
  structdb_constants constants;
  bool big_endian;
};

/* A split unit has its variables' addresses in another file. */
static const uint64_t any_address = UINT64_MAX;

/* Which of several namesakes lies at an address is not known until its symbol is looked up. */
static char *key_of(const structdb_variable *variable, uint64_t address) {
  return g_strdup_printf("%p %" PRIx64, (const void *)variable, address);
}

static bool find_address(Dwarf_Die *entry, Dwarf_Addr *address) {
  Dwarf_Attribute location;
  Dwarf_Attribute indexed;
  Dwarf_Op *operations = NULL;
  size_t count = 0;
  if (!dwarf_attr(entry, DW_AT_location, &location) ||
      dwarf_getlocation(&location, &operations, &count) != 0 || count != 1)
    return false;
  *address = operations->number;
  bool is_indexed = operations->atom == DW_OP_addrx || operations->atom == DW_OP_GNU_addr_index;
  if (is_indexed && (dwarf_getlocation_attr(&location, operations, &indexed) ||
                     dwarf_formaddr(&indexed, address)))
    *address = any_address;
  return is_indexed || operations->atom == DW_OP_addr;
}

/* A definition may leave its type to its declaration, and after LTO that may be one more step away.
 */
static void go_to_declaration(Dwarf_Die *entry) {
  Dwarf_Attribute attribute;
  for (int steps = 0; steps < 4 && !dwarf_hasattr(entry, DW_AT_type); steps++)
    if (dwarf_attr(entry, DW_AT_specification, &attribute) ||
        dwarf_attr(entry, DW_AT_abstract_origin, &attribute))
      dwarf_formref_die(&attribute, entry);
}

static char *first_difference(const structdb_staleness *self, const char *subject,
                              const structdb_member *member, Dwarf_Die *entry) {
  g_autoptr(GPtrArray) sentences = structdb_words_new();
  g_autoptr(GArray) held = g_array_new(FALSE, FALSE, sizeof(structdb_pairing));
  structdb_comparison comparison = {subject, other_side, self->big_endian, sentences, held, true};
  structdb_compare_variable(&comparison, member, entry);
  /* It may now be of another struct, though both structs are as they were. */
  structdb_pairing own =
      held->len ? g_array_index(held, structdb_pairing, 0) : (structdb_pairing){0};
  comparison.id = own.type ? own.type->id : NULL;
  if (own.type && dwarf_haschildren(&own.entry))
    structdb_compare_type(&comparison, own.type, &own.entry);
  return sentences->len ? g_strdup(sentences->pdata[0]) : NULL;
}

static void compare_variable(const structdb_staleness *self, Dwarf_Die entry) {
  Dwarf_Addr address = 0;
  const char *name = find_address(&entry, &address) ? dwarf_diename(&entry) : NULL;
  const GPtrArray *variables = name ? g_hash_table_lookup(self->namesakes, name) : NULL;
  go_to_declaration(&entry);
  if (variables && address == any_address && variables->len > 1)
    return;
  for (size_t i = 0; variables && i < variables->len; i++) {
    char *difference = first_difference(
        self, "the variable", ((structdb_variable *)variables->pdata[i])->holder.members, &entry);
    if (difference)
      g_hash_table_insert(self->differences, key_of(variables->pdata[i], address), difference);
  }
}

/* A typedef that is not yet complete, or that has no value, has nothing to compare. */
static void compare_alias(const structdb_staleness *self, Dwarf_Die *entry) {
  const char *name = dwarf_diename(entry);
  structdb_type *alias = name ? structdb_db_definitions(self->db, STRUCTDB_TYPEDEF, name) : NULL;
  void *earlier = NULL;
  if (!alias || alias->rival || !alias->use->size_bits ||
      (g_hash_table_lookup_extended(self->aliases, alias, NULL, &earlier) && !earlier))
    return;
  structdb_member member = {.name = name, .use = alias->use, .hints = alias->hints};
  g_hash_table_insert(self->aliases, alias, first_difference(self, "the typedef", &member, entry));
}

static void walk(const structdb_staleness *self, Dwarf_Die *parent, unsigned depth) {
  Dwarf_Die entry;
  for (int end = dwarf_child(parent, &entry); !end && depth < MAX_SCOPE_DEPTH;
       end = dwarf_siblingof(&entry, &entry)) {
    if (dwarf_tag(&entry) == DW_TAG_variable)
      compare_variable(self, entry);
    if (dwarf_tag(&entry) == DW_TAG_typedef)
      compare_alias(self, &entry);
    if (dwarf_tag(&entry) == DW_TAG_enumerator)
      structdb_constants_add_enumerator(&self->constants, &entry);
    walk(self, &entry, depth + 1);
  }
}

static void visit_unit(Dwarf_Die *unit, bool big_endian, void *context) {
  structdb_staleness *self = context;
  self->big_endian = big_endian;
  walk(self, unit, 0);
  structdb_constants_add_macros(&self->constants, unit);
}

structdb_staleness *structdb_staleness_create(const structdb_db *db, const char *program,
                                              GError **error) {
  g_autoptr(GPtrArray) types = structdb_verify_checkable_types(db);
  structdb_staleness *self = g_new(structdb_staleness, 1);
  *self = (structdb_staleness){db,
                               structdb_matcher_create(types, other_side),
                               structdb_groups_new(g_str_hash, g_str_equal),
                               g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                               g_hash_table_new_full(NULL, NULL, NULL, g_free),
                               {0},
                               false};
  structdb_constants_init(&self->constants, db);
  for (size_t i = 0; i < db->variables->len; i++) {
    structdb_variable *variable = structdb_db_variable(db, i);
    g_ptr_array_add(structdb_group_of(self->namesakes, structdb_variable_own_name(variable)),
                    variable);
  }
  structdb_matcher_check_targets(self->matcher);
  if (structdb_matcher_read(self->matcher, program, error) &&
      structdb_elf_each_unit(program, visit_unit, self, error))
    return self;
  g_prefix_error(error, "the database cannot be checked against the ELF file, unless "
                        "--allow-mismatch leaves that out: ");
  structdb_staleness_free(self);
  return NULL;
}

void structdb_staleness_free(structdb_staleness *staleness) {
  if (!staleness)
    return;
  structdb_matcher_free(staleness->matcher);
  g_hash_table_unref(staleness->namesakes);
  g_hash_table_unref(staleness->differences);
  g_hash_table_unref(staleness->aliases);
  structdb_constants_deinit(&staleness->constants);
  g_free(staleness);
}

static bool refuse(const char *difference, GError **error) {
  return !difference ||
         structdb_fail_as(error, STRUCTDB_ERROR_MALFORMED,
                          "the database is not of this build, so scan again: %s", difference);
}

bool structdb_staleness_check_type(const structdb_staleness *staleness, const structdb_type *type,
                                   GError **error) {
  if (staleness && type && type->kind == STRUCTDB_TYPEDEF)
    return refuse(g_hash_table_lookup(staleness->aliases, type), error);
  const GPtrArray *differences =
      staleness && type ? structdb_matcher_differences(staleness->matcher, type) : NULL;
  return refuse(differences ? differences->pdata[0] : NULL, error);
}

bool structdb_staleness_check_variable(const structdb_staleness *staleness,
                                       const structdb_variable *variable, uint64_t address,
                                       GError **error) {
  g_autofree char *key = key_of(variable, address);
  g_autofree char *unplaced = key_of(variable, any_address);
  return !staleness || (refuse(g_hash_table_lookup(staleness->differences, key), error) &&
                        refuse(g_hash_table_lookup(staleness->differences, unplaced), error));
}

bool structdb_staleness_check_constant(const structdb_staleness *staleness, const char *name,
                                       uint64_t value, unsigned width_bits, GError **error) {
  g_autofree char *difference = g_strdup_printf("%s has another value %s", name, other_side);
  return !staleness || !structdb_constants_deny(&staleness->constants, name, value, width_bits) ||
         refuse(difference, error);
}
