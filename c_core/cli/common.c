/* Steps that several commands take. */
#include "base/path.h"
#include "base/text.h"
#include "cli/cli.h"
#include "xml/xml.h"

#include <signal.h>
#include <unistd.h>

structdb_db *structdb_cli_open(structdb_call *call, const char *path) {
  structdb_db *db = structdb_xml_read_file(path, &call->error);
  if (db && db->missing->len)
    fprintf(stderr, "structdb: warning: %s is partial: it lacks %s%s\n", path,
            (char *)db->missing->pdata[0], db->missing->len > 1 ? " and more" : "");
  return db;
}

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

static void show_progress(unsigned done, unsigned total) {
  fprintf(stderr, "\r\033[Kstructdb: %u of %u units", done, total);
}

bool structdb_cli_scan(structdb_call *call, structdb_scan *scan, structdb_scan_options *options) {
  if (isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0)
    options->progress = show_progress;
  bool ok = structdb_scan_run(scan, options, &call->error);
  if (options->progress)
    fputs("\r\033[K", stderr);
  if (scan->signal) {
    fprintf(stderr, "structdb: %s\n", call->error->message);
    raise(scan->signal);
  }
  for (size_t i = 0; ok && i < scan->notes->len; i++)
    fprintf(stderr, "%s\n", (char *)scan->notes->pdata[i]);
  for (size_t i = 0; i < scan->failures->len; i++)
    fprintf(stderr, "structdb: error: %s\n", (char *)scan->failures->pdata[i]);
  return ok;
}

void structdb_cli_print_findings(const GPtrArray *findings, const char *root, FILE *stream) {
  for (size_t i = 0; i < findings->len; i++) {
    const structdb_finding *finding = findings->pdata[i];
    const char *file = finding->file ? finding->file : "<unknown>";
    g_autofree char *shown = root ? structdb_path_shown(file, root) : g_strdup(file);
    fprintf(stream, "%s:%u:%u: warning: %s [%s]\n", shown, MAX(finding->line, 1), finding->column,
            finding->message, structdb_rules_table[finding->rule].name);
  }
}

char *structdb_cli_census(const structdb_db *db) {
  unsigned counts[STRUCTDB_TYPEDEF + 1] = {0};
  for (size_t i = 0; i < db->types->len; i++)
    counts[structdb_db_type(db, i)->kind] += !structdb_db_type(db, i)->incomplete;
  unsigned records = counts[STRUCTDB_STRUCT] + counts[STRUCTDB_UNION];
  return g_strdup_printf("%u record%s, %u enum%s, %u typedef%s", records,
                         structdb_text_plural(records), counts[STRUCTDB_ENUM],
                         structdb_text_plural(counts[STRUCTDB_ENUM]), counts[STRUCTDB_TYPEDEF],
                         structdb_text_plural(counts[STRUCTDB_TYPEDEF]));
}
