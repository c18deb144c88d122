#include "cli/scanning.h"

#include "cli/results.h"
#include "host/path.h"
#include "host/source_names.h"
#include "library/base/text.h"

#include "cli/progress.h"
#include <signal.h>
#include <unistd.h>

static void add_entries(GArray *all, const GOptionEntry *entries) {
  for (; entries->long_name; entries++)
    g_array_append_vals(all, entries, 1);
}

static void read_dialect(structdb_call *call, const char *name, structdb_scan_options *scan) {
  if (!g_strcmp0(name, "iar"))
    scan->dialect = STRUCTDB_DIALECT_IAR;
  else if (!g_strcmp0(name, "keil"))
    scan->dialect = STRUCTDB_DIALECT_KEIL;
  else if (name)
    structdb_cli_misuse(call, "--dialect takes iar or keil");
}

static void choose_confirming(structdb_call *call, bool asks_for_it, bool declines_it,
                              structdb_scan_options *scan) {
  if (asks_for_it && declines_it)
    structdb_cli_misuse(call, "--confirm cannot go with --no-confirm");
  if (asks_for_it && scan->dialect)
    structdb_cli_misuse(
        call, "--confirm cannot go with --dialect, which GCC does not read; have the real "
              "compiler check the output of 'structdb verify --emit-asserts'");
  scan->confirm = scan->reads_types && !declines_it && !scan->dialect;
}

bool structdb_cli_parse_scan(structdb_call *call, const GOptionEntry *entries,
                             structdb_scan_options *scan, unsigned most_operands) {
  structdb_inputs *inputs = &scan->inputs;
  bool finds_units = call->command != &structdb_command_scan_build;
  scan->reads_types = call->command != &structdb_command_callgraph;
  char *dialect = NULL;
  gboolean confirm = FALSE;
  gboolean no_confirm = FALSE;
  const GOptionEntry for_finding_units[] = {
      STRUCTDB_TEXT("commands", 'p', &inputs->commands, "PATH",
                    "compile_commands.json, or the folder that holds it"),
      {0}};
  const GOptionEntry for_all[] = {
      STRUCTDB_TEXT("cc", 0, &inputs->compiler, "COMPILER",
                    "The compiler that builds the firmware"),
      STRUCTDB_LIST("drop-flag", &inputs->dropped_flags, "FLAG",
                    "Leave this flag out of each command; repeatable"),
      STRUCTDB_TEXT("dialect", 0, &dialect, "iar|keil",
                    "Also accept that compiler's keywords; needs --cc with a GCC"),
      STRUCTDB_LIST("include", &inputs->includes, "PATTERN",
                    "Read only units under this path or glob; repeatable"),
      STRUCTDB_LIST("exclude", &inputs->excludes, "PATTERN",
                    "Leave out units under this path or glob; repeatable"),
      STRUCTDB_LIST("objects", &inputs->objects, "PATTERN",
                    "Read only units whose object file matches; repeatable"),
      STRUCTDB_FLAG("no-cache", &scan->no_cache, "Analyse every unit, and store nothing"),
      STRUCTDB_TEXT("cache-dir", 0, &scan->cache_folder, "DIR",
                    "Where results are kept (default: ~/.cache/structdb)"),
      {"jobs", 'j', 0, G_OPTION_ARG_INT, &scan->jobs,
       "Units at a time (default: one for each core)", "N"},
      {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &scan->limit_seconds,
       "Time limit for each unit (default: 300)", "SECONDS"},
      {0}};
  const GOptionEntry for_types[] = {
      STRUCTDB_FLAG("confirm", &confirm, "Have the real compiler check every layout (the default)"),
      STRUCTDB_FLAG("no-confirm", &no_confirm, "Do not have it check them"),
      STRUCTDB_FLAG("variables", &scan->variables,
                    "Also record global and static variables, for peek"),
      STRUCTDB_TEXT("config", 0, &scan->config, "FILE",
                    "Hints and protocols (default: the tree's structdb.yaml)"),
      STRUCTDB_TEXT("root", 0, &inputs->root, "DIR",
                    "The folder that stored paths are relative to"),
      STRUCTDB_FLAG("pedantic", &scan->pedantic,
                    "Also warn about anonymous records that are members"),
      {0}};
  g_autoptr(GArray) shared = g_array_new(TRUE, FALSE, sizeof(GOptionEntry));
  if (finds_units)
    add_entries(shared, for_finding_units);
  add_entries(shared, for_all);
  if (scan->reads_types)
    add_entries(shared, for_types);
  call->shared_options = (const GOptionEntry *)shared->data;
  call->takes_rest = true;
  if (!structdb_cli_parse(call, entries, 0, most_operands))
    return false;
  inputs->paths = call->operands;
  inputs->flags = finds_units ? call->rest : NULL;
  read_dialect(call, dialect, scan);
  choose_confirming(call, confirm, no_confirm, scan);
  if (scan->jobs < 0 || !(scan->limit_seconds >= 0))
    structdb_cli_misuse(call, "-j and --timeout cannot be negative");
  if (finds_units && !inputs->commands && !call->operand_count)
    structdb_cli_misuse(call, "give source files or folders, or -p with a compile_commands.json");
  return !call->error;
}

static void show_progress(unsigned done, unsigned total) {
  g_autofree char *text = g_strdup_printf("%u of %u units", done, total);
  structdb_progress_show(text);
}

bool structdb_cli_scan(structdb_call *call, structdb_scan *scan, structdb_scan_options *options) {
  if (structdb_progress_is_wanted())
    options->progress = show_progress;
  bool ok = structdb_scan_run(scan, options, &call->error);
  structdb_progress_clear();
  if (scan->signal) {
    fprintf(stderr, "structdb: %s\n", call->error->message);
    raise(scan->signal);
  }
  for (size_t i = 0; ok && i < scan->notes->len; i++)
    fprintf(stderr, "%s\n", (char *)scan->notes->pdata[i]);
  for (size_t i = 0; i < scan->failures->len; i++)
    fprintf(stderr, "structdb: error: %s\n", (char *)scan->failures->pdata[i]);
  for (size_t i = 0; i < scan->mismatches->len; i++)
    fprintf(stderr, "structdb: error: %s\n", (char *)scan->mismatches->pdata[i]);
  return ok;
}

void structdb_cli_end_summary(const structdb_scan *scan) {
  g_autofree char *shown = scan->config_path ? structdb_path_shown(scan->config_path, NULL) : NULL;
  if (shown)
    fprintf(stderr, "; read %s", shown);
  fputc('\n', stderr);
}

bool structdb_cli_protect_sources(structdb_call *call, const structdb_scan *scan,
                                  const char *output) {
  for (size_t i = 0; i < scan->units->len; i++)
    if (!structdb_cli_protect(call, output, ((structdb_unit *)scan->units->pdata[i])->path))
      return false;
  if (output && (structdb_file_is_source(output) || structdb_file_is_header(output)))
    return structdb_fail(&call->error,
                         "%s is named as a source file; writing to it could destroy one", output);
  return structdb_cli_protect(call, output, scan->options->inputs.commands) &&
         structdb_cli_protect(call, output, scan->config_path);
}

int structdb_cli_scan_to_file(structdb_call *call, structdb_scan *scan,
                              structdb_scan_options *options, const char *output) {
  unsigned disabled = 0;
  if (options->disabled && !structdb_rules_parse(options->disabled, &disabled, &call->error))
    return STRUCTDB_EXIT_FAILED;
  if (!structdb_cli_scan(call, scan, options) && scan->mismatches->len && !options->keep_going)
    structdb_cli_report("note", "--keep-going writes a partial database, without those types");
  if (call->error || !structdb_cli_protect_sources(call, scan, output))
    return STRUCTDB_EXIT_FAILED;
  structdb_findings_settle(scan->findings, disabled);
  structdb_cli_print_findings(scan->findings, scan->root, stderr);
  unsigned failed = scan->failures->len;
  if (failed && !(options->keep_going && scan->analysed)) {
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
  if (scan->mismatches->len)
    fprintf(stderr, "%s %u type%s that the compiler does not confirm",
            failed ? " and" : ", which is partial: it lacks", scan->dropped_types,
            structdb_text_plural(scan->dropped_types));
  structdb_cli_end_summary(scan);
  return failed || scan->mismatches->len ? STRUCTDB_EXIT_FAILED : STRUCTDB_EXIT_OK;
}
