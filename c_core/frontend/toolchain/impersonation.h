/* What makes Clang read a unit as the profile's compiler does. Each string is the caller's to free.
 */
#ifndef STRUCTDB_FRONTEND_TOOLCHAIN_IMPERSONATION_H
#define STRUCTDB_FRONTEND_TOOLCHAIN_IMPERSONATION_H

#include "frontend/toolchain/profile.h"

G_BEGIN_DECLS

/* Adds the flags that make Clang accept the same dialect. */
void structdb_impersonation_flags(const structdb_profile *profile, GPtrArray *flags);

bool structdb_impersonation_has_trigraphs(const structdb_profile *profile);

/* Whether `struct base;` inside a record declares a member. */
bool structdb_impersonation_has_ms_extensions(const structdb_profile *profile);

/* Fails, saying what the user can do, if Clang's target cannot stand for the compiler's. */
bool structdb_impersonation_check(const structdb_profile *profile, const char *triple,
                                  bool big_endian, GError **error);

/* Adds the folders in which to look for <headers>. `clang_folder` has Clang's own. Returns whether
 * those need stand-ins, which they do unless the compiler is this very Clang. */
bool structdb_impersonation_folders(const structdb_profile *profile, const char *clang_folder,
                                    GPtrArray *folders);

/* Text to stand in place of Clang's predefined macros. */
char *structdb_impersonation_prelude(const structdb_profile *profile);

/* The macro through which the prelude sends __has_attribute and its like. Its arguments are the
 * operator's name, as a string, and the operand. The checker puts the answer in its body. */
#define STRUCTDB_FEATURE_MACRO "__structdb_feature"

/* What stands for `long long _Fract` or `long long _Accum`, which Clang cannot parse. */
const char *structdb_impersonation_wide_fixed(bool is_accum, bool is_unsigned);

/* Text to stand in place of Clang's own copy of a standard header, so that the compiler's is read.
 */
char *structdb_impersonation_header(const char *name);
extern const char *const structdb_standard_headers[];

G_END_DECLS
#endif
