#include "tools/scan/units.h"

#include "host/files.h"
#include "host/path.h"
#include "host/process.h"
#include "host/source_names.h"
#include "tools/scan/commands_file.h"

#include <string.h>

static void free_unit(void *pointer) {
  structdb_unit *unit = pointer;
  g_free(unit->path);
  g_free(unit->written);
  g_free(unit->failure);
  structdb_invocation_free(unit->invocation);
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

/* Returns NULL, and adds nothing, for assembly and other files that hold no types. */
static structdb_unit *add_unit(GPtrArray *units, const GPtrArray *words, const char *folder,
                               const char *file) {
  g_autoptr(GError) failure = NULL;
  g_autofree char **vector = structdb_words_vector(words);
  structdb_unit *unit = g_new0(structdb_unit, 1);
  unit->path = structdb_path_resolve(file, folder);
  unit->written = g_strdup(file);
  unit->invocation = structdb_invocation_parse(vector, folder, &failure);
  unit->failure = failure ? g_strdup(failure->message) : NULL;
  if (unit->invocation)
    unit->language = structdb_invocation_language(unit->invocation, file);
  if (unit->invocation && !unit->language) {
    if (!unit->invocation->language || g_str_has_prefix(unit->invocation->language, "assembler")) {
      free_unit(unit);
      return NULL;
    }
    unit->failure =
        g_strdup_printf("StructDB cannot read the language '%s'", unit->invocation->language);
  }
  g_ptr_array_add(units, unit);
  return unit;
}

static bool add_entry(GPtrArray *units, const structdb_inputs *inputs,
                      structdb_compile_command *command, const char *base, GError **error) {
  GPtrArray *recorded = command->arguments;
  g_autoptr(GPtrArray) words = structdb_words_new();
  if (inputs->compiler && !add_compiler(words, inputs->compiler, error))
    return false;
  /* Clang's driver starts itself again, and some recorders list both. */
  if (recorded->len > 1 && !strcmp(recorded->pdata[1], "-cc1"))
    return true;
  while (inputs->compiler && recorded->len && structdb_is_launcher(recorded->pdata[0]))
    g_ptr_array_remove_index(recorded, 0);
  if (inputs->compiler && recorded->len)
    g_ptr_array_remove_index(recorded, 0);
  structdb_words_extend(words, recorded);
  structdb_words_add_vector(words, inputs->flags);
  g_autofree char *folder = structdb_path_resolve(command->directory, base);
  add_unit(units, words, folder, command->file);
  return true;
}

static bool add_commands(GPtrArray *units, const structdb_inputs *inputs, GError **error) {
  g_autofree char *path = g_file_test(inputs->commands, G_FILE_TEST_IS_DIR)
                              ? g_build_filename(inputs->commands, "compile_commands.json", NULL)
                              : g_strdup(inputs->commands);
  g_autoptr(GPtrArray) commands = structdb_commands_read(path, error);
  if (!commands)
    return false;
  g_autofree char *base = g_path_get_dirname(path);
  for (size_t i = 0; i < commands->len; i++)
    if (!add_entry(units, inputs, commands->pdata[i], base, error))
      return false;
  return true;
}

static bool is_source_or_header(const char *name) {
  return structdb_file_is_source(name) || structdb_file_is_header(name);
}

static bool add_paths(GPtrArray *units, const structdb_inputs *inputs, const char *clang,
                      GError **error) {
  g_autoptr(GPtrArray) words = structdb_words_new();
  if (!add_compiler(words, inputs->compiler ? inputs->compiler : clang, error))
    return false;
  structdb_words_add_vector(words, inputs->flags);
  for (char **path = inputs->paths; *path; path++) {
    g_autoptr(GPtrArray) files = structdb_words_new();
    if (!structdb_files_find(*path,
                             inputs->no_headers ? structdb_file_is_source : is_source_or_header,
                             files, error))
      return false;
    bool in_folder = g_file_test(*path, G_FILE_TEST_IS_DIR);
    for (size_t i = 0; i < files->len; i++) {
      structdb_unit *unit = add_unit(units, words, ".", files->pdata[i]);
      if (unit)
        unit->is_spare = in_folder && structdb_file_is_header(unit->path);
      else if (!structdb_file_is_assembly(files->pdata[i]))
        return structdb_fail(error,
                             "%s is not named as a C, C++ or Objective-C file; give a "
                             "compile_commands.json with -p, or a language with '-- -x c'",
                             (char *)files->pdata[i]);
    }
  }
  return true;
}

static void narrow(char **ancestor, const char *folder) {
  if (!*ancestor)
    *ancestor = g_strdup(folder);
  while (!structdb_path_is_within(folder, *ancestor)) {
    char *parent = g_path_get_dirname(*ancestor);
    g_free(*ancestor);
    *ancestor = parent;
  }
}

/* Depends on where the sources are, and not on where the tree or its build folder lies. */
static char *default_root(const GPtrArray *units, const structdb_inputs *inputs) {
  g_autofree char *ancestor = NULL;
  for (size_t i = 0; i < units->len; i++) {
    const structdb_unit *unit = units->pdata[i];
    const char *start = unit->invocation ? unit->invocation->folder : NULL;
    bool start_matters = inputs->commands || !g_path_is_absolute(unit->written);
    bool from_start = start && start_matters && structdb_path_is_within(unit->path, start);
    g_autofree char *folder = from_start ? g_strdup(start) : g_path_get_dirname(unit->path);
    narrow(&ancestor, folder);
  }
  return structdb_path_project_root(ancestor ? ancestor : ".");
}

static bool makes_object(const structdb_unit *unit, char *const *patterns) {
  if (!patterns || !unit->invocation)
    return true;
  const char *output = unit->invocation->output;
  g_autofree char *path = output ? structdb_path_resolve(output, unit->invocation->folder) : NULL;
  return path && structdb_path_matches(path, patterns, "/");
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
                               GError **error) {
  g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func(free_unit);
  if (inputs->commands ? !add_commands(units, inputs, error)
                       : !add_paths(units, inputs, clang, error))
    return NULL;
  if (inputs->root && !g_file_test(inputs->root, G_FILE_TEST_IS_DIR)) {
    structdb_error_set(error, "the root %s is not a folder", inputs->root);
    return NULL;
  }
  *root = inputs->root ? structdb_path_resolve(inputs->root, NULL) : default_root(units, inputs);
  bool had_some = units->len;
  filter(units, inputs, *root);
  if (units->len)
    return g_steal_pointer(&units);
  structdb_error_set(error, had_some ? "the path filters leave no unit to read"
                                     : "the inputs hold no C, C++ or Objective-C unit");
  return NULL;
}
