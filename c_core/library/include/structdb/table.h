/* The frames of one message as rows of plain numbers, for array and data-frame libraries.
 *
 * Add every frame, settle the table, and then fill memory of your own with its rows. The columns
 * are those of `structdb decode --split`, so an open array is a table of its own. A table borrows
 * its parser, and serves one thread at a time. */
#ifndef STRUCTDB_TABLE_H
#define STRUCTDB_TABLE_H

#include "structdb/frames.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct structdb_table structdb_table;

/* Cells are in this machine's byte order, and follow one another with no padding. A number that a
 * frame may lack is a FLOAT, and NaN there. One that no double could hold is a FLOAT only if a
 * frame does lack it. */
typedef enum structdb_cell_kind {
  STRUCTDB_CELL_SIGNED, /* of 1, 2, 4 or 8 bytes, as the next is */
  STRUCTDB_CELL_UNSIGNED,
  STRUCTDB_CELL_FLOAT, /* a float, a double or a long double */
  STRUCTDB_CELL_BOOL,  /* one byte, 0 or 1 */
  STRUCTDB_CELL_TEXT,  /* UTF-32, filled up with zeros; also for WIDE and OPAQUE values */
  STRUCTDB_CELL_SPAN   /* a structdb_span_cell, if a text ends in a NUL or a few are very long */
} structdb_cell_kind;

/* The bytes are the table's. */
typedef struct structdb_span_cell {
  const char *bytes;
  size_t size_bytes;
} structdb_span_cell;

STRUCTDB_API structdb_table *structdb_table_create(const structdb_parser *parser,
                                                   const structdb_type *type);
/* Accepts NULL. */
STRUCTDB_API void structdb_table_destroy(structdb_table *table);

/* Gives it a first column, "time": each frame's in seconds, or NaN. Call it before adding any. */
STRUCTDB_API void structdb_table_keep_times(structdb_table *table);
/* Copies the bytes of a frame of the table's parser and type. With no memory for them, the code is
 * STRUCTDB_ERROR_LIMIT. */
STRUCTDB_API structdb_error *structdb_table_add(structdb_table *table, const structdb_frame *frame);

/* Makes plain records that lie end to end the rows of an empty table, with no copy. They must
 * outlast the table. Returns false if they need the parser: to be measured or checked, or to report
 * a short one. */
STRUCTDB_API bool structdb_table_borrow(structdb_table *table, const void *records,
                                        size_t size_bytes);

/* Fixes the columns, after which no frame can be added. */
STRUCTDB_API structdb_error *structdb_table_settle(structdb_table *table, size_t *row_count,
                                                   size_t *row_bytes);
/* Returns a settled table's column's name, or NULL past the last, and stores what its cells are. */
STRUCTDB_API const char *structdb_table_column_at(const structdb_table *table, size_t index,
                                                  structdb_cell_kind *kind, size_t *size_bytes);
/* Lends the settled table of one of a settled table's open arrays, or NULL past the last, and
 * stores the array's path. */
STRUCTDB_API structdb_table *structdb_table_list_at(const structdb_table *table, size_t index,
                                                    const char **name);
/* Writes all rows of a settled table. */
STRUCTDB_API void structdb_table_fill(const structdb_table *table, void *rows);

#ifdef __cplusplus
}
#endif
#endif
