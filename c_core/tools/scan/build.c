/* From a log of compiler runs to a compilation database that outlives incremental builds. */
#include "tools/scan/build.h"

#include "frontend/toolchain/commands_file.h"
#include "frontend/toolchain/invocation.h"
#include "host/path.h"
#include "host/process.h"
#include "host/source_names.h"
#include "tools/scan/skips.h"

#include <stdlib.h>
#include <string.h>

typedef struct command_list {
  GPtrArray *commands;
  GHashTable *latest; /* an output and its source, to the command that stands for them */
  GPtrArray *linked;  /* object files */
} command_list;

static bool exists(const char *path) {
  return path && g_file_test(path, G_FILE_TEST_EXISTS);
}

/* The command for a source and its output, with no arguments. A later one replaces an earlier. */
static structdb_compile_command *put(command_list *self, const char *folder, const char *file,
                                     const char *output) {
  g_autofree char *key = g_strjoin("\n", output, file, NULL);
  structdb_compile_command *command = g_hash_table_lookup(self->latest, key);
  if (!command) {
    command = structdb_commands_add(self->commands, folder, file, output);
    g_hash_table_insert(self->latest, g_steal_pointer(&key), command);
    return command;
  }
  g_free(command->directory);
  command->directory = g_strdup(folder);
  g_ptr_array_set_size(command->arguments, 0);
  return command;
}

static char *output_of(const structdb_invocation *run, const char *source) {
  g_autofree char *stem = structdb_path_stem(source);
  g_autofree char *implied = g_strconcat(stem, ".o", NULL);
  return structdb_path_resolve(run->output ? run->output : implied, run->folder);
}

static bool add_source(command_list *self, const structdb_invocation *run, const GPtrArray *words,
                       const char *input, GError **error) {
  g_autofree char *source = structdb_path_resolve(input, run->folder);
  g_autofree char *output = output_of(run, source);
  /* A trial compile leaves neither its source nor its result behind. */
  bool left_nothing = !exists(source) && !exists(output);
  if (left_nothing || structdb_path_is_trial(source) || structdb_path_is_trial(output))
    return true;
  bool encodable = g_utf8_validate(run->folder, -1, NULL) && g_utf8_validate(output, -1, NULL) &&
                   g_utf8_validate(input, -1, NULL);
  for (size_t i = 0; i < words->len; i++)
    encodable &= g_utf8_validate(words->pdata[i], -1, NULL) != FALSE;
  if (!encodable)
    return structdb_fail(
        error, "the command that compiled %s is not valid UTF-8, so it cannot be stored", source);
  structdb_compile_command *command = put(self, run->folder, input, output);
  structdb_words_extend(command->arguments, words);
  command->output_was_removed = !exists(output);
  return true;
}

static bool add_run(command_list *self, const char *folder, GPtrArray *words, GError **error) {
  if (structdb_command_is_internal(words))
    return true;
  g_autoptr(GError) failure = NULL;
  g_autoptr(structdb_invocation) run = structdb_invocation_parse(words, folder, &failure);
  /* Build tools delete the response file of a link as soon as it is done. */
  if (!run)
    return !g_ptr_array_find_with_equal_func(words, "-c", g_str_equal, NULL) || !exists(folder) ||
           structdb_fail(error, "a compile in %s was not analysed: %s", folder, failure->message);
  for (size_t i = 0; run->compiles && i < run->inputs->len; i++) {
    const char *input = run->inputs->pdata[i];
    bool is_compiled = structdb_invocation_language(run, input) ||
                       structdb_invocation_stated_language(run, input) ||
                       structdb_file_is_assembly(input);
    if (g_str_has_suffix(input, ".o") || g_str_has_suffix(input, ".obj"))
      g_ptr_array_add(self->linked, structdb_path_resolve(input, folder));
    else if (is_compiled && !add_source(self, run, words, input, error))
      return false;
  }
  return true;
}

static bool read_log(command_list *self, const char *path, GError **error) {
  g_autofree char *log = NULL;
  gsize size_bytes = 0;
  if (!g_file_get_contents(path, &log, &size_bytes, error))
    return false;
  for (char *at = log, *end = log + size_bytes; at < end;) {
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    for (long left = strtol(at, NULL, 10) + 2; left > 0 && at < end; left--, at += strlen(at) + 1)
      g_ptr_array_add(fields, at);
    if (fields->len < 3)
      return structdb_fail(error, "the record of the build is damaged");
    const char *folder = fields->pdata[1];
    if (!add_run(self, folder, g_ptr_array_remove_range(fields, 0, 2), error))
      return false;
  }
  return true;
}

/* An earlier unit still counts while its source and, unless the build removes it, its object do. */
static bool read_earlier(command_list *self, const char *path, GError **error) {
  g_autoptr(GPtrArray) earlier =
      exists(path) ? structdb_commands_read(path, error) : structdb_commands_new();
  if (!earlier)
    return false;
  for (size_t i = 0; i < earlier->len; i++) {
    const structdb_compile_command *old = earlier->pdata[i];
    g_autofree char *source = structdb_path_resolve(old->file, old->directory);
    bool output_stands = old->output_was_removed || exists(old->output);
    if (!old->output || !output_stands || !exists(source))
      continue;
    structdb_compile_command *command = put(self, old->directory, old->file, old->output);
    structdb_words_extend(command->arguments, old->arguments);
    command->output_was_removed = old->output_was_removed;
  }
  return true;
}

bool structdb_build_update(const char *log, const char *path, GPtrArray *unseen, GError **error) {
  g_autoptr(GPtrArray) commands = structdb_commands_new();
  g_autoptr(GHashTable) latest = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GPtrArray) linked = structdb_words_new();
  command_list self = {commands, latest, linked};
  if (!read_earlier(&self, path, error) || !read_log(&self, log, error))
    return false;
  g_autoptr(GHashTable) made = g_hash_table_new(g_str_hash, g_str_equal);
  for (size_t i = 0; i < commands->len; i++)
    g_hash_table_add(made, ((structdb_compile_command *)commands->pdata[i])->output);
  for (size_t i = 0; i < linked->len; i++) {
    const char *object = linked->pdata[i];
    if (exists(object) && !structdb_path_is_trial(object) && g_hash_table_add(made, (char *)object))
      structdb_words_add(unseen, object, NULL);
  }
  if (!commands->len)
    return structdb_fail(
        error, "the build never ran the compiler. If it was up to date, clean it first. If the "
               "compiler is "
               "statically linked or runs in a container, use 'structdb scan -p' instead");
  return structdb_commands_write(commands, path, error);
}
