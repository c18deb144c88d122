#include "base/text.h"
#include "cli/cli.h"

bool structdb_cli_protect_sources(structdb_call *call, const structdb_scan *scan,
                                  const char *output) {
  for (size_t i = 0; i < scan->units->len; i++)
    if (!structdb_cli_protect(call, output, ((structdb_unit *)scan->units->pdata[i])->path))
      return false;
  if (output && (structdb_file_is_source(output) || structdb_file_is_header(output)))
    return structdb_fail(&call->error,
                         "%s is named as a source file; writing to it could destroy one", output);
  return structdb_cli_protect(call, output, scan->options->inputs.commands);
}

int structdb_cli_scan_to_file(structdb_call *call, structdb_scan *scan,
                              structdb_scan_options *options, const char *output, bool keep_going) {
  unsigned disabled = 0;
  if ((options->disabled && !structdb_rules_parse(options->disabled, &disabled, &call->error)) ||
      !structdb_cli_scan(call, scan, options) || !structdb_cli_protect_sources(call, scan, output))
    return STRUCTDB_EXIT_FAILED;
  structdb_findings_settle(scan->findings, disabled);
  structdb_cli_print_findings(scan->findings, scan->root, stderr);
  unsigned failed = scan->failures->len;
  if (failed && !(keep_going && scan->analysed)) {
    structdb_error_set(&call->error,
                       "%u of %u unit%s could not be analysed, so nothing was written%s", failed,
                       scan->total, structdb_text_plural(scan->total),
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

static int run(structdb_call *call) {
  structdb_scan_options options = {0};
  char *output = NULL;
  char **disabled = NULL;
  gboolean keep_going = FALSE;
  const GOptionEntry entries[] = {
      STRUCTDB_TEXT("output", 'o', &output, "DB",
                    "The database to write (default: standard output)"),
      STRUCTDB_FLAG("keep-going", &keep_going, "Write a partial database if some units fail"),
      STRUCTDB_LIST("disable", &disabled, "RULE", "Do not print this rule's warnings; repeatable"),
      STRUCTDB_LIST("objects", &options.inputs.objects, "PATTERN",
                    "Read only units whose object file matches; repeatable"),
      {0}};
  if (!structdb_cli_parse(call, entries, &options, 0, G_MAXUINT))
    return STRUCTDB_EXIT_FAILED;
  g_autofree char *joined = disabled ? g_strjoinv(",", disabled) : NULL;
  options.disabled = joined;
  g_auto(structdb_scan) scan = {0};
  return structdb_cli_scan_to_file(call, &scan, &options, output, keep_going);
}

const structdb_command structdb_command_scan = {
    "scan", "[FILE_OR_DIR...] [-- FLAGS...]", "Read a source tree into a database",
    "structdb scan -p build -o firmware.xml\n"
    "  structdb scan --cc arm-none-eabi-gcc src -o firmware.xml -- -mcpu=cortex-m4 -Iinclude",
    run};
