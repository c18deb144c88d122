/* JSON files, and the two conversions that Jansson lacks. */
#ifndef STRUCTDB_BASE_JSON_H
#define STRUCTDB_BASE_JSON_H

#include "base/fail.h"

#include <jansson.h>

G_BEGIN_DECLS

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

json_t *structdb_json_read(const char *path, GError **error);

/* For people: indented, and on disk before it replaces the old file. */
bool structdb_json_write(const json_t *json, const char *path, GError **error);

/* For our own scratch and cache files: compact, and not waited for. */
bool structdb_json_store(const json_t *json, const char *path, GError **error);

/* The string under `key`, or NULL. */
const char *structdb_json_text(const json_t *object, const char *key);

/* Paths and flags may be any bytes, and JSON strings may not, so these two escape them. */
json_t *structdb_json_from_bytes(const char *bytes);
char *structdb_json_to_bytes(const json_t *string);

G_END_DECLS
#endif
