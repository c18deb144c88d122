#include "base/json.h"

#include "base/output.h"
#include "base/text.h"

json_t *structdb_json_read(const char *path, GError **error) {
  size_t size_bytes = 0;
  g_autofree char *text = structdb_text_read(path, &size_bytes, error);
  if (!text)
    return NULL;
  json_error_t problem;
  json_t *json = json_loadb(text, size_bytes, 0, &problem);
  if (!json)
    structdb_error_set(error, "%s:%d: not valid JSON: %s", path, problem.line, problem.text);
  return json;
}

static bool dump(const json_t *json, const char *path, bool for_people, GError **error) {
  structdb_output output;
  if (!structdb_output_open(&output, path, error))
    return false;
  output.durable = for_people;
  json_dumpf(json, output.stream, for_people ? JSON_INDENT(2) : JSON_COMPACT);
  fputc('\n', output.stream);
  return structdb_output_commit(&output, error);
}

bool structdb_json_write(const json_t *json, const char *path, GError **error) {
  return dump(json, path, true, error);
}

bool structdb_json_store(const json_t *json, const char *path, GError **error) {
  return dump(json, path, false, error);
}

const char *structdb_json_text(const json_t *object, const char *key) {
  return json_string_value(json_object_get(object, key));
}

json_t *structdb_json_from_bytes(const char *bytes) {
  g_autofree char *escaped = g_strescape(bytes, NULL);
  return json_string(escaped);
}

char *structdb_json_to_bytes(const json_t *string) {
  return g_strcompress(json_is_string(string) ? json_string_value(string) : "");
}
