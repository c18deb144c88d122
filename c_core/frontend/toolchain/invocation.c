#include "frontend/toolchain/invocation.h"

#include "host/glob.h"
#include "host/path.h"
#include "host/process.h"
#include "host/source_names.h"
#include "host/text_file.h"
#include "library/base/text.h"

#include <string.h>

enum { MAX_RESPONSE_FILES = 256 };

typedef enum effect { DROP, PREPROCESSOR, MACHINE, MACHINE_PATH, LANGUAGE, OUTPUT, STOP } effect;
typedef enum shape { EXACT, PREFIX, VALUE /* joined or in the next word */, NEXT } shape;

typedef struct flag {
  const char *name;
  shape shape;
  effect effect;
} flag;

/* The first match wins. A flag that is not here goes to the real compiler. */
/* clang-format off */
static const flag flags[] = {
    {"-include-pch", NEXT, DROP},
    {"-D", VALUE, PREPROCESSOR}, {"-U", VALUE, PREPROCESSOR}, {"-I", VALUE, PREPROCESSOR},
    {"-include", VALUE, PREPROCESSOR}, {"-imacros", VALUE, PREPROCESSOR},
    {"-isystem", VALUE, PREPROCESSOR}, {"-iquote", VALUE, PREPROCESSOR},
    {"-idirafter", VALUE, PREPROCESSOR}, {"-iprefix", VALUE, PREPROCESSOR},
    {"-iwithprefixbefore", VALUE, PREPROCESSOR}, {"-iwithprefix", VALUE, PREPROCESSOR},
    {"-F", VALUE, PREPROCESSOR},
    {"--specs", VALUE, MACHINE_PATH}, {"-specs", VALUE, MACHINE_PATH},
    {"--sysroot", VALUE, MACHINE_PATH}, {"-isysroot", VALUE, MACHINE_PATH},
    {"-B", VALUE, MACHINE_PATH},
    {"-target", NEXT, MACHINE}, {"-arch", NEXT, MACHINE}, {"-Xclang", NEXT, MACHINE},
    {"--config", NEXT, MACHINE}, {"-imultilib", NEXT, MACHINE},
    {"-x", VALUE, LANGUAGE}, {"-o", VALUE, OUTPUT},
    {"-E", EXACT, STOP}, {"-M", EXACT, STOP}, {"-MM", EXACT, STOP}, {"-fsyntax-only", EXACT, STOP},
    {"-MF", VALUE, DROP}, {"-MT", VALUE, DROP}, {"-MQ", VALUE, DROP}, {"-MJ", VALUE, DROP},
    {"-Xassembler", NEXT, DROP}, {"-Xlinker", NEXT, DROP}, {"-mllvm", NEXT, DROP},
    {"-aux-info", NEXT, DROP}, {"-dumpdir", NEXT, DROP}, {"-dumpbase", NEXT, DROP},
    {"-dumpbase-ext", NEXT, DROP}, {"-framework", NEXT, DROP}, {"-u", NEXT, DROP},
    {"-e", NEXT, DROP}, {"-z", NEXT, DROP}, {"--param", VALUE, DROP},
    {"-L", VALUE, DROP}, {"-l", VALUE, DROP}, {"-T", VALUE, DROP},
    {"-c", EXACT, DROP}, {"-S", EXACT, DROP}, {"-w", EXACT, DROP}, {"-v", EXACT, DROP},
    {"-H", EXACT, DROP}, {"-pipe", EXACT, DROP}, {"--coverage", EXACT, DROP}, {"--", EXACT, DROP},
    {"-M", PREFIX, DROP}, {"-W", PREFIX, DROP}, {"-g", PREFIX, DROP}, {"-pedantic", PREFIX, DROP},
    {"-save-temps", PREFIX, DROP}, {"--save-temps", PREFIX, DROP}, {"-flto", PREFIX, DROP},
    {"-fdump-", PREFIX, DROP}, {"-fdiagnostics-", PREFIX, DROP}, {"-fplugin", PREFIX, DROP},
    {"-fprofile-", PREFIX, DROP}, {"-ftest-coverage", EXACT, DROP}, {"-fopt-info", PREFIX, DROP},
    {"-fstack-usage", EXACT, DROP}, {"-fcallgraph-info", PREFIX, DROP},
    {"-frandom-seed", PREFIX, DROP}, {"-fdebug-prefix-map", PREFIX, DROP},
    {"-ffile-prefix-map", PREFIX, DROP}, {"-fmacro-prefix-map", PREFIX, DROP},
    {"-fcolor-diagnostics", EXACT, DROP}, {"-ftime-trace", PREFIX, DROP},
};
/* clang-format on */

static bool is_one_of(const char *word, const char *const *words) {
  return word && g_strv_contains(words, word);
}

static const flag *find_flag(const char *word) {
  for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
    bool whole = flags[i].shape == EXACT || flags[i].shape == NEXT;
    if (whole ? !strcmp(word, flags[i].name) : g_str_has_prefix(word, flags[i].name))
      return &flags[i];
  }
  return NULL;
}

static bool expand(structdb_invocation *self, char *const *words, GPtrArray *out, GError **error);

static bool expand_response_file(structdb_invocation *self, const char *name, GPtrArray *out,
                                 GError **error) {
  g_autofree char *path = structdb_path_resolve(name, self->folder);
  if (++self->response_files > MAX_RESPONSE_FILES)
    return structdb_fail(error, "response file %s includes itself", path);
  g_autofree char *text = structdb_text_read(path, NULL, error);
  g_auto(GStrv) words = NULL;
  if (text && !*g_strstrip(g_strdelimit(text, "\r", ' ')))
    return true;
  if (text && g_shell_parse_argv(text, NULL, &words, error))
    return expand(self, words, out, error);
  g_prefix_error(error, "response file %s: ", name);
  return false;
}

/* Opens response files, and unwraps flags that were addressed to the preprocessor. */
static bool expand(structdb_invocation *self, char *const *words, GPtrArray *out, GError **error) {
  static const char *const wrapped[] = {"-include", "-include-pch", NULL};
  for (; *words; words++) {
    if (**words == '@') {
      if (!expand_response_file(self, *words + 1, out, error))
        return false;
    } else if (g_str_has_prefix(*words, "-Wp,")) {
      g_auto(GStrv) parts = g_strsplit(*words + 4, ",", -1);
      for (char **part = parts; *part; part++) {
        bool takes_file = is_one_of(*part, (const char *const[]){"-MD", "-MMD", NULL});
        structdb_words_add(out, takes_file ? "-MF" : *part, NULL);
      }
    } else if (!strcmp(*words, "-Xclang") && is_one_of(words[1], wrapped) && words[2] && words[3]) {
      structdb_words_add(out, words[1], words[3], NULL);
      words += 3;
    } else if (strcmp(*words, "-Xpreprocessor") != 0) {
      structdb_words_add(out, *words, NULL);
    }
  }
  return true;
}

/* An absolute path lets units in different folders share one probe. */
static void add_machine_path(structdb_invocation *self, const char *name, const char *value) {
  value += *value == '=';
  g_autofree char *path = structdb_path_resolve(value, self->folder);
  const char *separator = !strcmp(name, "-B") || !strcmp(name, "-isysroot") ? "" : "=";
  g_ptr_array_add(
      self->machine,
      g_strconcat(name, separator, g_file_test(path, G_FILE_TEST_EXISTS) ? path : value, NULL));
}

static void apply(structdb_invocation *self, const flag *known, const char *value) {
  switch (known->effect) {
  case DROP: break;
  case STOP: self->compiles = false; break;
  case MACHINE: structdb_words_add(self->machine, known->name, value, NULL); break;
  case MACHINE_PATH: add_machine_path(self, known->name, value); break;
  case PREPROCESSOR:
    /* Clang's driver would swap a plain -include for a precompiled header that lies beside it. */
    if (!strcmp(known->name, "-include"))
      structdb_words_add(self->preprocessor, "-Xclang", "-include", "-Xclang", value, NULL);
    else
      structdb_words_add(self->preprocessor, known->name, value, NULL);
    break;
  case OUTPUT:
    g_free(self->output);
    self->output = g_strdup(value);
    break;
  case LANGUAGE:
    if (self->language && self->inputs->len)
      break;
    g_free(self->language);
    self->language = strcmp(value, "none") != 0 ? g_strdup(value) : NULL;
    break;
  }
}

static bool sort_flags(structdb_invocation *self, const GPtrArray *words, GError **error) {
  for (size_t i = 0; i < words->len; i++) {
    const char *word = words->pdata[i];
    const flag *known = find_flag(word);
    if (!known) {
      structdb_words_add(word[0] == '-' && word[1] ? self->machine : self->inputs, word, NULL);
      continue;
    }
    const char *value = word + strlen(known->name);
    if (known->shape == NEXT || (known->shape == VALUE && !*value)) {
      if (++i == words->len)
        return structdb_fail(error, "the flag %s lacks its value", word);
      value = words->pdata[i];
    }
    apply(self, known, value);
  }
  return true;
}

bool structdb_is_launcher(const char *word) {
  static const char *const launchers[] = {"ccache", "sccache",    "distcc",
                                          "icecc",  "buildcache", NULL};
  g_autofree char *name = g_path_get_basename(word);
  return is_one_of(name, launchers);
}

/* Symbolic links stay as they are: a compiler's behaviour can depend on the name it is run by. */
static char *locate(const char *compiler, const char *folder) {
  char *found = strchr(compiler, '/') ? g_canonicalize_filename(compiler, folder)
                                      : g_find_program_in_path(compiler);
  return found ? found : g_strdup(compiler);
}

structdb_invocation *structdb_invocation_parse(char *const *words, const char *folder,
                                               GError **error) {
  while (*words && structdb_is_launcher(*words))
    words++;
  if (!*words) {
    structdb_error_set(error, "the command names no compiler");
    return NULL;
  }
  g_autoptr(structdb_invocation) self = g_new0(structdb_invocation, 1);
  self->folder = structdb_path_resolve(folder, NULL);
  self->compiler = locate(*words, self->folder);
  self->inputs = structdb_words_new();
  self->preprocessor = structdb_words_new();
  self->machine = structdb_words_new();
  self->compiles = true;
  g_autoptr(GPtrArray) expanded = structdb_words_new();
  if (!expand(self, words + 1, expanded, error) || !sort_flags(self, expanded, error))
    return NULL;
  return g_steal_pointer(&self);
}

void structdb_invocation_free(structdb_invocation *invocation) {
  if (!invocation)
    return;
  g_free(invocation->compiler);
  g_free(invocation->folder);
  g_free(invocation->language);
  g_free(invocation->output);
  g_ptr_array_unref(invocation->inputs);
  g_ptr_array_unref(invocation->preprocessor);
  g_ptr_array_unref(invocation->machine);
  g_free(invocation);
}

static bool asks_for_cxx(const structdb_invocation *self, const char *file) {
  g_autofree char *name = g_path_get_basename(self->compiler);
  bool cxx = strstr(name, "++") != NULL;
  for (size_t i = 0; structdb_file_is_header(file) && i < self->machine->len; i++)
    cxx |= structdb_text_matches("-std=*++*", self->machine->pdata[i]);
  return cxx;
}

const char *structdb_invocation_language(const structdb_invocation *invocation, const char *file) {
  static const char *const languages[] = {"c", "c++", "objective-c", "objective-c++"};
  if (invocation->language) {
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++) {
      g_autofree char *header = g_strconcat(languages[i], "-header", NULL);
      if (!strcmp(invocation->language, languages[i]) || !strcmp(invocation->language, header))
        return languages[i];
    }
    return NULL;
  }
  const char *language = structdb_file_language(file);
  if (!g_strcmp0(language, "c") && asks_for_cxx(invocation, file))
    return "c++";
  return language;
}
