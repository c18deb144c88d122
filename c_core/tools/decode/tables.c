#include "tools/decode/tables.h"

#include "host/files.h"

#include <errno.h>
#include <string.h>

/* A process may have only so many files open. Past this, all are closed, and opened again at need.
 */
enum { MAX_OPEN_FILES = 500 };

typedef struct table {
  char *path;
  FILE *stream;
} table;

struct structdb_tables {
  const char *folder, *input;
  structdb_format format;
  GHashTable *by_type;
  GHashTable *paths;
  GPtrArray *open;
};

static void free_table(void *pointer) {
  g_free(((table *)pointer)->path);
  g_free(pointer);
}

structdb_tables *structdb_tables_open(const char *folder, structdb_format format, const char *input,
                                      GError **error) {
  if (g_mkdir_with_parents(folder, 0777) != 0) {
    structdb_error_set(error, "cannot make the folder %s: %s", folder, g_strerror(errno));
    return NULL;
  }
  structdb_tables *self = g_new(structdb_tables, 1);
  *self = (structdb_tables){folder,
                            input,
                            format,
                            g_hash_table_new_full(NULL, NULL, NULL, free_table),
                            g_hash_table_new(g_str_hash, g_str_equal),
                            g_ptr_array_new()};
  return self;
}

static bool fail_to_write(const table *each, GError **error) {
  return structdb_fail(error, "cannot write %s: %s", each->path, g_strerror(errno));
}

static bool close_all(structdb_tables *self, GError **error) {
  bool ok = true;
  for (size_t i = 0; i < self->open->len; i++) {
    table *each = self->open->pdata[i];
    if (fclose(g_steal_pointer(&each->stream)) != 0)
      ok = fail_to_write(each, error);
  }
  g_ptr_array_set_size(self->open, 0);
  return ok;
}

/* A C++ name may hold any character, and two types may have one name. */
static table *add_table(structdb_tables *self, const structdb_type *type) {
  const char *name = structdb_type_name(type) ? structdb_type_name(type) : structdb_type_id(type);
  g_autofree char *stem =
      g_strcanon(g_strndup(name, 200), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", '_');
  const char *extension = self->format == STRUCTDB_FORMAT_JSON ? "json" : "csv";
  table *added = g_new0(table, 1);
  for (unsigned number = 1; !added->path || g_hash_table_contains(self->paths, added->path);
       number++) {
    g_free(added->path);
    added->path = number == 1
                      ? g_strdup_printf("%s/%s.%s", self->folder, stem, extension)
                      : g_strdup_printf("%s/%s-%u.%s", self->folder, stem, number, extension);
  }
  g_hash_table_add(self->paths, added->path);
  g_hash_table_insert(self->by_type, (structdb_type *)type, added);
  return added;
}

static bool open_table(structdb_tables *self, table *each, bool is_new, GError **error) {
  if (self->open->len == MAX_OPEN_FILES && !close_all(self, error))
    return false;
  if (structdb_files_are_one(each->path, self->input))
    return structdb_fail(error, "%s is the input; writing to it would destroy it", each->path);
  each->stream = fopen(each->path, is_new ? "we" : "ae");
  if (!each->stream)
    return fail_to_write(each, error);
  g_ptr_array_add(self->open, each);
  return true;
}

static structdb_error *print_json(const structdb_frame *frame, const structdb_decoder *fields,
                                  FILE *stream) {
  if (!fields)
    return structdb_frame_print(frame, STRUCTDB_FORMAT_JSON, stream);
  const void *bytes = NULL;
  size_t size_bytes = 0;
  structdb_frame_payload(frame, &bytes, &size_bytes);
  return structdb_decoder_print(fields, bytes, size_bytes, STRUCTDB_FORMAT_JSON, stream);
}

bool structdb_tables_add(structdb_tables *tables, const structdb_frame *frame,
                         const structdb_decoder *fields, GError **error) {
  table *each = g_hash_table_lookup(tables->by_type, structdb_frame_type(frame));
  bool is_new = !each;
  if (is_new)
    each = add_table(tables, structdb_frame_type(frame));
  if (!each->stream && !open_table(tables, each, is_new, error))
    return false;
  structdb_error *failure = NULL;
  if (tables->format == STRUCTDB_FORMAT_JSON)
    failure = print_json(frame, fields, each->stream);
  else if (!is_new || !(failure = structdb_frame_print_row(
                            frame, fields, STRUCTDB_FORMAT_CSV_HEADER, each->stream)))
    failure = structdb_frame_print_row(frame, fields, STRUCTDB_FORMAT_CSV, each->stream);
  if (structdb_succeeded(failure, error))
    return true;
  g_prefix_error(error, "%s: ", each->path);
  return false;
}

bool structdb_tables_close(structdb_tables *tables, GError **error) {
  if (!tables)
    return true;
  bool ok = close_all(tables, error);
  g_hash_table_unref(tables->paths);
  g_hash_table_unref(tables->by_type);
  g_ptr_array_unref(tables->open);
  g_free(tables);
  return ok;
}
