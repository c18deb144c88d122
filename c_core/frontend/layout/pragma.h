/* #pragma pack and #pragma scalar_storage_order as GCC reads them. Unlike Clang, GCC expands no
 * macro in them, and applies the state at a record's closing brace. */
#ifndef STRUCTDB_FRONTEND_LAYOUT_PRAGMA_H
#define STRUCTDB_FRONTEND_LAYOUT_PRAGMA_H

#include "frontend/layout/abi.h"

#include <glib.h>

G_BEGIN_DECLS

typedef struct structdb_pragma_state {
  uint64_t pack_bits;
  bool reversed;
} structdb_pragma_state;

typedef struct structdb_pragmas {
  const structdb_abi *abi;
  structdb_pragma_state state;
  GArray *stack;
} structdb_pragmas;

void structdb_pragmas_init(structdb_pragmas *pragmas, const structdb_abi *abi);
void structdb_pragmas_deinit(structdb_pragmas *pragmas);

/* `tokens` follow the word "pragma", joined by single spaces. Returns false for a pack pragma that
 * has no effect in GCC though it looks as if it should, such as one whose value is a macro. */
bool structdb_pragmas_apply(structdb_pragmas *pragmas, const char *tokens);

G_END_DECLS
#endif
