#include "tools/scan/units.h"

#include "frontend/toolchain/entries.h"
#include "frontend/toolchain/launcher.h"
#include "host/files.h"
#include "host/path.h"
#include "host/process.h"
#include "host/source_names.h"
#include "tools/scan/root.h"
#include "tools/scan/skips.h"

#include <string.h>

static void forget_command(structdb_unit *unit) {
  g_clear_pointer(&unit->path, g_free);
  g_clear_pointer(&unit->object, g_free);
  g_clear_pointer(&unit->failure, g_free);
  g_clear_pointer(&unit->invocation, structdb_invocation_free);
}

static void free_unit(void *pointer) {
  structdb_unit *unit = pointer;
  forget_command(unit);
  g_free(unit->written);
  g_clear_pointer(&unit->recorded, structdb_invocation_free);
  g_free(unit);
}

/* --cc may be a path with spaces in it, or a command with flags. */
static bool add_compiler(GPtrArray *words, const char *compiler, GError **error) {
  g_auto(GStrv) parsed = NULL;
  if (g_file_test(compiler, G_FILE_TEST_IS_REGULAR))
    parsed = g_strdupv((char *[]){(char *)compiler, NULL});
  else if (!g_shell_parse_argv(compiler, NULL, &parsed, error))
    return false;
  g_ptr_array_add(words, strchr(*parsed, '/') ? g_canonicalize_filename(*parsed, NULL)
                                              : g_strdup(*parsed));
  structdb_words_add_vector(words, parsed + 1);
  return true;
}

/* Debian has no plain `clang` unless that is installed apart, so the word may mean ours. */
static void find_plain_clang(GPtrArray *words, const char *clang) {
  if (strcmp(words->pdata[0], "clang") != 0)
    return;
  g_autofree char *found = g_find_program_in_path("clang");
  if (found)
    return;
  g_free(words->pdata[0]);
  words->pdata[0] = g_strdup(clang);
}

static void set_command(structdb_unit *unit, const GPtrArray *words, const char *folder,
                        char *const *dropped_flags) {
  g_autoptr(GError) failure = NULL;
  const char *file = unit->written;
  structdb_invocation *invocation = structdb_invocation_parse(words, folder, &failure);
  unit->invocation = invocation;
  unit->path = structdb_path_resolve(file, invocation ? invocation->folder : folder);
  if (!invocation) {
    unit->failure = g_strdup(failure->message);
    return;
  }
  structdb_invocation_drop_flags(invocation, dropped_flags);
  unit->language = structdb_invocation_language(invocation, file);
  unit->object =
      invocation->output ? structdb_path_resolve(invocation->output, invocation->folder) : NULL;
  const char *stated = structdb_invocation_stated_language(invocation, file);
  if (!unit->language && stated && !g_str_has_prefix(stated, "assembler"))
    unit->failure = g_strdup_printf("StructDB cannot read the language '%s'", stated);
  else if (!unit->language)
    unit->skip =
        stated || structdb_file_is_assembly(file) ? STRUCTDB_SKIP_ASSEMBLY : STRUCTDB_SKIP_LANGUAGE;
}

static structdb_unit *add_unit(GPtrArray *units, const GPtrArray *words, const char *folder,
                               const char *file, char *const *dropped_flags) {
  structdb_unit *unit = g_new0(structdb_unit, 1);
  g_ptr_array_add(units, unit);
  unit->written = g_strdup(file);
  set_command(unit, words, folder, dropped_flags);
  return unit;
}

/* --cc replaces the compiler and its launchers, but not what the command does to the environment.
 */
static bool replace_compiler(GPtrArray *words, const GPtrArray *recorded, const char *compiler,
                             GError **error) {
  g_autofree char **vector = structdb_words_vector(recorded);
  g_autoptr(GPtrArray) changes = structdb_words_new();
  g_autofree char *folder = g_strdup(".");
  char *const *own = structdb_launchers_skip(vector, changes, &folder);
  for (char *const *word = vector; word < own; word++)
    structdb_words_add(words, *word, NULL);
  if (!add_compiler(words, compiler, error))
    return false;
  structdb_words_add_vector(words, *own ? own + 1 : own);
  return true;
}

static bool add_entry(GPtrArray *units, const structdb_inputs *inputs,
                      const structdb_compile_command *command, GError **error) {
  const GPtrArray *recorded = command->arguments;
  if (structdb_command_is_internal(recorded))
    return true;
  g_autoptr(GPtrArray) words = structdb_words_new();
  if (!inputs->compiler)
    structdb_words_extend(words, recorded);
  else if (!replace_compiler(words, recorded, inputs->compiler, error))
    return false;
  structdb_words_add_vector(words, inputs->flags);
  const char *folder = command->directory;
  structdb_unit *unit = add_unit(units, words, folder, command->file, inputs->dropped_flags);
  unit->recorded = inputs->compiler ? structdb_invocation_parse(recorded, folder, NULL) : NULL;
  /* CMake's `output` is relative to the top of the build, so the command's own word goes first. */
  if (!unit->object && command->output)
    unit->object = structdb_path_resolve(command->output, folder);
  if (!unit->skip)
    unit->skip = structdb_skip_reason(unit);
  return true;
}

static bool add_entries(GPtrArray *units, const structdb_inputs *inputs, const GPtrArray *commands,
                        GError **error) {
  for (size_t i = 0; i < commands->len; i++)
    if (!add_entry(units, inputs, commands->pdata[i], error))
      return false;
  return true;
}

static bool add_commands(GPtrArray *units, const structdb_inputs *inputs, GError **error) {
  g_autofree char *path = g_file_test(inputs->commands, G_FILE_TEST_IS_DIR)
                              ? g_build_filename(inputs->commands, "compile_commands.json", NULL)
                              : g_strdup(inputs->commands);
  g_autoptr(GPtrArray) commands = structdb_commands_read(path, error);
  return commands && add_entries(units, inputs, commands, error);
}

static bool is_source_or_header(const char *name) {
  return structdb_file_is_source(name) || structdb_file_is_header(name);
}

typedef struct file_adder {
  GPtrArray *units;
  const structdb_inputs *inputs;
  const GPtrArray *words; /* the command for a file that has no entry */
  GHashTable *entries;    /* NULL if --cc gives every file's compiler */
} file_adder;

static bool add_file(const file_adder *self, const char *file, bool is_in_folder, GError **error) {
  g_autofree char *path = structdb_path_resolve(file, NULL);
  g_autoptr(GPtrArray) commands =
      self->entries ? structdb_entries_find(self->entries, path, error) : g_ptr_array_new();
  if (!commands)
    return false;
  if (commands->len)
    return add_entries(self->units, self->inputs, commands, error);
  structdb_unit *unit = add_unit(self->units, self->words, ".", file, self->inputs->dropped_flags);
  unit->is_spare = is_in_folder && structdb_file_is_header(unit->path);
  unit->lacks_compiler = !self->inputs->compiler;
  return unit->skip != STRUCTDB_SKIP_LANGUAGE ||
         structdb_fail(error,
                       "%s is not named as a C, C++ or Objective-C file; give a "
                       "compile_commands.json with -p, or a language with '-- -x c'",
                       file);
}

static bool add_paths(GPtrArray *units, const structdb_inputs *inputs, const char *clang,
                      GError **error) {
  g_autoptr(GPtrArray) words = structdb_words_new();
  if (!add_compiler(words, inputs->compiler ? inputs->compiler : clang, error))
    return false;
  find_plain_clang(words, clang);
  structdb_words_add_vector(words, inputs->flags);
  g_autoptr(GHashTable) entries = inputs->compiler ? NULL : structdb_entries_create();
  file_adder adder = {units, inputs, words, entries};
  for (char **path = inputs->paths; *path; path++) {
    g_autoptr(GPtrArray) files = structdb_words_new();
    if (!structdb_files_find(*path,
                             inputs->no_headers ? structdb_file_is_source : is_source_or_header,
                             files, error))
      return false;
    bool is_folder = g_file_test(*path, G_FILE_TEST_IS_DIR);
    for (size_t i = 0; i < files->len; i++)
      if (!add_file(&adder, files->pdata[i], is_folder, error))
        return false;
  }
  return true;
}

void structdb_units_give_compiler(GPtrArray *units, const structdb_inputs *inputs,
                                  const GPtrArray *compiler, const char *clang) {
  g_autoptr(GPtrArray) words = structdb_words_new();
  structdb_words_extend(words, compiler);
  find_plain_clang(words, clang);
  structdb_words_add_vector(words, inputs->flags);
  for (size_t i = 0; i < units->len; i++) {
    structdb_unit *unit = units->pdata[i];
    if (!unit->lacks_compiler)
      continue;
    forget_command(unit);
    set_command(unit, words, ".", inputs->dropped_flags);
    unit->lacks_compiler = false;
  }
}

static bool makes_object(const structdb_unit *unit, char *const *patterns) {
  if (!patterns || !unit->invocation)
    return true;
  return unit->object && structdb_path_matches(unit->object, patterns, "/");
}

static bool is_wanted(const structdb_unit *unit, const structdb_inputs *inputs, const char *root) {
  if (!makes_object(unit, inputs->objects))
    return false;
  if (inputs->includes && !structdb_path_matches(unit->path, inputs->includes, root))
    return false;
  /* With a compile database, the files that are named as well narrow it. */
  bool is_narrowed = inputs->commands && inputs->paths && *inputs->paths;
  if (is_narrowed && !structdb_path_matches(unit->path, inputs->paths, root))
    return false;
  return !structdb_path_matches(unit->path, inputs->excludes, root);
}

static void filter(GPtrArray *units, const structdb_inputs *inputs, const char *root) {
  for (unsigned i = units->len; i-- > 0;)
    if (!is_wanted(units->pdata[i], inputs, root))
      g_ptr_array_remove_index(units, i);
}

GPtrArray *structdb_units_find(const structdb_inputs *inputs, const char *clang, char **root,
                               GPtrArray *notes, GError **error) {
  g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func(free_unit);
  if (inputs->commands ? !add_commands(units, inputs, error)
                       : !add_paths(units, inputs, clang, error))
    return NULL;
  if (inputs->root && !g_file_test(inputs->root, G_FILE_TEST_IS_DIR)) {
    structdb_error_set(error, "the root %s is not a folder", inputs->root);
    return NULL;
  }
  structdb_skips_spare_last_trials(units);
  *root = inputs->root ? structdb_path_resolve(inputs->root, NULL)
                       : structdb_root_choose(units, inputs->commands);
  bool had_some = false;
  for (size_t i = 0; i < units->len; i++)
    had_some |= !((structdb_unit *)units->pdata[i])->skip;
  filter(units, inputs, *root);
  structdb_host_tools_skip(units);
  structdb_skips_remove(units, notes);
  if (units->len)
    return g_steal_pointer(&units);
  structdb_error_set(error, had_some ? "the path filters leave no unit to read"
                                     : "the inputs hold no C, C++ or Objective-C unit");
  return NULL;
}

static bool is_better_model(const structdb_unit *unit, const structdb_unit *best) {
  bool can_serve = !unit->failure && !unit->lacks_compiler;
  if (!can_serve || !best)
    return can_serve;
  bool is_c = !strcmp(unit->language, "c");
  if (is_c != !strcmp(best->language, "c"))
    return is_c;
  return strcmp(unit->path, best->path) < 0;
}

void structdb_units_add_declared(GPtrArray *units, const char *path, const char *folder) {
  const structdb_unit *model = NULL;
  for (size_t i = 0; i < units->len; i++)
    if (is_better_model(units->pdata[i], model))
      model = units->pdata[i];
  if (!model)
    return;
  const structdb_invocation *invocation = model->invocation;
  g_autoptr(GPtrArray) words = structdb_words_new();
  structdb_words_add(words, invocation->compiler, NULL);
  structdb_words_extend(words, invocation->flags);
  structdb_words_add(words, "-iquote", folder, "-x", strstr(model->language, "++") ? "c++" : "c",
                     path, NULL);
  structdb_unit *unit = add_unit(units, words, invocation->folder, path, NULL);
  unit->is_declared = true;
  if (unit->invocation)
    structdb_words_extend(unit->invocation->environment, invocation->environment);
}

void structdb_unit_add_source(const structdb_unit *unit, bool for_clang, GPtrArray *command) {
  /* Included, not compiled, so that #pragma once holds if the header comes round to itself. */
  if (structdb_file_is_header(unit->path) && for_clang)
    structdb_words_add(command, "-Xclang", "-include", "-Xclang", unit->path, "/dev/null", NULL);
  else if (structdb_file_is_header(unit->path))
    structdb_words_add(command, "-include", unit->path, "/dev/null", NULL);
  else
    g_ptr_array_add(command,
                    g_strconcat(strchr("-@", *unit->written) ? "./" : "", unit->written, NULL));
}
