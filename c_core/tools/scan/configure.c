#include "tools/scan/configure.h"

#include "frontend/config/apply.h"
#include "frontend/config/questions.h"
#include "host/output.h"
#include "host/path.h"
#include "library/base/hash.h"

#include <string.h>

static char *config_in(const char *folder) {
  g_autofree char *path = g_build_filename(folder, "structdb.yaml", NULL);
  bool is_there =
      g_file_test(path, G_FILE_TEST_EXISTS) || g_file_test(path, G_FILE_TEST_IS_SYMLINK);
  return is_there ? g_steal_pointer(&path) : NULL;
}

/* A root that nobody gave may lie above the firmware, in a larger repository, or below it. */
static char *find_config(const structdb_scan *scan) {
  if (scan->options->config)
    return g_canonicalize_filename(scan->options->config, NULL);
  char *path = config_in(scan->root);
  g_autofree char *here = structdb_path_resolve(".", NULL);
  bool is_near =
      structdb_path_is_within(here, scan->root) || structdb_path_is_within(scan->root, here);
  return !path && is_near && !scan->options->inputs.root ? config_in(here) : path;
}

static bool add_declarations(structdb_scan *scan, GError **error) {
  g_autofree char *source = structdb_config_source(scan->config, scan->root);
  if (!*source)
    return true;
  g_autofree char *hash = structdb_content_hash(source, strlen(source));
  g_autofree char *path = g_strdup_printf("%s/%s.declare", scan->cache.folder, hash);
  structdb_units_add_declared(scan->units, path, scan->config->folder);
  return structdb_output_write(path, source, strlen(source), error);
}

bool structdb_scan_read_config(structdb_scan *scan, GError **error) {
  scan->config_path = scan->options->takes_config ? find_config(scan) : NULL;
  if (!scan->config_path)
    return true;
  scan->config = structdb_config_read(scan->config_path, error);
  if (!scan->config)
    return false;
  g_autoptr(structdb_questions) questions = structdb_questions_of(scan->config);
  g_autoptr(GError) unwritten = NULL;
  if (structdb_questions_write(questions, scan->cache.folder, &scan->questions, &unwritten) &&
      add_declarations(scan, &unwritten))
    return true;
  scan->cache_is_full = !scan->cache.temporary;
  return scan->cache_is_full || structdb_fail(error, "%s", unwritten->message);
}

bool structdb_scan_apply_config(structdb_scan *scan, GError **error) {
  if (!scan->config)
    return true;
  structdb_coverage seen = scan->failures->len ? STRUCTDB_SEEN_PART : STRUCTDB_SEEN_WHOLE;
  structdb_db *configured =
      structdb_config_apply(scan->config, scan->db, seen, scan->findings, error);
  if (!configured)
    return false;
  structdb_db_close(scan->db);
  scan->db = configured;
  return true;
}

void structdb_scan_ignore_paths(const structdb_scan *scan) {
  if (scan->config)
    structdb_findings_ignore_paths(scan->findings, (char **)scan->config->ignored_paths->pdata,
                                   scan->root);
}
