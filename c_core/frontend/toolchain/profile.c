/* Reads a profile as an ABI, a target and a dialect. */
#include "frontend/toolchain/profile.h"

#include "frontend/toolchain/flag_table.h"

#include <stdlib.h>
#include <string.h>

/* As the probe names each structdb_scalar. */
static const char *const scalar_names[STRUCTDB_SCALAR_COUNT] = {
    "bool",   "char",  "short", "int",    "long",        "long_long",
    "int128", "wchar", "float", "double", "long_double", "pointer"};

static const char *macro_text(const structdb_profile *profile, const char *name) {
  g_autofree char *start = g_strdup_printf("#define %s ", name);
  const char *found = strstr(profile->macros, start);
  return found ? found + strlen(start) : NULL;
}

long structdb_profile_macro(const structdb_profile *profile, const char *name) {
  const char *text = macro_text(profile, name);
  return !text ? 0 : g_ascii_isdigit(*text) ? strtol(text, NULL, 0) : 1;
}

char *structdb_profile_macro_text(const structdb_profile *profile, const char *name) {
  const char *text = macro_text(profile, name);
  return text ? g_strndup(text, strcspn(text, "\n")) : NULL;
}

const char *structdb_profile_flag(const structdb_profile *profile, const char *on,
                                  const char *off) {
  return structdb_flags_last(profile->flags, on, off);
}

const char *structdb_profile_flag_value(const structdb_profile *profile, const char *name) {
  g_autofree char *pattern = g_strconcat(name, "*", NULL);
  const char *flag = structdb_profile_flag(profile, pattern, NULL);
  return flag ? flag + strlen(name) : NULL;
}

void structdb_profile_read_facts(structdb_profile *profile, const char *output) {
  for (const char *at = output; (at = strstr(at, "\"fact:"));) {
    at += strlen("\"fact:");
    size_t length = strcspn(at, " ");
    const char *digits = at + length + strcspn(at + length, G_CSET_DIGITS);
    g_tree_insert(profile->facts, g_strndup(at, length),
                  GUINT_TO_POINTER(strtoul(digits, NULL, 0)));
  }
}

uint64_t structdb_profile_fact(const structdb_profile *profile, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *name = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return GPOINTER_TO_UINT(g_tree_lookup(profile->facts, name));
}

static bool is_big_endian(const structdb_profile *profile) {
  const char *order = macro_text(profile, "__BYTE_ORDER__");
  return order && g_str_has_prefix(order, "__ORDER_BIG_ENDIAN__");
}

static structdb_extent measured_extent(const structdb_profile *profile, const char *name) {
  return (structdb_extent){8 * structdb_profile_fact(profile, "size_%s", name),
                           8 * structdb_profile_fact(profile, "align_%s", name)};
}

static void read_fixed_point(const structdb_profile *profile, structdb_abi *abi) {
  static const char *const names[STRUCTDB_FIXED_COUNT] = {"SFRACT", "FRACT", "LFRACT", "LLFRACT",
                                                          "SACCUM", "ACCUM", "LACCUM", "LLACCUM"};
  for (int i = 0; i < STRUCTDB_FIXED_COUNT; i++) {
    g_autofree char *plain = g_strdup_printf("__%s_FBIT__", names[i]);
    g_autofree char *unsigned_one = g_strdup_printf("__U%s_FBIT__", names[i]);
    abi->fixed[i] = (structdb_fixed_format){
        measured_extent(profile, names[i]), (unsigned)structdb_profile_macro(profile, plain),
        (unsigned)structdb_profile_macro(profile, unsigned_one)};
  }
}

/* Whether a floating constant may be worked out with more precision than its type has. */
static bool has_excess_precision(const structdb_profile *profile) {
  bool is_standard =
      structdb_profile_flag(profile, "-fexcess-precision=standard", "-fexcess-precision=*") ||
      structdb_profile_macro(profile, "__STRICT_ANSI__");
  return is_standard && structdb_profile_macro(profile, "__FLT_EVAL_METHOD__") == 2;
}

structdb_abi structdb_profile_abi(const structdb_profile *profile) {
  structdb_abi abi = {.gcc = !structdb_profile_macro(profile, "__clang__"),
                      .cxx = structdb_profile_macro(profile, "__cplusplus")};
  for (int i = 0; i < STRUCTDB_SCALAR_COUNT; i++)
    abi.scalars[i] = measured_extent(profile, scalar_names[i]);
  for (int i = 0; i < STRUCTDB_SIZE_CLASSES; i++) {
    abi.atomic_align_bits[i] = 8 * structdb_profile_fact(profile, "atomic_%d", 1 << i);
    abi.vector_align_bits[i] = 8 * structdb_profile_fact(profile, "vector_%d", 1 << i);
  }
  abi.record_align_bits = 8 * structdb_profile_fact(profile, "align_record");
  abi.lone_long_long_bits = 8 * structdb_profile_fact(profile, "lone_long_long");
  abi.lone_double_bits = 8 * structdb_profile_fact(profile, "lone_double");
  abi.va_list_extent = measured_extent(profile, "va_list");
  abi.default_align_bits = 8 * structdb_profile_fact(profile, "align_default");
  abi.zero_width_align_bits = 8 * structdb_profile_fact(profile, "zero_width");
  abi.bitfield_type_matters = structdb_profile_fact(profile, "straddle") > 2;
  abi.unnamed_bitfields_align =
      8 * structdb_profile_fact(profile, "align_unnamed") > abi.record_align_bits;
  abi.ms_bitfields = structdb_profile_fact(profile, "after_mixed") > 1;
  abi.short_enums =
      structdb_profile_fact(profile, "size_enum") < structdb_profile_fact(profile, "size_int");
  abi.pads_aligned_enums = structdb_profile_fact(profile, "size_roomy_enum") >
                           structdb_profile_fact(profile, "size_enum");
  abi.char_signed = structdb_profile_fact(profile, "char_signed");
  abi.wchar_signed = structdb_profile_fact(profile, "wchar_signed");
  abi.big_endian = is_big_endian(profile);
  abi.long_double_digits = (unsigned)structdb_profile_macro(profile, "__LDBL_MANT_DIG__");
  abi.arm_half = structdb_profile_macro(profile, "__ARM_FP16_FORMAT_ALTERNATIVE");

  abi.excess_precision = abi.gcc && has_excess_precision(profile);
  for (int rule = 0; rule < STRUCTDB_GCC_RULE_COUNT; rule++)
    abi.canaries[rule] = (structdb_canary)structdb_profile_fact(profile, "rule_%d", rule);
  read_fixed_point(profile, &abi);

  const char *pack = structdb_profile_flag_value(profile, "-fpack-struct=");
  abi.default_pack_bits = pack ? 8 * g_ascii_strtoull(pack, NULL, 10) : 0;
  abi.pack_all = structdb_profile_flag(profile, "-fpack-struct", "-fno-pack-struct");
  abi.bitfields_unsigned = !structdb_profile_fact(profile, "bitfield_signed");
  abi.reversed_by_default = structdb_profile_flag(
      profile, abi.big_endian ? "-fsso-struct=little-endian" : "-fsso-struct=big-endian",
      "-fsso-struct=*");
  return abi;
}

/* One GCC serves several architectures, so its own name for the target is only the start. */
static const char *architecture(const structdb_profile *profile) {
  bool big = is_big_endian(profile);
  bool wide = structdb_profile_fact(profile, "size_pointer") == 8;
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

char *structdb_profile_triple(const structdb_profile *profile) {
  const char *target = profile->target;
  const char *name = architecture(profile);
  if (!name || structdb_profile_macro(profile, "__clang__"))
    return g_strdup(target);
  bool x32 = !strcmp(name, "x86_64") && structdb_profile_fact(profile, "size_pointer") == 4 &&
             g_str_has_suffix(target, "gnu");
  return g_strconcat(name, target + strcspn(target, "-"), x32 ? "x32" : "", NULL);
}
