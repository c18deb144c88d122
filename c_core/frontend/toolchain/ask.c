#include "frontend/toolchain/ask.h"

#include "frontend/toolchain/compilation.h"
#include "frontend/toolchain/flag_table.h"
#include "host/files.h"
#include "host/process.h"

#include <string.h>

static bool is_clang(const structdb_profile *profile) {
  return !strcmp(profile->program->pdata[profile->program->len - 1], "-cc1");
}

static GPtrArray *make_command(const structdb_profile *profile, const structdb_question *question,
                               const char *source) {
  GPtrArray *command = structdb_words_new();
  structdb_words_extend(command, profile->program);
  if (!question->compiles)
    structdb_words_add(command, "-E", NULL);
  structdb_words_add_vector(command, (char *const *)question->more_flags);
  /* Our text is ASCII, whatever the project's is. A plugin of the build's has no business here. */
  g_autoptr(GPtrArray) flags = structdb_flags_without(
      question->flags ? question->flags : profile->flags, "^-f(plugin|(input|exec)-charset=)");
  structdb_words_extend(command, flags);
  if (!is_clang(profile))
    structdb_words_add(command, "-quiet", "-dumpbase", source, NULL);
  else if (question->compiles)
    structdb_words_add(command, "-S", NULL);
  structdb_words_add(command, "-w", "-o", "-", source, NULL);
  return command;
}

char *structdb_profile_ask(const structdb_profile *profile, const structdb_question *question,
                           char **messages, GError **error) {
  g_autofree char *scratch = g_dir_make_tmp("structdb-probe-XXXXXX", error);
  if (!scratch)
    return NULL;
  g_autofree char *source = g_build_filename(scratch, "probe", NULL);
  g_autoptr(GPtrArray) command = make_command(profile, question, source);
  g_autofree char *out = NULL;
  g_autofree char *err = NULL;
  g_autoptr(GError) failure = NULL;
  if (g_file_set_contents_full(source, question->source, -1, 0, 0600, &failure))
    structdb_process_run_with(command, question->folder, profile->environment, &out, &err,
                              &failure);
  structdb_folder_prune(scratch, 0);
  if (failure) {
    structdb_compiler_failed(command->pdata[0], err, failure, error);
    return NULL;
  }
  if (messages)
    *messages = g_steal_pointer(&err);
  return g_steal_pointer(&out);
}
