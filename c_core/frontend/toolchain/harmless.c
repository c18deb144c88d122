#include "frontend/toolchain/harmless.h"

#include "frontend/toolchain/ask.h"
#include "host/glob.h"
#include "library/base/text.h"

#include <string.h>

/* Each list holds patterns for the name of a -f flag, without its "no-" and its value. */

/* The probe measures these, or the checker follows them. GCC counts some as optimizations. */
static const char modelled[] =
    "pack-struct short-enums short-wchar short-double single-precision-constant signed-char "
    "unsigned-char signed-bitfields unsigned-bitfields sso-struct input-charset exec-charset "
    "wide-exec-charset ms-extensions plan9-extensions excess-precision macro-prefix-map "
    "file-prefix-map";

/* These change the code that is made, the messages, or which programs are accepted. */
static const char harmless[] =
    "PIC PIE pic pie access-control align-* aligned-new asm asynchronous-unwind-tables "
    "builtin builtin-* call-saved-* call-used-* cf-protection char8_t check-new common concepts "
    "concepts-* constexpr-* coroutines data-sections debug-* delete-null-pointer-checks "
    "dollars-in-identifiers dwarf2-cfi-asm elide-constructors eliminate-* emit-* enforce-eh-specs "
    "exceptions extended-identifiers fast-math fat-lto-objects fixed-* freestanding "
    "function-sections "
    "gnu-keywords gnu-unique gnu89-inline hosted ident implement-inlines implicit-* inline "
    "inline-* "
    "instrument-functions* ipa-* jump-tables keep-* lax-vector-conversions leading-underscore "
    "math-errno max-errors max-include-depth mem-report merge-* message-length omit-frame-pointer "
    "openmp openmp-simd operator-names pch-* permissive plt pretty-templates record-gcc-switches "
    "rtti "
    "sanitize* section-anchors semantic-interposition show-* sized-deallocation split-stack "
    "stack-* strict-* tabstop template-* threadsafe-statics time-report tls-model toplevel-reorder "
    "track-macro-expansion tree-* trampolines unwind-tables use-* verbose-asm visibility* weak "
    "working-directory wrapv zero-initialized-in-bss gnu-runtime objc-* constant-string-class "
    "canonical-system-headers pcc-struct-return reg-struct-return function-cse dpic hardened "
    "allow-parameterless-variadic-functions new-inheriting-ctors new-ttp-matching "
    "strong-eval-order "
    "ext-numeric-literals nonansi-builtins extern-tls-init optional-diags elide-type";

/* Those of Clang's that change a layout in a way that the probe cannot see. */
static const char unseen_in_clang[] = "randomize-layout-seed* clang-abi-compat c++-abi plugin "
                                      "ms-compatibility sanitize-address-field-padding";

static char *name_of(const char *flag) {
  const char *name = flag + strlen(g_str_has_prefix(flag, "-fno-") ? "-fno-" : "-f");
  return g_strndup(name, strcspn(name, "="));
}

static bool is_listed(const char *list, const char *flag) {
  g_autofree char *name = name_of(flag);
  g_auto(GStrv) patterns = g_strsplit(list, " ", -1);
  for (char **pattern = patterns; *pattern; pattern++)
    if (structdb_text_matches(*pattern, name))
      return true;
  return false;
}

/* GCC has hundreds, and more in each version, so it is asked for them. `*list` keeps the answer. */
static bool is_optimization(const structdb_profile *profile, const char *flag, char **list) {
  structdb_question question = {.source = "",
                                .more_flags = (const char *const[]){"--help=optimizers", NULL}};
  if (!*list)
    *list = structdb_profile_ask(profile, &question, NULL, NULL);
  g_autofree char *name = name_of(flag);
  g_autofree char *escaped = g_regex_escape_string(name, -1);
  g_autofree char *pattern = g_strdup_printf("^  -f(no-)?%s[ =\\n]", escaped);
  return *list && g_regex_match_simple(pattern, *list, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

bool structdb_optimization_is_harmless(const structdb_profile *profile, const char *flag) {
  if (!g_str_has_prefix(flag, "-f"))
    return g_str_has_prefix(flag, "-O");
  if (is_listed(modelled, flag))
    return false;
  g_autofree char *list = NULL;
  return is_listed(harmless, flag) || is_optimization(profile, flag, &list);
}

/* What a -m flag does to types, the probe measures. The others here are the language, the system
 * folders, tuning, profiling and debugging. A word with no dash is some flag's value. */
static bool is_understood(const structdb_profile *profile, const char *flag, char **optimizations) {
  if (g_str_has_prefix(flag, "-f"))
    return is_listed(modelled, flag) || is_listed(harmless, flag) ||
           is_optimization(profile, flag, optimizations);
  return g_regex_match_simple(
      "^([^-]|-[mOGgidpADU]|-E[BL]$|-std=|-ansi$|-trigraphs$|-undef$|-nostdinc|--param)", flag,
      G_REGEX_RAW, 0);
}

char *structdb_flags_doubt(const structdb_profile *profile) {
  bool is_clang = structdb_profile_macro(profile, "__clang__");
  g_autofree char *optimizations = NULL;
  for (size_t i = 0; i < profile->flags->len; i++) {
    const char *flag = profile->flags->pdata[i];
    bool is_doubtful = is_clang ? g_str_has_prefix(flag, "-f") && is_listed(unseen_in_clang, flag)
                                : !is_understood(profile, flag, &optimizations);
    if (!is_doubtful)
      continue;
    /* A flag's value may be a path on this machine, which does not belong in a database. */
    g_autofree char *name = structdb_text_clean(flag, (gssize)strcspn(flag, "="));
    return g_strdup_printf("it is built with %s, whose effect on layout StructDB does not know",
                           name);
  }
  return g_strdup("");
}
