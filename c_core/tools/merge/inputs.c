#include "tools/merge/inputs.h"

#include "host/files.h"

/* The output of an earlier merge may lie in a folder that is merged. Taking it in again would keep
 * types that the source no longer has. */
bool structdb_merge_find_inputs(char *const *operands, const char *output, GPtrArray *paths,
                                GError **error) {
  for (char *const *operand = operands; *operand; operand++) {
    unsigned first = paths->len;
    if (!structdb_files_find(*operand, structdb_file_is_xml, paths, error))
      return false;
    for (unsigned i = paths->len; g_file_test(*operand, G_FILE_TEST_IS_DIR) && i-- > first;)
      if (structdb_files_are_one(output, paths->pdata[i]))
        g_ptr_array_remove_index(paths, i);
    if (paths->len == first)
      return structdb_fail(error, "%s holds no database", *operand);
  }
  return true;
}
