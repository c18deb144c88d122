/* A protocol's expression, with its names found in the header. */
#ifndef STRUCTDB_LIBRARY_PROTOCOL_FORMULA_H
#define STRUCTDB_LIBRARY_PROTOCOL_FORMULA_H

#include "library/decode/path.h"
#include "library/expression/expression.h"
#include "library/packets/facts.h"

typedef struct structdb_formula {
  const structdb_expression *expression; /* NULL if the protocol has none */
  const char *text;
  structdb_path *members; /* one for each of its names; that of a fact has no steps */
  structdb_fact *facts;   /* one for each of its names, which counts if that is no member */
  unsigned needed_facts;  /* 1 << fact, for each of those */
  bool is_constant;       /* or has no expression */
  int64_t constant;
  /* If it reads just one member, which every header has: that member, and where it lies. */
  const structdb_node *sole;
  uint64_t sole_offset_bits;
  const int64_t *results; /* for each value of that member; NULL if the result is that value */
} structdb_formula;

/* `text` may be NULL. The parts live in `arena`. */
bool structdb_formula_init(structdb_formula *formula, const char *text, const structdb_plan *header,
                           structdb_arena *arena, GError **error);

/* For a formula that has an expression. */
bool structdb_formula_work_out(const structdb_formula *formula, structdb_bytes header,
                               const structdb_facts *facts, int64_t *result);

/* Gives 0 if there is no expression. Members count as they are stored, unscaled. It fails if it
 * names a fact that is not known. */
static inline bool structdb_formula_evaluate(const structdb_formula *formula, structdb_bytes header,
                                             const structdb_facts *facts, int64_t *result) {
  const structdb_node *sole = formula->sole;
  *result = formula->constant;
  if (!sole)
    return formula->is_constant || structdb_formula_work_out(formula, header, facts, result);
  uint64_t bits = structdb_bits_read(header, formula->sole_offset_bits, (unsigned)sole->size_bits,
                                     sole->big_endian);
  *result = formula->results ? formula->results[bits] : (int64_t)bits;
  return true;
}

/* For a condition. One with no expression holds, and one that cannot be worked out does not. */
static inline bool structdb_formula_holds(const structdb_formula *formula, structdb_bytes header,
                                          const structdb_facts *facts) {
  int64_t value = 0;
  return !formula->expression ||
         (structdb_formula_evaluate(formula, header, facts, &value) && value);
}

static inline bool structdb_formula_names(const structdb_formula *formula, structdb_fact fact) {
  return formula->needed_facts >> fact & 1;
}

/* The width of all the members that it reads. */
unsigned structdb_formula_width_bits(const structdb_formula *formula);

#endif
