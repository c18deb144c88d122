/* C's integer expressions, over numbers and the paths of a header's members.
 *
 * All arithmetic is in 64 signed bits, and wraps. The casts are those to intN_t and uintN_t. */
#ifndef STRUCTDB_LIBRARY_BASE_EXPRESSION_H
#define STRUCTDB_LIBRARY_BASE_EXPRESSION_H

#include "library/base/arena.h"
#include "library/base/fail.h"

G_BEGIN_DECLS

enum { STRUCTDB_MAX_EXPRESSION_BYTES = 4096, STRUCTDB_MAX_EXPRESSION_NAMES = 32 };

typedef struct structdb_expression {
  const struct structdb_term *root;
  const char *names[STRUCTDB_MAX_EXPRESSION_NAMES]; /* each path that it uses, once */
  size_t name_count;
} structdb_expression;

/* The result lives in `arena`. */
const structdb_expression *structdb_expression_parse(const char *text, structdb_arena *arena,
                                                     GError **error);

/* `values` has one for each name. Fails on a division by zero, or a shift of 64 bits or more. */
bool structdb_expression_evaluate(const structdb_expression *expression, const int64_t *values,
                                  int64_t *result);

/* As words with each operator before its operands: "| << $1 #8 $2" is `a << 8 | b`. Names count
 * from 1, and numbers are hexadecimal. The caller frees the text. */
char *structdb_expression_words(const structdb_expression *expression);

/* Whether the whole expression is one name. */
bool structdb_expression_is_name(const structdb_expression *expression);

/* The length of the path, such as `a.b[2]`, at the start of `text`; 0 if there is none. */
size_t structdb_expression_path_bytes(const char *text);

G_END_DECLS

#endif
