#include "frontend/layout/pragma.h"
#include "frontend/layout/canary.h"

#include <string.h>

typedef struct saved_pack {
  GQuark label;
  uint64_t pack_bits;
} saved_pack;

static structdb_optimize_state command_line_state(const structdb_abi *abi) {
  const char *doubt = abi->pack_all ? structdb_gcc_rule_doubt(abi, STRUCTDB_GCC_PACK_ALL) : NULL;
  return (structdb_optimize_state){abi->pack_all, abi->short_enums, doubt};
}

void structdb_pragmas_init(structdb_pragmas *pragmas, const structdb_abi *abi) {
  *pragmas = (structdb_pragmas){
      .abi = abi,
      .state = {.pack_bits = abi->default_pack_bits, .reversed = abi->reversed_by_default},
      .optimize = command_line_state(abi),
      .stack = g_array_new(FALSE, FALSE, sizeof(saved_pack)),
      .optimize_stack = g_array_new(FALSE, FALSE, sizeof(structdb_optimize_state))};
}

void structdb_pragmas_deinit(structdb_pragmas *pragmas) {
  g_array_unref(pragmas->stack);
  g_array_unref(pragmas->optimize_stack);
}

static void pop(structdb_pragmas *pragmas, GQuark label) {
  GArray *stack = pragmas->stack;
  if (!stack->len)
    return;
  unsigned top = stack->len - 1;
  for (unsigned i = 0; label && i < stack->len; i++)
    if (g_array_index(stack, saved_pack, i).label == label)
      top = i;
  pragmas->state.pack_bits = g_array_index(stack, saved_pack, top).pack_bits;
  g_array_set_size(stack, top);
}

/* `words` follow the opening parenthesis. */
static bool apply_pack(structdb_pragmas *pragmas, char **words) {
  bool is_push = !g_strcmp0(*words, "push");
  bool is_pop = !g_strcmp0(*words, "pop");
  GQuark label = 0;
  bool has_value = false;
  uint64_t bytes = 0;
  for (words += is_push || is_pop; *words && strcmp(*words, ")") != 0; words++) {
    if (g_ascii_isdigit(**words)) {
      has_value = true;
      bytes = g_ascii_strtoull(*words, NULL, 0);
    } else if (strcmp(*words, ",") != 0) {
      label = g_quark_from_string(*words);
    }
  }
  bool is_closed = *words != NULL;
  bool is_alignment = bytes <= 16 && (bytes & (bytes - 1)) == 0;
  if (!is_closed || !is_alignment)
    return false;
  if (is_pop && has_value)
    return false;
  /* A lone name is a macro, which GCC does not expand. */
  if (label && !is_push && !is_pop) {
    pragmas->state.doubt = structdb_gcc_rule_doubt(pragmas->abi, STRUCTDB_GCC_PACK_MACRO);
    return false;
  }
  if (is_push) {
    saved_pack saved = {label, pragmas->state.pack_bits};
    g_array_append_val(pragmas->stack, saved);
  }
  if (is_pop)
    pop(pragmas, label);
  else if (has_value)
    pragmas->state.pack_bits = bytes * 8;
  else if (!is_push)
    pragmas->state.pack_bits = pragmas->abi->default_pack_bits;
  return true;
}

static void apply_option(structdb_pragmas *pragmas, const char *option) {
  structdb_optimize_state *state = &pragmas->optimize;
  bool is_level = *option == 'O' || g_ascii_isdigit(*option) || !strcmp(option, "s");
  if (is_level || !*option)
    return;
  g_autofree char *flag = g_strconcat(*option == '-' ? "" : "-f", option, NULL);
  bool is_on = !g_str_has_prefix(flag, "-fno-");
  if (!strcmp(flag, is_on ? "-fpack-struct" : "-fno-pack-struct")) {
    state->packs_all = is_on;
  } else if (!strcmp(flag, is_on ? "-fshort-enums" : "-fno-short-enums")) {
    state->short_enums = is_on;
  } else {
    if (!pragmas->is_harmless(pragmas->context, flag))
      state->doubt =
          "it follows a #pragma GCC optimize whose effect on layout StructDB does not know";
    return;
  }
  if (!state->doubt)
    state->doubt = structdb_gcc_rule_doubt(pragmas->abi, STRUCTDB_GCC_OPTIMIZE_PRAGMA);
}

/* Rule "optimize-pragma". Its options are strings, each of which may hold several. */
static void apply_optimize(structdb_pragmas *pragmas, char **words) {
  for (; *words; words++) {
    if (g_ascii_isalpha(**words) || **words == '_')
      pragmas->optimize.doubt =
          "it follows a #pragma GCC optimize whose options are given by a macro";
    if (**words != '"')
      continue;
    g_auto(GStrv) options = g_strsplit_set(*words, "\",", -1);
    for (char **option = options; *option; option++)
      apply_option(pragmas, *option);
  }
}

/* `words` follow "GCC". */
static void apply_gcc(structdb_pragmas *pragmas, char **words) {
  GArray *stack = pragmas->optimize_stack;
  pragmas->has_optimize |= !strcmp(*words, "optimize");
  pragmas->has_target |= !strcmp(*words, "target");
  if (!strcmp(*words, "optimize")) {
    apply_optimize(pragmas, words + 1);
  } else if (!strcmp(*words, "push_options")) {
    g_array_append_val(stack, pragmas->optimize);
  } else if (!strcmp(*words, "pop_options") && stack->len) {
    pragmas->optimize = g_array_index(stack, structdb_optimize_state, stack->len - 1);
    g_array_set_size(stack, stack->len - 1);
  } else if (!strcmp(*words, "reset_options")) {
    pragmas->optimize = command_line_state(pragmas->abi);
  }
}

/* GCC goes back to the command line's options here, but still gives the pragma's to later functions
 * and may take them up again at the next pragma. */
void structdb_pragmas_end_function(structdb_pragmas *pragmas) {
  structdb_optimize_state plain = command_line_state(pragmas->abi);
  if (pragmas->optimize.packs_all == plain.packs_all &&
      pragmas->optimize.short_enums == plain.short_enums)
    return;
  pragmas->optimize = plain;
  pragmas->optimize.doubt = "it follows a function that was defined under a #pragma GCC optimize, "
                            "after which GCC keeps that pragma only in part";
}

static bool starts_with_any(const char *name, const char *const *prefixes) {
  for (; *prefixes; prefixes++)
    if (g_str_has_prefix(name, *prefixes))
      return true;
  return false;
}

const char *structdb_pragmas_doubt_of_macro(const structdb_pragmas *pragmas, const char *name) {
  static const char *const by_optimize[] = {
      "__OPTIMIZE_",       "__NO_INLINE__",        "__FAST_MATH__", "__FINITE_MATH_ONLY__",
      "__NO_MATH_ERRNO__", "__NO_TRAPPING_MATH__", "__GCC_IEC_559", NULL};
  static const char *const by_target[] = {
      "__thumb",    "__THUMB",    "__ARM_ARCH", "__ARM_F",
      "__ARM_NEON", "__SOFTFP__", "__SSE",      "__SSSE",
      "__AVX",      "__MMX__",    "__FMA",      "__BMI",
      "__AES__",    "__F16C__",   "__POPCNT__", "__BIGGEST_ALIGNMENT__",
      "__riscv_",   NULL};
  bool may_have_changed = (pragmas->has_optimize && starts_with_any(name, by_optimize)) ||
                          (pragmas->has_target && starts_with_any(name, by_target));
  return may_have_changed ? "its unit uses a macro of the compiler's that a #pragma GCC optimize "
                            "or target may have changed"
                          : NULL;
}

/* GCC joins strings that stand side by side, as in "pack-" "struct". */
bool structdb_names_layout_option(const char *text) {
  g_auto(GStrv) pieces = g_strsplit_set(text, "\" ", -1);
  g_autofree char *joined = g_strjoinv("", pieces);
  return g_regex_match_simple("pack-struct|short-|single-precision-constant", joined, G_REGEX_RAW,
                              0);
}

static void apply_storage_order(structdb_pragmas *pragmas, const char *order) {
  if (!strcmp(order, "default"))
    pragmas->state.reversed = pragmas->abi->reversed_by_default;
  else if (!strcmp(order, "big") || !strcmp(order, "little"))
    pragmas->state.reversed = (order[0] == 'b') != pragmas->abi->big_endian;
}

/* Keil's push and pop save the packing with all else. IAR's bitfields chooses another order. */
static void apply_dialect(structdb_pragmas *pragmas, char **words) {
  if (!strcmp(words[0], "push") || !strcmp(words[0], "pop"))
    apply_pack(pragmas, (char *[]){words[0], ")", NULL});
  if (strcmp(words[0], "bitfields") != 0)
    return;
  bool is_default = g_strv_contains((const char *const *)words, "default");
  pragmas->state.doubt =
      is_default ? NULL : "it follows a #pragma bitfields, which StructDB does not model";
}

bool structdb_pragmas_apply(structdb_pragmas *pragmas, const char *tokens) {
  g_auto(GStrv) words = g_strsplit(tokens, " ", -1);
  if (words[0] && pragmas->has_dialect)
    apply_dialect(pragmas, words);
  if (!words[0] || !words[1])
    return true;
  if (!strcmp(words[0], "scalar_storage_order"))
    apply_storage_order(pragmas, words[1]);
  if (!strcmp(words[0], "GCC"))
    apply_gcc(pragmas, words + 1);
  /* Rule "pack-all": under -fpack-struct GCC does not know #pragma pack at all. */
  if (strcmp(words[0], "pack") != 0 || pragmas->optimize.packs_all)
    return true;
  return !strcmp(words[1], "(") && apply_pack(pragmas, words + 2);
}
