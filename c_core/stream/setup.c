/* Resolves a stream's options against the database, once. */
#include "base/text.h"
#include "stream/stream.h"

#include <inttypes.h>

static void free_message(void *pointer) {
  structdb_message *message = pointer;
  structdb_decoder_destroy(message->decoder);
  g_free(message->json_name);
  g_free(message);
}

static GArray *integer_path(const structdb_stream *stream, const char *text, GError **error) {
  g_autoptr(GArray) steps = structdb_path_parse(stream->decoder, text, error);
  if (!steps)
    return NULL;
  if (g_array_index(steps, structdb_step, steps->len - 1).node->kind <= STRUCTDB_VALUE_ENUM)
    return g_steal_pointer(&steps);
  structdb_error_set(error, "'%s' in '%s' is not an integer", text, stream->decoder->type->id);
  return NULL;
}

/* A number, or the name of an enumerator. */
static bool constant(const structdb_db *db, const char *text, uint64_t *value, GError **error) {
  if (structdb_text_number(text, value))
    return true;
  bool found = false;
  for (size_t i = 0; i < db->types->len; i++) {
    const structdb_type *type = structdb_db_type(db, i);
    for (const structdb_item *item = type->items; item && item < type->items + type->item_count;
         item++) {
      if (strcmp(item->name, text) != 0)
        continue;
      if (found && *value != item->value)
        return structdb_fail(error, "the enumerator %s has more than one value; give the number",
                             text);
      found = true;
      *value = item->value;
    }
  }
  return found || structdb_fail(error, "'%s' is not a number or an enumerator", text);
}

static bool set_sync(structdb_stream *stream, const structdb_db *db, GError **error) {
  const char *text = stream->options->sync;
  const char *equals = strchr(text, '=');
  const structdb_node *first = &stream->decoder->root;
  while (first->kind == STRUCTDB_VALUE_RECORD && first->child_count && !first->name)
    first = first->children;
  g_autofree char *member =
      equals ? g_strndup(text, (size_t)(equals - text)) : g_strdup(first->name ? first->name : "");
  if (!(stream->sync = structdb_path_parse(stream->decoder, member, error)) ||
      !constant(db, equals ? equals + 1 : text, &stream->sync_value, error))
    return false;
  const structdb_node *node =
      g_array_index(stream->sync, structdb_step, stream->sync->len - 1).node;
  if (node->size_bits > 64 || !node->size_bits ||
      (node->size_bits < 64 && stream->sync_value >> node->size_bits))
    return structdb_fail(error, "the sync value %s does not fit the member '%s'", text, member);
  return true;
}

static bool add_message(structdb_stream *stream, const structdb_db *db, uint64_t id,
                        const structdb_type *type, GError **error) {
  const structdb_stream_options *options = stream->options;
  structdb_message *message = g_new0(structdb_message, 1);
  message->id = id;
  g_hash_table_replace(stream->messages, &message->id, message);
  message->json_name = structdb_json_quote(type->name ? type->name : type->id);
  message->holds_header =
      type == options->type || (type->member_count && type->members->use->ref == options->type &&
                                !type->members->offset_bits);
  message->decoder = structdb_plan(db, type, type == options->only ? options->fields : NULL, error);
  return message->decoder &&
         (type != options->only || structdb_print_check(message->decoder, options->format, error));
}

static bool add_maps(structdb_stream *stream, const structdb_db *db, GError **error) {
  for (char **map = stream->options->maps; map && *map; map++) {
    g_auto(GStrv) parts = g_strsplit(*map, "=", 2);
    uint64_t id = 0;
    if (!parts[0] || !parts[1])
      return structdb_fail(error, "--map takes ID=TYPE, not '%s'", *map);
    const structdb_type *type = structdb_db_lookup(db, parts[1], error);
    if (!type || !constant(db, parts[0], &id, error) || !add_message(stream, db, id, type, error))
      return false;
  }
  return true;
}

static bool add_messages(structdb_stream *stream, const structdb_db *db, GError **error) {
  if (!add_maps(stream, db, error))
    return false;
  g_autoptr(GHashTable) mapped = g_hash_table_new(g_int64_hash, g_int64_equal);
  g_autoptr(GList) keys = g_hash_table_get_keys(stream->messages);
  for (const GList *key = keys; key; key = key->next)
    g_hash_table_add(mapped, key->data);
  for (size_t i = 0; i < db->types->len; i++) {
    const structdb_type *type = structdb_db_type(db, i);
    uint64_t id = 0;
    if (!type->hints->id || !structdb_text_number(type->hints->id, &id) ||
        g_hash_table_contains(mapped, &id))
      continue;
    const structdb_message *other = g_hash_table_lookup(stream->messages, &id);
    if (other)
      return structdb_fail(error, "'%s' and '%s' both have id=%s; choose one with --map",
                           other->decoder->type->id, type->id, type->hints->id);
    if (!add_message(stream, db, id, type, error))
      return false;
  }
  return g_hash_table_size(stream->messages) ||
         structdb_fail(error, "no struct has an id= hint; add hints, or give --map ID=TYPE");
}

static gboolean has_type(G_GNUC_UNUSED void *id, void *message, void *type) {
  return ((structdb_message *)message)->decoder->type == type;
}

bool structdb_stream_init(structdb_stream *stream, const structdb_db *db,
                          const structdb_stream_options *options, GError **error) {
  *stream = (structdb_stream){.options = options};
  structdb_sink_init(&stream->sink, options->out, NULL);
  stream->decoder = structdb_plan(db, options->type, options->id ? NULL : options->fields, error);
  if (!stream->decoder || (options->sync && !set_sync(stream, db, error)))
    return false;
  structdb_node *root = &stream->decoder->root;
  stream->header_bytes =
      (size_t)((stream->decoder->has_tail ? root->reach_bits + 7 : root->size_bits) / 8);
  if (!stream->header_bytes && (options->id || !stream->decoder->takes_rest))
    return structdb_fail(error, "'%s' has no bytes to decode", options->type->id);
  if (!options->id)
    return structdb_print_check(stream->decoder, options->format, error);
  stream->messages = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_message);
  if (!(stream->id = integer_path(stream, options->id, error)) ||
      (options->length && !(stream->length = integer_path(stream, options->length, error))) ||
      !add_messages(stream, db, error))
    return false;
  return !options->only ||
         g_hash_table_find(stream->messages, has_type, (structdb_type *)options->only) ||
         structdb_fail(error, "'%s' has no id; add an id= hint, or give --map", options->only->id);
}

void structdb_stream_deinit(structdb_stream *stream) {
  structdb_decoder_destroy(stream->decoder);
  g_clear_pointer(&stream->id, g_array_unref);
  g_clear_pointer(&stream->length, g_array_unref);
  g_clear_pointer(&stream->sync, g_array_unref);
  g_clear_pointer(&stream->messages, g_hash_table_unref);
  g_clear_error(&stream->skip_reason);
}
