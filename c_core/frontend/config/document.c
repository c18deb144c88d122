#include "frontend/config/document.h"

#include <string.h>

enum { MAX_DEPTH = 20 };

static bool fail_to_parse(const structdb_document *document, const yaml_parser_t *parser,
                          const char *bytes) {
  structdb_setting place = {NULL, document->file, (unsigned)parser->problem_mark.line + 1};
  for (size_t i = 0; parser->error == YAML_READER_ERROR && i < parser->problem_offset; i++)
    place.line += bytes[i] == '\n';
  const char *problem = parser->problem ? parser->problem : "it cannot be read";
  const char *advice = "";
  if (parser->error == YAML_READER_ERROR)
    advice = "; save it as UTF-8";
  else if (strstr(problem, "mapping values") || strstr(problem, "expected ',' or"))
    advice = "; a value that holds ': ', '{' or ',' needs quotes";
  else if (strstr(problem, "cannot start any token"))
    advice = "; indent with spaces, not tabs";
  return structdb_setting_fail(place, document->error, "this is not YAML: %s%s", problem, advice);
}

/* libyaml takes long over deep nesting, and would leave a second document unread. */
static bool check_events(const structdb_document *document, yaml_parser_t *parser,
                         const char *bytes) {
  int depth = 0;
  int documents = 0;
  for (yaml_event_type_t type = YAML_NO_EVENT; type != YAML_STREAM_END_EVENT;) {
    yaml_event_t event;
    if (!yaml_parser_parse(parser, &event))
      return fail_to_parse(document, parser, bytes);
    structdb_setting place = {NULL, document->file, (unsigned)event.start_mark.line + 1};
    type = event.type;
    bool has_tag = type == YAML_SCALAR_EVENT && event.data.scalar.tag;
    yaml_event_delete(&event);
    if (has_tag)
      return structdb_setting_fail(place, document->error,
                                   "YAML takes a leading '!' for a tag; put the value in quotes");
    depth += type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT;
    depth -= type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT;
    documents += type == YAML_DOCUMENT_START_EVENT;
    if (depth > MAX_DEPTH)
      return structdb_setting_fail(place, document->error,
                                   "it nests deeper than the limit of %d levels", MAX_DEPTH);
    if (documents > 1)
      return structdb_setting_fail(place, document->error,
                                   "a second document starts here; the file must be one");
  }
  return true;
}

static void begin(yaml_parser_t *parser, const char *bytes, size_t size_bytes) {
  yaml_parser_initialize(parser);
  yaml_parser_set_input_string(parser, (const unsigned char *)bytes, size_bytes);
}

bool structdb_document_load(structdb_document *document, const char *bytes, size_t size_bytes) {
  yaml_parser_t parser;
  begin(&parser, bytes, size_bytes);
  bool ok = check_events(document, &parser, bytes);
  yaml_parser_delete(&parser);
  if (!ok)
    return false;
  begin(&parser, bytes, size_bytes);
  ok = yaml_parser_load(&parser, &document->yaml) || fail_to_parse(document, &parser, bytes);
  yaml_parser_delete(&parser);
  return ok;
}

bool structdb_node_is_empty(const yaml_node_t *node) {
  return !node || (node->type == YAML_SCALAR_NODE && !node->data.scalar.length);
}

structdb_setting structdb_document_place(const structdb_document *document,
                                         const yaml_node_t *node) {
  return (structdb_setting){NULL, document->file, (unsigned)node->start_mark.line + 1};
}

structdb_setting structdb_document_scalar(structdb_document *document, const yaml_node_t *node) {
  structdb_setting setting = structdb_document_place(document, node);
  if (node->type == YAML_SCALAR_NODE) {
    g_autofree char *text = g_strdup((const char *)node->data.scalar.value);
    setting.text = structdb_arena_text(document->arena, g_strchomp(text));
  }
  if (setting.text)
    return setting;
  structdb_setting_fail(setting, document->error, "%s",
                        node->type == YAML_SCALAR_NODE
                            ? "a value is missing"
                            : "a single value belongs here, not a list or a mapping");
  setting.text = "";
  return setting;
}

GArray *structdb_document_fields(structdb_document *document, const yaml_node_t *node) {
  GArray *fields = g_array_new(FALSE, FALSE, sizeof(structdb_field));
  if (structdb_node_is_empty(node))
    return fields;
  if (node->type != YAML_MAPPING_NODE) {
    structdb_setting_fail(structdb_document_place(document, node), document->error,
                          "'key: value' pairs belong here");
    return fields;
  }
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
       pair < node->data.mapping.pairs.top; pair++) {
    structdb_field field = {
        structdb_document_scalar(document, yaml_document_get_node(&document->yaml, pair->key)),
        yaml_document_get_node(&document->yaml, pair->value)};
    if (!g_hash_table_add(seen, (char *)field.key.text))
      structdb_setting_fail(field.key, document->error, "'%s' is given twice", field.key.text);
    g_array_append_val(fields, field);
  }
  return fields;
}

GPtrArray *structdb_document_items(structdb_document *document, const yaml_node_t *node) {
  GPtrArray *items = g_ptr_array_new();
  if (structdb_node_is_empty(node))
    return items;
  if (node->type != YAML_SEQUENCE_NODE) {
    g_ptr_array_add(items, (yaml_node_t *)node);
    return items;
  }
  for (const yaml_node_item_t *item = node->data.sequence.items.start;
       item < node->data.sequence.items.top; item++)
    g_ptr_array_add(items, yaml_document_get_node(&document->yaml, *item));
  return items;
}
