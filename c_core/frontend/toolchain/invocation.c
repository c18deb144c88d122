#include "frontend/toolchain/invocation.h"

#include "frontend/toolchain/flag_table.h"
#include "frontend/toolchain/launcher.h"
#include "frontend/toolchain/response.h"
#include "host/files.h"
#include "host/glob.h"
#include "host/path.h"
#include "host/process.h"
#include "host/source_names.h"

#include <string.h>

enum {
  UNLISTED,
  KEEP,
  DROP,
  PREPROCESSOR_LIST,
  ASSEMBLER_LIST,
  FOR_PREPROCESSOR,
  FOR_ASSEMBLER,
  LANGUAGE,
  OUTPUT,
  STOP
};

/* Flags that are kept are listed only so that their values are not taken for inputs. */
static const structdb_flag_row flags[] = {
    {DROP, STRUCTDB_FLAG_NEXT,
     "-include-pch -Xlinker -mllvm -aux-info -dumpdir -dumpbase -dumpbase-ext --dumpdir --dumpbase "
     "-framework -u -e -z --entry --for-linker --library-directory --serialize-diagnostics"},
    {KEEP, STRUCTDB_FLAG_VALUE,
     "-D -U -I -A -B -F -include -imacros -isystem -iquote -idirafter -iprefix -iwithprefixbefore "
     "-iwithprefix -isysroot"},
    {KEEP, STRUCTDB_FLAG_NEXT,
     "-Xclang -target -arch -wrapper -specs -imultilib -imultiarch "
     "--config --specs --sysroot --param --include --imacros --define-macro --undefine-macro "
     "--include-directory --include-directory-after --include-prefix --include-with-prefix "
     "--include-with-prefix-after --include-with-prefix-before --assert --prefix --std --machine"},
    {PREPROCESSOR_LIST, STRUCTDB_FLAG_PREFIX, "-Wp,"},
    {ASSEMBLER_LIST, STRUCTDB_FLAG_PREFIX, "-Wa,"},
    {FOR_PREPROCESSOR, STRUCTDB_FLAG_NEXT, "-Xpreprocessor"},
    {FOR_ASSEMBLER, STRUCTDB_FLAG_NEXT, "-Xassembler"},
    {LANGUAGE, STRUCTDB_FLAG_VALUE, "-x --language= --language"},
    {OUTPUT, STRUCTDB_FLAG_VALUE, "-o --output= --output"},
    {STOP, STRUCTDB_FLAG_EXACT,
     "-E -M -MM -### -fsyntax-only --analyze --preprocess --dependencies --user-dependencies"},
    {DROP, STRUCTDB_FLAG_VALUE, "-MF -MT -MQ -MJ -L -l -T"},
    {DROP, STRUCTDB_FLAG_EXACT,
     "-c -S -w -v -H -- -pipe --compile --assemble --coverage --verbose --write-dependencies "
     "--write-user-dependencies -ftest-coverage -fstack-usage -fcolor-diagnostics -fwhole-program"},
    {DROP, STRUCTDB_FLAG_PREFIX,
     "-M -W -g -pedantic --pedantic -save-temps --save-temps -flto -fdump- -fdiagnostics- "
     "-fprofile- -fopt-info -fcallgraph-info -frandom-seed -fdebug-prefix-map -ftime-trace "
     "-fcompare-debug -fsave-optimization-record -fanalyzer -fdeps- -time"},
    {0}};

static const char *stated_last(const structdb_invocation *self) {
  return self->languages->pdata[self->languages->len - 1];
}

/* Of -Wp,-MD,FILE and its like, only the dependency files go. `drops_value` lasts to the next word.
 */
static void keep_for_preprocessor(structdb_invocation *self, const char *word, bool *drops_value) {
  static const char *const with_value[] = {"-MD", "-MMD", "-MF", "-MT", "-MQ", NULL};
  if (!(*drops_value && *word != '-') && !g_str_has_prefix(word, "-M"))
    structdb_words_add(self->flags, "-Xpreprocessor", word, NULL);
  *drops_value = g_strv_contains(with_value, word);
}

/* Inline assembly may need these, but no listing is wanted. */
static void keep_for_assembler(structdb_invocation *self, const char *word, bool *drops_value) {
  if (!*drops_value &&
      !g_regex_match_simple("^-a[cdghlmns]*(=|$)|^-+g|^--MD", word, G_REGEX_RAW, 0))
    structdb_words_add(self->flags, "-Xassembler", word, NULL);
  *drops_value = !strcmp(word, "--MD");
}

static void pass_list(structdb_invocation *self, const char *list,
                      void (*keep)(structdb_invocation *, const char *, bool *),
                      bool *drops_value) {
  g_auto(GStrv) words = g_strsplit(list, ",", -1);
  for (char **word = words; *word; word++)
    keep(self, *word, drops_value);
}

/* A flag that is not listed may take the next word, which then does not look like a file's name. */
static bool may_be_value(const structdb_invocation *self, const char *word) {
  g_autofree char *name = g_path_get_basename(word);
  return !*stated_last(self) && !strchr(name, '.');
}

static void take_unlisted(structdb_invocation *self, const char *word, bool follows_unlisted) {
  bool is_operand = word[0] != '-' || !word[1];
  if (!is_operand || (follows_unlisted && may_be_value(self, word))) {
    structdb_words_add(self->flags, word, NULL);
    return;
  }
  structdb_words_add(self->inputs, word, NULL);
  structdb_words_add(self->languages, stated_last(self), NULL);
}

static void state_language(structdb_invocation *self, const char *language) {
  g_ptr_array_remove_index(self->languages, self->languages->len - 1);
  structdb_words_add(self->languages, strcmp(language, "none") != 0 ? language : "", NULL);
}

static bool sort_flags(structdb_invocation *self, const GPtrArray *words, GError **error) {
  bool follows_unlisted = false;
  bool drops_value = false;
  for (size_t i = 0; i < words->len;) {
    structdb_flag flag = structdb_flag_find(flags, words, i);
    if (!flag.value)
      return structdb_fail(error, "the flag %s lacks its value", (char *)words->pdata[i]);
    switch (flag.effect) {
    case UNLISTED: take_unlisted(self, words->pdata[i], follows_unlisted); break;
    case KEEP: structdb_flag_keep(flag, words, i, self->flags); break;
    case PREPROCESSOR_LIST: pass_list(self, flag.value, keep_for_preprocessor, &drops_value); break;
    case ASSEMBLER_LIST: pass_list(self, flag.value, keep_for_assembler, &drops_value); break;
    case FOR_PREPROCESSOR: keep_for_preprocessor(self, flag.value, &drops_value); break;
    case FOR_ASSEMBLER: keep_for_assembler(self, flag.value, &drops_value); break;
    case LANGUAGE: state_language(self, flag.value); break;
    case STOP: self->compiles = false; break;
    case OUTPUT:
      g_free(self->output);
      self->output = g_strdup(flag.value);
      break;
    default: break;
    }
    follows_unlisted = flag.effect == UNLISTED && g_str_has_prefix(words->pdata[i], "-");
    i += flag.word_count;
  }
  return true;
}

/* Symbolic links stay as they are: a compiler's behaviour can depend on the name it is run by. */
static char *locate(const structdb_invocation *self, const char *compiler) {
  if (strchr(compiler, '/'))
    return g_canonicalize_filename(compiler, self->folder);
  g_auto(GStrv) environment = structdb_environment(self->environment);
  const char *list = g_environ_getenv(environment, "PATH");
  g_auto(GStrv) folders = g_strsplit(list ? list : "/usr/bin:/bin", ":", -1);
  for (char **folder = folders; *folder; folder++) {
    g_autofree char *joined = g_build_filename(**folder ? *folder : ".", compiler, NULL);
    g_autofree char *path = g_canonicalize_filename(joined, self->folder);
    if (structdb_file_is_program(path))
      return g_steal_pointer(&path);
  }
  return g_strdup(compiler);
}

structdb_invocation *structdb_invocation_parse(const GPtrArray *command, const char *folder,
                                               GError **error) {
  g_autoptr(structdb_invocation) self = g_new0(structdb_invocation, 1);
  self->folder = structdb_path_resolve(folder, NULL);
  self->environment = structdb_words_new();
  self->inputs = structdb_words_new();
  self->languages = structdb_words_new();
  self->flags = structdb_words_new();
  self->compiles = true;
  structdb_words_add(self->languages, "", NULL);
  g_autofree char **vector = structdb_words_vector(command);
  char *const *words = structdb_launchers_skip(vector, self->environment, &self->folder);
  if (!*words) {
    structdb_error_set(error, "the command names no compiler");
    return NULL;
  }
  self->compiler = locate(self, *words);
  g_autoptr(GPtrArray) expanded = structdb_words_new();
  if (!structdb_responses_expand(words + 1, self->folder, expanded, error) ||
      !sort_flags(self, expanded, error))
    return NULL;
  return g_steal_pointer(&self);
}

void structdb_invocation_free(structdb_invocation *invocation) {
  g_free(invocation->compiler);
  g_free(invocation->folder);
  g_free(invocation->output);
  g_ptr_array_unref(invocation->environment);
  g_ptr_array_unref(invocation->inputs);
  g_ptr_array_unref(invocation->languages);
  g_ptr_array_unref(invocation->flags);
  g_free(invocation);
}

static bool is_dropped(const char *flag, char *const *patterns) {
  g_autofree char *name = g_strndup(flag, strcspn(flag, "="));
  for (; patterns && *patterns; patterns++)
    if (structdb_text_matches(*patterns, flag) || !strcmp(*patterns, name))
      return true;
  return false;
}

void structdb_invocation_drop_flags(structdb_invocation *invocation, char *const *patterns) {
  bool drops = false;
  for (unsigned i = 0; patterns && i < invocation->flags->len;) {
    const char *word = invocation->flags->pdata[i];
    /* A word with no dash is the value of the flag before it. */
    if (*word == '-')
      drops = is_dropped(word, patterns);
    if (drops)
      g_ptr_array_remove_index(invocation->flags, i);
    else
      i++;
  }
}

static void anchor(GPtrArray *words, size_t index, size_t prefix_bytes, const char *folder) {
  char *word = words->pdata[index];
  g_autofree char *path = g_canonicalize_filename(word + prefix_bytes, folder);
  if (!g_file_test(path, G_FILE_TEST_EXISTS))
    return;
  words->pdata[index] = g_strdup_printf("%.*s%s", (int)prefix_bytes, word, path);
  g_free(word);
}

void structdb_command_anchor(GPtrArray *words, const char *folder) {
  static const structdb_flag_row with_paths[] = {
      {KEEP, STRUCTDB_FLAG_VALUE,
       "@ -I -B -include -imacros -isystem -iquote -idirafter -isysroot -specs= --specs= --specs "
       "--sysroot= --sysroot"},
      {0}};
  if (strchr(words->pdata[0], '/'))
    anchor(words, 0, 0, folder);
  for (size_t i = 1; i < words->len;) {
    structdb_flag flag = structdb_flag_find(with_paths, words, i);
    if (flag.effect == KEEP && flag.value)
      anchor(words, i + flag.word_count - 1, flag.word_count == 1 ? flag.name_bytes : 0, folder);
    i += flag.word_count;
  }
}

const char *structdb_invocation_stated_language(const structdb_invocation *invocation,
                                                const char *file) {
  g_autofree char *path = structdb_path_resolve(file, invocation->folder);
  size_t index = 0;
  for (; index < invocation->inputs->len; index++) {
    g_autofree char *input =
        structdb_path_resolve(invocation->inputs->pdata[index], invocation->folder);
    if (!strcmp(input, path))
      break;
  }
  const char *language = invocation->languages->pdata[index];
  return *language ? language : NULL;
}

static bool asks_for_cxx(const structdb_invocation *self, const char *file) {
  g_autofree char *name = g_path_get_basename(self->compiler);
  return strstr(name, "++") ||
         (structdb_file_is_header(file) && structdb_flags_last(self->flags, "-std=*++*", NULL));
}

const char *structdb_invocation_language(const structdb_invocation *invocation, const char *file) {
  static const char *const languages[] = {
      "c", "c++", "objective-c", "objective-c++", "cpp-output", "c++-cpp-output"};
  const char *stated = structdb_invocation_stated_language(invocation, file);
  if (stated) {
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++) {
      g_autofree char *header = g_strconcat(languages[i], "-header", NULL);
      if (!strcmp(stated, languages[i]) || !strcmp(stated, header))
        return languages[i];
    }
    return NULL;
  }
  const char *language = structdb_file_language(file);
  if (!language || !asks_for_cxx(invocation, file))
    return language;
  if (!strcmp(language, "c"))
    return "c++";
  return !strcmp(language, "cpp-output") ? "c++-cpp-output" : language;
}
