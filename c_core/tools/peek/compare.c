/* `peek --against`: what differs between two sources of memory. */
#include "library/print/print.h"
#include "library/print/quote.h"
#include "library/print/scalar.h"
#include "tools/peek/expression.h"
#include "tools/peek/peek.h"
#include "tools/peek/primaries.h"
#include "tools/peek/target.h"

#include <inttypes.h>

enum { SIDES = 2 };

typedef struct comparer {
  structdb_peek_target targets[SIDES];
  structdb_look looks[SIDES];
  structdb_format format;
  structdb_sink sink;
  GString *path;
  size_t compared, unreadable; /* variables */
  bool differs, has_failed;
} comparer;

static void print_side(comparer *self, const structdb_value *value) {
  if (value->node && self->format == STRUCTDB_FORMAT_CSV)
    structdb_print_cell(&self->sink, value);
  else if (value->node)
    structdb_print_value(&self->sink, value, self->format);
  else if (self->format != STRUCTDB_FORMAT_CSV)
    structdb_sink_text(&self->sink, self->format == STRUCTDB_FORMAT_JSON ? "null" : "(absent)");
}

static void print_difference(comparer *self, const structdb_value values[SIDES]) {
  static const char *const marks[][4] = {
      [STRUCTDB_FORMAT_TEXT] = {"", ": ", " -> ", "\n"},
      [STRUCTDB_FORMAT_JSON] = {"{\"path\":", ",\"old\":", ",\"new\":", "}\n"},
      [STRUCTDB_FORMAT_CSV] = {"", ",", ",", "\n"}};
  structdb_sink_text(&self->sink, marks[self->format][0]);
  if (self->format == STRUCTDB_FORMAT_TEXT)
    structdb_sink_text(&self->sink, self->path->str);
  else
    structdb_print_string(&self->sink, structdb_bytes_of(self->path->str), self->format);
  for (size_t side = 0; side < SIDES; side++) {
    structdb_sink_text(&self->sink, marks[self->format][1 + side]);
    print_side(self, &values[side]);
  }
  structdb_sink_text(&self->sink, marks[self->format][3]);
  self->differs = true;
}

static bool look_alike(const structdb_value values[SIDES]) {
  if (!values[0].node || !values[1].node)
    return false;
  g_autoptr(GString) old = structdb_scalar_text(&values[0], STRUCTDB_FORMAT_JSON);
  g_autoptr(GString) new = structdb_scalar_text(&values[1], STRUCTDB_FORMAT_JSON);
  return g_string_equal(old, new);
}

static void add_to_path(const comparer *self, const char *name, uint64_t index) {
  if (name)
    g_string_append_printf(self->path, ".%s", name);
  else
    g_string_append_printf(self->path, "[%" PRIu64 "]", index);
}

/* A value with no node is absent, as an element past a count is. Both sides have their own plans,
 * of one shape. */
static void compare_values(comparer *self, const structdb_value values[SIDES]) {
  const structdb_node *node = values[0].node ? values[0].node : values[1].node;
  if (!node || !structdb_kind_is_container(node->kind)) {
    if (node && !look_alike(values))
      print_difference(self, values);
    return;
  }
  bool is_record = node->kind == STRUCTDB_VALUE_RECORD;
  uint64_t count = is_record ? node->child_count : 0;
  for (size_t side = 0; side < SIDES && !is_record; side++)
    count = MAX(count, values[side].node ? structdb_array_length(&values[side]) : 0);
  size_t path_bytes = self->path->len;
  for (uint64_t i = 0; i < count; i++) {
    structdb_value children[SIDES] = {0};
    for (size_t side = 0; side < SIDES; side++)
      if (values[side].node &&
          !structdb_value_child(&values[side], values[side].node->children + (is_record ? i : 0),
                                is_record ? 0 : i, &children[side]))
        children[side].node = NULL;
    if (!is_record || !node->children[i].transparent)
      add_to_path(self, is_record ? node->children[i].name : NULL, i);
    compare_values(self, children);
    g_string_truncate(self->path, path_bytes);
  }
}

/* An object with no node is absent. */
static bool compare_objects(comparer *self, const structdb_object objects[SIDES], GError **error) {
  const structdb_items *list = objects[0].list ? objects[0].list : objects[1].list;
  size_t path_bytes = self->path->len;
  for (size_t i = 0; list && i < MAX(list->count, objects[1].list ? objects[1].list->count : 0);
       i++) {
    structdb_object items[SIDES] = {0};
    for (size_t side = 0; side < SIDES; side++)
      if (objects[side].list && i < objects[side].list->count)
        items[side] = objects[side].list->items[i];
    add_to_path(self, list->names ? list->names[i] : NULL, i);
    if (!compare_objects(self, items, error))
      return false;
    g_string_truncate(self->path, path_bytes);
  }
  g_autoptr(GByteArray) old = g_byte_array_sized_new(1);
  g_autoptr(GByteArray) new = g_byte_array_sized_new(1);
  structdb_value values[SIDES] = {0};
  for (size_t side = 0; side < SIDES; side++)
    if ((objects[side].node || objects[side].problem) &&
        !structdb_object_fetch(&self->looks[side], &objects[side], side ? new : old, &values[side],
                               error))
      return false;
  if (values[0].node && values[1].node &&
      (values[0].kind == STRUCTDB_VALUE_RECORD || values[1].kind == STRUCTDB_VALUE_RECORD) &&
      values[0].node->use->ref != values[1].node->use->ref)
    return structdb_fail(error, "it has another type in each");
  compare_values(self, values);
  return true;
}

static void report(comparer *self, const GError *problem) {
  g_autofree char *message = g_strdup_printf("%.200s: %s", self->path->str, problem->message);
  self->targets->options->probe.report("error", message);
  self->has_failed = true;
}

static void compare_expression(comparer *self, const char *text) {
  structdb_object objects[SIDES];
  g_autoptr(GError) problem = NULL;
  g_string_assign(self->path, text);
  for (size_t side = 0; side < SIDES && !problem; side++)
    structdb_peek_evaluate(&self->looks[side], text, &objects[side], &problem);
  if (problem || !compare_objects(self, objects, &problem))
    report(self, problem);
  self->compared++;
}

/* One that the linker placed with no size may be a peripheral, which a live target must not be
 * asked for unbidden. */
static void compare_variable(comparer *self, const structdb_variable *variable) {
  structdb_object objects[SIDES];
  g_autoptr(GError) problem = NULL;
  g_autofree char *name = structdb_peek_name(self->targets->linkage, variable);
  g_string_assign(self->path, name);
  for (size_t side = 0; side < SIDES && !problem; side++) {
    structdb_placed placed = {
        variable, structdb_linkage_find(self->targets[side].linkage, variable, &problem)};
    if (placed.symbol ? !placed.symbol->size_bytes || placed.symbol->is_per_thread
                      : problem->code == STRUCTDB_ERROR_NOT_FOUND)
      return;
    if (placed.symbol)
      structdb_peek_variable(&self->looks[side], placed, &objects[side], &problem);
  }
  if (!problem && compare_objects(self, objects, &problem))
    self->compared += !objects->is_const;
  else if (problem->code == STRUCTDB_ERROR_OTHER || problem->code == STRUCTDB_ERROR_AMBIGUOUS)
    self->unreadable++;
  else
    report(self, problem);
}

static bool compare_all(comparer *self, const structdb_db *db, const structdb_peek_options *options,
                        GError **error) {
  for (size_t side = 0; side < SIDES; side++)
    structdb_peek_target_look(&self->targets[side], &self->looks[side]);
  structdb_sink_text(&self->sink, self->format == STRUCTDB_FORMAT_CSV ? "path,old,new\n" : "");
  for (char *const *text = options->expressions; *text; text++)
    compare_expression(self, *text);
  for (size_t i = 0; !*options->expressions && i < db->variables->len; i++)
    compare_variable(self, structdb_db_variable(db, i));
  for (size_t side = 0; side < SIDES; side++)
    structdb_types_deinit(&self->looks[side].types);
  g_autofree char *rest = g_strdup_printf("%zu variables were not compared: they lie outside a "
                                          "dump, or cannot be told from others of their name",
                                          self->unreadable);
  if (self->unreadable)
    options->probe.report("note", rest);
  return self->compared || self->has_failed ||
         structdb_fail(error, db->variables->len
                                  ? "no variable lies in both dumps; check their addresses"
                                  : "the database has no variables; scan with --variables");
}

bool structdb_peek_compare(const structdb_db *db, const structdb_peek_options *options,
                           const structdb_peek_options *later, bool *differs, GError **error) {
  g_autoptr(GString) path = g_string_new(NULL);
  comparer self = {.format = options->format, .path = path};
  structdb_sink_init(&self.sink, NULL, g_string_new(NULL));
  bool ok = structdb_peek_target_open(&self.targets[1], db, later, error) &&
            structdb_peek_target_open(&self.targets[0], db, options, error) &&
            compare_all(&self, db, options, error);
  /* A live target runs again before anything is printed, since printing can block. */
  for (size_t side = 0; side < SIDES; side++)
    structdb_peek_target_close(&self.targets[side]);
  structdb_sink_drain(&self.sink);
  fwrite(self.sink.string->str, 1, self.sink.string->len, options->out);
  g_string_free(self.sink.string, TRUE);
  *differs = self.differs;
  return ok && !self.has_failed;
}
