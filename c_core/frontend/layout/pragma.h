/* The pragmas that change layout, as GCC reads them. Unlike Clang, GCC expands no macro in
 * #pragma pack, and applies its value at a record's closing brace. */
#ifndef STRUCTDB_FRONTEND_LAYOUT_PRAGMA_H
#define STRUCTDB_FRONTEND_LAYOUT_PRAGMA_H

#include "frontend/layout/abi.h"
#include <glib.h>

G_BEGIN_DECLS

/* What `#pragma GCC optimize` can change. */
typedef struct structdb_optimize_state {
  bool packs_all;
  bool short_enums;
  const char *doubt;
} structdb_optimize_state;

typedef struct structdb_pragma_state {
  uint64_t pack_bits;
  bool reversed;
  const char *doubt;
} structdb_pragma_state;

/* Whether an option of `#pragma GCC optimize`, written as a flag, leaves layout alone. */
typedef bool structdb_option_test(const void *context, const char *flag);

typedef struct structdb_pragmas {
  const structdb_abi *abi;
  structdb_option_test *is_harmless;
  const void *context;
  bool has_dialect; /* the source is IAR's or Keil's, and has their pragmas too */
  structdb_pragma_state state;
  structdb_optimize_state optimize;
  bool has_optimize, has_target; /* such a #pragma GCC has been seen */
  GArray *stack, *optimize_stack;
} structdb_pragmas;

/* Set `is_harmless`, `context` and `has_dialect` afterwards. */
void structdb_pragmas_init(structdb_pragmas *pragmas, const structdb_abi *abi);
void structdb_pragmas_deinit(structdb_pragmas *pragmas);

/* `tokens` follow the word "pragma", joined by single spaces. Returns false for a pack pragma that
 * has no effect in GCC though it looks as if it should, such as one whose value is a macro. */
bool structdb_pragmas_apply(structdb_pragmas *pragmas, const char *tokens);

/* Why a unit is in doubt that uses this macro now; or NULL. GCC's pragmas redefine some of its own.
 */
const char *structdb_pragmas_doubt_of_macro(const structdb_pragmas *pragmas, const char *name);

/* Call this after each function's body. */
void structdb_pragmas_end_function(structdb_pragmas *pragmas);

/* Whether a text, such as an `optimize` attribute, names an option that changes layout. */
bool structdb_names_layout_option(const char *text);

G_END_DECLS
#endif
