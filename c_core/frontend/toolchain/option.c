#include "frontend/toolchain/option.h"

#include "frontend/toolchain/probe.h"
#include "frontend/toolchain/search.h"
#include "host/process.h"
#include "library/model/triple.h"

#include <string.h>

static void add_layout_flags(GString *line, const char *command,
                             const structdb_clang_settings *settings) {
  if (settings->pack_bytes && !strstr(command, "pack-struct"))
    g_string_append_printf(line, " -fpack-struct=%u", settings->pack_bytes);
  if (settings->short_enums && !strstr(command, "short-enums"))
    g_string_append(line, " -fshort-enums");
}

static void add_machine_flags(GString *line, const structdb_clang_settings *settings) {
  g_autofree char *architecture = structdb_triple_architecture(settings->triple);
  if (!strcmp(architecture, "avr") && *settings->cpu)
    g_string_append_printf(line, " -mmcu=%s", settings->cpu);
  if (!strcmp(architecture, "arm") && strstr(settings->cpu, "cortex"))
    g_string_append_printf(line, " -mcpu=%s%s", settings->cpu,
                           g_str_has_prefix(settings->triple, "thumb") ? " -mthumb" : "");
  if (!strcmp(settings->abi, "aapcs-linux"))
    g_string_append(line, " -mabi=aapcs-linux");
}

/* The analyzer refuses an equals sign in an option's value, so -mcpu:cortex-m4 stands for one. */
static void restore_equals_signs(char **words) {
  for (; *words; words++) {
    char *sign = strpbrk(*words, ":=");
    if (sign && **words == '-')
      *sign = '=';
  }
}

/* Clang's own command line gives the project's macros and folders. The definitions here are those
 * of the compiler's spec files, such as the name of the processor. */
static void predefine(structdb_compilation *compilation) {
  const GPtrArray *macros = compilation->macros;
  for (size_t i = 0; i < macros->len; i += 2)
    if (!strcmp(macros->pdata[i], "-D") || !strcmp(macros->pdata[i], "-U"))
      structdb_words_add(compilation->machine, macros->pdata[i], macros->pdata[i + 1], NULL);
}

static structdb_profile *probe(const structdb_invocation *invocation, const char *language,
                               GError **error) {
  g_autoptr(structdb_compilation) compilation =
      structdb_compilation_resolve(invocation, language, error);
  if (!compilation)
    return NULL;
  if (!compilation->is_clang &&
      !structdb_driver_environment(invocation, compilation->environment, error))
    return NULL;
  predefine(compilation);
  g_autoptr(structdb_profile) profile = structdb_profile_probe(compilation, error);
  g_autoptr(GPtrArray) own_folders = structdb_words_new();
  if (!profile || !structdb_search_learn(profile, compilation, own_folders, error))
    return NULL;
  return g_steal_pointer(&profile);
}

structdb_profile *structdb_option_probe(const char *command,
                                        const structdb_clang_settings *settings, GError **error) {
  g_autoptr(GString) line = g_string_new(command);
  add_layout_flags(line, command, settings);
  bool may_name_machine = strstr(command, " -m") || strchr(command, '@');
  if (!may_name_machine)
    add_machine_flags(line, settings);
  g_auto(GStrv) words = NULL;
  if (!g_shell_parse_argv(line->str, NULL, &words, error))
    return NULL;
  restore_equals_signs(words);
  g_autoptr(structdb_invocation) invocation = structdb_invocation_parse(words, ".", error);
  return invocation ? probe(invocation, settings->language, error) : NULL;
}
