#include "frontend/toolchain/compilation.h"

#include "frontend/toolchain/flag_table.h"
#include "frontend/toolchain/response.h"
#include "host/process.h"
#include "library/base/text.h"

#include <string.h>

/* The driver is not told the unit's name, so that units with the same flags can share its answer.
 */
static const char stand_in_source[] = "/dev/null";

enum { MACHINE, DROP, MACRO, PRECOMPILED, SEARCH };

static const structdb_flag_row flags[] = {
    {DROP, STRUCTDB_FLAG_NEXT,
     "-o -x -dumpbase -dumpbase-ext -dumpdir -auxbase -auxbase-strip -aux-info -MD -MMD -MF -MT "
     "-MQ "
     "-main-file-name -dependency-file -split-dwarf-file -split-dwarf-output -mllvm"},
    {DROP, STRUCTDB_FLAG_EXACT,
     "/dev/null -quiet -version -v -w -E -P -C -CC -H -dM -dD -dN -dI -dU -emit-obj -emit-llvm-bc "
     "-emit-llvm -S -fsyntax-only -fpreprocessed -fpch-preprocess -fwhole-program -fstack-usage"},
    {DROP, STRUCTDB_FLAG_PREFIX,
     "-M -W -pedantic -flto -fdump- -fdebug-compilation-dir= -fcoverage-compilation-dir="},
    {PRECOMPILED, STRUCTDB_FLAG_NEXT, "-include-pch"},
    {MACRO, STRUCTDB_FLAG_VALUE, "-D -U -include -imacros"},
    {SEARCH, STRUCTDB_FLAG_VALUE,
     "-I -F -iquote -isystem -idirafter -iwithprefixbefore -iwithprefix"},
    {0}};

static const char *error_line(char **lines) {
  const char *last = NULL;
  for (; *lines; lines++) {
    bool is_about_itself = g_regex_match_simple(
        "^(Using built-in|Reading specs|rename spec|COLLECT_|Target:|Configured with|Thread model|"
        "Supported LTO|gcc version|InstalledDir|\\s*$)",
        *lines, G_REGEX_RAW, 0);
    if (is_about_itself)
      continue;
    if (g_regex_match_simple("\\berror\\b|sorry,", *lines, G_REGEX_RAW | G_REGEX_CASELESS, 0))
      return *lines;
    last = *lines;
  }
  return last;
}

bool structdb_compiler_failed(const char *compiler, const char *output, const GError *cause,
                              GError **error) {
  g_auto(GStrv) lines = g_strsplit(output ? output : "", "\n", -1);
  const char *line = error_line(lines);
  if (g_error_matches(cause, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
    line = "it is not installed, or not on PATH";
  g_autofree char *clean = structdb_text_clean(line ? line : cause->message, -1);
  return structdb_fail(error, "cannot ask the compiler '%s': %s", compiler, clean);
}

static void refuse_foreign(const char *compiler, const char *output, GError **error) {
  g_autofree char *said = structdb_text_clean(output, (gssize)strcspn(output, "\n"));
  structdb_error_set(
      error,
      "the compiler '%s' does not answer as GCC or Clang does%s%s\n"
      "  For another compiler (IAR, Keil armcc), scan the sources with --dialect, and with --cc "
      "and\n"
      "  a GCC for the same target. Then prove the result by compiling the output of\n"
      "  'structdb verify DB --emit-asserts' with the real compiler",
      compiler, said && *said ? ": " : "", said ? said : "");
}

/* The number of words that name the compiler proper, or 0 if the command runs another program. */
static size_t program_words(char **words, bool *is_clang) {
  static const char *const programs[] = {"cc1", "cc1plus", "cc1obj", "cc1objplus", NULL};
  for (size_t i = 0; words[i]; i++) {
    g_autofree char *name = g_path_get_basename(words[i]);
    *is_clang = !strcmp(words[i], "-cc1");
    if (*is_clang || g_strv_contains(programs, name))
      return i + 1;
  }
  return 0;
}

/* A precompiled header is read from its source. CMake names both, and Clang's driver only this. */
static void include_source_of(structdb_compilation *self, const GPtrArray *words,
                              const char *precompiled) {
  const char *dot = strrchr(precompiled, '.');
  g_autofree char *source = g_strndup(precompiled, dot ? (size_t)(dot - precompiled) : 0);
  if (!g_ptr_array_find_with_equal_func((GPtrArray *)words, source, g_str_equal, NULL))
    structdb_words_add(self->macros, "-include", source, NULL);
}

static void sort_flags(structdb_compilation *self, const GPtrArray *words) {
  for (size_t i = 0; i < words->len;) {
    structdb_flag flag = structdb_flag_find(flags, words, i);
    if (flag.effect == MACRO && flag.value) {
      g_ptr_array_add(self->macros, g_strndup(words->pdata[i], flag.name_bytes));
      structdb_words_add(self->macros, flag.value, NULL);
    }
    if (flag.effect == PRECOMPILED && flag.value)
      include_source_of(self, words, flag.value);
    if (flag.effect == MACHINE)
      structdb_flag_keep(flag, words, i, self->machine);
    /* `-I-` also changes where "quoted" names are looked for, so harmless.c must see it, and mark
     * the unit uncertain.
     */
    if (flag.effect == SEARCH && !g_strcmp0(flag.value, "-"))
      structdb_words_add(self->machine, "-I-", NULL);
    if (flag.effect == MACHINE || flag.effect == SEARCH)
      structdb_flag_keep(flag, words, i, self->search);
    i += flag.word_count;
  }
}

/* A command starts with a space, and a newline inside quotes does not end it. */
static char *take_line(const char **rest) {
  const char *start = *rest;
  const char *at = start;
  for (bool is_quoted = false; *at && (is_quoted || *at != '\n'); at++) {
    is_quoted ^= *start == ' ' && *at == '"';
    at += is_quoted && *at == '\\' && at[1];
  }
  *rest = at + (*at == '\n');
  return g_strndup(start, (size_t)(at - start));
}

static bool read_answer(structdb_compilation *self, const char *answer, GError **error) {
  while (*answer) {
    g_autofree char *line = take_line(&answer);
    if (g_str_has_prefix(line, "Target: ") && !self->target)
      self->target = g_strchomp(g_strdup(line + strlen("Target: ")));
    if (*line != ' ' || self->program->len)
      continue;
    g_auto(GStrv) words = structdb_response_split(line);
    size_t count = program_words(words, &self->is_clang);
    for (size_t i = 0; i < count; i++)
      structdb_words_add(self->program, words[i], NULL);
    g_autoptr(GPtrArray) expanded = structdb_words_new();
    if (count &&
        !structdb_responses_expand(words + count, self->invocation->folder, expanded, error))
      return false;
    sort_flags(self, expanded);
  }
  return true;
}

static structdb_compilation *create(const structdb_invocation *invocation, const char *language) {
  structdb_compilation *self = g_new(structdb_compilation, 1);
  *self = (structdb_compilation){.invocation = invocation,
                                 .language = language,
                                 .is_preprocessed = g_str_has_suffix(language, "cpp-output"),
                                 .program = structdb_words_new(),
                                 .macros = structdb_words_new(),
                                 .machine = structdb_words_new(),
                                 .search = structdb_words_new()};
  if (self->is_preprocessed)
    self->language = g_str_has_prefix(language, "c++") ? "c++" : "c";
  return self;
}

structdb_compilation *structdb_compilation_resolve(const structdb_invocation *invocation,
                                                   const char *language, GError **error) {
  g_autoptr(structdb_compilation) self = create(invocation, language);
  g_autoptr(GPtrArray) command = structdb_words_new();
  structdb_words_add(command, invocation->compiler, NULL);
  structdb_words_extend(command, invocation->flags);
  structdb_words_add(command, "-###", "-S", "-o", "-", "-x", self->language, stand_in_source, NULL);
  g_autofree char *out = NULL;
  g_autofree char *err = NULL;
  g_autoptr(GError) failure = NULL;
  structdb_process_run_with(command, invocation->folder, invocation->environment, &out, &err,
                            &failure);
  if (err && !read_answer(self, err, error))
    return NULL;
  bool speaks_as_gcc = err && g_regex_match_simple(": (fatal )?error: ", err, G_REGEX_RAW, 0);
  bool is_foreign = err && !self->target && !speaks_as_gcc;
  if (failure && !is_foreign)
    structdb_compiler_failed(invocation->compiler, err, failure, error);
  else if (!self->target || !self->program->len)
    refuse_foreign(invocation->compiler, err && !self->target ? err : "", error);
  else
    return g_steal_pointer(&self);
  return NULL;
}

void structdb_compilation_free(structdb_compilation *compilation) {
  g_free(compilation->target);
  g_ptr_array_unref(compilation->program);
  g_ptr_array_unref(compilation->macros);
  g_ptr_array_unref(compilation->machine);
  g_ptr_array_unref(compilation->search);
  g_free(compilation);
}

void structdb_append_directive(GString *directives, const char *flag, const char *value) {
  g_autofree char *line = g_strndup(value, strcspn(value, "\r\n"));
  size_t name_bytes = strcspn(line, "=");
  if (!strcmp(flag, "-U"))
    g_string_append_printf(directives, "#undef %s\n", line);
  else
    g_string_append_printf(directives, "#define %.*s %s\n", (int)name_bytes, line,
                           line[name_bytes] ? line + name_bytes + 1 : "1");
  /* A final backslash must not join the next directive to this one. */
  if (g_str_has_suffix(g_strchomp(line), "\\"))
    g_string_append_c(directives, '\n');
}

bool structdb_driver_environment(const structdb_invocation *invocation, GPtrArray *changes,
                                 GError **error) {
  g_autoptr(GPtrArray) command = structdb_words_new();
  structdb_words_add(command, invocation->compiler, "-wrapper", "/bin/sh,-c,/usr/bin/env", "-E",
                     "-x", "c", stand_in_source, NULL);
  g_autofree char *out = NULL;
  g_autofree char *err = NULL;
  g_autoptr(GError) failure = NULL;
  if (!structdb_process_run_with(command, invocation->folder, invocation->environment, &out, &err,
                                 &failure))
    return structdb_compiler_failed(invocation->compiler, err, failure, error);
  g_auto(GStrv) lines = g_strsplit(out, "\n", -1);
  for (char **line = lines; *line; line++)
    if (g_regex_match_simple(
            "^(GCC_EXEC_PREFIX|COLLECT_GCC|LD_LIBRARY_PATH|CPATH|\\w+_INCLUDE_PATH)=", *line,
            G_REGEX_RAW, 0))
      structdb_words_add(changes, *line, NULL);
  return true;
}
