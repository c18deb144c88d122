#include "frontend/layout/portable.h"

#include "frontend/layout/pragma.h"

#define DOUBT(what)                                                                                \
  "no compiler was named, and GCC and Clang may differ in " what                                   \
  "; name the firmware's with the checker's option Compiler, or 'compiler:' in structdb.yaml"

const char *structdb_doubt_of_dependence(structdb_dependence dependence) {
  static const char *const doubts[STRUCTDB_DEPENDENCE_COUNT] = {
      [STRUCTDB_DEPENDS_ON_ENUM_SIZE] = DOUBT("the size of an enum"),
      [STRUCTDB_DEPENDS_ON_MACRO] = DOUBT("a macro or pragma that it depends on"),
      [STRUCTDB_DEPENDS_ON_HEADER] = DOUBT("a system header that it depends on"),
      [STRUCTDB_DEPENDS_ON_ATTRIBUTE] = DOUBT("what one of its attributes does"),
      [STRUCTDB_DEPENDS_ON_MEMBER] = DOUBT("where one of its members lies")};
  return doubts[dependence];
}

/* Each pattern is compiled once, and must match a whole text. */
typedef struct pattern {
  const char *text;
  GRegex *compiled;
} pattern;

static bool matches(pattern *self, const char *text) {
  if (!self->compiled) {
    g_autofree char *whole = g_strdup_printf("^(%s)$", self->text);
    self->compiled = g_regex_new(whole, G_REGEX_RAW, 0, NULL);
  }
  return g_regex_match(self->compiled, text, 0, NULL);
}

bool structdb_macro_is_portable(structdb_macro_use use) {
  /* Both define these, to the same value. */
  static pattern equal = {
      "__(FILE|LINE|COUNTER|DATE|TIME|STDC|STDC_HOSTED|CHAR_BIT|BYTE_ORDER|ORDER_\\w+|OBJC|"
      "SIZEOF_(SHORT|INT|LONG|LONG_LONG|POINTER|SIZE_T|FLOAT)|U?INT\\d+_(TYPE|MAX)|"
      "(SCHAR|SHRT|INT|LONG|LONG_LONG)_MAX|(SIZE|PTRDIFF|U?INTPTR)_TYPE|OPTIMIZE|OPTIMIZE_SIZE|"
      "arm|aarch64|i386|x86_64|linux|unix|AVR|ARMEL|ARMEB|LP64)__|"
      "__(riscv|riscv_xlen|linux|unix|has_include|ARM_ARCH|ARM_BIG_ENDIAN)|_LP64|_Pragma|linux|"
      "unix",
      NULL};
  /* Both define these, to their own values. */
  static pattern present = {"__(GNUC|GNUC_MINOR|GNUC_PATCHLEVEL|GNUG|VERSION|STDC_VERSION)__|"
                            "__cplusplus",
                            NULL};
  /* Some GCC may define these, though this Clang does not. */
  static pattern gccs = {
      "__(ARM_|AVR|MSP430|riscv|thumb|THUMB|GCC_|GNUC_|GXX_|cpp_|STDC_|has_|SIZEOF_|FLT|DBL|LDBL|"
      "DEC|"
      "FP_|U?INT24|u?int24|BUILTIN_AVR|ATOMIC_|ELF_|VFP|SOFTFP|APCS|USES_INITFINI|NO_INLINE|"
      "FINITE_MATH|FLASH|MEMX|WITH_AVRLIBC|HAVE_SPECULATION|ASSOCIATIVE|CET_|SSE|MMX|k8|pic|pie|"
      "PIC|"
      "PIE|code_model|SEG_|gnu_linux)\\w*|__\\w+_(FBIT|IBIT|WIDTH|MIN|MAX|EPSILON|TYPE|C)(__)?|AVR",
      NULL};
  if (matches(&equal, use.name))
    return true;
  if (matches(&present, use.name))
    return !use.wants_value || !use.is_predefined;
  return !use.is_predefined && !matches(&gccs, use.name);
}

bool structdb_library_name_is_portable(const char *name) {
  static pattern fixed = {
      "u?int(_least)?\\d+_t|u?int(ptr|max)_t|size_t|ptrdiff_t|U?INT\\d+_(MIN|MAX|C)|SIZE_MAX|"
      "(U?INT|U?SHRT|[SU]CHAR|U?LL?ONG)_(MIN|MAX)|CHAR_BIT|bool|true|false|NULL|offsetof|alignas|"
      "alignof|static_assert|assert",
      NULL};
  return matches(&fixed, name);
}

bool structdb_pragma_is_portable(const char *words) {
  /* Only Clang expands a macro in `pack`. Only GCC has the others. */
  static pattern differing = {"pack \\( ((push|pop) , )?(?!push |pop )[A-Za-z_]\\w* \\).*|"
                              "scalar_storage_order .*",
                              NULL};
  bool sets_layout_option =
      g_str_has_prefix(words, "GCC optimize") && structdb_names_layout_option(words);
  return !sets_layout_option && !matches(&differing, words);
}
