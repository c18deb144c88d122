/* Writes the rows of a settled table. */
#include "library/table/table.h"

#include <string.h>

/* One step in writing a row: a cell to convert, or a run of cells that are stored as they are
 * wanted. */
typedef struct move {
  const structdb_column *column; /* the first */
  uint64_t offset_bits;
  size_t size_bytes;
  bool is_copy;
} move;

typedef struct filler {
  GPtrArray *moves; /* a list for each protocol */
  uint8_t *at;
} filler;

static bool is_stored_as_wanted(const structdb_place *place, structdb_cell cell) {
  const structdb_node *node = place->node;
  if (!node || node->scale || node->has_none || place->offset_bits % 8 ||
      node->size_bits != cell.size_bytes * 8 ||
      (node->size_bits > 8 && node->big_endian != (G_BYTE_ORDER == G_BIG_ENDIAN)))
    return false;
  if (cell.kind == STRUCTDB_CELL_FLOAT)
    return node->encoding == STRUCTDB_ENCODING_FLOAT;
  return node->kind != STRUCTDB_VALUE_BOOL &&
         (cell.kind == STRUCTDB_CELL_SIGNED || cell.kind == STRUCTDB_CELL_UNSIGNED);
}

static bool continues(const move *last, const move *next) {
  return last->is_copy && next->is_copy && last->column->kind == next->column->kind &&
         last->offset_bits + last->size_bytes * 8 == next->offset_bits;
}

static GArray *list_moves(const structdb_table *table, size_t protocol) {
  GArray *moves = g_array_new(FALSE, FALSE, sizeof(move));
  for (size_t i = 0; i < table->columns->len; i++) {
    const structdb_column *column = &g_array_index(table->columns, structdb_column, i);
    const structdb_place *place =
        &column->places[column->kind == STRUCTDB_COLUMN_OF_HEADER ? protocol : 0];
    move next = {column, place->offset_bits, column->cell.size_bytes,
                 is_stored_as_wanted(place, column->cell)};
    move *last = moves->len ? &g_array_index(moves, move, moves->len - 1) : NULL;
    if (last && continues(last, &next))
      last->size_bytes += next.size_bytes;
    else
      g_array_append_val(moves, next);
  }
  return moves;
}

static void copy_run(const move *step, const structdb_row *row, uint8_t *at) {
  bool is_in_header = step->column->kind == STRUCTDB_COLUMN_OF_HEADER;
  structdb_bytes record = is_in_header ? row->header : row->value.record;
  uint64_t offset_bits = step->offset_bits + (is_in_header ? 0 : row->value.offset_bits);
  if (structdb_bytes_hold(record, offset_bits, step->size_bytes * 8))
    memcpy(at, record.data + offset_bits / 8, step->size_bytes);
  else
    memset(at, 0, step->size_bytes);
}

static void write_cell(const structdb_column *column, const structdb_row *row, uint8_t *at) {
  structdb_value value;
  switch (column->kind) {
  case STRUCTDB_COLUMN_OF_TIME: memcpy(at, &row->frame->seconds, sizeof(double)); break;
  case STRUCTDB_COLUMN_OF_CAN_ID: memcpy(at, &row->frame->can_id, sizeof(uint32_t)); break;
  case STRUCTDB_COLUMN_OF_FRAME:
    memcpy(at, &(uint32_t){(uint32_t)row->number}, sizeof(uint32_t));
    break;
  case STRUCTDB_COLUMN_OF_INDEX:
    memcpy(at, &(uint32_t){(uint32_t)row->indices[column->depth]}, sizeof(uint32_t));
    break;
  default:
    structdb_cell_write(column->cell, structdb_row_find(row, column, &value) ? &value : NULL, at);
  }
}

static void write_row(void *pointer, const structdb_row *row) {
  filler *self = pointer;
  const GArray *moves = self->moves->pdata[row->frame->protocol];
  for (size_t i = 0; i < moves->len; i++) {
    const move *step = &g_array_index(moves, move, i);
    if (step->is_copy)
      copy_run(step, row, self->at);
    else
      write_cell(step->column, row, self->at);
    self->at += step->size_bytes;
  }
}

void structdb_table_fill(const structdb_table *table, void *rows) {
  if (!table->columns)
    return;
  g_autoptr(GPtrArray) moves = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  for (size_t protocol = 0; protocol < table->parser->shown->len; protocol++)
    g_ptr_array_add(moves, list_moves(table, protocol));
  structdb_table_visit(table, write_row, &(filler){moves, rows});
}
