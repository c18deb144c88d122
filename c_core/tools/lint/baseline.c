#include "tools/json/json.h"
#include "tools/lint/lint.h"

#include <string.h>

enum { BASELINE_VERSION = 1 };

static int compare_identities(const void *left, const void *right) {
  const structdb_finding *a = *(structdb_finding *const *)left;
  const structdb_finding *b = *(structdb_finding *const *)right;
  int order = g_strcmp0(a->file, b->file);
  order = order ? order : strcmp(a->subject, b->subject);
  return order ? order : (int)a->rule - (int)b->rule;
}

bool structdb_baseline_write(const GPtrArray *findings, const char *path, GError **error) {
  g_autoptr(GPtrArray) sorted = g_ptr_array_new();
  g_ptr_array_extend(sorted, (GPtrArray *)findings, NULL, NULL);
  g_ptr_array_sort(sorted, compare_identities);
  json_t *entries = json_array();
  for (size_t i = 0; i < sorted->len; i++) {
    const structdb_finding *finding = sorted->pdata[i];
    json_array_append_new(entries,
                          json_pack("{ss ss ss}", "rule", structdb_rule_names[finding->rule],
                                    "file", finding->file, "subject", finding->subject));
  }
  g_autoptr(json_t) baseline =
      json_pack("{si so}", "structdb-baseline", BASELINE_VERSION, "findings", entries);
  return structdb_json_write(baseline, path, error);
}

/* One finding that a baseline excuses. The texts are lent by its JSON. */
typedef struct entry {
  const char *rule_name, *file, *subject;
  int rule; /* -1 if this release has no such rule */
  bool matched;
} entry;

static bool read_entries(const json_t *baseline, const char *path, GArray *entries,
                         GError **error) {
  json_int_t version = json_integer_value(json_object_get(baseline, "structdb-baseline"));
  const json_t *list = json_object_get(baseline, "findings");
  if (version > BASELINE_VERSION)
    return structdb_fail(
        error,
        "%s is a baseline of version %d, and this StructDB reads version %d; install a newer one",
        path, (int)version, BASELINE_VERSION);
  if (version < 1 || !json_is_array(list))
    return structdb_fail(error, "%s is not a baseline; --write-baseline makes one", path);
  for (size_t i = 0; i < json_array_size(list); i++) {
    const json_t *object = json_array_get(list, i);
    entry next = {.rule_name = structdb_json_text(object, "rule"),
                  .file = structdb_json_text(object, "file"),
                  .subject = structdb_json_text(object, "subject")};
    if (!next.rule_name || !next.file || !next.subject)
      return structdb_fail(error, "%s: finding %zu lacks its rule, file or subject", path, i + 1);
    next.rule = structdb_rule_find(next.rule_name);
    g_array_append_val(entries, next);
  }
  return true;
}

static bool take_match(GPtrArray *findings, const entry *excuse, bool same_file) {
  for (unsigned i = 0; i < findings->len; i++) {
    const structdb_finding *finding = findings->pdata[i];
    if ((int)finding->rule != excuse->rule || strcmp(finding->subject, excuse->subject) != 0)
      continue;
    if (!same_file || !g_strcmp0(finding->file, excuse->file)) {
      g_ptr_array_remove_index(findings, i);
      return true;
    }
  }
  return false;
}

/* Each entry excuses one finding: first in its own file, and else in the file that it moved to. */
bool structdb_baseline_apply(GPtrArray *findings, const char *path, unsigned disabled,
                             GPtrArray *stale, GError **error) {
  g_autoptr(json_t) baseline = structdb_json_read(path, error);
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(entry));
  if (!baseline || !read_entries(baseline, path, entries, error))
    return false;
  for (size_t i = 0; i < entries->len; i++) {
    entry *excuse = &g_array_index(entries, entry, i);
    excuse->matched = take_match(findings, excuse, true);
  }
  for (size_t i = 0; i < entries->len; i++) {
    const entry *excuse = &g_array_index(entries, entry, i);
    if (excuse->matched || take_match(findings, excuse, false))
      continue;
    bool was_not_run = excuse->rule >= 0 && disabled & 1U << excuse->rule;
    if (!was_not_run)
      g_ptr_array_add(
          stale, g_strdup_printf("%s: %s [%s]", excuse->file, excuse->subject, excuse->rule_name));
  }
  return true;
}
