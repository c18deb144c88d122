#include "frontend/toolchain/commands_file.h"

#include "host/json.h"
#include "host/path.h"
#include "host/process.h"
#include <string.h>

static void free_command(void *pointer) {
  structdb_compile_command *command = pointer;
  g_free(command->directory);
  g_free(command->file);
  g_free(command->output);
  g_ptr_array_unref(command->arguments);
  g_free(command);
}

GPtrArray *structdb_commands_new(void) {
  return g_ptr_array_new_with_free_func(free_command);
}

structdb_compile_command *structdb_commands_add(GPtrArray *commands, const char *directory,
                                                const char *file, const char *output) {
  structdb_compile_command *command = g_new0(structdb_compile_command, 1);
  command->directory = g_strdup(directory);
  command->file = g_strdup(file);
  command->output = g_strdup(output);
  command->arguments = structdb_words_new();
  g_ptr_array_add(commands, command);
  return command;
}

bool structdb_command_is_internal(const GPtrArray *words) {
  return words->len > 1 && !strcmp(words->pdata[1], "-cc1");
}

static bool names_something(const char *word, const char *folder) {
  g_autoptr(GRegex) flag = g_regex_new(
      "^(@|-[IB]|-i(system|quote|dirafter|nclude|macros)|--?[a-z-]+=)", G_REGEX_RAW, 0, NULL);
  g_autofree char *name = g_regex_replace_literal(flag, word, -1, 0, "", 0, NULL);
  g_autofree char *path = structdb_path_resolve(name, folder);
  return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* In a database made on Windows a backslash divides folders. It does so here too, if only then
 * does the word name something that exists. */
static const char *choose_reading(const char *as_written, const char *with_slashes,
                                  const char *folder) {
  if (!strcmp(as_written, with_slashes) || names_something(as_written, folder))
    return as_written;
  return names_something(with_slashes, folder) ? with_slashes : as_written;
}

static char *mend_word(const char *word, const char *folder) {
  g_autofree char *with_slashes = g_strdelimit(g_strdup(word), "\\", '/');
  return g_strdup(choose_reading(word, with_slashes, folder));
}

/* A shell would drop the backslash of -Iboard\rev2, so the line is also read with slashes. */
static bool split_command(const char *line, const char *folder, GPtrArray *words, GError **error) {
  g_autofree char *with_slashes = g_strdup(line);
  for (char *at = with_slashes; (at = strchr(at, '\\')); at += at[1] ? 2 : 1)
    if (g_ascii_isalnum(at[1]) || at[1] == '_' || at[1] == '.')
      *at = '/';
  g_auto(GStrv) parsed = NULL;
  g_auto(GStrv) others = NULL;
  if (!g_shell_parse_argv(line, NULL, &parsed, error) ||
      !g_shell_parse_argv(with_slashes, NULL, &others, error))
    return false;
  for (size_t i = 0; parsed[i] && others[i]; i++)
    g_ptr_array_add(words, mend_word(choose_reading(parsed[i], others[i], folder), folder));
  return true;
}

static bool read_words(const json_t *entry, const char *folder, GPtrArray *words, GError **error) {
  const json_t *arguments = json_object_get(entry, "arguments");
  for (size_t i = 0; i < json_array_size(arguments); i++) {
    if (!json_is_string(json_array_get(arguments, i)))
      return structdb_fail(error, "an argument is not a string");
    g_ptr_array_add(words, mend_word(json_string_value(json_array_get(arguments, i)), folder));
  }
  if (words->len)
    return true;
  const char *command = structdb_json_text(entry, "command");
  if (!command)
    return structdb_fail(error, "it has neither \"arguments\" nor \"command\"");
  return split_command(command, folder, words, error);
}

static bool read_entry(const json_t *entry, const char *base, GPtrArray *commands, GError **error) {
  const char *file = structdb_json_text(entry, "file");
  const char *directory = structdb_json_text(entry, "directory");
  if (!file || !directory)
    return structdb_fail(error, "it lacks \"file\" or \"directory\"");
  g_autofree char *mended_directory = mend_word(directory, base);
  g_autofree char *folder = structdb_path_resolve(mended_directory, base);
  g_autofree char *mended_file = mend_word(file, folder);
  structdb_compile_command *command =
      structdb_commands_add(commands, folder, mended_file, structdb_json_text(entry, "output"));
  command->output_was_removed = json_is_false(json_object_get(entry, "output-was-kept"));
  return read_words(entry, folder, command->arguments, error);
}

GPtrArray *structdb_commands_read(const char *path, GError **error) {
  g_autoptr(json_t) entries = structdb_json_read(path, error);
  if (!entries)
    return NULL;
  if (!json_is_array(entries)) {
    structdb_error_set(error, "%s is not a compilation database: it is not a JSON list", path);
    return NULL;
  }
  g_autofree char *base = g_path_get_dirname(path);
  g_autoptr(GPtrArray) commands = structdb_commands_new();
  for (size_t i = 0; i < json_array_size(entries); i++) {
    if (!read_entry(json_array_get(entries, i), base, commands, error)) {
      g_prefix_error(error, "%s: entry %zu: ", path, i + 1);
      return NULL;
    }
  }
  return g_steal_pointer(&commands);
}

bool structdb_commands_write(const GPtrArray *commands, const char *path, GError **error) {
  g_autoptr(json_t) entries = json_array();
  for (size_t i = 0; i < commands->len; i++) {
    const structdb_compile_command *command = commands->pdata[i];
    json_t *arguments = json_array();
    for (size_t n = 0; n < command->arguments->len; n++)
      json_array_append_new(arguments, json_string(command->arguments->pdata[n]));
    json_array_append_new(entries,
                          json_pack("{ss ss ss sb so}", "directory", command->directory, "file",
                                    command->file, "output", command->output, "output-was-kept",
                                    !command->output_was_removed, "arguments", arguments));
  }
  return structdb_json_write(entries, path, error);
}
