/* Finds a word of a command line in a table of flags, and flags by their patterns. */
#ifndef STRUCTDB_FRONTEND_TOOLCHAIN_FLAG_TABLE_H
#define STRUCTDB_FRONTEND_TOOLCHAIN_FLAG_TABLE_H

#include "library/base/fail.h"

typedef enum structdb_flag_shape {
  STRUCTDB_FLAG_EXACT,
  STRUCTDB_FLAG_PREFIX,
  STRUCTDB_FLAG_VALUE, /* its value is joined, or in the next word */
  STRUCTDB_FLAG_NEXT   /* its value is in the next word */
} structdb_flag_shape;

/* A table ends with a row that has no names. The first row that matches wins. */
typedef struct structdb_flag_row {
  int effect; /* the table's own */
  structdb_flag_shape shape;
  const char *names; /* divided by spaces */
} structdb_flag_row;

typedef struct structdb_flag {
  int effect;        /* 0 for a word that the table lacks */
  const char *value; /* what follows the name; NULL if the next word is missing */
  size_t name_bytes;
  size_t word_count;
} structdb_flag;

structdb_flag structdb_flag_find(const structdb_flag_row *table, const GPtrArray *words,
                                 size_t index);

/* Copies the flag's words. */
void structdb_flag_keep(structdb_flag flag, const GPtrArray *words, size_t index, GPtrArray *kept);

/* The last flag that matches either glob, if it matches `on`; else NULL. `off` may be NULL. */
const char *structdb_flags_last(const GPtrArray *flags, const char *on, const char *off);

/* A copy that lacks each flag which the regular expression matches. Free the list. */
GPtrArray *structdb_flags_without(const GPtrArray *flags, const char *pattern);

#endif
