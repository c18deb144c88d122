/* The frames that a table holds, and its columns once they are chosen. */
#ifndef STRUCTDB_LIBRARY_TABLE_TABLE_H
#define STRUCTDB_LIBRARY_TABLE_TABLE_H

#include "library/api/parser.h"
#include "library/decode/lists.h"
#include "library/table/cell.h"

typedef struct structdb_kept_frame {
  size_t start; /* of the header in the table's bytes; the payload follows */
  uint32_t header_bytes, payload_bytes;
  uint32_t protocol; /* among the parser's */
  uint32_t can_id;
  double seconds;
  size_t count; /* more than 1 for plain records, which lie end to end */
} structdb_kept_frame;

/* Where a column's value lies in a header, a payload or an element. */
typedef struct structdb_place {
  structdb_path path;        /* it has no steps if the record's type has no such value */
  const structdb_node *node; /* or NULL, unless every record has the value, at: */
  uint64_t offset_bits;
} structdb_place;

typedef enum structdb_column_kind {
  STRUCTDB_COLUMN_OF_PAYLOAD,
  STRUCTDB_COLUMN_OF_HEADER,
  STRUCTDB_COLUMN_OF_TIME,
  STRUCTDB_COLUMN_OF_CAN_ID,
  STRUCTDB_COLUMN_OF_FRAME, /* its number */
  STRUCTDB_COLUMN_OF_INDEX  /* the first of them is that in the outermost list */
} structdb_column_kind;

typedef struct structdb_column {
  const char *name;
  structdb_column_kind kind;
  unsigned depth; /* of an index */
  structdb_cell cell;
  structdb_place *places; /* one for each protocol if it is in the header, and else one */
} structdb_column;

/* Memory that grows, and can fail to. */
typedef struct structdb_store {
  uint8_t *data;
  size_t size_bytes, room_bytes;
} structdb_store;

struct structdb_table {
  const structdb_parser *parser;
  const structdb_type *type;
  const structdb_message *message; /* the first frame's */
  bool keeps_times;
  structdb_store frames, bytes;
  const uint8_t *borrowed; /* in place of `bytes`, or NULL */
  size_t frame_count;
  structdb_arena arena;
  GArray *columns; /* NULL until it is settled, as the rest are */
  size_t row_count;
  GPtrArray *lists;            /* their tables */
  const structdb_list *list;   /* whose elements are the rows; NULL if the frames are */
  const structdb_table *whole; /* that has the frames: itself, unless it is a list's */
};

/* A frame, or an element of one. */
typedef struct structdb_row {
  const structdb_kept_frame *frame;
  size_t number; /* the frame's */
  structdb_bytes header;
  structdb_value value;
  const uint64_t *indices;
} structdb_row;

typedef void structdb_row_visitor(void *context, const structdb_row *row);
void structdb_table_visit(const structdb_table *table, structdb_row_visitor *visitor,
                          void *context);

/* False if the row lacks the value of a column of its header or its payload. */
bool structdb_row_find(const structdb_row *row, const structdb_column *column,
                       structdb_value *value);

#endif
