#include "tools/scan/setup.h"

#include "frontend/toolchain/impersonation.h"
#include "frontend/toolchain/probe.h"
#include "frontend/toolchain/search.h"
#include "host/path.h"
#include "host/process.h"
#include "library/base/hash.h"

#include "frontend/unit/batch.h"
#include <string.h>

/* Each table is keyed by all that its answers depend on. */
struct structdb_setups {
  const char *clang, *folder;
  structdb_dialect dialect;
  GHashTable *by_command; /* setups */
  GHashTable *by_search;  /* setups that lack the macros */
  GHashTable *by_machine; /* profiles */
};

static structdb_setup *create_setup(void) {
  structdb_setup *setup = g_new0(structdb_setup, 1);
  setup->flags = structdb_words_new();
  setup->batch_flags = structdb_words_new();
  setup->macros = g_string_new(NULL);
  setup->environment = structdb_words_new();
  setup->system_folders = structdb_words_new();
  setup->toolchain_folders = structdb_words_new();
  return setup;
}

static void free_setup(void *pointer) {
  structdb_setup *setup = pointer;
  g_ptr_array_unref(setup->flags);
  g_ptr_array_unref(setup->batch_flags);
  g_free(setup->batch_key);
  g_string_free(setup->macros, TRUE);
  g_ptr_array_unref(setup->environment);
  g_ptr_array_unref(setup->system_folders);
  g_ptr_array_unref(setup->toolchain_folders);
  g_clear_error(&setup->error);
  g_free(setup);
}

static GHashTable *create_table(GDestroyNotify free_value) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

structdb_setups *structdb_setups_create(const char *clang, const char *folder,
                                        structdb_dialect dialect) {
  structdb_setups *self = g_new(structdb_setups, 1);
  *self = (structdb_setups){clang,
                            folder,
                            dialect,
                            create_table(free_setup),
                            create_table(free_setup),
                            create_table((GDestroyNotify)structdb_profile_free)};
  return self;
}

void structdb_setups_free(structdb_setups *setups) {
  g_hash_table_unref(setups->by_command);
  g_hash_table_unref(setups->by_search);
  g_hash_table_unref(setups->by_machine);
  g_free(setups);
}

void structdb_scan_pass(GPtrArray *command, const char *name, const char *value) {
  structdb_words_add(command, "-Xclang", "-plugin-arg-structdb-start", "-Xclang", NULL);
  g_ptr_array_add(command, g_strconcat(name, value ? "=" : NULL, value, NULL));
}

static char *make_key(const char *first, const char *second, const GPtrArray *environment,
                      const GPtrArray *flags) {
  GString *key = g_string_new(NULL);
  g_string_printf(key, "%s\n%s\n%u\n", first, second, environment->len);
  structdb_words_append_to(key, environment);
  if (flags)
    structdb_words_append_to(key, flags);
  return g_string_free(key, FALSE);
}

/* The Clang that runs the checker needs no asking. Another name for it may imply a target. */
static bool is_our_clang(const structdb_setups *self, const char *compiler) {
  g_autofree char *theirs = structdb_path_resolve(compiler, NULL);
  g_autofree char *ours = structdb_path_resolve(self->clang, NULL);
  g_autofree char *name = g_path_get_basename(compiler);
  return !strcmp(compiler, self->clang) ||
         (!strcmp(theirs, ours) && g_str_has_prefix(name, "clang"));
}

/* Clang's driver would swap a plain -include for a precompiled header that lies beside it. */
static void add_macro_flag(GPtrArray *flags, const char *name, const char *value) {
  if (!strcmp(name, "-include") || !strcmp(name, "--include"))
    structdb_words_add(flags, "-Xclang", "-include", "-Xclang", value, NULL);
  else
    structdb_words_add(flags, name, value, NULL);
}

static void use_as_given(const structdb_invocation *invocation, structdb_setup *setup) {
  g_autofree char **flags = structdb_words_vector(invocation->flags);
  for (char **flag = flags; *flag; flag++) {
    bool is_wrapped = g_str_has_prefix(*flag, "-X");
    if (is_wrapped && !g_strcmp0(flag[1], "-include-pch") && flag[2] && flag[3]) {
      flag += 3;
    } else if ((is_wrapped || g_str_has_suffix(*flag, "-include")) && flag[1]) {
      add_macro_flag(setup->flags, flag[0], flag[1]);
      flag++;
    } else if (!g_str_has_prefix(*flag, "-fplugin")) {
      structdb_words_add(setup->flags, *flag, NULL);
    }
  }
  structdb_words_extend(setup->batch_flags, setup->flags);
  structdb_words_add(setup->batch_flags, "-D" STRUCTDB_MACROS_PLACE, NULL);
  structdb_words_extend(setup->environment, invocation->environment);
  setup->is_clang = setup->is_given = true;
  g_autofree char *flags_key = make_key(setup->language, "", invocation->environment, setup->flags);
  setup->machine = structdb_hash_text(0, flags_key);
}

static structdb_profile *find_profile(structdb_setups *self,
                                      const structdb_compilation *compilation, const char *key,
                                      GError **error) {
  structdb_profile *profile = g_hash_table_lookup(self->by_machine, key);
  if (profile)
    return profile;
  profile = structdb_profile_probe(compilation, error);
  if (!profile)
    return NULL;
  profile->dialect = self->dialect;
  g_hash_table_insert(self->by_machine, g_strdup(key), profile);
  return profile;
}

static structdb_setup *ask_for_search(structdb_setups *self,
                                      const structdb_compilation *compilation,
                                      const char *machine_key) {
  structdb_setup *setup = create_setup();
  structdb_profile *profile = find_profile(self, compilation, machine_key, &setup->error);
  if (!profile || !structdb_search_learn(profile, compilation, setup->flags, &setup->error))
    return setup;
  g_autofree char *path = structdb_profile_write(profile, self->folder, &setup->error);
  structdb_impersonation_flags(profile, setup->flags);
  structdb_scan_pass(setup->flags, "profile", path);
  structdb_words_extend(setup->system_folders, profile->folders);
  structdb_words_extend(setup->toolchain_folders, profile->toolchain_folders);
  return setup;
}

/* `macros` has a flag and its value in turn. If a value has a newline, a backslash, a trigraph or a
 * comment, it cannot be a #define line, and stays a flag.
 */
static void add_macros(structdb_setup *setup, const GPtrArray *macros) {
  bool are_lines = true;
  for (size_t i = 1; i < macros->len; i += 2)
    are_lines &= !strpbrk(macros->pdata[i], "\r\n\\") && !strstr(macros->pdata[i], "??") &&
                 !strstr(macros->pdata[i], "/*");
  structdb_words_extend(setup->batch_flags, setup->flags);
  structdb_words_add(setup->batch_flags, "-D" STRUCTDB_MACROS_PLACE, NULL);
  for (size_t i = 0; i < macros->len; i += 2) {
    const char *flag = macros->pdata[i];
    add_macro_flag(setup->flags, flag, macros->pdata[i + 1]);
    if (are_lines && (!strcmp(flag, "-D") || !strcmp(flag, "-U")))
      structdb_append_directive(setup->macros, flag, macros->pdata[i + 1]);
    else
      add_macro_flag(setup->batch_flags, flag, macros->pdata[i + 1]);
  }
}

static void impersonate(structdb_setups *self, const structdb_unit *unit, structdb_setup *setup) {
  g_autoptr(structdb_compilation) compilation =
      structdb_compilation_resolve(unit->invocation, unit->language, &setup->error);
  if (!compilation)
    return;
  g_autofree char *program =
      make_key(unit->language, unit->invocation->compiler, compilation->program, NULL);
  g_autofree char *machine_key =
      make_key(program, "", unit->invocation->environment, compilation->machine);
  g_autofree char *search_key = make_key(program, compilation->invocation->folder,
                                         unit->invocation->environment, compilation->search);
  if (!g_hash_table_contains(self->by_search, search_key))
    g_hash_table_insert(self->by_search, g_strdup(search_key),
                        ask_for_search(self, compilation, machine_key));
  const structdb_setup *shared = g_hash_table_lookup(self->by_search, search_key);
  setup->error = shared->error ? g_error_copy(shared->error) : NULL;
  setup->language = compilation->language;
  setup->is_clang = compilation->is_clang;
  setup->machine = structdb_hash_text(0, machine_key);
  structdb_words_extend(setup->flags, shared->flags);
  structdb_words_extend(setup->system_folders, shared->system_folders);
  structdb_words_extend(setup->toolchain_folders, shared->toolchain_folders);
  if (!compilation->is_preprocessed)
    add_macros(setup, compilation->macros);
  /* What these mean to the real compiler is in the flags already. */
  structdb_words_add(setup->environment, STRUCTDB_INCLUDE_VARIABLES, NULL);
}

const structdb_setup *structdb_setups_find(structdb_setups *setups, const structdb_unit *unit) {
  const structdb_invocation *invocation = unit->invocation;
  g_autofree char *kind = g_strjoin("\n", invocation->compiler, unit->language, NULL);
  g_autofree char *key =
      make_key(kind, invocation->folder, invocation->environment, invocation->flags);
  structdb_setup *setup = g_hash_table_lookup(setups->by_command, key);
  if (setup)
    return setup;
  setup = create_setup();
  setup->language = unit->language;
  if (!is_our_clang(setups, invocation->compiler))
    impersonate(setups, unit, setup);
  else if (setups->dialect != STRUCTDB_DIALECT_NONE)
    structdb_error_set(&setup->error, "--dialect needs --cc, with a GCC for the same processor");
  else
    use_as_given(invocation, setup);
  setup->batch_key =
      make_key(invocation->folder, setup->language, setup->environment, setup->batch_flags);
  g_hash_table_insert(setups->by_command, g_steal_pointer(&key), setup);
  return setup;
}
