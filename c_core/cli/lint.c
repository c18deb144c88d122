#include "tools/lint/lint.h"

#include "cli/results.h"
#include "cli/scanning.h"
#include "host/process.h"
#include "library/base/text.h"
#include "library/model/lookup.h"

typedef struct request {
  char *baseline, *new_baseline, *sarif, *database;
  char **messages, **enabled, **disabled, **ignored_paths;
} request;

static bool parse_rules(structdb_call *call, char **lists, unsigned *mask) {
  for (; lists && *lists; lists++)
    if (!structdb_rules_parse(*lists, mask, &call->error))
      return false;
  return true;
}

static bool find_disabled(structdb_call *call, const request *asked, unsigned *disabled) {
  unsigned enabled = 0;
  if (!parse_rules(call, asked->enabled, &enabled) || !parse_rules(call, asked->disabled, disabled))
    return false;
  *disabled |= asked->enabled ? ~enabled : 0;
  return true;
}

static int judge(structdb_call *call, const request *asked, const structdb_scan *scan,
                 unsigned disabled) {
  GPtrArray *findings = scan->findings;
  unsigned failed = scan->failures->len;
  unsigned all = findings->len;
  /* A baseline from a run that could not look everywhere would drop entries. */
  if (asked->new_baseline && !failed &&
      !structdb_baseline_write(findings, asked->new_baseline, &call->error))
    return STRUCTDB_EXIT_FAILED;
  const char *baseline = asked->new_baseline && !failed ? asked->new_baseline : asked->baseline;
  g_autoptr(GPtrArray) stale = structdb_words_new();
  if (asked->new_baseline && !failed)
    g_ptr_array_set_size(findings, 0);
  else if (baseline && !structdb_baseline_apply(findings, baseline, disabled, stale, &call->error))
    return STRUCTDB_EXIT_FAILED;
  structdb_cli_print_findings(findings, scan->root,
                              !g_strcmp0(asked->sarif, "-") ? stderr : stdout);
  fflush(stdout);
  for (size_t i = 0; !failed && i < stale->len; i++)
    fprintf(stderr, "structdb: note: stale baseline entry, now fixed: %s\n",
            (char *)stale->pdata[i]);
  if (asked->sarif &&
      !structdb_sarif_write(findings, scan->failures, scan->root, asked->sarif, &call->error))
    return STRUCTDB_EXIT_FAILED;
  if (asked->database && !failed && !structdb_cli_write(call, scan->db, asked->database))
    return STRUCTDB_EXIT_FAILED;
  fprintf(stderr, "structdb: %u unit%s, %u finding%s", scan->analysed,
          structdb_text_plural(scan->analysed), findings->len, structdb_text_plural(findings->len));
  if (baseline)
    fprintf(stderr, ", and %u in the baseline %s", all - findings->len, baseline);
  structdb_cli_end_summary(scan);
  if (failed)
    structdb_error_set(&call->error,
                       "%u of %u unit%s could not be analysed, so the gate cannot pass", failed,
                       scan->total, structdb_text_plural(scan->total));
  return findings->len ? STRUCTDB_EXIT_FOUND : STRUCTDB_EXIT_OK;
}

static bool protect_sources(structdb_call *call, const request *asked, const structdb_scan *scan) {
  const char *const outputs[] = {asked->sarif, asked->database, asked->new_baseline};
  for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++)
    if (!structdb_cli_protect_sources(call, scan, outputs[i]))
      return false;
  return true;
}

static int run(structdb_call *call) {
  structdb_scan_options options = {0};
  request asked = {0};
  const GOptionEntry entries[] = {
      STRUCTDB_TEXT("baseline", 0, &asked.baseline, "FILE",
                    "Fail only on findings that are not in this file"),
      STRUCTDB_TEXT("write-baseline", 0, &asked.new_baseline, "FILE",
                    "Accept today's findings into this file"),
      STRUCTDB_TEXT("sarif", 0, &asked.sarif, "FILE", "Also write the findings as SARIF 2.1.0"),
      STRUCTDB_TEXT("output", 'o', &asked.database, "DB", "Also write the database"),
      STRUCTDB_LIST("message", &asked.messages, "TYPE",
                    "Treat this type as sent, though it has no id=; repeatable"),
      STRUCTDB_LIST("ignore-path", &asked.ignored_paths, "PATH",
                    "Report nothing in files that match this path or glob; repeatable"),
      STRUCTDB_LIST("enable", &asked.enabled, "RULE",
                    "Run only the rules that are enabled; repeatable"),
      STRUCTDB_LIST("disable", &asked.disabled, "RULE", "Do not run this rule; repeatable"),
      {0}};
  unsigned disabled = 0;
  g_auto(structdb_scan) scan = {0};
  if (!structdb_cli_parse_scan(call, entries, &options, G_MAXUINT))
    return STRUCTDB_EXIT_FAILED;
  if (!find_disabled(call, &asked, &disabled) ||
      !structdb_cli_protect(call, asked.sarif, asked.baseline))
    return STRUCTDB_EXIT_FAILED;
  options.messages = asked.messages;
  if (!structdb_cli_scan(call, &scan, &options) || !protect_sources(call, &asked, &scan))
    return STRUCTDB_EXIT_FAILED;
  g_autoptr(GPtrArray) messages = structdb_db_messages(scan.db, true, asked.messages, &call->error);
  if (!messages)
    return STRUCTDB_EXIT_FAILED;
  structdb_check_messages(scan.findings, scan.db, messages);
  structdb_scan_ignore_paths(&scan);
  structdb_findings_ignore_paths(scan.findings, asked.ignored_paths, scan.root);
  structdb_findings_settle(scan.findings, disabled);
  return judge(call, &asked, &scan, disabled);
}

const structdb_command structdb_command_lint = {
    "lint", "[FILE_OR_DIR...] [-- FLAGS...]", "Fail if a struct cannot be diagnosed",
    "structdb lint -p build --write-baseline structdb-baseline.json\n"
    "  structdb lint -p build --baseline structdb-baseline.json --sarif structdb.sarif",
    run};
