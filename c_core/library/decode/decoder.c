#include "library/decode/decoder.h"

#include <inttypes.h>

static bool add_field(structdb_decoder *decoder, const char *text, structdb_columns *columns,
                      GError **error) {
  g_autoptr(GArray) steps = structdb_path_parse(&decoder->plan, text, error);
  if (!steps)
    return false;
  structdb_path path = structdb_path_keep(&decoder->arena, text, steps);
  if (decoder->fields)
    g_array_append_val(decoder->fields, path);
  if (decoder->columns && !structdb_columns_add(columns, &path, text))
    g_clear_pointer(&decoder->columns, g_array_unref);

  return true;
}

static bool choose_fields(structdb_decoder *decoder, const char *fields, GError **error) {

  decoder->columns = g_array_new(FALSE, FALSE, sizeof(structdb_path));
  structdb_columns columns = {&decoder->arena, decoder->columns, 0};
  if (!fields)
    return add_field(decoder, "", &columns, error);
  decoder->fields = g_array_new(FALSE, FALSE, sizeof(structdb_path));
  g_auto(GStrv) texts = g_strsplit(*fields ? fields : " ", ",", -1);
  for (char **text = texts; *text; text++) {
    if (!*g_strstrip(*text))
      return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                              "the list of fields '%s' has an empty entry", fields);
    if (!add_field(decoder, *text, &columns, error))
      return false;
  }
  return true;
}

structdb_decoder *structdb_decoder_new(const structdb_db *db, const structdb_type *type,
                                       const char *fields, unsigned flags, GError **error) {
  if (flags & ~(unsigned)(STRUCTDB_DECODE_RAW | STRUCTDB_DECODE_EXACT)) {
    structdb_error_set_as(error, STRUCTDB_ERROR_INVALID, "there is no such flag");
    return NULL;
  }
  g_autoptr(structdb_decoder) decoder = g_new0(structdb_decoder, 1);
  structdb_arena_init(&decoder->arena);
  if (!structdb_plan_init(&decoder->plan, db, type, flags, &decoder->arena, error) ||
      !choose_fields(decoder, fields, error))
    return NULL;
  return g_steal_pointer(&decoder);
}

void structdb_decoder_destroy(structdb_decoder *decoder) {
  if (!decoder)
    return;
  g_clear_pointer(&decoder->fields, g_array_unref);
  g_clear_pointer(&decoder->columns, g_array_unref);
  structdb_arena_deinit(&decoder->arena);
  g_free(decoder);
}
