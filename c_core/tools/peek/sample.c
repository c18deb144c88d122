#include "tools/peek/sample.h"

#include "library/decode/columns.h"
#include "library/print/print.h"
#include "library/print/quote.h"
#include "tools/peek/expression.h"
#include "tools/peek/show.h"

typedef struct sample {
  structdb_sampler *sampler;
  structdb_look look;
  structdb_sink sink;
  structdb_sink header; /* of CSV */
  bool is_first, has_entries, has_values;
} sample;

static void begin_entry(sample *self, const char *name) {
  structdb_format format = self->sampler->target->options->format;
  structdb_sink *sink = format == STRUCTDB_FORMAT_CSV ? &self->header : &self->sink;
  if (format == STRUCTDB_FORMAT_TEXT) {
    structdb_sink_text(sink, self->has_entries ? "\n" : "");
    structdb_sink_text(sink, name);
    structdb_sink_text(sink, " = ");
  } else {
    structdb_sink_text(sink, self->has_entries ? "," : "");
    structdb_print_string(sink, structdb_bytes_of(name), format);
    structdb_sink_text(&self->sink, format == STRUCTDB_FORMAT_JSON ? ":"
                                    : self->has_entries            ? ","
                                                                   : "");
  }
  self->has_entries = true;
}

static bool print_cells(sample *self, const char *expression, const structdb_value *value,
                        GError **error) {
  g_autoptr(GArray) paths = g_array_new(FALSE, FALSE, sizeof(structdb_path));
  structdb_columns columns = {&self->look.types.arena, paths, 0};
  bool needs_brackets =
      structdb_kind_is_container(value->kind) && strpbrk(expression, "*(") == expression;
  g_autofree char *name = g_strdup_printf(needs_brackets ? "(%s)" : "%s", expression);
  if (!structdb_columns_add(&columns, &(structdb_path){name, &(structdb_step){value->node, 0}, 1},
                            name))
    return structdb_fail(error, "it is beyond the limit of %d CSV columns", STRUCTDB_MAX_COLUMNS);
  if (self->is_first)
    g_array_append_val(self->sampler->column_counts, paths->len);
  for (size_t i = 0; i < paths->len; i++) {
    const structdb_path *column = &g_array_index(paths, structdb_path, i);
    structdb_value cell = *value;
    begin_entry(self, column->text);
    if (structdb_descend(column, &cell))
      structdb_print_cell(&self->sink, &cell);
  }
  return true;
}

/* Returns whether anything was printed, which may be so even with an error. */
static bool print_expression(sample *self, const char *expression, GError **error) {
  const structdb_peek_options *options = self->sampler->target->options;
  structdb_object object;
  if (!structdb_peek_evaluate(&self->look, expression, &object, error))
    return false;
  bool is_csv = options->format == STRUCTDB_FORMAT_CSV;
  if (is_csv && !object.list) {
    g_autoptr(GByteArray) bytes = g_byte_array_sized_new(1);
    structdb_value value;
    return structdb_object_fetch(&self->look, &object, bytes, &value, error) &&
           print_cells(self, expression, &value, error);
  }
  g_autoptr(GString) text =
      structdb_peek_show(&self->look, &object, options->follow,
                         is_csv ? STRUCTDB_FORMAT_JSON : options->format, error);
  if (!text)
    return false;
  begin_entry(self, expression);
  /* A list's length may change, so it takes one column, which holds JSON. */
  if (is_csv && self->is_first)
    g_array_append_vals(self->sampler->column_counts, &(unsigned){1}, 1);
  if (is_csv)
    structdb_print_string(&self->sink, structdb_bytes_of(text->str), options->format);
  else
    structdb_sink_text(&self->sink, text->str);
  return true;
}

/* A watch goes on past a null pointer, which may yet be set, but not past a mistaken name. */
static bool is_final(const sample *self, const GError *problem) {
  const structdb_peek_options *options = self->sampler->target->options;
  bool has_no_columns = options->format == STRUCTDB_FORMAT_CSV && self->is_first;
  bool is_lasting = problem->code != STRUCTDB_ERROR_OTHER && problem->code != STRUCTDB_ERROR_LIMIT;
  return problem->code == STRUCTDB_ERROR_IO || problem->code == STRUCTDB_ERROR_UNCERTAIN ||
         has_no_columns || (options->watch_seconds > 0 && is_lasting);
}

static bool is_repeat(char *const *expressions, size_t index) {
  for (size_t i = 0; i < index; i++)
    if (!strcmp(expressions[i], expressions[index]))
      return true;
  return false;
}

static bool print_all(sample *self, GError **error) {
  const structdb_peek_options *options = self->sampler->target->options;
  for (size_t i = 0, entry = 0; options->expressions[i]; i++) {
    if (is_repeat(options->expressions, i))
      continue;
    g_autoptr(GError) problem = NULL;
    bool has_value = print_expression(self, options->expressions[i], &problem);
    self->has_values |= has_value;
    if (problem && is_final(self, problem))
      return structdb_fail_as(error, (structdb_code)problem->code, "%.200s: %s",
                              options->expressions[i], problem->message);
    if (problem)
      g_ptr_array_add(self->sampler->problems,
                      g_strdup_printf("%.200s: %s", options->expressions[i], problem->message));
    bool needs_cells = !has_value && options->format == STRUCTDB_FORMAT_CSV;
    for (unsigned left = needs_cells ? g_array_index(self->sampler->column_counts, unsigned, entry)
                                     : 0;
         left; left--)
      begin_entry(self, "");
    entry++;
  }
  return true;
}

bool structdb_sample(structdb_sampler *sampler, const char *time, GString *text, GError **error) {
  structdb_format format = sampler->target->options->format;
  g_autoptr(GString) header = g_string_new(NULL);
  sample self = {.sampler = sampler, .is_first = !sampler->column_counts->len};
  structdb_peek_target_look(sampler->target, &self.look);
  structdb_sink_init(&self.sink, NULL, g_string_truncate(text, 0));
  structdb_sink_init(&self.header, NULL, header);
  structdb_sink_text(&self.sink, format == STRUCTDB_FORMAT_JSON ? "{" : "");
  if (time) {
    /* A variable may be called "time" too. */
    begin_entry(&self,
                g_strv_contains((const char *const *)sampler->target->options->expressions, "time")
                    ? "#time"
                    : "time");
    structdb_sink_text(&self.sink, time);
  }
  bool ok = print_all(&self, error);
  structdb_sink_text(&self.sink, format == STRUCTDB_FORMAT_JSON ? "}\n" : "\n");
  structdb_sink_drain(&self.sink);
  structdb_sink_drain(&self.header);
  if (format == STRUCTDB_FORMAT_CSV && self.is_first)
    g_string_prepend(text, g_string_append_c(header, '\n')->str);
  if (!ok || (!self.has_values && !time))
    g_string_truncate(text, 0);
  structdb_types_deinit(&self.look.types);
  return ok;
}
