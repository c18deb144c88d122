#include "frontend/toolchain/impersonation.h"

#include "host/path.h"
#include "host/process.h"
#include "library/model/triple.h"

#include <string.h>

static char *standard_flag(const structdb_profile *profile) {
  static const struct {
    long least;
    const char *name;
  } c[] = {{201800, "2x"}, {201200, "17"}, {201000, "11"}, {199900, "99"}, {0, "89"}},
    cxx[] = {{202100, "++2b"}, {201704, "++20"}, {201500, "++17"},
             {201300, "++14"}, {201100, "++11"}, {0, "++98"}};
  long cplusplus = structdb_profile_macro(profile, "__cplusplus");
  long version = cplusplus ? cplusplus : structdb_profile_macro(profile, "__STDC_VERSION__");
  /* Clang has these only as parts of C++20. The macros still tell of the real standard. */
  if (structdb_profile_macro(profile, "__cpp_concepts") ||
      structdb_profile_macro(profile, "__cpp_impl_coroutine"))
    version = MAX(version, 202002);
  size_t i = 0;
  while (version < (cplusplus ? cxx : c)[i].least)
    i++;
  return g_strconcat("-std=", structdb_profile_macro(profile, "__STRICT_ANSI__") ? "c" : "gnu",
                     (cplusplus ? cxx : c)[i].name, NULL);
}

/* The target that Clang parses for: the compiler's own, or a stand-in if Clang lacks that. The
 * checker then gives it the compiler's sizes. */
static char *parsing_triple(const structdb_profile *profile) {
  g_autofree char *triple = structdb_profile_triple(profile);
  bool is_known = g_regex_match_simple(
      "^(aarch64|arm|avr|i[3-6]86|mips|msp430|powerpc|riscv|s390x|sparc|x86_64)", triple,
      G_REGEX_RAW, 0);
  if (is_known || structdb_profile_macro(profile, "__clang__"))
    return g_steal_pointer(&triple);
  structdb_abi abi = structdb_profile_abi(profile);
  bool is_wide = abi.scalars[STRUCTDB_SCALAR_POINTER].size_bits == 64;
  if (abi.big_endian)
    return g_strdup(is_wide ? "mips64-unknown-elf" : "mips-unknown-elf");
  return g_strdup(is_wide ? "riscv64-unknown-elf" : "riscv32-unknown-elf");
}

/* Clang's limits must not be lower than the compiler's. It counts steps in its own way. */
static void add_limits(const structdb_profile *profile, GPtrArray *flags) {
  static const char *const limits[] = {"-ftemplate-depth=", "-fconstexpr-depth="};
  for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
    const char *value = structdb_profile_flag_value(profile, limits[i]);
    if (value)
      g_ptr_array_add(flags, g_strconcat(limits[i], value, NULL));
  }
  bool is_raised = structdb_profile_flag(profile, "-fconstexpr-*-limit=*", NULL);
  structdb_words_add(flags,
                     is_raised ? "-fconstexpr-steps=2147483647" : "-fconstexpr-steps=33554432",
                     "-fbracket-depth=1024", NULL);
}

/* They change the size of __FILE__. */
static void add_prefix_maps(const structdb_profile *profile, GPtrArray *flags) {
  for (size_t i = 0; i < profile->flags->len; i++) {
    const char *flag = profile->flags->pdata[i];
    if (g_str_has_prefix(flag, "-ffile-prefix-map=") ||
        g_str_has_prefix(flag, "-fmacro-prefix-map="))
      g_ptr_array_add(flags, g_strconcat("-fmacro-prefix-map", strchr(flag, '='), NULL));
  }
}

bool structdb_impersonation_has_ms_extensions(const structdb_profile *profile) {
  return structdb_profile_flag(profile, "-fms-extensions", "-fno-ms-extensions") ||
         structdb_profile_flag(profile, "-fplan9-extensions", "-fno-plan9-extensions");
}

void structdb_impersonation_flags(const structdb_profile *profile, GPtrArray *flags) {
  structdb_abi abi = structdb_profile_abi(profile);
  g_autofree char *triple = parsing_triple(profile);
  g_ptr_array_add(flags, g_strconcat("--target=", triple, NULL));
  g_ptr_array_add(flags, standard_flag(profile));
  structdb_words_add(flags, "-nostdinc", abi.char_signed ? "-fsigned-char" : "-funsigned-char",
                     NULL);
  if (abi.scalars[STRUCTDB_SCALAR_WCHAR].size_bits < abi.scalars[STRUCTDB_SCALAR_INT].size_bits)
    structdb_words_add(flags, "-fshort-wchar", NULL);
  if (abi.ms_bitfields)
    structdb_words_add(flags, "-mms-bitfields", NULL);
  if (structdb_profile_macro(profile, "__GNUC_GNU_INLINE__") &&
      !structdb_profile_macro(profile, "__cplusplus"))
    structdb_words_add(flags, "-fgnu89-inline", NULL);
  if (structdb_impersonation_has_ms_extensions(profile))
    structdb_words_add(flags, "-fms-extensions", NULL);
  if (structdb_profile_macro(profile, "__ARM_NEON"))
    structdb_words_add(flags, "-Xclang", "-target-feature", "-Xclang", "+neon", NULL);
  if (structdb_profile_macro(profile, "__ARM_FEATURE_MVE"))
    structdb_words_add(flags, "-Xclang", "-target-feature", "-Xclang", "+mve.fp", NULL);

  if (structdb_profile_macro(profile, "__cplusplus") &&
      !structdb_profile_macro(profile, "__cpp_char8_t"))
    structdb_words_add(flags, "-fno-char8_t", NULL);
  add_limits(profile, flags);
  add_prefix_maps(profile, flags);

  static const char *const by_macro[][2] = {{"__cpp_sized_deallocation", "-fsized-deallocation"},
                                            {"__cpp_aligned_new", "-faligned-allocation"},
                                            {"__cpp_char8_t", "-fchar8_t"},
                                            {"__BLOCKS__", "-fblocks"}};
  for (size_t i = 0; i < G_N_ELEMENTS(by_macro); i++)
    if (structdb_profile_macro(profile, by_macro[i][0]))
      structdb_words_add(flags, by_macro[i][1], NULL);
  static const char *const by_flag[] = {
      "-ffreestanding",    "-fno-builtin",        "-fobjc-arc",
      "-fobjc-runtime=*",  "-fdeclspec",          "-fno-asm",
      "-fno-gnu-keywords", "-fno-operator-names", "-fno-access-control"};
  for (size_t i = 0; i < G_N_ELEMENTS(by_flag); i++)
    structdb_words_add(flags, structdb_profile_flag(profile, by_flag[i], NULL), NULL);
}

static bool has_same_architecture(const char *triple, const char *other) {
  g_autofree char *first = structdb_triple_architecture(triple);
  g_autofree char *second = structdb_triple_architecture(other);
  return !strcmp(first, second);
}

bool structdb_impersonation_check(const structdb_profile *profile, const char *triple,
                                  bool big_endian, GError **error) {
  g_autofree char *wanted = parsing_triple(profile);
  if (has_same_architecture(wanted, triple) &&
      big_endian == structdb_profile_abi(profile).big_endian)
    return true;
  g_autofree char *real = structdb_profile_triple(profile);
  return structdb_fail(error,
                       "the compiler builds for %s, but Clang is analysing for %s; add --target=%s",
                       real, triple, wanted);
}

static bool searches(const structdb_profile *profile, const char *folder) {
  g_autofree char *wanted = structdb_path_resolve(folder, NULL);
  for (size_t i = 0; i < profile->folders->len; i++) {
    g_autofree char *each = structdb_path_resolve(profile->folders->pdata[i], NULL);
    if (!strcmp(each, wanted))
      return true;
  }
  return false;
}

/* A compiler's private folder is the one with its own <stdarg.h>. The intrinsics there are not
 * portable, so Clang's go in front, but its standard headers are still the ones that get read. */
bool structdb_impersonation_folders(const structdb_profile *profile, const char *clang_folder,
                                    GPtrArray *folders) {
  if (searches(profile, clang_folder)) {
    structdb_words_extend(folders, profile->folders);
    return false;
  }
  bool passed_private = false;
  for (size_t i = 0; i < profile->folders->len; i++) {
    const char *folder = profile->folders->pdata[i];
    g_autofree char *sign = g_build_filename(folder, "stdarg.h", NULL);
    if (!passed_private && g_file_test(sign, G_FILE_TEST_EXISTS)) {
      structdb_words_add(folders, clang_folder, NULL);
      passed_private = true;
    }
    structdb_words_add(folders, folder, NULL);
  }
  return true;
}

/* A strict standard has them until C23 and C++17, and of that and -trigraphs the last counts. */
bool structdb_impersonation_has_trigraphs(const structdb_profile *profile) {
  if (profile->is_preprocessed)
    return false;
  if (structdb_profile_flag(profile, "-trigraphs", "-std=*"))
    return true;
  bool has_dropped_them = structdb_profile_macro(profile, "__cplusplus") >= 201500 ||
                          structdb_profile_macro(profile, "__STDC_VERSION__") >= 202311;
  return structdb_profile_macro(profile, "__STRICT_ANSI__") && !has_dropped_them;
}
