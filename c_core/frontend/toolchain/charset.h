/* GCC's three character sets. Clang reads and writes only UTF-8, so it is given source that has
 * been converted, and literals that spell out their bytes. */
#ifndef STRUCTDB_FRONTEND_TOOLCHAIN_CHARSET_H
#define STRUCTDB_FRONTEND_TOOLCHAIN_CHARSET_H

#include "frontend/toolchain/profile.h"

G_BEGIN_DECLS

/* The names are lent by the profile. Each is NULL where Clang does the same as GCC. */
typedef struct structdb_charsets {
  const char *input, *narrow, *wide;
  unsigned wide_bytes;
  bool big_endian;
} structdb_charsets;

structdb_charsets structdb_charsets_of(const structdb_profile *profile);

/* A file's text as UTF-8, or NULL if it is not in the input character set. Free it. */
char *structdb_charsets_read(const structdb_charsets *charsets, const char *bytes,
                             size_t size_bytes, size_t *converted_bytes);

/* Stores a string or character literal with the same value under UTF-8, or NULL if `spelling` has
 * that already; free it. Returns false if there is no such literal. */
bool structdb_charsets_respell(const structdb_charsets *charsets, const char *spelling,
                               char **respelled);

G_END_DECLS
#endif
