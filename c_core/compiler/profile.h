/* A profile is all that was learnt by asking one compiler with one set of flags. It is JSON, so
 * that `scan` can ask once and hand the answer to every unit:
 *
 *   {"compiler": "gcc", "target": "arm-none-eabi", "macros": "#define ...", "folders": [...],
 *    "flags": [what the driver passed to the compiler proper], "facts": {"size_int": 4, ...}} */
#ifndef STRUCTDB_COMPILER_PROFILE_H
#define STRUCTDB_COMPILER_PROFILE_H

#include "base/json.h"
#include "compiler/invocation.h"
#include "layout/abi.h"

G_BEGIN_DECLS

/* Runs the compiler twice. Fails, saying what the user can do, if it is not GCC or Clang. */
json_t *structdb_profile_probe(const structdb_invocation *invocation, const char *language,
                               GError **error);

/* The names that the probe gives to each structdb_scalar. */
extern const char *const structdb_scalar_names[STRUCTDB_SCALAR_COUNT];

void structdb_profile_abi(const json_t *profile, structdb_abi *abi);

/* The value of an integer macro; 1 for any other that is defined; else 0. */
long structdb_profile_macro(const json_t *profile, const char *name);

/* Clang's name for the compiler's target. The caller frees it. */
char *structdb_profile_triple(const json_t *profile);

/* Adds the flags that make Clang accept the same dialect. */
void structdb_profile_clang_flags(const json_t *profile, GPtrArray *flags);

/* Text to stand in place of Clang's predefined macros. The caller frees it. */
char *structdb_profile_prelude(const json_t *profile, int clang_version);

/* Text to stand in place of Clang's own copy of a standard header, so that the compiler's is read.
 */
char *structdb_profile_header(const char *name);
extern const char *const structdb_standard_headers[];

G_END_DECLS
#endif
