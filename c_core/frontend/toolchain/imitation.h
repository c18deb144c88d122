/* What makes Clang read a unit as the profile's compiler does. Each string is the caller's to free.
 */
#ifndef STRUCTDB_FRONTEND_TOOLCHAIN_IMITATION_H
#define STRUCTDB_FRONTEND_TOOLCHAIN_IMITATION_H

#include "frontend/toolchain/profile.h"

G_BEGIN_DECLS

/* Adds the flags that make Clang accept the same dialect. */
void structdb_imitation_flags(const structdb_profile *profile, GPtrArray *flags);

/* What Clang has been set up to parse for. */
typedef struct structdb_clang_target {
  const char *triple;
  bool big_endian;
  uint64_t int_bits, long_bits, pointer_bits;
} structdb_clang_target;

/* Fails, saying what the user can do, if that target cannot stand for the compiler's. */
bool structdb_imitation_check(const structdb_profile *profile, const structdb_clang_target *clang,
                              GError **error);

/* Adds the folders in which to look for <headers>. `clang_folder` has Clang's own. */
void structdb_imitation_folders(const structdb_profile *profile, const char *clang_folder,
                                GPtrArray *folders);

/* Text to stand in place of Clang's predefined macros. */
char *structdb_imitation_prelude(const structdb_profile *profile, int clang_version);

/* Text to stand in place of Clang's own copy of a standard header, so that the compiler's is read.
 */
char *structdb_imitation_header(const char *name);
extern const char *const structdb_standard_headers[];

G_END_DECLS
#endif
