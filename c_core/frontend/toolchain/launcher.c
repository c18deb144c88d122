#include "frontend/toolchain/launcher.h"

#include "host/path.h"
#include "host/process.h"

#include <string.h>

static bool is_program(const char *word, const char *name) {
  g_autofree char *own_name = g_path_get_basename(word);
  return !strcmp(own_name, name);
}

bool structdb_is_launcher(const char *word) {
  static const char *const launchers[] = {"ccache", "sccache",    "distcc",
                                          "icecc",  "buildcache", NULL};
  g_autofree char *name = g_path_get_basename(word);
  return g_strv_contains(launchers, name);
}

static bool is_assignment(const char *word) {
  size_t name_bytes = strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
  return name_bytes && word[name_bytes] == '=';
}

/* If the option stands at `*words`, returns its value and moves to the word that holds it. */
static const char *take_value(char *const **words, const char *short_name, const char *long_name) {
  const char *word = **words;
  if (!strcmp(word, short_name) || !strcmp(word, long_name))
    return (*words)[1] ? *++*words : NULL;
  if (g_str_has_prefix(word, long_name) && word[strlen(long_name)] == '=')
    return word + strlen(long_name) + 1;
  return g_str_has_prefix(word, short_name) ? word + strlen(short_name) : NULL;
}

/* Passes over the options of `env`, or of CMake's. */
static char *const *skip_env_options(char *const *words, GPtrArray *changes, char **folder) {
  static const char *const clearing[] = {"-", "-i", "--ignore-environment", NULL};
  for (; *words && (**words == '-' || is_assignment(*words)); words++) {
    const char *removed = take_value(&words, "-u", "--unset");
    const char *entered = removed ? NULL : take_value(&words, "-C", "--chdir");
    if (entered) {
      g_autofree char *outer = *folder;
      *folder = structdb_path_resolve(entered, outer);
    } else if (removed || is_assignment(*words)) {
      structdb_words_add(changes, removed ? removed : *words, NULL);
    } else if (g_strv_contains(clearing, *words)) {
      structdb_words_add(changes, "", NULL);
    } else if (strcmp(*words, "--") != 0) {
      break;
    }
  }
  return words;
}

static bool is_cmake_env(char *const *words) {
  return is_program(words[0], "cmake") && !g_strcmp0(words[1], "-E") && !g_strcmp0(words[2], "env");
}

char *const *structdb_launchers_skip(char *const *words, GPtrArray *changes, char **folder) {
  while (*words) {
    if (is_assignment(*words))
      structdb_words_add(changes, *words++, NULL);
    else if (is_program(*words, "env"))
      words = skip_env_options(words + 1, changes, folder);
    else if (is_cmake_env(words))
      words = skip_env_options(words + 3, changes, folder);
    else if (structdb_is_launcher(*words))
      words++;
    else
      break;
  }
  return words;
}
