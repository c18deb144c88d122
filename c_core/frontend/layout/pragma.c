#include "frontend/layout/pragma.h"

#include <string.h>

typedef struct saved_pack {
  GQuark label;
  uint64_t pack_bits;
} saved_pack;

void structdb_pragmas_init(structdb_pragmas *pragmas, const structdb_abi *abi) {
  *pragmas = (structdb_pragmas){abi,
                                {abi->default_pack_bits, abi->reversed_by_default},
                                g_array_new(FALSE, FALSE, sizeof(saved_pack))};
}

void structdb_pragmas_deinit(structdb_pragmas *pragmas) {
  g_array_unref(pragmas->stack);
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
  if (label && !is_push && !is_pop)
    return false;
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

bool structdb_pragmas_apply(structdb_pragmas *pragmas, const char *tokens) {
  g_auto(GStrv) words = g_strsplit(tokens, " ", -1);
  if (!words[0] || !words[1])
    return true;
  const structdb_abi *abi = pragmas->abi;
  if (!strcmp(words[0], "scalar_storage_order")) {
    if (!strcmp(words[1], "default"))
      pragmas->state.reversed = abi->reversed_by_default;
    else if (!strcmp(words[1], "big") || !strcmp(words[1], "little"))
      pragmas->state.reversed = (words[1][0] == 'b') != abi->big_endian;
  }
  /* Rule "pack-all": under -fpack-struct GCC does not know #pragma pack at all. */
  if (strcmp(words[0], "pack") != 0 || abi->pack_all)
    return true;
  return !strcmp(words[1], "(") && apply_pack(pragmas, words + 2);
}
