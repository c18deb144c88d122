/* What Clang reads first, so that it takes the branches and the headers that the real compiler
 * takes, and understands what it finds there. */
#include "frontend/layout/builtin.h"
#include "frontend/toolchain/imitation.h"

#include <string.h>

const char *const structdb_standard_headers[] = {
    "float.h",   "inttypes.h", "iso646.h", "limits.h",      "stdalign.h", "stdarg.h", "stdatomic.h",
    "stdbool.h", "stddef.h",   "stdint.h", "stdnoreturn.h", "unwind.h",   NULL};

char *structdb_imitation_header(const char *name) {
  static const char *const operations[] = {"load",      "store",     "exchange", "compare_exchange",
                                           "fetch_add", "fetch_sub", "fetch_or", "fetch_xor",
                                           "fetch_and"};
  GString *text = g_string_new(NULL);
  g_string_printf(text, "#include_next <%s>\n", name);
  /* Clang's __atomic built-ins refuse a pointer to an _Atomic type. The comma drops it. */
  for (size_t i = 0; !strcmp(name, "stdatomic.h") && i < G_N_ELEMENTS(operations); i++)
    g_string_append_printf(
        text,
        "#define __atomic_%s(p, ...) __atomic_%s((__typeof__((void)0, *(p)) *)(p), __VA_ARGS__)\n",
        operations[i], operations[i]);
  return g_string_free(text, FALSE);
}

static void add_float_types(GString *text, const structdb_profile *profile) {
  bool long_is_quad = structdb_profile_macro(profile, "__LDBL_MANT_DIG__") == 113;
  const char *const types[][3] = {
      {"__FLT32_MANT_DIG__", "_Float32", "float"},
      {"__FLT64_MANT_DIG__", "_Float64", "double"},
      {"__FLT32X_MANT_DIG__", "_Float32x", "double"},
      {"__FLT64X_MANT_DIG__", "_Float64x", "long double"},
      {"__FLT128_MANT_DIG__", "_Float128", long_is_quad ? "long double" : "__float128"}};
  /* They are keywords in C from GCC 7, and in C++ from GCC 13. Before that, headers define them. */
  if (structdb_profile_macro(profile, "__GNUC__") <
      (structdb_profile_macro(profile, "__cplusplus") ? 13 : 7))
    return;
  for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
    if (structdb_profile_macro(profile, types[i][0]))
      g_string_append_printf(text, "#define %s %s\n", types[i][1], types[i][2]);
}

static void add_avr_types(GString *text, const structdb_profile *profile) {
  if (structdb_profile_macro(profile, "__INT24_MAX__"))
    g_string_append(
        text, "#undef __int24\n#undef __uint24\n"
              "typedef long __int24 __attribute__((annotate(\"" STRUCTDB_MARK_24_BIT "\")));\n"
              "typedef unsigned long __uint24 __attribute__((annotate(\"" STRUCTDB_MARK_24_BIT
              "\")));\n");
  if (!structdb_profile_macro(profile, "__FLASH"))
    return;
  static const char *const spaces[STRUCTDB_MEMX_SPACE] = {
      "__flash", "__flash1", "__flash2", "__flash3", "__flash4", "__flash5", "__memx"};
  for (size_t i = 0; i < G_N_ELEMENTS(spaces); i++)
    g_string_append_printf(text, "#define %s __attribute__((address_space(%zu)))\n", spaces[i],
                           i + 1);
}

static void add_gcc_shims(GString *text, const structdb_profile *profile, int clang_version) {
  long version = structdb_profile_macro(profile, "__GNUC__");
  g_string_append(text, "#undef __has_warning\n#undef __is_identifier\n"
                        "#undef __has_declspec_attribute\n");
  /* Clang's own headers for intrinsics are read in place of GCC's, and later ones use these. */
  if (version < 14 && clang_version < 19)
    g_string_append(text, "#undef __has_feature\n#undef __has_extension\n");
  if (version < 10)
    g_string_append(text, "#undef __has_builtin\n");
  g_string_append(text, "#define __malloc__(...) __malloc__\n");
  if (version >= 6 && !structdb_profile_macro(profile, "__cplusplus"))
    g_string_append(text, "#define scalar_storage_order annotate\n"
                          "#define __scalar_storage_order__ annotate\n");
  add_float_types(text, profile);
  add_avr_types(text, profile);
}

char *structdb_imitation_prelude(const structdb_profile *profile, int clang_version) {
  GString *text = g_string_new("# 1 \"<built-in>\" 3\n");
  g_auto(GStrv) lines = g_strsplit(profile->macros, "\n", -1);
  for (char **line = lines; *line; line++)
    if (!g_str_has_prefix(*line, "#define __has_include"))
      g_string_append_c(g_string_append(text, *line), '\n');
  if (!structdb_profile_macro(profile, "__clang__"))
    add_gcc_shims(text, profile, clang_version);
  return g_string_free(text, FALSE);
}
