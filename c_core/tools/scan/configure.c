#include "tools/scan/configure.h"

#include "frontend/config/questions.h"
#include "host/output.h"
#include "host/path.h"
#include "library/base/hash.h"
#include "tools/scan/units.h"

#include <string.h>

static char *config_in(const char *folder) {
  g_autofree char *path = g_build_filename(folder, "structdb.yaml", NULL);
  bool is_there =
      g_file_test(path, G_FILE_TEST_EXISTS) || g_file_test(path, G_FILE_TEST_IS_SYMLINK);
  return is_there ? g_steal_pointer(&path) : NULL;
}

/* A root that nobody gave may lie above the firmware, in a larger repository, or below it. */
char *structdb_scan_find_config(const char *root, bool root_was_given) {
  char *path = config_in(root);
  g_autofree char *here = structdb_path_resolve(".", NULL);
  bool is_near = structdb_path_is_within(here, root) || structdb_path_is_within(root, here);
  return !path && is_near && !root_was_given ? config_in(here) : path;
}

bool structdb_scan_prepare_config(const structdb_config *config, const char *root,
                                  const char *folder, GPtrArray *units, char **questions,
                                  GError **error) {
  g_autoptr(structdb_questions) asked = structdb_questions_of(config);
  if (!structdb_questions_write(asked, folder, questions, error))
    return false;
  g_autofree char *source = structdb_config_source(config, root);
  if (!*source)
    return true;
  g_autofree char *hash = structdb_content_hash(source, strlen(source));
  g_autofree char *path = g_strdup_printf("%s/%s.declare", folder, hash);
  structdb_units_add_declared(units, path, config->folder);
  return structdb_output_write(path, source, strlen(source), error);
}
