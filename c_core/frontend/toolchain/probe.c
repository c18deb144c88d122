#include "frontend/toolchain/probe.h"

#include "frontend/toolchain/ask.h"
#include "frontend/toolchain/canaries.h"
#include "frontend/toolchain/features.h"
#include "frontend/toolchain/flag_table.h"
#include "frontend/toolchain/harmless.h"
#include "frontend/toolchain/search.h"
#include "host/process.h"

#include <string.h>

/* Of the output of -dD, the definitions that still stand at its end. */
static char *standing_macros(const char *output) {
  g_autofree char *valid = g_utf8_make_valid(output, -1);
  g_auto(GStrv) lines = g_strsplit(valid, "\n", -1);
  GString *macros = g_string_new(NULL);
  for (char **line = lines; *line; line++) {
    if (g_str_has_prefix(*line, "#define "))
      g_string_append_c(g_string_append(macros, *line), '\n');
    if (!g_str_has_prefix(*line, "#undef "))
      continue;
    g_autofree char *start = g_strdup_printf("#define %s ", *line + strlen("#undef "));
    for (const char *found; (found = strstr(macros->str, start));)
      g_string_erase(macros, found - macros->str, (gssize)strcspn(found, "\n") + 1);
  }
  return g_string_free(macros, FALSE);
}

static char *ask_macros(structdb_profile *profile, const GPtrArray *flags, const char *folder,
                        GError **error) {
  g_autoptr(GString) source = g_string_new(NULL);
  structdb_features_append_questions(source);
  structdb_question question = {folder, flags, source->str,
                                (const char *const[]){"-dD", "-v", NULL}, false};
  g_autofree char *listing = NULL;
  g_autofree char *output = structdb_profile_ask(profile, &question, &listing, error);
  if (!output)
    return NULL;
  structdb_search_read_toolchain_folders(profile, listing, folder);
  structdb_profile_read_facts(profile, output);
  return standing_macros(output);
}

static bool ask_preprocessor(structdb_profile *profile, const char *folder, GError **error) {
  g_autoptr(GPtrArray) flags = structdb_flags_without(profile->flags, "^-(undef|traditional)");
  profile->macros = ask_macros(profile, flags, folder, error);
  if (!profile->macros)
    return false;
  if (profile->is_preprocessed)
    profile->visible_macros = g_strdup("");
  else if (flags->len == profile->flags->len)
    profile->visible_macros = g_strdup(profile->macros);
  else
    profile->visible_macros = ask_macros(profile, NULL, folder, error);
  return profile->visible_macros != NULL;
}

static bool compile(structdb_profile *profile, const char *folder, const GPtrArray *flags,
                    const char *source, GError **error) {
  structdb_question question = {
      .folder = folder, .flags = flags, .source = source, .compiles = true};
  g_autofree char *assembly = structdb_profile_ask(profile, &question, NULL, error);
  if (assembly)
    structdb_profile_read_facts(profile, assembly);
  return assembly != NULL;
}

static bool ask_compiler(structdb_profile *profile, const char *folder, GError **error) {
  g_autoptr(GPtrArray) unpacked =
      structdb_flags_without(profile->flags, "^-(undef|traditional|fpack-struct)");
  g_autofree char *source = structdb_canaries_source(profile);
  if (!compile(profile, folder, unpacked, source, error))
    return false;
  if (!structdb_profile_fact(profile, "size_char"))
    return structdb_fail(error, "cannot read the assembly that %s writes",
                         (char *)profile->program->pdata[0]);
  if (!structdb_profile_flag(profile, "-fpack-struct*", NULL) ||
      structdb_profile_macro(profile, "__clang__"))
    return true;
  g_autofree char *pack_source = structdb_canaries_pack_source(profile);
  return compile(profile, folder, NULL, pack_source, error);
}

static bool check_bytes(const structdb_profile *profile, GError **error) {
  g_autofree char *order = structdb_profile_macro_text(profile, "__BYTE_ORDER__");
  if (structdb_profile_macro(profile, "__CHAR_BIT__") != 8)
    return structdb_fail(error,
                         "%s has bytes that are not 8 bits wide, which StructDB cannot model",
                         profile->target);
  if (!g_strcmp0(order, "__ORDER_PDP_ENDIAN__"))
    return structdb_fail(error, "%s has a mixed byte order, which StructDB cannot model",
                         profile->target);
  return true;
}

structdb_profile *structdb_profile_probe(const structdb_compilation *compilation, GError **error) {
  const structdb_invocation *invocation = compilation->invocation;
  g_autoptr(structdb_profile) profile = structdb_profile_create();
  profile->target = g_strdup(compilation->target);
  profile->is_preprocessed = compilation->is_preprocessed;
  structdb_words_extend(profile->program, compilation->program);
  structdb_words_extend(profile->environment, invocation->environment);
  structdb_words_extend(profile->flags, compilation->machine);
  if (compilation->is_clang)
    structdb_words_add(profile->flags, "-x", compilation->language, NULL);
  else if (!structdb_driver_environment(invocation, profile->environment, error))
    return NULL;
  if (!ask_preprocessor(profile, invocation->folder, error) || !check_bytes(profile, error))
    return NULL;
  if (!ask_compiler(profile, invocation->folder, error))
    return NULL;
  const char *unmodelled = structdb_canaries_doubt(profile);
  profile->doubt = unmodelled ? g_strdup(unmodelled) : structdb_flags_doubt(profile);
  return g_steal_pointer(&profile);
}
