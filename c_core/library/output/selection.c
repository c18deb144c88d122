#include "library/output/selection.h"
#include "library/decode/lists.h"
#include "library/print/print.h"

#include <string.h>

/* The rest of the text, if it is `word` or starts with that and a dot; else NULL. */
static const char *after_word(const char *text, const char *word) {
  const char *rest = g_str_has_prefix(text, word) ? text + strlen(word) : "?";
  return !*rest ? rest : *rest == '.' && rest[1] ? rest + 1 : NULL;
}

static bool find_in_header(const structdb_request *request, const char *text, structdb_path *path,
                           GError **error) {
  const GPtrArray *others = request->parser->shown;
  bool is_known = false;
  for (size_t i = 0; !is_known && i < others->len; i++) {
    const structdb_protocol_plan *other = others->pdata[i];
    is_known = structdb_path_find(&other->header.decoder->plan, text, request->arena,
                                  &(structdb_path){0}, NULL);
  }
  /* This protocol's header may lack what another's has. */
  structdb_path_find(&request->message->protocol->header.decoder->plan, text, request->arena, path,
                     is_known ? NULL : error);
  return is_known;
}

bool structdb_select_field(const structdb_request *request, const char *text,
                           structdb_selected_value *field, GError **error) {
  const structdb_plan *payload = &request->message->decoder->plan;
  const char *in_header =
      request->message->protocol->options.is_headless ? NULL : after_word(text, "header");
  const char *in_payload = after_word(text, "payload");
  *field = (structdb_selected_value){.title = structdb_arena_text(request->arena, text)};
  bool may_be_can_id = !strcmp(text, structdb_fact_names[STRUCTDB_PACKET_ID]);
  bool has_other_meaning = may_be_can_id || in_header || in_payload;
  if (structdb_path_find(payload, text, request->arena, &field->path,
                         has_other_meaning ? NULL : error))
    return true;
  field->is_can_id = may_be_can_id;
  field->is_in_header = in_header;
  if (in_header)
    return find_in_header(request, in_header, &field->path, error);
  return in_payload ? structdb_path_find(payload, in_payload, request->arena, &field->path, error)
                    : field->is_can_id;
}

static bool is_part_of(const char *title, const char *whole) {
  return g_str_has_prefix(title, whole) && strchr(".[", title[strlen(whole)]);
}

static bool add_header_columns(const structdb_request *request, const char *whole, GArray *columns,
                               GError **error) {
  const structdb_decoder *header = request->message->protocol->header.decoder;
  if (!structdb_print_check(header, STRUCTDB_FORMAT_CSV, error))
    return false;
  const GArray *own = structdb_decoder_columns(header);
  for (size_t i = 0; i < request->parser->header_columns->len; i++) {
    const char *name = request->parser->header_columns->pdata[i];
    g_autofree char *title = g_strconcat("header.", name, NULL);
    if (!is_part_of(title, whole))
      continue;
    structdb_selected_value column = {.title = structdb_arena_text(request->arena, title),
                                      .is_in_header = true};
    for (size_t n = 0; n < own->len && !column.path.step_count; n++)
      if (!strcmp(g_array_index(own, structdb_path, (i + n) % own->len).text, name))
        column.path = g_array_index(own, structdb_path, (i + n) % own->len);
    g_array_append_val(columns, column);
  }
  return true;
}

static void add_paths(const GArray *paths, GArray *columns) {
  for (size_t i = 0; i < paths->len; i++) {
    const structdb_path *path = &g_array_index(paths, structdb_path, i);
    g_array_append_vals(columns, &(structdb_selected_value){.title = path->text, .path = *path}, 1);
  }
}

static void add_can_id(GArray *columns) {
  structdb_selected_value column = {.title = structdb_fact_names[STRUCTDB_PACKET_ID],
                                    .is_can_id = true};
  g_array_append_val(columns, column);
}

static bool add_field_columns(const structdb_request *request, const structdb_selected_value *field,
                              GArray *columns, GError **error) {
  if (field->is_can_id) {
    add_can_id(columns);
    return true;
  }
  if (field->is_in_header)
    return add_header_columns(request, field->title, columns, error);
  g_autoptr(GArray) paths = g_array_new(FALSE, FALSE, sizeof(structdb_path));
  if (!structdb_columns_add(&(structdb_columns){request->arena, paths, 0}, &field->path,
                            field->title) ||
      columns->len + paths->len > STRUCTDB_MAX_COLUMNS)
    return structdb_fail_as(
        error, STRUCTDB_ERROR_LIMIT,
        "'%s' is beyond the limit of %d CSV columns; choose fewer fields, or use JSON",
        field->title, STRUCTDB_MAX_COLUMNS);
  add_paths(paths, columns);
  return true;
}

bool structdb_select_columns(const structdb_request *request, bool with_header,
                             const GArray *fields, GArray *columns, GError **error) {
  const structdb_message *message = request->message;
  /* A type that holds the header has its members first already. */
  bool needs_header = with_header && (!message->holds_header || fields);
  if (needs_header && structdb_message_has_many_can_ids(message))
    add_can_id(columns);
  if (needs_header && !add_header_columns(request, "header", columns, error))
    return false;
  for (size_t i = 0; fields && i < fields->len; i++)
    if (!add_field_columns(request, &g_array_index(fields, structdb_selected_value, i), columns,
                           error))
      return false;
  if (fields)
    return true;
  if (!structdb_print_check(message->decoder, STRUCTDB_FORMAT_CSV, error))
    return false;
  add_paths(structdb_decoder_columns(message->decoder), columns);
  return true;
}

bool structdb_select_lists(GArray *columns, GPtrArray *lists, structdb_arena *arena,
                           GError **error) {
  structdb_selected_value *all = (structdb_selected_value *)columns->data;
  unsigned kept = 0;
  for (size_t i = 0; i < columns->len; i++) {
    if (all[i].is_in_header || !structdb_column_is_list(&all[i].path))
      all[kept++] = all[i];
    else if (!structdb_lists_add(lists, &all[i].path, arena))
      return structdb_fail_as(error, STRUCTDB_ERROR_LIMIT,
                              "'%s' is beyond the limit of %d CSV columns", all[i].title,
                              STRUCTDB_MAX_COLUMNS);
  }
  g_array_set_size(columns, kept);
  return true;
}

static bool is_of_payload(const structdb_selected_value *column) {
  return !column->is_in_header && !column->is_can_id;
}

void structdb_select_distinct(GArray *columns, const char *const *taken, structdb_arena *arena) {
  g_autoptr(GHashTable) titles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (; *taken; taken++)
    g_hash_table_add(titles, g_strdup(*taken));
  structdb_selected_value *all = (structdb_selected_value *)columns->data;
  for (size_t i = 0; i < columns->len; i++)
    if (!is_of_payload(&all[i]))
      g_hash_table_add(titles, g_strdup(all[i].title));
  g_autoptr(GHashTable) of_payload = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) of_frame = g_hash_table_new(g_str_hash, g_str_equal);
  unsigned kept = 0;
  for (size_t i = 0; i < columns->len; i++) {
    if (!g_hash_table_add(is_of_payload(&all[i]) ? of_payload : of_frame, (char *)all[i].title))
      continue;
    if (is_of_payload(&all[i]))
      all[i].title = structdb_arena_text(arena, structdb_column_title(titles, all[i].title));
    const structdb_path *path = &all[i].path;
    if (path->step_count && structdb_path_is_fixed(path))
      all[i].plain =
          structdb_plain_place_of(structdb_path_end(path), structdb_path_offset_bits(path));
    all[kept++] = all[i];
  }
  g_array_set_size(columns, kept);
}
