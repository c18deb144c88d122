#include "tools/scan/commands_file.h"

#include "host/process.h"
#include "tools/json/json.h"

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

static bool read_words(const json_t *entry, GPtrArray *words, GError **error) {
  const json_t *arguments = json_object_get(entry, "arguments");
  for (size_t i = 0; i < json_array_size(arguments); i++) {
    if (!json_is_string(json_array_get(arguments, i)))
      return structdb_fail(error, "an argument is not a string");
    structdb_words_add(words, json_string_value(json_array_get(arguments, i)), NULL);
  }
  if (words->len)
    return true;
  const char *command = structdb_json_text(entry, "command");
  g_auto(GStrv) parsed = NULL;
  if (!command)
    return structdb_fail(error, "it has neither \"arguments\" nor \"command\"");
  if (!g_shell_parse_argv(command, NULL, &parsed, error))
    return false;
  structdb_words_add_vector(words, parsed);
  return true;
}

static bool read_entry(const json_t *entry, GPtrArray *commands, GError **error) {
  const char *file = structdb_json_text(entry, "file");
  const char *directory = structdb_json_text(entry, "directory");
  if (!file || !directory)
    return structdb_fail(error, "it lacks \"file\" or \"directory\"");
  structdb_compile_command *command =
      structdb_commands_add(commands, directory, file, structdb_json_text(entry, "output"));
  command->output_was_removed = json_is_false(json_object_get(entry, "output-was-kept"));
  return read_words(entry, command->arguments, error);
}

GPtrArray *structdb_commands_read(const char *path, GError **error) {
  g_autoptr(json_t) entries = structdb_json_read(path, error);
  if (!entries)
    return NULL;
  if (!json_is_array(entries)) {
    structdb_error_set(error, "%s is not a compilation database: it is not a JSON list", path);
    return NULL;
  }
  g_autoptr(GPtrArray) commands = structdb_commands_new();
  for (size_t i = 0; i < json_array_size(entries); i++) {
    if (!read_entry(json_array_get(entries, i), commands, error)) {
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
