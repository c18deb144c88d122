#include "library/frames/protocol.h"

#include "library/base/text.h"
#include "library/model/lookup.h"
#include "library/print/quote.h"

static void free_message(void *pointer) {
  structdb_message *message = pointer;
  structdb_decoder_destroy(message->decoder);
  g_free(message->json_name);
  g_free(message);
}

static bool find_member(structdb_protocol *self, const char *text, structdb_path *path,
                        GError **error) {
  g_autoptr(GArray) steps = structdb_path_parse(&self->header.decoder->plan, text, error);
  if (steps)
    *path = structdb_path_keep(&self->arena, text, steps);
  return steps != NULL;
}

static bool find_integer(structdb_protocol *self, const char *text, structdb_path *path,
                         GError **error) {
  if (!find_member(self, text, path, error))
    return false;
  if (structdb_kind_is_integer(structdb_path_end(path)->kind))
    return true;
  return structdb_fail_as(error, STRUCTDB_ERROR_INVALID, "'%s' in '%s' is not an integer", text,
                          self->header.decoder->plan.type->id);
}

/* A number, or the name of an enumerator. */
static bool find_constant(const structdb_db *db, const char *text, uint64_t *value,
                          GError **error) {
  if (structdb_text_number(text, value))
    return true;
  bool found = false;
  for (size_t i = 0; i < db->types->len; i++) {
    const structdb_type *type = structdb_db_type(db, i);
    for (size_t n = 0; n < type->item_count; n++) {
      const structdb_item *item = &type->items[n];
      if (strcmp(item->name, text) != 0)
        continue;
      if (found && *value != item->value)
        return structdb_fail_as(error, STRUCTDB_ERROR_AMBIGUOUS,
                                "the enumerator %s has more than one value; give the number", text);
      found = true;
      *value = item->value;
    }
  }
  if (!found)
    return structdb_fail_as(error, STRUCTDB_ERROR_NOT_FOUND,
                            "'%s' is not a number or an enumerator", text);
  return true;
}

static const char *first_member_name(const structdb_node *node) {
  while (!node->name && node->kind == STRUCTDB_VALUE_RECORD && node->child_count)
    node = node->children;
  return node->name ? node->name : "";
}

static bool fits_in(uint64_t value, uint64_t size_bits) {
  if (size_bits == 0 || size_bits > 64)
    return false;
  return size_bits == 64 || value >> size_bits == 0;
}

static bool set_sync(structdb_protocol *self, const structdb_db *db, const char *text,
                     GError **error) {
  const char *equals = strchr(text, '=');
  g_autofree char *member = equals ? g_strndup(text, (size_t)(equals - text))
                                   : g_strdup(first_member_name(&self->header.decoder->plan.root));
  if (!find_member(self, member, &self->sync, error))
    return false;
  if (!find_constant(db, equals ? equals + 1 : text, &self->sync_value, error))
    return false;
  if (!fits_in(self->sync_value, structdb_path_end(&self->sync)->size_bits))
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                            "the sync value %s does not fit the member '%s'", text, member);
  return true;
}

static bool starts_with(const structdb_type *type, const structdb_type *header) {
  if (type == header)
    return true;
  const structdb_member *first = structdb_type_member_at(type, 0);
  return first && first->use->ref == header && first->offset_bits == 0;
}

static structdb_message *add_message(structdb_protocol *self, const structdb_db *db, uint64_t id,
                                     const structdb_type *type, GError **error) {
  structdb_decoder *decoder = structdb_decoder_new(db, type, NULL, error);
  if (!decoder)
    return NULL;
  structdb_message *message = g_new0(structdb_message, 1);
  message->id = id;
  message->decoder = decoder;
  message->json_name = structdb_json_quote(type->name ? type->name : type->id);
  message->holds_header = starts_with(type, self->header.decoder->plan.type);
  g_hash_table_replace(self->messages, &message->id, message);
  return message;
}

static bool add_mapped(structdb_protocol *self, const structdb_db *db, const char *map,
                       GError **error) {
  g_auto(GStrv) parts = g_strsplit(map, "=", 2);
  if (!parts[0] || !parts[1])
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID, "--map takes ID=TYPE, not '%s'", map);
  const structdb_type *type = structdb_db_lookup(db, parts[1], error);
  uint64_t id = 0;
  if (!type || !find_constant(db, parts[0], &id, error))
    return false;
  structdb_message *message = add_message(self, db, id, type, error);
  if (message)
    message->is_mapped = true;
  return message != NULL;
}

static bool add_hinted(structdb_protocol *self, const structdb_db *db, const structdb_type *type,
                       GError **error) {
  const structdb_id_hint *id = &type->hints->id;
  const structdb_message *other = g_hash_table_lookup(self->messages, &id->value);
  if (!other)
    return add_message(self, db, id->value, type, error) != NULL;
  if (other->is_mapped)
    return true;
  return structdb_fail_as(error, STRUCTDB_ERROR_AMBIGUOUS,
                          "'%s' and '%s' both have id=%s; choose one with --map",
                          other->decoder->plan.type->id, type->id, id->text);
}

static int compare_ids(const void *left, const void *right) {
  int64_t a = (int64_t)(*(structdb_message *const *)left)->id;
  int64_t b = (int64_t)(*(structdb_message *const *)right)->id;
  return (a > b) - (a < b);
}

static void gather(G_GNUC_UNUSED void *id, void *message, void *list) {
  g_ptr_array_add(list, message);
}

static bool add_messages(structdb_protocol *self, const structdb_db *db, const char *const *maps,
                         GError **error) {
  for (; maps && *maps; maps++)
    if (!add_mapped(self, db, *maps, error))
      return false;
  for (size_t i = 0; i < db->types->len; i++) {
    const structdb_type *type = structdb_db_type(db, i);
    if (type->hints->id.text && !add_hinted(self, db, type, error))
      return false;
  }
  if (!g_hash_table_size(self->messages))
    return structdb_fail_as(error, STRUCTDB_ERROR_NOT_FOUND,
                            "no struct has an id= hint; add hints, or give --map ID=TYPE");
  g_hash_table_foreach(self->messages, gather, self->sorted);
  g_ptr_array_sort(self->sorted, compare_ids);
  return true;
}

static bool check_options(const structdb_parser_options *options, GError **error) {
  if (!options->type)
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID, "the options name no type");
  if ((unsigned)options->framing > STRUCTDB_FRAMING_SLIP)
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID, "there is no such framing");
  bool has_maps = options->maps && *options->maps;
  bool speaks_of_header = options->length || has_maps || options->length_includes_header;
  if (speaks_of_header && !options->id)
    return structdb_fail_as(
        error, STRUCTDB_ERROR_INVALID,
        "a length or a map needs an id, the header's member that names the payload");
  if (options->trailer_bytes > STRUCTDB_MAX_RECORD_BYTES)
    return structdb_fail_as(error, STRUCTDB_ERROR_LIMIT,
                            "the trailer is beyond the limit of %d bytes",
                            STRUCTDB_MAX_RECORD_BYTES);
  return true;
}

static bool set_header(structdb_protocol *self, const structdb_db *db,
                       const structdb_parser_options *options, GError **error) {
  self->header.holds_header = true;
  self->header.decoder = structdb_decoder_new(db, options->type, NULL, error);
  if (!self->header.decoder)
    return false;
  if (options->sync && !set_sync(self, db, options->sync, error))
    return false;
  const structdb_plan *plan = &self->header.decoder->plan;
  self->header_bytes =
      (size_t)((plan->has_tail ? plan->root.reach_bits + 7 : plan->root.size_bits) / 8);
  bool may_be_empty = plan->takes_rest && !options->id;
  if (!self->header_bytes && !may_be_empty)
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID, "'%s' has no bytes to decode",
                            options->type->id);
  return true;
}

bool structdb_protocol_init(structdb_protocol *protocol, const structdb_db *db,
                            const structdb_parser_options *options, GError **error) {
  *protocol = (structdb_protocol){
      .messages = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_message),
      .sorted = g_ptr_array_new(),
      .trailer_bytes = options->trailer_bytes,
      .framing = options->framing,
      .length_includes_header = options->length_includes_header,
      .padded = options->padded};
  structdb_arena_init(&protocol->arena);
  if (!check_options(options, error) || !set_header(protocol, db, options, error))
    return false;
  if (!options->id)
    return true;
  if (!find_integer(protocol, options->id, &protocol->id, error))
    return false;
  if (options->length && !find_integer(protocol, options->length, &protocol->length, error))
    return false;
  return add_messages(protocol, db, options->maps, error);
}

void structdb_protocol_deinit(structdb_protocol *protocol) {
  structdb_decoder_destroy(protocol->header.decoder);
  g_ptr_array_unref(protocol->sorted);
  g_hash_table_unref(protocol->messages);
  structdb_arena_deinit(&protocol->arena);
}
