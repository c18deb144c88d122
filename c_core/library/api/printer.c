/* The public face of a printer. */
#include "library/output/frame_print.h"
#include "library/output/list_print.h"
#include "library/print/print.h"
#include "structdb/output.h"

/* What is shown of one message. */
typedef struct layout {
  GArray *fields;   /* NULL for all */
  GArray *columns;  /* NULL until CSV is printed */
  GPtrArray *lists; /* that are left out of those */
} layout;

struct structdb_printer {
  const structdb_parser *parser;
  const structdb_type *type;
  char **fields; /* or NULL */
  structdb_frame_style style;
  bool has_printed, sets_lists_apart;
  const GPtrArray *lists; /* of the last row */
  uint64_t row_count;
  GHashTable *layouts; /* by message */
  structdb_arena arena;
};

static void free_layout(void *pointer) {
  layout *self = pointer;
  g_clear_pointer(&self->fields, g_array_unref);
  g_clear_pointer(&self->columns, g_array_unref);
  g_ptr_array_unref(self->lists);
  g_free(self);
}

static GArray *create_values(void) {
  return g_array_new(FALSE, FALSE, sizeof(structdb_selected_value));
}

static GArray *select_fields(const structdb_printer *self, const structdb_request *request,
                             GError **error) {
  g_autoptr(GArray) fields = create_values();
  for (char **text = self->fields; *text; text++) {
    structdb_selected_value field;
    if (!structdb_select_field(request, *text, &field, error))
      return NULL;
    g_array_append_val(fields, field);
  }
  structdb_select_distinct(fields, (const char *const[]){NULL}, request->arena);
  return g_steal_pointer(&fields);
}

static GArray *select_columns(const structdb_printer *self, const structdb_request *request,
                              const layout *shown, GError **error) {
  g_autoptr(GArray) columns = create_values();
  if (!structdb_select_columns(request, self->style.has_header, shown->fields, columns, error))
    return NULL;
  if (self->sets_lists_apart &&
      !structdb_select_lists(columns, shown->lists, request->arena, error))
    return NULL;
  const char *taken[] = {self->style.has_time ? "time" : "",
                         self->style.has_time && self->style.has_channel_column ? "channel" : "",
                         shown->lists->len ? "frame" : "", NULL};
  structdb_select_distinct(columns, taken, request->arena);
  return g_steal_pointer(&columns);
}

/* Stores the values that this format shows of the message. */
static bool find_values(structdb_printer *self, const structdb_message *message, bool is_csv,
                        const GArray **values, GError **error) {
  *values = NULL;
  if (!is_csv && !self->fields)
    return true;
  layout *found = g_hash_table_lookup(self->layouts, message);
  if (!found) {
    found = g_memdup2(&(layout){.lists = g_ptr_array_new()}, sizeof *found);
    g_hash_table_insert(self->layouts, (structdb_message *)message, found);
  }
  self->lists = found->lists;
  structdb_request request = {self->parser, message, &self->arena};
  if (self->fields && !found->fields && !(found->fields = select_fields(self, &request, error)))
    return false;
  if (is_csv && !found->columns)
    found->columns = select_columns(self, &request, found, error);
  *values = is_csv ? found->columns : found->fields;
  return *values != NULL;
}

/* The first message of the printer's type. */
static const structdb_message *own_message(const structdb_printer *self, GError **error) {
  for (size_t i = 0; i < self->parser->messages->len; i++) {
    const structdb_message *message = self->parser->messages->pdata[i];
    if (message->listing.type == self->type)
      return message;
  }
  structdb_error_set_as(error, STRUCTDB_ERROR_INVALID,
                        "the printer needs the type of one of the parser's messages");
  return NULL;
}

static bool check_fields(structdb_printer *self, const char *text, GError **error) {
  self->fields = g_strsplit(*text ? text : " ", ",", -1);
  for (char **field = self->fields; *field; field++)
    if (!*g_strstrip(*field))
      return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                              "the list of fields '%s' has an empty entry", text);
  const structdb_message *message = own_message(self, error);
  const GArray *values = NULL;
  return message && find_values(self, message, false, &values, error);
}

structdb_error *structdb_printer_create(const structdb_parser *parser, const structdb_type *type,
                                        const char *fields, unsigned flags,
                                        structdb_printer **printer) {
  structdb_printer *self = g_new(structdb_printer, 1);
  *self = (structdb_printer){.parser = parser,
                             .type = type,
                             .sets_lists_apart = flags & STRUCTDB_PRINT_LISTS_APART,
                             .style = {.has_time = flags & STRUCTDB_PRINT_TIME,
                                       .has_header = flags & STRUCTDB_PRINT_HEADER},
                             .layouts = g_hash_table_new_full(NULL, NULL, NULL, free_layout)};
  structdb_arena_init(&self->arena);
  GError *error = NULL;
  if (!fields || check_fields(self, fields, &error))
    *printer = self;
  else
    structdb_printer_destroy(self);
  return (structdb_error *)error;
}

void structdb_printer_destroy(structdb_printer *printer) {
  if (!printer)
    return;
  g_hash_table_unref(printer->layouts);
  g_strfreev(printer->fields);
  structdb_arena_deinit(&printer->arena);
  g_free(printer);
}

static bool print(structdb_printer *self, const structdb_frame *frame, structdb_format format,
                  FILE *stream, GError **error) {
  if ((unsigned)format > STRUCTDB_FORMAT_CSV_HEADER ||
      (!frame && format != STRUCTDB_FORMAT_CSV_HEADER))
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                            "there is no such format, or it needs a frame");
  if (frame &&
      (frame->parser != self->parser || (self->type && structdb_frame_type(frame) != self->type)))
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                            "the frame is not of the printer's parser and type");
  const structdb_message *message = frame ? frame->message : own_message(self, error);
  if (!self->has_printed)
    self->style.has_channel_column = frame && frame->channel;
  self->has_printed = true;
  if (!message ||
      !find_values(self, message, format >= STRUCTDB_FORMAT_CSV, &self->style.values, error))
    return false;
  structdb_sink sink;
  structdb_sink_init(&sink, stream, NULL);
  structdb_print_frame(&sink, frame, &self->style, format);
  if (format >= STRUCTDB_FORMAT_CSV && self->lists->len) {
    structdb_sink_text(&sink, self->style.values->len || self->style.has_time ? "," : "");
    if (format == STRUCTDB_FORMAT_CSV)
      structdb_sink_decimal(&sink, self->row_count++, false);
    else
      structdb_sink_text(&sink, "frame");
  }
  return structdb_print_end(&sink, error);
}

structdb_error *structdb_printer_print(structdb_printer *printer, const structdb_frame *frame,
                                       structdb_format format, FILE *stream) {
  GError *error = NULL;
  print(printer, frame, format, stream, &error);
  return (structdb_error *)error;
}

const char *structdb_printer_list_at(const structdb_printer *printer, size_t index) {
  return printer->lists && index < printer->lists->len
             ? ((const structdb_list *)printer->lists->pdata[index])->name
             : NULL;
}

structdb_error *structdb_printer_print_list(structdb_printer *printer, const structdb_frame *frame,
                                            size_t index, structdb_format format, FILE *stream) {
  GError *error = NULL;
  const layout *own = g_hash_table_lookup(printer->layouts, frame->message);
  if (!own || index >= own->lists->len ||
      (format != STRUCTDB_FORMAT_CSV && format != STRUCTDB_FORMAT_CSV_HEADER))
    structdb_error_set_as(&error, STRUCTDB_ERROR_INVALID,
                          "a list is CSV, of a frame that has been printed");
  else
    structdb_print_list(&(structdb_list_rows){own->lists->pdata[index], frame,
                                              printer->row_count - 1, printer->style.has_time},
                        format, stream, &error);
  return (structdb_error *)error;
}
