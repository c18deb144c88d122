#include "library/output/list_print.h"

#include "library/output/frame_print.h"
#include "library/print/print.h"
#include "library/print/quote.h"

typedef struct printer {
  const structdb_list_rows *rows;
  structdb_sink sink;
  bool has_begun;
} printer;

/* A member that has an earlier column's title gets "payload." before it. */
static void print_titles(printer *self) {
  const structdb_list *list = self->rows->list;
  g_autoptr(GPtrArray) titles = g_ptr_array_new_with_free_func(g_free);
  if (self->rows->has_time)
    g_ptr_array_add(titles, g_strdup("time"));
  g_ptr_array_add(titles, g_strdup("frame"));
  for (unsigned depth = 0; depth <= list->depth; depth++)
    g_ptr_array_add(titles, structdb_list_index_title(list, depth));
  for (size_t i = 0; i < titles->len; i++) {
    structdb_sink_text(&self->sink, i ? "," : "");
    structdb_print_string(&self->sink, structdb_bytes_of(titles->pdata[i]), STRUCTDB_FORMAT_CSV);
  }
  for (size_t i = 0; i < list->column_count; i++) {
    const char *name = list->columns[i].text;
    bool is_taken = g_ptr_array_find_with_equal_func(titles, name, g_str_equal, NULL);
    g_autofree char *title = g_strconcat(is_taken ? "payload." : "", name, NULL);
    structdb_sink_char(&self->sink, ',');
    structdb_print_string(&self->sink, structdb_bytes_of(title), STRUCTDB_FORMAT_CSV);
  }
  self->has_begun = true;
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
