#include "library/table/layout.h"

#include "library/decode/columns.h"
#include "library/decode/decoder.h"

typedef struct designer {
  structdb_table *table;
  GArray *columns;
  GArray *needs; /* one for each column */
  GHashTable
      *by_name; /* each title that is taken, to its column's index plus one once it has one */
} designer;

static size_t add_column(designer *self, const char *name, structdb_column_kind kind,
                         structdb_cell_needs needs) {
  structdb_arena *arena = &self->table->arena;
  size_t place_count = kind == STRUCTDB_COLUMN_OF_HEADER ? self->table->parser->shown->len : 1;
  structdb_column column = {.name = structdb_arena_text(arena, name),
                            .kind = kind,
                            .places =
                                structdb_arena_alloc(arena, place_count, sizeof(structdb_place))};
  g_array_append_val(self->columns, column);
  g_array_append_val(self->needs, needs);
  g_hash_table_insert(self->by_name, g_strdup(name), GSIZE_TO_POINTER(self->columns->len));
  return self->columns->len - 1;
}

static void add_value(const designer *self, size_t index, unsigned protocol,
                      const structdb_path *path) {
  const structdb_node *node = structdb_path_end(path);
  bool is_fixed = structdb_path_is_fixed(path) && !node->control;
  g_array_index(self->columns, structdb_column, index).places[protocol] =
      (structdb_place){*path, is_fixed ? node : NULL, structdb_path_offset_bits(path)};
  structdb_cell_needs *needs = &g_array_index(self->needs, structdb_cell_needs, index);
  structdb_cell_needs_add(needs, node);
  needs->may_be_absent |= !structdb_path_is_in_every_record(path) || node->has_none;
}

static void add_payload_value(designer *self, const structdb_path *path) {
  const char *title = structdb_column_title(self->by_name, path->text);
  add_value(self, add_column(self, title, STRUCTDB_COLUMN_OF_PAYLOAD, (structdb_cell_needs){0}), 0,
            path);
}

/* Protocols that share a table share the columns that their headers have in common. */
static bool add_headers(designer *self) {
  const GPtrArray *protocols = self->table->parser->shown;
  size_t first = self->columns->len;
  for (unsigned p = 0; p < protocols->len; p++) {
    const structdb_protocol_plan *protocol = protocols->pdata[p];
    const GArray *paths = structdb_decoder_columns(protocol->header.decoder);
    if (!paths)
      return false;
    for (size_t i = 0; !protocol->options.is_headless && i < paths->len; i++) {
      const structdb_path *path = &g_array_index(paths, structdb_path, i);
      if (structdb_column_is_list(path))
        continue;
      g_autofree char *name = g_strconcat("header.", path->text, NULL);
      size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(self->by_name, name));
      add_value(self,
                number
                    ? number - 1
                    : add_column(self, name, STRUCTDB_COLUMN_OF_HEADER, (structdb_cell_needs){0}),
                p, path);
    }
  }
  for (size_t i = first; i < self->columns->len; i++)
    for (size_t p = 0; p < protocols->len; p++)
      g_array_index(self->needs, structdb_cell_needs, i).may_be_absent |=
          !g_array_index(self->columns, structdb_column, i).places[p].path.step_count;
  return true;
}

static const structdb_cell_needs count_needs = {.unsigned_bits = 32};

/* Returns false if there are too many. */
static bool add_frame_columns(designer *self, GPtrArray *lists) {
  const structdb_message *message = self->table->message;
  if (structdb_message_has_many_can_ids(message))
    add_column(self, structdb_fact_names[STRUCTDB_PACKET_ID], STRUCTDB_COLUMN_OF_CAN_ID,
               count_needs);
  const GArray *paths = structdb_decoder_columns(message->decoder);
  /* A type that holds the header has its members first already. */
  if (!paths || (!message->holds_header && !add_headers(self)))
    return false;
  const structdb_path *all = (const structdb_path *)paths->data;
  for (size_t i = 0; i < paths->len; i++)
    if (structdb_column_is_list(&all[i]) &&
        !structdb_lists_add(lists, &all[i], &self->table->arena))
      return false;
  if (lists->len)
    g_hash_table_add(self->by_name, g_strdup("frame")); /* for the last column */
  for (size_t i = 0; i < paths->len; i++)
    if (!structdb_column_is_list(&all[i]))
      add_payload_value(self, &all[i]);
  if (lists->len)
    add_column(self, "frame", STRUCTDB_COLUMN_OF_FRAME, count_needs);
  return self->columns->len <= STRUCTDB_MAX_COLUMNS;
}

static void add_list_columns(designer *self, const structdb_list *list) {
  add_column(self, "frame", STRUCTDB_COLUMN_OF_FRAME, count_needs);
  for (unsigned depth = 0; depth <= list->depth; depth++) {
    g_autofree char *title = structdb_list_index_title(list, depth);
    size_t index = add_column(self, title, STRUCTDB_COLUMN_OF_INDEX, count_needs);
    g_array_index(self->columns, structdb_column, index).depth = depth;
  }
  for (size_t i = 0; i < list->column_count; i++)
    add_payload_value(self, &list->columns[i]);
}

typedef struct survey {
  const structdb_column *column;
  structdb_cell_needs *needs;
} survey;

static void survey_row(void *pointer, const structdb_row *row) {
  const survey *self = pointer;
  structdb_value value;
  structdb_cell_needs_see(self->needs,
                          structdb_row_find(row, self->column, &value) ? &value : NULL);
}

static void count_row(void *count, G_GNUC_UNUSED const structdb_row *row) {
  ++*(size_t *)count;
}

bool structdb_table_lay_out(structdb_table *table, GPtrArray *lists, GError **error) {
  g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(structdb_column));
  g_autoptr(GArray) needs = g_array_new(FALSE, FALSE, sizeof(structdb_cell_needs));
  g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  designer self = {table, columns, needs, by_name};
  if (table->whole->keeps_times)
    add_column(&self, "time", STRUCTDB_COLUMN_OF_TIME, (structdb_cell_needs){.float_bits = 64});
  if (table->list)
    add_list_columns(&self, table->list);
  else if (table->message && !add_frame_columns(&self, lists))
    return structdb_fail_as(error, STRUCTDB_ERROR_LIMIT,
                            "the table of '%s' is beyond the limit of %d columns", table->type->id,
                            STRUCTDB_MAX_COLUMNS);
  for (size_t i = 0; i < columns->len; i++) {
    survey each = {&g_array_index(columns, structdb_column, i),
                   &g_array_index(needs, structdb_cell_needs, i)};
    if (structdb_cell_depends_on_values(each.needs))
      structdb_table_visit(table, survey_row, &each);
    g_array_index(columns, structdb_column, i).cell = structdb_cell_choose(each.needs);
  }
  table->row_count = table->frame_count;
  if (table->list)
    structdb_table_visit(table, count_row, &table->row_count);
  table->columns = g_steal_pointer(&columns);
  return true;
}
