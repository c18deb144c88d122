#include "library/print/print.h"

#include "library/print/exact.h"
#include "library/print/quote.h"
#include "library/print/scalar.h"

#include "library/print/plain.h"
#include "library/print/template.h"
#include <errno.h>

enum { TEXT_ELEMENTS_PER_LINE = 16 };

typedef struct printer {
  structdb_sink *sink;
  unsigned depth, start_depth;
  bool first;   /* in the innermost record or array */
  bool top;     /* the next value is the one that the walk starts at, and has no name shown */
  uint64_t run; /* scalars so far in the innermost array */
} printer;

static void print_json(structdb_sink *sink, const structdb_value *value);
static void print_value(structdb_sink *sink, const structdb_value *value, bool json,
                        unsigned depth);

/* In JSON the target takes the pointer's place. Returns false if the pointer is not followed. */
static bool print_target(structdb_sink *sink, const structdb_value *pointer, bool json,
                         unsigned depth) {
  structdb_value target;
  if (sink->follower && !json)
    sink->follower->label(sink->follower, pointer, sink);
  if (!sink->follower || !sink->follower->enter(sink->follower, pointer, &target))
    return false;
  structdb_sink_text(sink, json ? "" : " -> ");
  print_value(sink, &target, json, depth);
  sink->follower->leave(sink->follower);
  return true;
}

static void print_key(structdb_sink *sink, const structdb_node *member, bool is_first) {
  size_t size_bytes = member->json_key_bytes - is_first;
  if (size_bytes > STRUCTDB_SHORT_KEY_BYTES) {
    structdb_sink_bytes(sink, member->json_key + is_first, size_bytes);
    return;
  }
  char *at = structdb_sink_room(sink, STRUCTDB_SHORT_KEY_BYTES);
  memcpy(at, member->json_key + is_first, STRUCTDB_SHORT_KEY_BYTES);
  structdb_sink_advance(sink, at + size_bytes);
}

/* Returns whether the object is still empty. */
static bool print_json_members(structdb_sink *sink, const structdb_value *record, bool empty) {
  structdb_value member;
  for (structdb_cursor at = structdb_cursor_open(record); structdb_cursor_next(&at, &member);) {
    const structdb_node *node = member.node;
    if (node->transparent) {
      empty = print_json_members(sink, &member, empty);
      continue;
    }
    print_key(sink, node, empty);
    if (!structdb_print_plain(sink, &member))
      print_json(sink, &member);
    empty = false;
  }
  return empty;
}

static bool print_element_by_template(structdb_sink *sink, const structdb_template *shape,
                                      const structdb_value *element) {
  uint64_t left_bits = (uint64_t)element->record.size_bytes * 8 - element->offset_bits;
  return element->offset_bits % 8 == 0 &&
         structdb_template_print(
             shape, sink, structdb_bytes_slice(element->record, element->offset_bits, left_bits));
}

static void print_json_elements(structdb_sink *sink, const structdb_value *array) {
  structdb_cursor at = structdb_cursor_open(array);
  bool is_bytes =
      at.node->kind == STRUCTDB_VALUE_UNSIGNED && at.node->size_bits == 8 && !at.node->has_none;
  structdb_bytes bytes =
      structdb_bytes_slice(array->record, array->offset_bits, is_bytes ? at.count * 8 : 0);
  if (bytes.size_bytes)
    structdb_print_byte_numbers(sink, bytes);
  at.index = bytes.size_bytes;
  const structdb_template *shape = sink->element_templates && at.node->kind == STRUCTDB_VALUE_RECORD
                                       ? g_hash_table_lookup(sink->element_templates, at.node)
                                       : NULL;
  for (structdb_value value; structdb_cursor_next(&at, &value);) {
    if (at.index > 1)
      structdb_sink_char(sink, ',');
    if (shape ? !print_element_by_template(sink, shape, &value)
              : !structdb_print_plain(sink, &value))
      print_json(sink, &value);
  }
}

/* JSON is what programs read in bulk, so it does without the visitor's call for each value. */
static void print_json(structdb_sink *sink, const structdb_value *value) {
  if (value->kind == STRUCTDB_VALUE_RECORD) {
    structdb_sink_char(sink, '{');
    bool is_empty = print_json_members(sink, value, true);
    if (value->node->shows_rest)
      structdb_print_rest(sink, value, is_empty);
    structdb_sink_char(sink, '}');
  } else if (value->kind == STRUCTDB_VALUE_ARRAY) {
    structdb_sink_char(sink, '[');
    print_json_elements(sink, value);
    structdb_sink_char(sink, ']');
  } else if (value->kind != STRUCTDB_VALUE_POINTER || !print_target(sink, value, true, 0)) {
    structdb_print_scalar(sink, value, STRUCTDB_FORMAT_JSON);
  }
}

static void new_line(printer *self) {
  structdb_sink_char(self->sink, '\n');
  for (unsigned i = 0; i < self->depth; i++)
    structdb_sink_text(self->sink, "  ");
}

/* An array has its unit once, after its last bracket. */
static void print_unit(structdb_sink *sink, const structdb_node *node, bool is_whole_value) {
  if (!node->unit || !(node->name || is_whole_value))
    return;
  structdb_sink_char(sink, ' ');
  structdb_sink_text(sink, node->unit);
}

static void close_text(printer *self, const structdb_node *node) {
  bool is_array = node->kind == STRUCTDB_VALUE_ARRAY;
  self->depth--;
  bool took_lines = !is_array || structdb_kind_is_container(node->children->kind);
  if (!self->first && took_lines)
    new_line(self);
  structdb_sink_char(self->sink, is_array ? ']' : '}');
  print_unit(self->sink, node, self->depth == self->start_depth);
  self->first = false;
}

static int print_text(void *context, const structdb_value *value) {
  printer *self = context;
  const structdb_node *node = value->node;
  bool opens = structdb_kind_is_container(value->kind);
  if (value->kind == STRUCTDB_VALUE_END) {
    close_text(self, node);
    return 0;
  }
  if (!self->top && node->name) {
    new_line(self);
    structdb_sink_bytes(self->sink, node->name, node->name_bytes);
    structdb_sink_text(self->sink, " = ");
  } else if (!self->top && opens) {
    new_line(self);
  } else if (!self->first) {
    bool wraps = ++self->run % TEXT_ELEMENTS_PER_LINE == 0;
    structdb_sink_char(self->sink, ',');
    if (wraps)
      new_line(self);
    else
      structdb_sink_char(self->sink, ' ');
  }
  self->top = false;
  self->first = opens;
  if (!opens) {
    structdb_print_scalar(self->sink, value, STRUCTDB_FORMAT_TEXT);
    if (value->kind == STRUCTDB_VALUE_POINTER)
      print_target(self->sink, value, false, self->depth);
    if (value->kind != STRUCTDB_VALUE_NONE)
      print_unit(self->sink, node, self->depth == self->start_depth);
    return 0;
  }
  structdb_sink_char(self->sink, value->kind == STRUCTDB_VALUE_ARRAY ? '[' : '{');
  self->depth++;
  self->run = 0;
  return 0;
}

static void print_value(structdb_sink *sink, const structdb_value *value, bool json,
                        unsigned depth) {
  if (json)
    print_json(sink, value);
  else
    structdb_walk(value, print_text, &(printer){sink, depth, depth, true, true, 0});
}

void structdb_print_value(structdb_sink *sink, const structdb_value *value,
                          structdb_format format) {
  print_value(sink, value, format == STRUCTDB_FORMAT_JSON, 0);
}

void structdb_print_field(structdb_sink *sink, const char *title, const structdb_value *value,
                          bool is_first, structdb_format format) {
  bool json = format == STRUCTDB_FORMAT_JSON;
  if (json) {
    structdb_sink_text(sink, is_first ? "" : ",");
    structdb_print_string(sink, structdb_bytes_of(title), format);
  } else {
    new_line(&(printer){.sink = sink, .depth = 1});
    structdb_sink_text(sink, title);
  }
  structdb_sink_text(sink, json ? ":" : " = ");
  if (value)
    print_value(sink, value, json, 1);
  else
    structdb_sink_text(sink, json ? "null" : "(absent)");
}

static void print_fields(structdb_sink *sink, const GArray *fields, structdb_bytes record,
                         structdb_format format) {
  structdb_sink_char(sink, '{');
  for (unsigned i = 0; i < fields->len; i++) {
    const structdb_path *path = &g_array_index(fields, structdb_path, i);
    structdb_value value;
    structdb_print_field(sink, path->text, structdb_locate(path, record, &value) ? &value : NULL,
                         !i, format);
  }
  structdb_sink_text(sink, format == STRUCTDB_FORMAT_JSON ? "}" : "\n}");
}

void structdb_print_cell(structdb_sink *sink, const structdb_value *value) {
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
    else if (structdb_locate(column, record, &value) && value.kind != STRUCTDB_VALUE_NONE)
      structdb_print_cell(sink, &value);
    else if (columns->len == 1)
      structdb_sink_text(sink, "\"\""); /* readers skip an empty line */
  }
}

static bool is_csv(structdb_format format) {
  return format == STRUCTDB_FORMAT_CSV || format == STRUCTDB_FORMAT_CSV_HEADER;
}

static void print_json_record(structdb_sink *sink, const structdb_decoder *decoder,
                              const structdb_value *whole) {
  const structdb_templates *templates = structdb_decoder_templates(decoder);
  if (templates->whole && structdb_template_print(templates->whole, sink, whole->record))
    return;
  sink->element_templates = templates->elements;
  print_json(sink, whole);
  sink->element_templates = NULL;
}

void structdb_print_record(structdb_sink *sink, const structdb_decoder *decoder,
                           structdb_bytes record, structdb_format format) {
  structdb_value whole = structdb_value_of(&decoder->plan.root, record);
  if (is_csv(format))
    print_row(sink, structdb_decoder_columns(decoder), record,
              format == STRUCTDB_FORMAT_CSV_HEADER);
  else if (decoder->fields)
    print_fields(sink, decoder->fields, record, format);
  else if (format == STRUCTDB_FORMAT_JSON)
    print_json_record(sink, decoder, &whole);
  else
    print_value(sink, &whole, false, 0);
}

bool structdb_print_end(structdb_sink *sink, GError **error) {
  structdb_sink_char(sink, '\n');
  structdb_sink_drain(sink);
  if (ferror(sink->stream))
    return structdb_fail_as(error, STRUCTDB_ERROR_IO, "cannot write: %s", g_strerror(errno));
  return true;
}

bool structdb_print_check(const structdb_decoder *decoder, structdb_format format, GError **error) {
  if ((unsigned)format > STRUCTDB_FORMAT_CSV_HEADER)
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID, "there is no such format");
  if (!is_csv(format) || structdb_decoder_columns(decoder))
    return true;
  return structdb_fail_as(
      error, STRUCTDB_ERROR_LIMIT,
      "'%s' is beyond the limit of %d CSV columns; choose some fields, or use JSON",
      decoder->plan.type->id, STRUCTDB_MAX_COLUMNS);
}
