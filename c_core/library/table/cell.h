/* What kind of cell holds a column's values, and how one is written. */
#ifndef STRUCTDB_LIBRARY_TABLE_CELL_H
#define STRUCTDB_LIBRARY_TABLE_CELL_H

#include "library/decode/walk.h"
#include "structdb/table.h"

/* All that a column's cells must hold. It starts as zeros. */
typedef struct structdb_cell_needs {
  uint64_t signed_bits, unsigned_bits, float_bits, characters;
  bool has_bool, has_text;
  bool may_be_absent, has_open_text, has_counted_text;
  /* Of the values that were seen: */
  uint64_t rows, all_characters;
  bool is_absent, ends_in_nul;
} structdb_cell_needs;

typedef struct structdb_cell {
  structdb_cell_kind kind;
  size_t size_bytes;
} structdb_cell;

void structdb_cell_needs_add(structdb_cell_needs *needs, const structdb_node *node);
/* If so, show it each one, or NULL where a row has none. */
bool structdb_cell_depends_on_values(const structdb_cell_needs *needs);
void structdb_cell_needs_see(structdb_cell_needs *needs, const structdb_value *value);
structdb_cell structdb_cell_choose(const structdb_cell_needs *needs);

/* `value` is NULL if the frame lacks it. `at` need not be aligned. */
void structdb_cell_write(structdb_cell cell, const structdb_value *value, uint8_t *at);

#endif
