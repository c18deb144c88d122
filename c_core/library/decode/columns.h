/* The columns of a table: one for each single value, and one for each list. */
#ifndef STRUCTDB_LIBRARY_DECODE_COLUMNS_H
#define STRUCTDB_LIBRARY_DECODE_COLUMNS_H

#include "library/decode/path.h"

enum { STRUCTDB_MAX_COLUMNS = 1 << 16 };

typedef struct structdb_columns {
  structdb_arena *arena;
  GArray *paths; /* of structdb_path */
  size_t cost;   /* bounds the memory that deep paths with long names can take */
} structdb_columns;

/* A member's title in a table: its name, with "payload." before it for as long as `titles` has it
 * already. The result is added to `titles`, a set that owns its strings. */
const char *structdb_column_title(GHashTable *titles, const char *name);

/* Adds those of one field. Their names start with `name`. Returns false if there are too many. */
bool structdb_columns_add(structdb_columns *columns, const structdb_path *field, const char *name);

#endif
