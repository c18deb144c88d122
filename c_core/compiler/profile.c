/* Reads a profile as an ABI, a target and a dialect. */
#include "compiler/profile.h"
#include "base/text.h"

#include "base/process.h"

#include <stdlib.h>
#include <string.h>

static const char *macro_text(const json_t *profile, const char *name) {
  g_autofree char *start = g_strdup_printf("#define %s ", name);
  const char *found = strstr(structdb_json_text(profile, "macros"), start);
  return found ? found + strlen(start) : NULL;
}

long structdb_profile_macro(const json_t *profile, const char *name) {
  const char *text = macro_text(profile, name);
  return !text ? 0 : g_ascii_isdigit(*text) ? strtol(text, NULL, 0) : 1;
}

/* The last flag that matches either pattern, if it matches the first; else NULL. */
static const char *last_flag(const json_t *profile, const char *on, const char *off) {
  const json_t *flags = json_object_get(profile, "flags");
  for (size_t i = json_array_size(flags); i-- > 0;) {
    const char *flag = json_string_value(json_array_get(flags, i));
    if (structdb_text_matches(on, flag))
      return flag;
    if (off && structdb_text_matches(off, flag))
      break;
  }
  return NULL;
}

static uint64_t G_GNUC_PRINTF(2, 3) fact(const json_t *profile, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *name = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return (uint64_t)json_integer_value(json_object_get(json_object_get(profile, "facts"), name));
}

static bool is_big_endian(const json_t *profile) {
  const char *order = macro_text(profile, "__BYTE_ORDER__");
  return order && g_str_has_prefix(order, "__ORDER_BIG_ENDIAN__");
}

void structdb_profile_abi(const json_t *profile, structdb_abi *abi) {
  *abi = (structdb_abi){.gcc = !strcmp(structdb_json_text(profile, "compiler"), "gcc")};
  for (int i = 0; i < STRUCTDB_SCALAR_COUNT; i++)
    abi->scalars[i] = (structdb_extent){8 * fact(profile, "size_%s", structdb_scalar_names[i]),
                                        8 * fact(profile, "align_%s", structdb_scalar_names[i])};
  for (int i = 0; i < STRUCTDB_SIZE_CLASSES; i++) {
    abi->atomic_align_bits[i] = 8 * fact(profile, "atomic_%d", 1 << i);
    abi->vector_align_bits[i] = 8 * fact(profile, "vector_%d", 1 << i);
  }
  abi->record_align_bits = 8 * fact(profile, "align_record");
  abi->lone_long_long_bits = 8 * fact(profile, "lone_long_long");
  abi->default_align_bits = 8 * fact(profile, "align_default");
  abi->zero_width_align_bits = 8 * fact(profile, "zero_width");
  abi->bitfield_type_matters = fact(profile, "straddle") > 2;
  abi->unnamed_bitfields_align = 8 * fact(profile, "align_unnamed") > abi->record_align_bits;
  abi->ms_bitfields = fact(profile, "size_mixed") > MAX(fact(profile, "size_int"), 2);
  abi->short_enums = fact(profile, "size_enum") < fact(profile, "size_int");
  abi->char_signed = fact(profile, "char_signed");
  abi->wchar_signed = fact(profile, "wchar_signed");
  abi->big_endian = is_big_endian(profile);
  abi->long_double_digits = (unsigned)structdb_profile_macro(profile, "__LDBL_MANT_DIG__");
  abi->arm_half = structdb_profile_macro(profile, "__ARM_FP16_FORMAT_ALTERNATIVE");

  const char *pack = last_flag(profile, "-fpack-struct=*", NULL);
  abi->default_pack_bits = pack ? 8 * g_ascii_strtoull(strchr(pack, '=') + 1, NULL, 10) : 0;
  abi->pack_all = last_flag(profile, "-fpack-struct", "-fno-pack-struct");
  abi->bitfields_unsigned =
      abi->gcc && (last_flag(profile, "-funsigned-bitfields", "-f*signed-bitfields") ||
                   last_flag(profile, "-fno-signed-bitfields", "-f*signed-bitfields"));
  abi->reversed_by_default =
      last_flag(profile, abi->big_endian ? "-fsso-struct=little-endian" : "-fsso-struct=big-endian",
                "-fsso-struct=*");
}

/* One GCC serves several architectures, so its own name for the target is only the start. */
static const char *architecture(const json_t *profile) {
  bool big = is_big_endian(profile);
  bool wide = fact(profile, "size_pointer") == 8;
  if (structdb_profile_macro(profile, "__aarch64__"))
    return big ? "aarch64_be" : "aarch64";
  if (structdb_profile_macro(profile, "__arm__"))
    return big ? "armeb" : "arm";
  if (structdb_profile_macro(profile, "__riscv"))
    return wide ? "riscv64" : "riscv32";
  if (structdb_profile_macro(profile, "__x86_64__"))
    return "x86_64";
  if (structdb_profile_macro(profile, "__i386__"))
    return "i386";
  if (structdb_profile_macro(profile, "__mips__"))
    return wide ? (big ? "mips64" : "mips64el") : (big ? "mips" : "mipsel");
  if (structdb_profile_macro(profile, "__powerpc__"))
    return wide ? (big ? "powerpc64" : "powerpc64le") : (big ? "powerpc" : "powerpcle");
  return NULL;
}

char *structdb_profile_triple(const json_t *profile) {
  const char *target = structdb_json_text(profile, "target");
  const char *name = architecture(profile);
  if (!name || structdb_profile_macro(profile, "__clang__"))
    return g_strdup(target);
  bool x32 = !strcmp(name, "x86_64") && fact(profile, "size_pointer") == 4 &&
             g_str_has_suffix(target, "gnu");
  return g_strconcat(name, target + strcspn(target, "-"), x32 ? "x32" : "", NULL);
}

static char *standard_flag(const json_t *profile) {
  static const struct {
    long least;
    const char *name;
  } c[] = {{201800, "2x"}, {201200, "17"}, {201000, "11"}, {199900, "99"}, {0, "89"}},
    cxx[] = {{202100, "++2b"}, {201704, "++20"}, {201500, "++17"},
             {201300, "++14"}, {201100, "++11"}, {0, "++98"}};
  long cplusplus = structdb_profile_macro(profile, "__cplusplus");
  long version = cplusplus ? cplusplus : structdb_profile_macro(profile, "__STDC_VERSION__");
  size_t i = 0;
  while (version < (cplusplus ? cxx : c)[i].least)
    i++;
  return g_strconcat("-std=", structdb_profile_macro(profile, "__STRICT_ANSI__") ? "c" : "gnu",
                     (cplusplus ? cxx : c)[i].name, NULL);
}

void structdb_profile_clang_flags(const json_t *profile, GPtrArray *flags) {
  structdb_abi abi;
  structdb_profile_abi(profile, &abi);
  g_autofree char *triple = structdb_profile_triple(profile);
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
  /* Without this, `struct base;` inside a record would silently declare no member. */
  if (last_flag(profile, "-fms-extensions", "-fno-ms-extensions") ||
      last_flag(profile, "-fplan9-extensions", "-fno-plan9-extensions"))
    structdb_words_add(flags, "-fms-extensions", NULL);
  if (structdb_profile_macro(profile, "__ARM_NEON"))
    structdb_words_add(flags, "-Xclang", "-target-feature", "-Xclang", "+neon", NULL);
  if (structdb_profile_macro(profile, "__ARM_FEATURE_MVE"))
    structdb_words_add(flags, "-Xclang", "-target-feature", "-Xclang", "+mve.fp", NULL);

  static const char *const by_macro[][2] = {{"__cpp_sized_deallocation", "-fsized-deallocation"},
                                            {"__cpp_aligned_new", "-faligned-allocation"},
                                            {"__cpp_char8_t", "-fchar8_t"},
                                            {"__BLOCKS__", "-fblocks"}};
  for (size_t i = 0; i < G_N_ELEMENTS(by_macro); i++)
    if (structdb_profile_macro(profile, by_macro[i][0]))
      structdb_words_add(flags, by_macro[i][1], NULL);
  static const char *const by_flag[] = {"-ffreestanding", "-fno-builtin", "-fobjc-arc",
                                        "-fobjc-runtime=*", "-fdeclspec"};
  for (size_t i = 0; i < G_N_ELEMENTS(by_flag); i++)
    structdb_words_add(flags, last_flag(profile, by_flag[i], NULL), NULL);
}
