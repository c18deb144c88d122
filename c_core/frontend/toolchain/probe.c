#include "frontend/toolchain/probe.h"

#include "host/path.h"
#include "host/process.h"
#include "library/base/text.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Each fact comes out as text in the assembly, so nothing has to be assembled or run. */
static const char probe_source[] =
    "#pragma pack(0)\n"
    "#define FACT(n, v) __asm__ __volatile__(\".ascii \\\"fact:\" #n \" %0\\\"\" :: "
    "\"n\"((int)(v)));\n"
    "#define ALIGN(n, T) { struct s { char c; T t; }; FACT(n, __builtin_offsetof(struct s, t)) }\n"
    "#define SCALAR(n, T) FACT(size_##n, sizeof(T)) ALIGN(align_##n, T)\n"
    "#define ATOMIC(n) { struct a { char b[n]; }; ALIGN(atomic_##n, _Atomic struct a) }\n"
    "#define VECTOR(n) { typedef char v __attribute__((vector_size(n))); ALIGN(vector_##n, v) }\n"
    "enum tiny { TINY };\n"
    "struct one { char a; };\n"
    "struct most { char a __attribute__((aligned)); };\n"
    "struct straddle { unsigned char a : 5, b : 5, c : 6, end; };\n"
    "struct unnamed { char a; int : 1; };\n"
    "struct zero { char a; char : 0; char b; };\n"
    "struct mixed { char a : 1; int b : 1; };\n"
    "void probe(void) {\n"
    "#ifdef __cplusplus\n"
    "  SCALAR(bool, bool)\n"
    "#else\n"
    "  SCALAR(bool, _Bool)\n"
    "#if __GNUC__ * 100 + __GNUC_MINOR__ >= 409 && !defined __OBJC__\n"
    "  ATOMIC(1) ATOMIC(2) ATOMIC(4) ATOMIC(8) ATOMIC(16)\n"
    "#endif\n"
    "#endif\n"
    "#ifdef __SIZEOF_INT128__\n"
    "  SCALAR(int128, __int128)\n"
    "#endif\n"
    "  SCALAR(char, char) SCALAR(short, short) SCALAR(int, int) SCALAR(long, long)\n"
    "  SCALAR(long_long, long long) SCALAR(wchar, __WCHAR_TYPE__) SCALAR(pointer, void *)\n"
    "  SCALAR(float, float) SCALAR(double, double) SCALAR(long_double, long double)\n"
    "  VECTOR(1) VECTOR(2) VECTOR(4) VECTOR(8) VECTOR(16) VECTOR(32) VECTOR(64) VECTOR(128)\n"
    "  ALIGN(align_record, struct one) ALIGN(align_unnamed, struct unnamed)\n"
    "  ALIGN(align_default, struct most) FACT(lone_long_long, __alignof__(long long))\n"
    "  FACT(size_enum, sizeof(enum tiny)) FACT(straddle, __builtin_offsetof(struct straddle, "
    "end))\n"
    "  FACT(size_mixed, sizeof(struct mixed)) FACT(zero_width, __builtin_offsetof(struct zero, "
    "b))\n"
    "  FACT(char_signed, (char)-1 < 0) FACT(wchar_signed, (__WCHAR_TYPE__)-1 < 0)\n"
    "}\n";

static bool cannot_learn(const structdb_invocation *invocation, const char *cause, GError **error) {
  g_autofree char *clean = structdb_text_clean(cause, (gssize)strcspn(cause, "\n"));
  return structdb_fail(
      error,
      "cannot learn the ABI of the compiler '%s': %s\n"
      "  StructDB can ask GCC and Clang only. For another compiler (IAR, Keil armcc), scan the\n"
      "  sources with --cc and a GCC for the same target, then prove the result by compiling the\n"
      "  output of 'structdb verify DB --emit-asserts' with the real compiler",
      invocation->compiler, clean);
}

static const char *first_error_line(const char *output) {
  const char *line = strstr(output, "error");
  while (line && line > output && line[-1] != '\n')
    line--;
  return line ? line : output;
}

static bool ask(const structdb_invocation *invocation, const GPtrArray *command, char **out,
                char **err, GError **error) {
  g_autoptr(GError) failure = NULL;
  if (structdb_process_run(command, invocation->folder, out, err, &failure))
    return true;
  if (g_error_matches(failure, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
    return cannot_learn(invocation, "it is not installed, or not on PATH", error);
  return cannot_learn(invocation, *err && **err ? first_error_line(*err) : failure->message, error);
}

static void read_driver_line(const char *line, GPtrArray *flags) {
  g_auto(GStrv) words = g_strsplit(line, " ", -1);
  for (char **word = words; *word; word++)
    if (g_str_has_prefix(*word, "-f") || g_str_has_prefix(*word, "-m"))
      structdb_words_add(flags, *word, NULL);
}

/* Returns whether the driver showed the command that it ran. */
static bool read_verbose_output(structdb_profile *profile, const char *folder, const char *output) {
  g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
  bool in_folders = false;
  bool showed_command = false;
  for (char **line = lines; *line; line++) {
    g_strchomp(*line);
    if (g_str_has_prefix(*line, "Target: ") && !profile->target) {
      profile->target = g_strdup(*line + strlen("Target: "));
    } else if (**line == ' ' && strstr(*line, "cc1") && strstr(*line, " -E ")) {
      read_driver_line(*line, profile->flags);
      showed_command = true;
    } else if (in_folders && **line == ' ') {
      g_ptr_array_add(profile->folders, structdb_path_resolve(*line + 1, folder));
    } else {
      in_folders = g_str_has_prefix(*line, "#include <...>");
    }
  }
  return showed_command;
}

static bool ask_preprocessor(const structdb_invocation *invocation, const char *language,
                             structdb_profile *profile, GError **error) {
  g_autoptr(GPtrArray) command = structdb_words_new();
  structdb_words_add(command, invocation->compiler, NULL);
  structdb_words_extend(command, invocation->machine);
  structdb_words_add(command, "-E", "-dM", "-v", "-x", language, "/dev/null", NULL);
  g_autofree char *out = NULL;
  g_autofree char *err = NULL;
  if (!ask(invocation, command, &out, &err, error))
    return false;
  profile->macros = g_utf8_make_valid(out, -1);
  bool showed_command = read_verbose_output(profile, invocation->folder, err);
  bool is_known =
      structdb_profile_macro(profile, "__clang__") || structdb_profile_macro(profile, "__GNUC__");
  if (!is_known || !profile->target || !showed_command)
    return cannot_learn(invocation, "it does not answer as GCC or Clang does", error);
  return true;
}

static void read_facts(const char *assembly, GTree *facts) {
  for (const char *at = assembly; (at = strstr(at, "\"fact:"));) {
    at += strlen("\"fact:");
    size_t length = strcspn(at, " ");
    const char *digits = at + length + strcspn(at + length, "0123456789");
    g_tree_insert(facts, g_strndup(at, length), GUINT_TO_POINTER(strtoul(digits, NULL, 0)));
  }
}

static bool ask_compiler(const structdb_invocation *invocation, const char *language,
                         structdb_profile *profile, GError **error) {
  g_autofree char *source = NULL;
  int descriptor = g_file_open_tmp("structdb-probe-XXXXXX", &source, error);
  if (descriptor < 0)
    return false;
  close(descriptor);
  g_autoptr(GPtrArray) command = structdb_words_new();
  structdb_words_add(command, invocation->compiler, NULL);
  for (size_t i = 0; i < invocation->machine->len; i++)
    if (!g_str_has_prefix(invocation->machine->pdata[i], "-fpack-struct"))
      structdb_words_add(command, invocation->machine->pdata[i], NULL);
  structdb_words_add(command, "-w", "-fno-lto", "-fno-pack-struct", "-S", "-o", "-", "-x", language,
                     source, NULL);
  g_autofree char *out = NULL;
  g_autofree char *err = NULL;
  bool ok = g_file_set_contents_full(source, probe_source, -1, 0, 0600, error) &&
            ask(invocation, command, &out, &err, error);
  g_unlink(source);
  if (!ok)
    return false;
  read_facts(out, profile->facts);
  return g_tree_lookup_extended(profile->facts, "wchar_signed", NULL, NULL) ||
         cannot_learn(invocation, "its assembly output cannot be read", error);
}

structdb_profile *structdb_profile_probe(const structdb_invocation *invocation,
                                         const char *language, GError **error) {
  g_autoptr(structdb_profile) profile = structdb_profile_create();
  if (!ask_preprocessor(invocation, language, profile, error) ||
      !ask_compiler(invocation, language, profile, error))
    return NULL;
  if (structdb_profile_macro(profile, "__CHAR_BIT__") != 8) {
    structdb_error_set(error,
                       "'%s' has bytes that are not 8 bits wide, which StructDB cannot model",
                       invocation->compiler);
    return NULL;
  }
  return g_steal_pointer(&profile);
}
