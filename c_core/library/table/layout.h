/* Chooses a table's columns, from its types and from the longest of its open arrays. */
#ifndef STRUCTDB_LIBRARY_TABLE_LAYOUT_H
#define STRUCTDB_LIBRARY_TABLE_LAYOUT_H

#include "library/table/table.h"

/* Returns the structdb_columns, whose parts live in the table's arena. */
GArray *structdb_table_lay_out(structdb_table *table, GError **error);

#endif
