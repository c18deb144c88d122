/* Whole records in each format. */
#include "decode/print.h"

enum { TEXT_ELEMENTS_PER_LINE = 16 };

typedef struct printer {
  structdb_sink *sink;
  unsigned depth;
  bool first;   /* in the innermost record or array */
  bool top;     /* the next value is the one that the walk starts at, and has no name shown */
  uint64_t run; /* scalars so far in the innermost array */
} printer;

static int print_json(void *context, const structdb_value *value) {
  printer *self = context;
  const structdb_node *node = value->node;
  if (value->kind == STRUCTDB_VALUE_END) {
    structdb_sink_char(self->sink, node->kind == STRUCTDB_VALUE_ARRAY ? ']' : '}');
    self->first = false;
    return 0;
  }
  if (node->name && !self->top)
    structdb_sink_bytes(self->sink, node->json_key + self->first,
                        node->json_key_bytes - self->first);
  else if (!self->first)
    structdb_sink_char(self->sink, ',');
  self->top = false;
  self->first = value->kind >= STRUCTDB_VALUE_RECORD;
  if (value->kind <= STRUCTDB_VALUE_UNSIGNED)
    structdb_sink_decimal(self->sink, structdb_value_bits(value), node->is_signed);
  else if (self->first)
    structdb_sink_char(self->sink, value->kind == STRUCTDB_VALUE_ARRAY ? '[' : '{');
  else
    structdb_print_scalar(self->sink, value, STRUCTDB_FORMAT_JSON);
  return 0;
}

static void new_line(printer *self) {
  structdb_sink_char(self->sink, '\n');
  for (unsigned i = 0; i < self->depth; i++)
    structdb_sink_text(self->sink, "  ");
}

static void close_text(printer *self, const structdb_node *node) {
  bool is_array = node->kind == STRUCTDB_VALUE_ARRAY;
  self->depth--;
  if (!self->first && (!is_array || node->children->kind >= STRUCTDB_VALUE_RECORD))
    new_line(self);
  structdb_sink_char(self->sink, is_array ? ']' : '}');
  self->first = false;
}

static int print_text(void *context, const structdb_value *value) {
  printer *self = context;
  const structdb_node *node = value->node;
  bool opens = value->kind >= STRUCTDB_VALUE_RECORD;
  if (value->kind == STRUCTDB_VALUE_END) {
    close_text(self, node);
    return 0;
  }
  if (!self->top && (node->name || opens)) {
    new_line(self);
    structdb_sink_text(self->sink, node->name ? node->name : "");
    structdb_sink_text(self->sink, node->name ? " = " : "");
  } else if (!self->first) {
    bool wraps = ++self->run % TEXT_ELEMENTS_PER_LINE == 0;
    structdb_sink_text(self->sink, wraps ? "," : ", ");
    if (wraps)
      new_line(self);
  }
  self->top = false;
  self->first = opens;
  if (!opens) {
    structdb_print_scalar(self->sink, value, STRUCTDB_FORMAT_TEXT);
    return 0;
  }
  structdb_sink_char(self->sink, value->kind == STRUCTDB_VALUE_ARRAY ? '[' : '{');
  self->depth++;
  self->run = 0;
  return 0;
}

static void print_value(structdb_sink *sink, const structdb_value *value, bool json,
                        unsigned depth) {
  printer self = {sink, depth, true, true, 0};
  structdb_walk(value, json ? print_json : print_text, &self);
}

static void print_fields(structdb_sink *sink, const GArray *fields, structdb_bytes record,
                         bool json, unsigned depth) {
  structdb_sink_char(sink, '{');
  for (unsigned i = 0; i < fields->len; i++) {
    const structdb_path *path = &g_array_index(fields, structdb_path, i);
    if (json) {
      structdb_sink_text(sink, i ? "," : "");
      structdb_print_string(sink, structdb_bytes_of(path->text), STRUCTDB_FORMAT_JSON);
    } else {
      new_line(&(printer){.sink = sink, .depth = depth + 1});
      structdb_sink_text(sink, path->text);
    }
    structdb_sink_text(sink, json ? ":" : " = ");
    structdb_value value;
    if (structdb_locate(path, record, &value))
      print_value(sink, &value, json, depth + 1);
    else
      structdb_sink_text(sink, json ? "null" : "(absent)");
  }
  if (!json)
    new_line(&(printer){.sink = sink, .depth = depth});
  structdb_sink_char(sink, '}');
}

static void print_cell(structdb_sink *sink, const structdb_value *value) {
  if (value->kind != STRUCTDB_VALUE_ARRAY) {
    structdb_print_scalar(sink, value, STRUCTDB_FORMAT_CSV);
    return;
  }
  g_autoptr(GString) json = g_string_new(NULL);
  structdb_sink inner;
  structdb_sink_init(&inner, NULL, json);
  print_value(&inner, value, true, 0);
  structdb_sink_drain(&inner);
  structdb_print_string(sink, structdb_bytes_of(json->str), STRUCTDB_FORMAT_CSV);
}

static void print_row(structdb_sink *sink, const GArray *columns, structdb_bytes record,
                      bool header) {
  for (unsigned i = 0; i < columns->len; i++) {
    const structdb_path *column = &g_array_index(columns, structdb_path, i);
    structdb_value value;
    structdb_sink_text(sink, i ? "," : "");
    if (header)
      structdb_print_string(sink, structdb_bytes_of(column->text), STRUCTDB_FORMAT_CSV);
    else if (structdb_locate(column, record, &value))
      print_cell(sink, &value);
    else if (columns->len == 1)
      structdb_sink_text(sink, "\"\""); /* readers skip an empty line */
  }
}

void structdb_print_record(structdb_sink *sink, const structdb_decoder *decoder,
                           structdb_bytes record, structdb_format format, unsigned depth) {
  bool json = format == STRUCTDB_FORMAT_JSON;
  if (format >= STRUCTDB_FORMAT_CSV)
    print_row(sink, decoder->columns, record, format == STRUCTDB_FORMAT_CSV_HEADER);
  else if (decoder->fields)
    print_fields(sink, decoder->fields, record, json, depth);
  else
    print_value(sink, &(structdb_value){decoder->root.kind, &decoder->root, record, 0}, json,
                depth);
}

bool structdb_print_check(const structdb_decoder *decoder, structdb_format format, GError **error) {
  if (format < STRUCTDB_FORMAT_CSV || decoder->columns)
    return true;
  return structdb_fail(
      error, "'%s' is beyond the limit of %d CSV columns; choose some fields, or use JSON",
      decoder->type->id, STRUCTDB_MAX_COLUMNS);
}
