#include "library/encode/datum.h"

#include "library/base/text.h"
#include "library/expression/path.h"

#include <inttypes.h>
#include <string.h>
#include <yajl/yajl_parse.h>

enum { MAX_DEPTH = 2500 }; /* more than any type can nest */

typedef struct builder {
  structdb_arena *arena;
  structdb_datum *next; /* that the next value fills; NULL in a list */
  GPtrArray *open;      /* the lists and objects that have not ended */
  GError **error;
} builder;

static void append_path(GString *path, const structdb_datum *datum) {
  g_autoptr(GPtrArray) steps = g_ptr_array_new();
  for (; datum->parent; datum = datum->parent)
    g_ptr_array_add(steps, (structdb_datum *)datum);
  for (unsigned i = steps->len; i-- > 0;) {
    const structdb_datum *step = steps->pdata[i];
    if (step->name)
      g_string_append_printf(path, "%s%.200s", path->len ? "." : "", step->name);
    else
      g_string_append_printf(path, "[%" PRIu64 "]", step->index);
  }
}

bool structdb_datum_blame(const structdb_datum *datum, GError **error) {
  g_autoptr(GString) path = g_string_new(NULL);
  if (datum)
    append_path(path, datum);
  g_autofree char *clean = structdb_text_clean(path->str, -1);
  if (*clean)
    g_prefix_error(error, "%s: ", clean);
  return false;
}

bool structdb_datum_fail(const structdb_datum *datum, GError **error, structdb_code code,
                         const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *problem = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *clean = structdb_text_clean(problem, -1);
  structdb_error_set_as(error, code, "%s", clean);
  return structdb_datum_blame(datum, error);
}

static char *keep(structdb_arena *arena, const char *text, size_t size_bytes) {
  return memcpy(structdb_arena_alloc(arena, size_bytes + 1, 1), text, size_bytes);
}

static structdb_datum *add_child(structdb_arena *arena, structdb_datum *parent, const char *name,
                                 uint64_t index) {
  structdb_datum *child = structdb_arena_alloc(arena, 1, sizeof *child);
  *child = (structdb_datum){.name = name, .index = index, .parent = parent};
  *(parent->last ? &parent->last->next : &parent->first) = child;
  parent->last = child;
  parent->child_count++;
  if (!name)
    parent->length = MAX(parent->length, index + 1);
  return child;
}

/* The child of that name, or else of that index. The search starts after `hint`, and goes round. */
static const structdb_datum *find_child(const structdb_datum *parent, const char *name,
                                        uint64_t index, const structdb_datum *hint) {
  for (size_t i = 0; i < parent->child_count; i++) {
    hint = hint && hint->next ? hint->next : parent->first;
    if (name ? !strcmp(hint->name, name) : hint->index == index)
      return hint;
  }
  return NULL;
}

const structdb_datum *structdb_datum_find(const structdb_datum *object, const char *name,
                                          const structdb_datum *hint) {
  return object && object->kind == STRUCTDB_DATUM_OBJECT ? find_child(object, name, 0, hint) : NULL;
}

const structdb_datum *structdb_datum_element(const structdb_datum *list, uint64_t index,
                                             const structdb_datum *hint) {
  return list && index < list->length ? find_child(list, NULL, index, hint) : NULL;
}

static structdb_datum *find_element(const structdb_datum *list, uint64_t index) {
  return list->last && list->last->index == index
             ? list->last
             : (structdb_datum *)structdb_datum_element(list, index, NULL);
}

structdb_datum *structdb_datum_descend(structdb_datum *parent, const char *name, uint64_t index,
                                       structdb_arena *arena) {
  structdb_datum_kind kind = name ? STRUCTDB_DATUM_OBJECT : STRUCTDB_DATUM_LIST;
  if (parent->kind == STRUCTDB_DATUM_NULL) {
    parent->kind = kind;
    parent->is_sparse = true;
  }
  if (parent->kind != kind)
    return NULL;
  index = MIN(index, (uint64_t)INT64_MAX);
  structdb_datum *known = name ? (structdb_datum *)structdb_datum_find(parent, name, NULL)
                               : find_element(parent, index);
  return known ? known : add_child(arena, parent, structdb_arena_text(arena, name), index);
}

/* The empty datum at the end of a path. */
static structdb_datum *reach(structdb_datum *datum, const GArray *parts, structdb_arena *arena,
                             GError **error) {
  for (size_t i = 0; i < parts->len; i++) {
    const structdb_path_part *part = &g_array_index(parts, structdb_path_part, i);
    structdb_datum *child = structdb_datum_descend(datum, part->name, part->index, arena);
    if (!child) {
      structdb_datum_fail(datum, error, STRUCTDB_ERROR_INVALID, "it is given twice, in two shapes");
      return NULL;
    }
    datum = child;
  }
  if (!structdb_datum_is_given(datum))
    return datum;
  structdb_datum_fail(datum, error, STRUCTDB_ERROR_INVALID, "it is given twice");
  return NULL;
}

static structdb_datum *innermost(const builder *self) {
  return self->open->pdata[self->open->len - 1];
}

static structdb_datum *begin_value(builder *self, structdb_datum_kind kind) {
  structdb_datum *datum = g_steal_pointer(&self->next);
  if (!datum)
    datum = add_child(self->arena, innermost(self), NULL, innermost(self)->length);
  datum->kind = kind;
  return datum;
}

static int add_single(builder *self, structdb_datum_kind kind, const char *text,
                      size_t size_bytes) {
  structdb_datum *datum = begin_value(self, kind);
  datum->text = keep(self->arena, text, size_bytes);
  datum->text_bytes = size_bytes;
  return true;
}

void structdb_datum_set_text(structdb_datum *datum, const char *text, size_t size_bytes,
                             structdb_arena *arena) {
  add_single(&(builder){.arena = arena, .next = datum}, STRUCTDB_DATUM_STRING, text, size_bytes);
}

static int on_null(void *context) {
  builder *self = context;
  return !self->open->len || add_single(self, STRUCTDB_DATUM_NONE, "null", strlen("null"));
}

static int on_bool(void *self, int value) {
  const char *word = value ? "true" : "false";
  return add_single(self, STRUCTDB_DATUM_BOOL, word, strlen(word));
}

static int on_number(void *self, const char *text, size_t size_bytes) {
  return add_single(self, STRUCTDB_DATUM_NUMBER, text, size_bytes);
}

static int on_string(void *self, const unsigned char *text, size_t size_bytes) {
  return add_single(self, STRUCTDB_DATUM_STRING, (const char *)text, size_bytes);
}

static int on_key(void *context, const unsigned char *text, size_t size_bytes) {
  builder *self = context;
  const char *key = keep(self->arena, (const char *)text, size_bytes);
  if (strlen(key) != size_bytes)
    return structdb_fail_as(self->error, STRUCTDB_ERROR_MALFORMED, "a key holds a NUL");
  g_autoptr(GArray) parts = strpbrk(key, ".[") ? structdb_path_split(key) : NULL;
  self->next = parts ? reach(innermost(self), parts, self->arena, self->error)
                     : add_child(self->arena, innermost(self), key, 0);
  return self->next != NULL;
}

static int begin_container(builder *self, structdb_datum_kind kind) {
  g_ptr_array_add(self->open, begin_value(self, kind));
  return self->open->len <= MAX_DEPTH ||
         structdb_fail_as(self->error, STRUCTDB_ERROR_LIMIT,
                          "the JSON nests deeper than the limit of %d levels", MAX_DEPTH);
}

static int on_object(void *self) {
  return begin_container(self, STRUCTDB_DATUM_OBJECT);
}

static int on_list(void *self) {
  return begin_container(self, STRUCTDB_DATUM_LIST);
}

static int on_end(void *context) {
  builder *self = context;
  g_ptr_array_remove_index(self->open, self->open->len - 1);
  return true;
}

/* yajl would put a '?' in its place, or bytes that are not UTF-8. */
static bool has_lone_surrogate(const char *json, size_t json_bytes) {
  bool wants_low = false;
  for (size_t i = 0; i < json_bytes; i++) {
    bool is_surrogate =
        json_bytes - i >= 6 && !g_ascii_strncasecmp(json + i, "\\ud", 3) && json[i + 3] >= '8';
    bool is_low = is_surrogate && g_ascii_tolower(json[i + 3]) >= 'c';
    if (is_low != wants_low)
      return true;
    wants_low = is_surrogate && !is_low;
    i += is_surrogate ? 5 : json[i] == '\\';
  }
  return false;
}

static bool parse_into(structdb_datum *datum, const char *json, size_t json_bytes,
                       structdb_arena *arena, GError **error) {
  static const yajl_callbacks callbacks = {on_null,   on_bool,   NULL,      NULL,
                                           on_number, on_string, on_object, on_key,
                                           on_end,    on_list,   on_end};
  if (has_lone_surrogate(json, json_bytes))
    return structdb_fail_as(error, STRUCTDB_ERROR_MALFORMED,
                            "not valid JSON: a \\u escape is half of a character");
  g_autoptr(GPtrArray) open = g_ptr_array_new();
  builder self = {arena, datum, open, error};
  yajl_handle parser = yajl_alloc(&callbacks, NULL, &self);
  yajl_status status = yajl_parse(parser, (const unsigned char *)json, json_bytes);
  if (status == yajl_status_ok)
    status = yajl_complete_parse(parser);
  if (status == yajl_status_error) {
    unsigned char *problem = yajl_get_error(parser, false, NULL, 0);
    structdb_error_set_as(error, STRUCTDB_ERROR_MALFORMED, "not valid JSON: %s",
                          g_strchomp((char *)problem));
    yajl_free_error(parser, problem);
  }
  yajl_free(parser);
  return status == yajl_status_ok;
}

structdb_datum *structdb_datum_parse(const char *json, size_t json_bytes, structdb_arena *arena,
                                     GError **error) {
  structdb_datum *root = structdb_arena_alloc(arena, 1, sizeof *root);
  return parse_into(root, json, json_bytes, arena, error) ? root : NULL;
}

bool structdb_datum_set(structdb_datum *root, const char *path, const char *value,
                        structdb_arena *arena, GError **error) {
  g_autoptr(GArray) parts = structdb_path_split(path);
  if (!parts)
    return structdb_datum_fail(NULL, error, STRUCTDB_ERROR_INVALID,
                               "'%s' is not a path such as phase[2].amps", path);
  bool is_json = *value && strchr("[{\"", *value);
  /* A trial run, so that bad JSON leaves the tree as it was. */
  if (is_json && !structdb_datum_parse(value, strlen(value), arena, error))
    return false;
  structdb_datum *datum = reach(root, parts, arena, error);
  if (!datum)
    return false;
  if (is_json)
    return parse_into(datum, value, strlen(value), arena, error);
  structdb_datum_set_text(datum, value, strlen(value), arena);
  return true;
}
