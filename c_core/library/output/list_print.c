#include "library/output/list_print.h"

#include "library/output/frame_print.h"
#include "library/print/print.h"
#include "library/print/quote.h"

typedef struct printer {
  const structdb_list_rows *rows;
  structdb_sink sink;
  bool has_begun;
} printer;

static void print_title(printer *self, GHashTable *titles, const char *name) {
  structdb_sink_text(&self->sink, self->has_begun ? "," : "");
  structdb_print_string(&self->sink, structdb_bytes_of(structdb_column_title(titles, name)),
                        STRUCTDB_FORMAT_CSV);
  self->has_begun = true;
}

static void print_titles(printer *self) {
  const structdb_list *list = self->rows->list;
  g_autoptr(GHashTable) titles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  if (self->rows->has_time)
    print_title(self, titles, "time");
  print_title(self, titles, "frame");
  for (unsigned depth = 0; depth <= list->depth; depth++) {
    g_autofree char *title = structdb_list_index_title(list, depth);
    print_title(self, titles, title);
  }
  for (size_t i = 0; i < list->column_count; i++)
    print_title(self, titles, list->columns[i].text);
}

static void print_row(void *context, const structdb_value *element, const uint64_t *indices) {
  printer *self = context;
  const structdb_list *list = self->rows->list;
  structdb_sink_text(&self->sink, self->has_begun ? "\n" : "");
  self->has_begun = true;
  if (self->rows->has_time) {
    structdb_print_time(&self->sink, self->rows->frame, "");
    structdb_sink_char(&self->sink, ',');
  }
  structdb_sink_decimal(&self->sink, self->rows->number, false);
  for (unsigned i = 0; i <= list->depth; i++) {
    structdb_sink_char(&self->sink, ',');
    structdb_sink_decimal(&self->sink, indices[i], false);
  }
  for (size_t i = 0; i < list->column_count; i++) {
    structdb_value value = *element;
    structdb_sink_char(&self->sink, ',');
    if (structdb_descend(&list->columns[i], &value))
      structdb_print_cell(&self->sink, &value);
  }
}

bool structdb_print_list(const structdb_list_rows *rows, structdb_format format, FILE *stream,
                         GError **error) {
  printer self = {.rows = rows};
  structdb_sink_init(&self.sink, stream, NULL);
  if (format == STRUCTDB_FORMAT_CSV_HEADER)
    print_titles(&self);
  else
    structdb_list_visit(rows->list, rows->frame->payload, print_row, &self);
  return !self.has_begun || structdb_print_end(&self.sink, error);
}
