/* The public face of the decoder. */
#include "decode/number.h"
#include "decode/print.h"

#include <errno.h>

structdb_error *structdb_decoder_create(const structdb_db *db, const structdb_type *type,
                                        const char *fields, structdb_decoder **decoder) {
  GError *error = NULL;
  structdb_decoder *planned = structdb_plan(db, type, fields, &error);
  if (planned)
    *decoder = planned;
  return (structdb_error *)error;
}

structdb_error *structdb_decoder_measure(const structdb_decoder *decoder, const void *bytes,
                                         size_t size_bytes, size_t *record_bytes) {
  GError *error = NULL;
  structdb_measure(decoder, (structdb_bytes){bytes, size_bytes}, record_bytes, &error);
  return (structdb_error *)error;
}

static bool find(const structdb_decoder *decoder, structdb_bytes record, const char *text,
                 structdb_value *value, GError **error) {
  if (!structdb_take_record(decoder, &record, error))
    return false;
  *value = (structdb_value){decoder->root.kind, &decoder->root, record, 0};
  if (!text)
    return true;
  g_autoptr(GArray) steps = structdb_path_parse(decoder, text, error);
  if (!steps)
    return false;
  return structdb_locate(&(structdb_path){text, (structdb_step *)steps->data, steps->len}, record,
                         value) ||
         structdb_fail(
             error,
             "this record has no '%s': its array is shorter, or its union holds another member",
             text);
}

structdb_error *structdb_decoder_visit(const structdb_decoder *decoder, const void *bytes,
                                       size_t size_bytes, const char *path,
                                       structdb_visitor *visitor, void *context) {
  GError *error = NULL;
  structdb_value value;
  if (find(decoder, (structdb_bytes){bytes, size_bytes}, path, &value, &error))
    structdb_walk(&value, visitor, context);
  return (structdb_error *)error;
}

static bool find_number(const structdb_decoder *decoder, structdb_bytes record, const char *path,
                        structdb_value_kind last_kind, structdb_value *value, GError **error) {
  return find(decoder, record, path, value, error) &&
         (value->kind <= last_kind ||
          structdb_fail(error, "'%s' is not %s", path ? path : decoder->type->id,
                        last_kind == STRUCTDB_VALUE_WIDE ? "a number"
                                                         : "an integer of up to 64 bits"));
}

structdb_error *structdb_decoder_read_integer(const structdb_decoder *decoder, const void *bytes,
                                              size_t size_bytes, const char *path, int64_t *value) {
  GError *error = NULL;
  structdb_value found;
  if (find_number(decoder, (structdb_bytes){bytes, size_bytes}, path, STRUCTDB_VALUE_POINTER,
                  &found, &error))
    *value = structdb_value_integer(&found);
  return (structdb_error *)error;
}

structdb_error *structdb_decoder_read_double(const structdb_decoder *decoder, const void *bytes,
                                             size_t size_bytes, const char *path, double *value) {
  GError *error = NULL;
  structdb_value found;
  if (find_number(decoder, (structdb_bytes){bytes, size_bytes}, path, STRUCTDB_VALUE_WIDE, &found,
                  &error))
    *value = structdb_value_double(&found);
  return (structdb_error *)error;
}

structdb_error *structdb_decoder_print(const structdb_decoder *decoder, const void *bytes,
                                       size_t size_bytes, structdb_format format, FILE *stream) {
  GError *error = NULL;
  structdb_bytes record = {bytes, size_bytes};
  if (!structdb_print_check(decoder, format, &error) ||
      (format != STRUCTDB_FORMAT_CSV_HEADER && !structdb_take_record(decoder, &record, &error)))
    return (structdb_error *)error;
  structdb_sink sink;
  structdb_sink_init(&sink, stream, NULL);
  structdb_print_record(&sink, decoder, record, format, 0);
  structdb_sink_char(&sink, '\n');
  structdb_sink_drain(&sink);
  if (ferror(stream))
    structdb_error_set(&error, "cannot write: %s", g_strerror(errno));
  return (structdb_error *)error;
}

structdb_value_kind structdb_value_get_kind(const structdb_value *value) {
  return value->kind;
}

const char *structdb_value_name(const structdb_value *value) {
  return value->kind == STRUCTDB_VALUE_END ? NULL : value->node->name;
}

int64_t structdb_value_integer(const structdb_value *value) {
  return value->kind <= STRUCTDB_VALUE_POINTER ? (int64_t)structdb_value_bits(value) : 0;
}

double structdb_value_double(const structdb_value *value) {
  if (value->kind > STRUCTDB_VALUE_POINTER)
    return value->kind <= STRUCTDB_VALUE_WIDE ? structdb_number_double(value) : 0;
  uint64_t bits = structdb_value_bits(value);
  return value->node->is_signed ? (double)(int64_t)bits : (double)bits;
}

const void *structdb_value_bytes(const structdb_value *value, size_t *size_bytes) {
  if (value->kind != STRUCTDB_VALUE_STRING && value->kind != STRUCTDB_VALUE_OPAQUE)
    return NULL;
  structdb_bytes span = structdb_value_span(value);
  *size_bytes = span.size_bytes;
  return span.data;
}

size_t structdb_value_text(const structdb_value *value, char *buffer, size_t size_bytes) {
  g_autoptr(GString) text = g_string_new(NULL);
  structdb_sink sink;
  structdb_sink_init(&sink, NULL, text);
  structdb_print_scalar(&sink, value, STRUCTDB_FORMAT_TEXT);
  structdb_sink_drain(&sink);
  return (size_t)snprintf(buffer, size_bytes, "%s", text->str);
}
