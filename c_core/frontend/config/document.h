/* One YAML file, read by libyaml, and its nodes as settings. The first fault stays in `error`. */
#ifndef STRUCTDB_FRONTEND_CONFIG_DOCUMENT_H
#define STRUCTDB_FRONTEND_CONFIG_DOCUMENT_H

#include "frontend/config/setting.h"
#include <yaml.h>

typedef struct structdb_document {
  yaml_document_t yaml;
  const char *file; /* as messages show it */
  structdb_arena *arena;
  GError **error;
} structdb_document;

/* Set the other members first. Call yaml_document_delete if it succeeds. */
bool structdb_document_load(structdb_document *document, const char *bytes, size_t size_bytes);

/* A key with nothing after it is as good as an empty list or mapping. */
bool structdb_node_is_empty(const yaml_node_t *node);

/* Where the node stands, with no text. */
structdb_setting structdb_document_place(const structdb_document *document,
                                         const yaml_node_t *node);

/* A single value, which must not be empty. */
structdb_setting structdb_document_scalar(structdb_document *document, const yaml_node_t *node);

typedef struct structdb_field {
  structdb_setting key;
  yaml_node_t *value;
} structdb_field;

/* A mapping's structdb_fields, or a list's nodes. A single value counts as a list of one. */
GArray *structdb_document_fields(structdb_document *document, const yaml_node_t *node);
GPtrArray *structdb_document_items(structdb_document *document, const yaml_node_t *node);

#endif
