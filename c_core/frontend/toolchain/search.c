#include "frontend/toolchain/search.h"

#include "frontend/toolchain/ask.h"
#include "host/path.h"
#include "host/process.h"

#include <string.h>

/* The list does not say where the system folders begin, so a folder with no headers leads them. */
#define DIVIDER "/dev"

typedef enum section { OUTSIDE, QUOTED, OWN, SYSTEM } section;

static void add_folder(structdb_profile *profile, const char *from, section where, char *folder,
                       GPtrArray *flags) {
  static const char framework[] = " (framework directory)";
  bool is_framework = g_str_has_suffix(folder, framework);
  if (is_framework)
    folder[strlen(folder) - strlen(framework)] = '\0';
  /* Clang would take a leading equals sign for the system root once more. */
  g_autofree char *safe = g_strconcat(*folder == '=' ? "./" : "", folder, NULL);
  if (is_framework)
    structdb_words_add(flags, where == SYSTEM ? "-iframework" : "-F", safe, NULL);
  else if (where == SYSTEM)
    g_ptr_array_add(profile->folders, structdb_path_resolve(folder, from));
  else
    structdb_words_add(flags, where == QUOTED ? "-iquote" : "-I", safe, NULL);
}

bool structdb_search_learn(structdb_profile *profile, const structdb_compilation *compilation,
                           GPtrArray *flags, GError **error) {
  g_autoptr(GPtrArray) asked = structdb_words_new();
  structdb_words_extend(asked, compilation->search);
  if (compilation->is_clang)
    structdb_words_add(asked, "-x", compilation->language, NULL);
  structdb_question question = {.folder = compilation->folder,
                                .flags = asked,
                                .source = "",
                                .more_flags =
                                    (const char *const[]){"-v", "-isystem", DIVIDER, NULL}};
  g_autofree char *listing = NULL;
  g_autofree char *out = structdb_profile_ask(profile, &question, &listing, error);
  if (!out)
    return false;
  g_ptr_array_set_size(profile->folders, 0);
  g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
  section where = OUTSIDE;
  for (char **line = lines; *line; line++) {
    if (g_str_has_prefix(*line, "#include "))
      where = (*line)[strlen("#include ")] == '"' ? QUOTED : OWN;
    else if (**line != ' ')
      where = OUTSIDE;
    else if (!strcmp(*line + 1, DIVIDER))
      where = SYSTEM;
    else if (where != OUTSIDE)
      add_folder(profile, compilation->folder, where, *line + 1, flags);
  }
  return true;
}
