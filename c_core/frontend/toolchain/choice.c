#include "frontend/toolchain/choice.h"

#include "frontend/toolchain/entries.h"
#include "frontend/toolchain/flag_table.h"
#include "frontend/toolchain/probe.h"
#include "frontend/toolchain/scan_build.h"
#include "frontend/toolchain/search.h"
#include "host/path.h"
#include "host/process.h"
#include "library/model/triple.h"

#include <string.h>

/* The analyzer refuses an equals sign in an option's value, so -mcpu:cortex-m4 stands for one. */
static bool split_option(const char *option, GPtrArray *words, GError **error) {
  g_auto(GStrv) parsed = NULL;
  if (!g_shell_parse_argv(option, NULL, &parsed, error))
    return false;
  for (char **word = parsed; *word; word++) {
    char *sign = strpbrk(*word, ":=");
    if (sign && **word == '-')
      *sign = '=';
  }
  structdb_words_add_vector(words, parsed);
  return true;
}

static void add_machine_flags(GPtrArray *flags, const structdb_clang_settings *settings) {
  g_autofree char *architecture = structdb_triple_architecture(settings->triple);
  if (!strcmp(architecture, "avr") && *settings->cpu)
    g_ptr_array_add(flags, g_strconcat("-mmcu=", settings->cpu, NULL));
  if (!strcmp(architecture, "arm") && strstr(settings->cpu, "cortex")) {
    g_ptr_array_add(flags, g_strconcat("-mcpu=", settings->cpu, NULL));
    if (g_str_has_prefix(settings->triple, "thumb"))
      structdb_words_add(flags, "-mthumb", NULL);
  }
  if (!strcmp(settings->abi, "aapcs-linux"))
    structdb_words_add(flags, "-mabi=aapcs-linux", NULL);
}

/* A compiler that is named alone gets what Clang was told, unless its own flags speak of that. */
static void add_clangs_flags(GPtrArray *flags, const structdb_clang_settings *settings) {
  if (!structdb_flags_last(flags, "-m*", NULL))
    add_machine_flags(flags, settings);
  if (settings->pack_bytes && !structdb_flags_last(flags, "-f*pack-struct*", NULL))
    g_ptr_array_add(flags, g_strdup_printf("-fpack-struct=%u", settings->pack_bytes));
  if (settings->short_enums && !structdb_flags_last(flags, "-f*short-enums", NULL))
    structdb_words_add(flags, "-fshort-enums", NULL);
}

/* Relative paths stay so where they can, since they are what __FILE__ and messages show. */
static void add_path(GPtrArray *list, const char *flag, const char *path, const char *folder) {
  g_autofree char *here = structdb_path_resolve(".", NULL);
  g_autofree char *whole = g_canonicalize_filename(path, folder);
  bool needs_folder = strcmp(here, folder) != 0 && g_file_test(whole, G_FILE_TEST_EXISTS);
  structdb_words_add(list, flag, needs_folder ? whole : path, NULL);
}

static void sort_macros(structdb_compiler_choice *choice, const structdb_compilation *compilation) {
  const GPtrArray *macros = compilation->macros;
  for (size_t i = 0; i < macros->len; i += 2) {
    const char *flag = macros->pdata[i];
    if (!strcmp(flag, "-D") || !strcmp(flag, "-U"))
      structdb_append_directive(choice->directives, flag, macros->pdata[i + 1]);
    else
      add_path(choice->forced_files, flag, macros->pdata[i + 1], compilation->invocation->folder);
  }
}

static bool probe(structdb_compiler_choice *choice, const structdb_invocation *invocation,
                  const char *language, GError **error) {
  g_autoptr(structdb_compilation) compilation =
      structdb_compilation_resolve(invocation, language, error);
  if (!compilation)
    return false;
  if (!compilation->is_preprocessed)
    sort_macros(choice, compilation);
  choice->profile = structdb_profile_probe(compilation, error);
  g_autoptr(GPtrArray) folders = structdb_words_new();
  if (!choice->profile || !structdb_search_learn(choice->profile, compilation, folders, error))
    return false;
  for (size_t i = 0; i < folders->len; i += 2)
    add_path(choice->folders, folders->pdata[i], folders->pdata[i + 1],
             compilation->invocation->folder);
  return true;
}

static bool is_this_clang(const GPtrArray *words) {
  return words->len == 1 && !strcmp(words->pdata[0], "clang");
}

static bool use_named(structdb_compiler_choice *choice, const GPtrArray *words,
                      const structdb_clang_settings *settings, GError **error) {
  if (is_this_clang(words))
    return true;
  g_autoptr(structdb_invocation) invocation = structdb_invocation_parse(words, ".", error);
  if (!invocation)
    return false;
  add_clangs_flags(invocation->flags, settings);
  return probe(choice, invocation, settings->language, error);
}

/* The option's `words`, if there are any, replace the build's compiler, but not its flags. */
static bool use_scan_builds(structdb_compiler_choice *choice, GPtrArray *words, GPtrArray *built,
                            const char *language, GError **error) {
  if (words->len)
    g_ptr_array_remove_index(built, 0);
  structdb_words_extend(words, built);
  choice->replaces_clangs_flags = true;
  g_autoptr(structdb_invocation) invocation = structdb_invocation_parse(words, ".", error);
  return invocation && probe(choice, invocation, language, error);
}

static char *describe(const structdb_invocation *invocation) {
  GString *text = g_string_new(invocation->compiler);
  structdb_words_append_to(text, invocation->flags);
  return g_string_free(text, FALSE);
}

static bool use_entries(structdb_compiler_choice *choice, const GPtrArray *commands,
                        const char *language, GError **error) {
  g_autoptr(GHashTable) ways = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (size_t i = 0; i < commands->len; i++) {
    const structdb_compile_command *command = commands->pdata[i];
    g_autoptr(structdb_invocation) invocation =
        structdb_invocation_parse(command->arguments, command->directory, error);
    if (!invocation || (i == 0 && !probe(choice, invocation, language, error)))
      return false;
    g_hash_table_add(ways, describe(invocation));
  }
  if (g_hash_table_size(ways) > 1) {
    g_free(choice->profile->doubt);
    choice->profile->doubt =
        g_strdup("compile_commands.json builds its unit in several ways; choose one with the "
                 "option Compiler, or use 'structdb scan', which reads them all");
  }
  return true;
}

bool structdb_compiler_choose(structdb_compiler_choice *choice,
                              const structdb_clang_settings *settings, GError **error) {
  *choice = (structdb_compiler_choice){.is_known = true,
                                       .folders = structdb_words_new(),
                                       .forced_files = structdb_words_new(),
                                       .directives = g_string_new(NULL)};
  g_autoptr(GPtrArray) words = structdb_words_new();
  if (*settings->option && !split_option(settings->option, words, error))
    return false;
  g_autoptr(GPtrArray) built = is_this_clang(words) ? NULL : structdb_scan_build_command();
  if (built)
    return use_scan_builds(choice, words, built, settings->language, error);
  if (words->len)
    return use_named(choice, words, settings, error);

  g_autoptr(GHashTable) entries = structdb_entries_create();
  g_autofree char *source = structdb_path_resolve(settings->source, NULL);
  g_autoptr(GPtrArray) commands = structdb_entries_find(entries, source, error);
  if (!commands)
    return false;
  if (commands->len)
    return use_entries(choice, commands, settings->language, error);
  choice->is_known = settings->configured != NULL;
  return !choice->is_known || use_named(choice, settings->configured, settings, error);
}

void structdb_compiler_choice_deinit(structdb_compiler_choice *choice) {
  g_clear_pointer(&choice->profile, structdb_profile_free);
  g_clear_pointer(&choice->folders, g_ptr_array_unref);
  g_clear_pointer(&choice->forced_files, g_ptr_array_unref);
  g_string_free(choice->directives, TRUE);
}
