#include "base/output.h"
#include "base/text.h"
#include "cli/cli.h"

#include <string.h>

static bool protect_inputs(structdb_call *call, const structdb_scan *scan, const char *output) {
  for (size_t i = 0; i < scan->units->len; i++)
    if (!structdb_cli_protect(call, output, ((structdb_unit *)scan->units->pdata[i])->path))
      return false;
  if (output && (structdb_file_is_source(output) || structdb_file_is_header(output)))
    return structdb_fail(&call->error, "%s is named as a source file; give -o a database's name", output);
  return structdb_cli_protect(call, output, scan->options->inputs.commands);
}

int structdb_cli_scan_to_file(structdb_call *call, structdb_scan *scan, structdb_scan_options *options,
                              const char *output, bool keep_going) {
  unsigned disabled = 0;
  if ((options->disabled && !structdb_rules_parse(options->disabled, &disabled, &call->error)) ||
      !structdb_cli_scan(call, scan, options) || !protect_inputs(call, scan, output))
    return STRUCTDB_EXIT_FAILED;
  structdb_findings_settle(scan->findings, disabled);
  structdb_cli_print_findings(scan->findings, scan->root, stderr);
  unsigned failed = scan->failures->len;
  if (failed && !(keep_going && scan->analysed)) {
    structdb_error_set(&call->error, "%u of %u unit%s could not be analysed, so nothing was written%s",
                       failed, scan->total, structdb_text_plural(scan->total),
                       scan->analysed ? "; --keep-going writes a partial database" : "");
    return STRUCTDB_EXIT_FAILED;
  }
  if (!structdb_cli_write(call, scan->db, output))
    return STRUCTDB_EXIT_FAILED;
  g_autofree char *census = structdb_cli_census(scan->db);
  fprintf(stderr, "structdb: %u unit%s (%u cached), %s, %u warning%s: wrote %s", scan->analysed,
          structdb_text_plural(scan->analysed), scan->cached, census, scan->findings->len,
          structdb_text_plural(scan->findings->len), output ? output : "standard output");
  if (failed)
    fprintf(stderr, ", which is partial: it lacks %u unit%s", failed, structdb_text_plural(failed));
  fputc('\n', stderr);
  return failed ? STRUCTDB_EXIT_FAILED : STRUCTDB_EXIT_OK;
}

static void append_for_make(GString *text, const char *path) {
  for (; *path; path++) {
    if (strchr(" #$", *path))
      g_string_append_c(text, *path == '$' ? '$' : '\\');
    g_string_append_c(text, *path);
  }
}

static bool write_depfile(const structdb_scan *scan, const char *path, const char *output,
                          GError **error) {
  g_autoptr(GString) text = g_string_new(NULL);
  append_for_make(text, output);
  g_string_append_c(text, ':');
  g_autoptr(GList) files = g_list_sort(g_hash_table_get_keys(scan->files_read), (GCompareFunc)strcmp);
  for (const GList *file = files; file; file = file->next)
    if (g_file_test(file->data, G_FILE_TEST_IS_REGULAR))
      append_for_make(g_string_append(text, " \\\n  "), file->data);
  g_string_append_c(text, '\n');
  return structdb_output_write(path, text->str, text->len, error);
}

static int run(structdb_call *call) {
  structdb_scan_options options = {0};
  char *output = NULL;
  char *depfile = NULL;
  char **disabled = NULL;
  gboolean keep_going = FALSE;
  const GOptionEntry entries[] = {
      STRUCTDB_TEXT("output", 'o', &output, "DB", "The database to write (default: standard output)"),
      STRUCTDB_FLAG("keep-going", &keep_going, "Write a partial database if some units fail"),
      STRUCTDB_LIST("disable", &disabled, "RULE", "Do not print this rule's warnings; repeatable"),
      STRUCTDB_TEXT("depfile", 0, &depfile, "FILE", "Write a Makefile rule that lists each file read"),
      STRUCTDB_TEXT("objects", 0, &options.inputs.objects, "PATTERN", "Read only units whose object file matches this glob"),
      {0}};
  if (!structdb_cli_parse(call, entries, &options, 0, G_MAXUINT))
    return STRUCTDB_EXIT_FAILED;
  if (depfile && !output)
    return structdb_cli_misuse(call, "--depfile needs -o");
  g_autofree char *joined = disabled ? g_strjoinv(",", disabled) : NULL;
  options.disabled = joined;
  options.list_files = depfile != NULL;
  g_auto(structdb_scan) scan = {0};
  int status = structdb_cli_scan_to_file(call, &scan, &options, output, keep_going);
  if (status == STRUCTDB_EXIT_OK && depfile)
    write_depfile(&scan, depfile, output, &call->error);
  return status;
}

const structdb_command structdb_command_scan = {
    "scan", "[FILE_OR_DIR...] [-- FLAGS...]", "Read a source tree into a database",
    "structdb scan -p build -o firmware.xml\n"
    "  structdb scan --cc arm-none-eabi-gcc src -o firmware.xml -- -mcpu=cortex-m4 -Iinclude",
    run};
