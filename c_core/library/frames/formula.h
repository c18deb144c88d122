/* A protocol's expression, with its names found in the header. */
#ifndef STRUCTDB_LIBRARY_FRAMES_FORMULA_H
#define STRUCTDB_LIBRARY_FRAMES_FORMULA_H

#include "library/base/expression.h"
#include "library/decode/path.h"

typedef struct structdb_formula {
  const structdb_expression *expression; /* NULL if the protocol has none */
  structdb_path *members;                /* one for each of its names */
} structdb_formula;

/* `text` may be NULL. The parts live in `arena`. */
bool structdb_formula_init(structdb_formula *formula, const char *text, const structdb_plan *header,
                           structdb_arena *arena, GError **error);

/* Gives 0 if there is no expression. Members count as they are stored, unscaled. */
bool structdb_formula_evaluate(const structdb_formula *formula, structdb_bytes header,
                               int64_t *result);

/* The width of all the members that it reads. */
unsigned structdb_formula_width_bits(const structdb_formula *formula);

#endif
