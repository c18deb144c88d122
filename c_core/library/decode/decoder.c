#include "library/decode/decoder.h"

#include "library/print/template.h"

static bool choose_fields(structdb_decoder *decoder, const char *fields, GError **error) {

  if (!fields)
    return true;
  decoder->fields = g_array_new(FALSE, FALSE, sizeof(structdb_path));
  g_auto(GStrv) texts = g_strsplit(*fields ? fields : " ", ",", -1);
  for (char **text = texts; *text; text++) {
    if (!*g_strstrip(*text))
      return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                              "the list of fields '%s' has an empty entry", fields);
    structdb_path path;
    if (!structdb_path_find(&decoder->plan, *text, &decoder->arena, &path, error))
      return false;
    g_array_append_val(decoder->fields, path);
  }
  return true;
}

structdb_decoder *structdb_decoder_new(const structdb_db *db, const structdb_type *type,
                                       const char *fields, unsigned flags,
                                       structdb_placement placement, GError **error) {
  unsigned known = STRUCTDB_DECODE_RAW | STRUCTDB_DECODE_EXACT | STRUCTDB_DECODE_ALLOW_UNCERTAIN;
  if (flags & ~known) {
    structdb_error_set_as(error, STRUCTDB_ERROR_INVALID, "there is no such flag");
    return NULL;
  }
  g_autoptr(structdb_decoder) decoder = g_new0(structdb_decoder, 1);
  structdb_arena_init(&decoder->arena);
  if (!structdb_plan_init(&decoder->plan, db, type, flags, placement, &decoder->arena, error) ||
      !choose_fields(decoder, fields, error))
    return NULL;
  return g_steal_pointer(&decoder);
}

static structdb_columns *find_columns(structdb_decoder *decoder) {
  structdb_columns *columns = structdb_arena_alloc(&decoder->arena, 1, sizeof *columns);
  *columns =
      (structdb_columns){&decoder->arena, g_array_new(FALSE, FALSE, sizeof(structdb_path)), 0};
  structdb_path whole = {"", &(structdb_step){&decoder->plan.root, 0}, 1};
  const structdb_path *fields = decoder->fields ? (structdb_path *)decoder->fields->data : &whole;
  size_t count = decoder->fields ? decoder->fields->len : 1;
  for (size_t i = 0; i < count && columns->paths; i++)
    if (!structdb_columns_add(columns, &fields[i], fields[i].text))
      g_clear_pointer(&columns->paths, g_array_unref);
  return columns;
}

const GArray *structdb_decoder_columns(const structdb_decoder *decoder) {
  structdb_decoder *shared = (structdb_decoder *)decoder; /* GLib lets one thread in */
  if (g_once_init_enter(&shared->columns))
    g_once_init_leave(&shared->columns, find_columns(shared));
  return decoder->columns->paths;
}

const structdb_templates *structdb_decoder_templates(const structdb_decoder *decoder) {
  structdb_decoder *shared = (structdb_decoder *)decoder;
  if (g_once_init_enter(&shared->json))
    g_once_init_leave(&shared->json, structdb_templates_create(&decoder->plan));
  return decoder->json;
}

void structdb_decoder_destroy(structdb_decoder *decoder) {
  if (!decoder)
    return;
  g_clear_pointer(&decoder->fields, g_array_unref);
  g_clear_pointer(&decoder->json, structdb_templates_free);
  if (decoder->columns)
    g_clear_pointer(&decoder->columns->paths, g_array_unref);
  structdb_arena_deinit(&decoder->arena);
  g_free(decoder);
}
