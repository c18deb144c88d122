#include "merge/merge.h"

#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "cli/cli.h"

/* The output of an earlier merge may lie in a folder that is merged. Taking it in again would keep
 * types that the source no longer has. */
static bool find_inputs(structdb_call *call, const char *output, GPtrArray *paths) {
  for (char **operand = call->operands; *operand; operand++) {
    unsigned first = paths->len;
    if (!structdb_files_find(*operand, structdb_file_is_xml, paths, &call->error))
      return false;
    for (unsigned i = paths->len; g_file_test(*operand, G_FILE_TEST_IS_DIR) && i-- > first;)
      if (structdb_files_are_one(output, paths->pdata[i]))
        g_ptr_array_remove_index(paths, i);
    if (paths->len == first)
      return structdb_fail(&call->error, "%s holds no database", *operand);
  }
  return true;
}

static int run(structdb_call *call) {
  char *output = NULL;
  const GOptionEntry entries[] = {STRUCTDB_TEXT("output", 'o', &output, "DB",
                                                "The database to write (default: standard output)"),
                                  {0}};
  g_autoptr(GPtrArray) paths = structdb_words_new();
  if (!structdb_cli_parse(call, entries, NULL, 1, G_MAXUINT) || !find_inputs(call, output, paths))
    return STRUCTDB_EXIT_FAILED;
  g_autoptr(structdb_db) merged = structdb_db_create();
  for (size_t i = 0; i < paths->len; i++) {
    g_autoptr(structdb_db) part = structdb_cli_open(call, paths->pdata[i]);
    if (!part)
      return STRUCTDB_EXIT_FAILED;
    if (!structdb_merge(merged, part, &call->error)) {
      g_prefix_error(&call->error, "%s: ", (char *)paths->pdata[i]);
      return STRUCTDB_EXIT_FAILED;
    }
  }
  structdb_db_seal(merged);
  g_autoptr(GPtrArray) findings = structdb_findings_new();
  structdb_check_conflicts(findings, merged);
  structdb_findings_settle(findings, 0);
  structdb_cli_print_findings(findings, NULL, stderr);
  if (!structdb_cli_write(call, merged, output))
    return STRUCTDB_EXIT_FAILED;
  g_autofree char *census = structdb_cli_census(merged);
  fprintf(stderr, "structdb: %u database%s, %s, %u conflict%s: wrote %s\n", paths->len,
          structdb_text_plural(paths->len), census, findings->len,
          structdb_text_plural(findings->len), output ? output : "standard output");
  return STRUCTDB_EXIT_OK;
}

const structdb_command structdb_command_merge = {
    "merge", "FILE_OR_DIR...", "Join databases into one",
    "structdb merge units/ bootloader.xml -o firmware.xml", run};
