#include "cli/results.h"

#include "frontend/rules/finding.h"
#include "host/database_file.h"
#include "host/path.h"
#include "library/base/text.h"

#include <signal.h>

bool structdb_cli_write(structdb_call *call, const structdb_db *db, const char *path) {
  sigset_t held;
  sigset_t before;
  sigemptyset(&held);
  if (path && (g_file_test(path, G_FILE_TEST_IS_REGULAR) || g_str_has_suffix(path, ".xml"))) {
    sigaddset(&held, SIGINT);
    sigaddset(&held, SIGTERM);
    signal(SIGXFSZ, SIG_IGN);
  }
  sigprocmask(SIG_BLOCK, &held, &before);
  bool ok = structdb_xml_write_file(db, path, &call->error);
  sigprocmask(SIG_SETMASK, &before, NULL);
  return ok;
}

void structdb_cli_print_findings(const GPtrArray *findings, const char *root, FILE *stream) {
  for (size_t i = 0; i < findings->len; i++) {
    const structdb_finding *finding = findings->pdata[i];
    const char *file = finding->file ? finding->file : "<unknown>";
    g_autofree char *shown = root ? structdb_path_shown(file, root) : g_strdup(file);
    fprintf(stream, "%s:%u:%u: warning: %s [%s]\n", shown, MAX(finding->line, 1), finding->column,
            finding->message, structdb_rule_names[finding->rule]);
  }
}

char *structdb_cli_census(const structdb_db *db) {
  unsigned counts[STRUCTDB_KIND_COUNT] = {0};
  for (size_t i = 0; i < db->types->len; i++)
    counts[structdb_db_type(db, i)->kind] += !structdb_db_type(db, i)->incomplete;
  unsigned records = counts[STRUCTDB_STRUCT] + counts[STRUCTDB_UNION];
  unsigned protocol_count = db->protocols->len;
  g_autofree char *protocols =
      protocol_count
          ? g_strdup_printf(", %u protocol%s", protocol_count, structdb_text_plural(protocol_count))
          : g_strdup("");
  return g_strdup_printf("%u record%s, %u enum%s, %u typedef%s%s", records,
                         structdb_text_plural(records), counts[STRUCTDB_ENUM],
                         structdb_text_plural(counts[STRUCTDB_ENUM]), counts[STRUCTDB_TYPEDEF],
                         structdb_text_plural(counts[STRUCTDB_TYPEDEF]), protocols);
}
