/* A static's symbol has its name, or that and a number, and follows a symbol that names its source
 * file. Link-time optimisation keeps the name, but loses the file. */
#include "tools/peek/symbols.h"

#include "tools/diff/groups.h"

#include <inttypes.h>

struct structdb_linkage {
  const structdb_db *db;
  const structdb_program *program;
  GHashTable *symbols;   /* a stem to a list of them */
  GHashTable *variables; /* the same */
  GHashTable *units;     /* their names, with no folder */
};

static const char *without_folder(const char *path) {
  return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

/* The name of the function, if it is a static in a function of C's; else NULL. Free it. */
static char *function_of(const structdb_variable *variable) {
  const char *end = variable->symbol ? NULL : strstr(variable->holder.key, "()::");
  return end ? g_strndup(variable->holder.key, (size_t)(end - variable->holder.key)) : NULL;
}

static const char *stem_of_variable(const structdb_variable *variable) {
  const char *symbol = structdb_variable_symbol(variable);
  return !variable->symbol && strstr(symbol, "()::") ? g_strrstr(symbol, "::") + 2 : symbol;
}

/* Less what LTO adds. Free it. */
static char *plain_name(const structdb_symbol *symbol) {
  static const char *const marks[] = {".lto_priv.", ".llvm.", ".__uniq."};
  char *name = g_strdup(symbol->name);
  for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
    if (strstr(name, marks[i]))
      *strstr(name, marks[i]) = '\0';
  return name;
}

/* GCC calls a function's static NAME.NUMBER, and Clang calls it FUNCTION.NAME. Free the stem. */
static char *stem_of_symbol(const structdb_symbol *symbol) {
  g_autofree char *name = plain_name(symbol);
  g_auto(GStrv) parts = g_strsplit(name, ".", 3);
  if (!parts[0])
    return g_strdup("");
  return g_strdup(parts[1] && !g_ascii_isdigit(*parts[1]) ? parts[1] : parts[0]);
}

structdb_linkage *structdb_linkage_create(const structdb_db *db, const structdb_program *program) {
  structdb_linkage *self = g_new(structdb_linkage, 1);
  *self = (structdb_linkage){db, program, structdb_groups_new(g_str_hash, g_str_equal),
                             structdb_groups_new(g_str_hash, g_str_equal),
                             g_hash_table_new(g_str_hash, g_str_equal)};
  for (size_t i = 0; i < program->symbols->len; i++) {
    structdb_symbol *symbol = &g_array_index(program->symbols, structdb_symbol, i);
    g_autofree char *stem = stem_of_symbol(symbol);
    g_ptr_array_add(structdb_group_of(self->symbols, g_intern_string(stem)), symbol);
  }
  for (size_t i = 0; i < db->variables->len; i++) {
    structdb_variable *variable = structdb_db_variable(db, i);
    if (structdb_variable_is_macro(variable))
      continue;
    g_ptr_array_add(structdb_group_of(self->variables, stem_of_variable(variable)), variable);
    if (variable->unit)
      g_hash_table_add(self->units, (char *)without_folder(variable->unit));
  }
  return self;
}

void structdb_linkage_free(structdb_linkage *linkage) {
  g_hash_table_unref(linkage->symbols);
  g_hash_table_unref(linkage->variables);
  g_hash_table_unref(linkage->units);
  g_free(linkage);
}

static bool has_source(const structdb_linkage *self, const structdb_symbol *symbol) {
  return g_hash_table_contains(self->units, symbol->file) ||
         g_regex_match_simple("\\.(c|cc|cpp|cxx|C|S|s)$", symbol->file, G_REGEX_RAW, 0);
}

static bool has_spelling(const structdb_linkage *self, const structdb_variable *variable,
                         const structdb_symbol *symbol) {
  g_autofree char *name = plain_name(symbol);
  g_autofree char *function = function_of(variable);
  const char *stem = stem_of_variable(variable);
  bool has_number = g_str_has_prefix(name, stem) && name[strlen(stem)] == '.' &&
                    g_ascii_isdigit(name[strlen(stem) + 1]);
  bool is_clang = !strcmp(self->db->target.compiler, "clang");
  if (!function)
    return !strcmp(name, stem) || (has_number && is_clang);
  return is_clang ? g_str_has_prefix(name, function) && name[strlen(function)] == '.' && !has_number
                  : has_number;
}

/* Whether the symbol's file has a static that another unit of that name has, and this one lacks. */
static bool is_namesakes(const structdb_linkage *self, const char *unit,
                         const structdb_symbol *symbol) {
  for (size_t i = 0; i < self->program->symbols->len; i++) {
    const structdb_symbol *neighbour = &g_array_index(self->program->symbols, structdb_symbol, i);
    g_autofree char *stem =
        neighbour->file_index == symbol->file_index ? stem_of_symbol(neighbour) : NULL;
    const GPtrArray *variables = stem ? g_hash_table_lookup(self->variables, stem) : NULL;
    bool is_ours = false;
    bool is_theirs = false;
    for (size_t v = 0; variables && v < variables->len; v++) {
      const char *other = ((const structdb_variable *)variables->pdata[v])->unit;
      is_ours |= !g_strcmp0(other, unit);
      is_theirs |= other && !strcmp(without_folder(other), symbol->file);
    }
    if (is_theirs && !is_ours)
      return true;
  }
  return false;
}

static bool is_exported(const structdb_symbol *symbol) {
  g_autofree char *name = plain_name(symbol);
  return !symbol->is_local && !strcmp(name, symbol->name);
}

static bool is_exported_as(const structdb_linkage *self, const char *name) {
  const GPtrArray *symbols = g_hash_table_lookup(self->symbols, name);
  for (size_t i = 0; symbols && i < symbols->len; i++)
    if (is_exported(symbols->pdata[i]) &&
        !strcmp(((const structdb_symbol *)symbols->pdata[i])->name, name))
      return true;
  return false;
}

/* Going by all but the size. */
static bool may_be(const structdb_linkage *self, const structdb_variable *variable,
                   const structdb_symbol *symbol) {
  if (!has_spelling(self, variable, symbol))
    return false;
  if (!variable->unit && is_exported_as(self, stem_of_variable(variable)))
    return is_exported(symbol);
  if (!has_source(self, symbol))
    return !is_exported(symbol);
  return variable->unit && !strcmp(without_folder(variable->unit), symbol->file) &&
         !is_namesakes(self, variable->unit, symbol);
}

static bool ends_open(const structdb_use *use) {
  while (structdb_use_is_record(use) && use->ref->member_count)
    use = use->ref->members[use->ref->member_count - 1].use;
  return structdb_use_is_open(use);
}

/* A linker script or assembly gives its symbols no size. */
static bool has_size(const structdb_variable *variable, const structdb_symbol *symbol) {
  uint64_t size_bytes = variable->holder.size_bytes;
  return symbol->size_bytes == size_bytes || (!symbol->size_bytes && variable->is_extern) ||
         (symbol->size_bytes > size_bytes && ends_open(structdb_variable_use(variable)));
}

/* Another static that has as good a claim. Two globals of one name are left to the caller. */
static const structdb_variable *find_rival(const structdb_linkage *self,
                                           const structdb_variable *variable,
                                           const structdb_symbol *symbol) {
  const GPtrArray *variables = g_hash_table_lookup(self->variables, stem_of_variable(variable));
  for (size_t i = 0; i < variables->len; i++) {
    const structdb_variable *other = variables->pdata[i];
    if (other != variable && (other->unit || variable->unit) && may_be(self, other, symbol) &&
        has_size(other, symbol))
      return other;
  }
  return NULL;
}

static void fail_to_tell(const structdb_variable *variable, const structdb_variable *rival,
                         const GPtrArray *symbols, GError **error) {
  g_autoptr(GString) message = g_string_new(NULL);
  g_string_printf(message, "the symbol table cannot tell '%s' of %s:%u from ", variable->holder.key,
                  variable->holder.file, variable->holder.line);
  if (rival)
    g_string_append_printf(message, "'%s' of %s:%u", rival->holder.key, rival->holder.file,
                           rival->holder.line);
  else
    g_string_append(message, "others of that name");
  g_string_append(message, "; cast one of these addresses:");
  for (size_t i = 0; i < symbols->len; i++) {
    const structdb_symbol *symbol = symbols->pdata[i];
    g_string_append_printf(message, "\n  0x%" PRIx64 "  %s", symbol->address, symbol->name);
  }
  structdb_error_set_as(error, STRUCTDB_ERROR_AMBIGUOUS, "%s", message->str);
}

const structdb_symbol *structdb_linkage_find(const structdb_linkage *linkage,
                                             const structdb_variable *variable, GError **error) {
  const GPtrArray *symbols =
      structdb_variable_is_macro(variable)
          ? NULL
          : g_hash_table_lookup(linkage->symbols, stem_of_variable(variable));
  g_autoptr(GPtrArray) fitting = g_ptr_array_new();
  const structdb_symbol *misfit = NULL;
  for (size_t i = 0; symbols && i < symbols->len; i++) {
    const structdb_symbol *symbol = symbols->pdata[i];
    if (may_be(linkage, variable, symbol) && has_size(variable, symbol))
      g_ptr_array_add(fitting, (structdb_symbol *)symbol);
    else if (may_be(linkage, variable, symbol) && !find_rival(linkage, variable, symbol))
      misfit = symbol;
  }
  const char *name = variable->holder.key;
  const structdb_variable *rival =
      fitting->len ? find_rival(linkage, variable, fitting->pdata[0]) : NULL;
  if (fitting->len == 1 && !rival)
    return fitting->pdata[0];
  if (fitting->len)
    fail_to_tell(variable, rival, fitting, error);
  else if (misfit)
    structdb_error_set_as(error, STRUCTDB_ERROR_MALFORMED,
                          "the size of '%s' is %" PRIu64 " bytes in the ELF file, but %" PRIu64
                          " in the database: they are not of one build",
                          name, misfit->size_bytes, variable->holder.size_bytes);
  else
    structdb_error_set_as(
        error, STRUCTDB_ERROR_NOT_FOUND,
        "the ELF file has no symbol for '%s': it was optimised away, or not linked in", name);
  return NULL;
}

bool structdb_linkage_has_namesake(const structdb_linkage *linkage,
                                   const structdb_variable *variable) {
  const GPtrArray *variables = g_hash_table_lookup(linkage->variables, stem_of_variable(variable));
  return variables && variables->len > 1;
}
