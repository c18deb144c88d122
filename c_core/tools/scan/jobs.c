#include "tools/scan/jobs.h"

#include "host/path.h"
#include "library/model/merge.h"
#include "library/xml/xml.h"
#include "tools/scan/advice.h"
#include "tools/scan/batches.h"
#include "tools/scan/command.h"
#include "tools/scan/confirm.h"

#include <glib/gstdio.h>
#include <string.h>
#include <utime.h>

enum { MAX_ERROR_LINES = 24, DEFAULT_LIMIT_SECONDS = 300 };

static void show_progress(structdb_scan *scan, unsigned untaken) {
  scan->shown = MAX(scan->shown, scan->analysed + scan->failures->len + untaken);
  if (scan->options->progress)
    scan->options->progress(scan->shown, scan->total);
}

static bool is_full_cache(const structdb_scan *scan, const char *message) {
  g_autofree char *folder = structdb_path_resolve(scan->cache.folder, NULL);
  g_autofree char *as_named = g_strconcat("cannot write ", scan->cache.folder, NULL);
  g_autofree char *as_resolved = g_strconcat("cannot write ", folder, NULL);
  return !scan->cache.temporary && (strstr(message, as_named) || strstr(message, as_resolved));
}

char *structdb_jobs_name_unit(const structdb_unit *unit) {
  return unit->is_declared ? g_strdup("the config's 'declare'")
                           : structdb_path_shown(unit->path, NULL);
}

void structdb_jobs_mark_missing(const structdb_scan *scan, const structdb_unit *unit) {
  g_autofree char *stored =
      structdb_path_stored(unit->is_declared ? scan->config_path : unit->path, scan->root);
  structdb_merge_missing(scan->db, stored);
}

static void fail_unit(structdb_scan *scan, const structdb_unit *unit, const char *cause,
                      const char *output) {
  g_autofree char *shown = structdb_jobs_name_unit(unit);
  GString *message = g_string_new(NULL);
  g_string_printf(message, "%s was not analysed: %s", shown, cause);
  g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
  for (size_t i = 0; i < MAX_ERROR_LINES && lines[i]; i++)
    if (*lines[i])
      g_string_append_printf(message, "\n%s", lines[i]);
  scan->cache_is_full |= is_full_cache(scan, cause) || is_full_cache(scan, output);
  structdb_advice_add(scan->notes, message->str);
  g_ptr_array_add(scan->failures, g_string_free(message, FALSE));
  structdb_jobs_mark_missing(scan, unit);
  show_progress(scan, 0);
}

static bool merge_chunk(structdb_scan *scan, const structdb_unit *unit, const char *name,
                        GError **error) {
  if (g_hash_table_contains(scan->chunks, name))
    return true;
  g_autofree char *path = g_build_filename(scan->cache.folder, name, NULL);
  g_autoptr(structdb_db) chunk = structdb_xml_read_file(path, error);
  if (!chunk) {
    g_unlink(path); /* so that the unit writes it afresh */
    return false;
  }
  utime(path, NULL);
  g_hash_table_add(scan->chunks, g_strdup(name));
  if (!scan->first_merged)
    scan->first_merged = unit;
  g_autoptr(GError) mixed = NULL;
  if (!structdb_merge(scan->db, chunk, &mixed))
    structdb_error_set(&scan->fatal, "%s: %s, such as %s; scan each with --include or --exclude",
                       unit->written, mixed->message, scan->first_merged->written);
  return true;
}

static void list_files(structdb_scan *scan, const structdb_unit *unit,
                       const structdb_file_states *files) {
  for (const char *name = NULL; (name = structdb_file_states_next(files, name));)
    g_hash_table_add(scan->files_read, structdb_path_resolve(name, unit->invocation->folder));
}

/* Empties the manifest's findings into the scan's. */
static bool take(structdb_scan *scan, const structdb_job *done, structdb_manifest *manifest,
                 GError **error) {
  const structdb_unit *unit = done->unit;
  bool whole = true;
  for (size_t i = 0; i < manifest->chunks->len; i++)
    whole &= merge_chunk(scan, unit, manifest->chunks->pdata[i], error);
  if (!whole)
    return false;
  g_ptr_array_extend_and_steal(scan->findings, manifest->findings);
  manifest->findings = structdb_findings_new();
  if (scan->findings->len > 2 * scan->settled_findings + 1024) {
    structdb_findings_settle(scan->findings, 0);
    scan->settled_findings = scan->findings->len;
  }
  for (size_t i = 0; i < manifest->passed_over->len; i++)
    g_hash_table_add(scan->passed_over, g_strdup(manifest->passed_over->pdata[i]));
  g_autofree char *stored = structdb_path_stored(unit->path, scan->root);
  if (!unit->is_declared && !unit->is_spare)
    structdb_merge_unit(scan->db, stored);
  structdb_callgraph_load(scan->graph, manifest->stored_calls);
  if (scan->files_read)
    list_files(scan, unit, &manifest->files);
  if (scan->options->confirm)
    structdb_confirmer_add(scan->confirmer, unit, done->setup, manifest->chunks);
  scan->analysed += !unit->is_declared;
  scan->cached += done->is_cached && !unit->is_declared;
  show_progress(scan, 0);
  return true;
}

/* Takes the manifest, now or once the real compiler has checked the unit's types. */
static bool accept(structdb_scan *scan, structdb_job *done, structdb_manifest **manifest,
                   GError **error) {
  if (!*(*manifest)->errors)
    return take(scan, done, *manifest, error);
  if (!structdb_confirmer_add_unproven(scan->confirmer, done->unit, done->setup,
                                       (*manifest)->chunks, error))
    return false;
  done->manifest = g_steal_pointer(manifest);
  g_ptr_array_add(scan->unproven, done);
  return true;
}

static void on_done(void *context, void *pointer, const char *failure, const char *output) {
  structdb_scan *scan = context;
  structdb_job *done = pointer;
  if (failure) {
    fail_unit(scan, done->unit, failure, output);
    return;
  }
  g_autoptr(GError) error = NULL;
  g_autoptr(structdb_manifest) manifest = structdb_manifest_read(done->manifest_path, &error);
  if (!manifest || !accept(scan, done, &manifest, &error))
    fail_unit(scan, done->unit, error->message, output);
}

/* Fails the unit, or takes it from the cache, or returns false because Clang must read it. */
static bool settle_without_clang(structdb_scan *scan, structdb_job *next) {
  const structdb_unit *unit = next->unit;
  if (unit->failure || !g_file_test(unit->path, G_FILE_TEST_EXISTS)) {
    fail_unit(scan, unit, unit->failure ? unit->failure : "the file does not exist", "");
    return true;
  }
  if (unit->lacks_compiler && scan->options->reads_types) {
    fail_unit(scan, unit,
              "no source includes it, and nothing names its compiler; give --cc, or "
              "--exclude it",
              "");
    return true;
  }
  const structdb_setup *setup = next->setup = structdb_setups_find(scan->setups, unit);
  if (setup->error) {
    fail_unit(scan, unit, setup->error->message, "");
    return true;
  }
  /* The analyzer writes its HTML reports as it runs, into a new folder each time. */
  bool must_run = scan->cache.temporary || scan->options->html;
  g_autoptr(GPtrArray) command = structdb_scan_clang_command(scan, unit, setup, NULL);
  const char *folder = unit->invocation->folder;
  next->manifest_path = structdb_cache_path(&scan->cache, command, folder, setup->environment);
  g_autoptr(structdb_manifest) manifest =
      must_run ? NULL : structdb_cache_load(&scan->cache, next->manifest_path, folder);
  next->is_cached = true;
  next->is_cached = manifest && accept(scan, next, &manifest, NULL);
  return next->is_cached;
}

static bool take_from_batch(structdb_scan *scan, structdb_job *done) {
  g_autoptr(structdb_manifest) manifest =
      done->was_batched ? structdb_manifest_read(done->manifest_path, NULL) : NULL;
  return manifest && accept(scan, done, &manifest, NULL);
}

static bool start_alone(structdb_scan *scan, structdb_pool *pool, structdb_job *next) {
  g_autoptr(GPtrArray) command =
      structdb_scan_clang_command(scan, next->unit, next->setup, scan->options->html);
  structdb_scan_pass(command, "manifest", next->manifest_path);
  return structdb_pool_start(pool, command, next->unit->invocation->folder,
                             next->setup->environment, next);
}

structdb_pool_limits structdb_jobs_limits(const structdb_scan_options *options) {
  return (structdb_pool_limits){
      options->jobs > 0 ? (unsigned)options->jobs : g_get_num_processors(),
      options->limit_seconds > 0 ? MIN(options->limit_seconds, 1e9) : DEFAULT_LIMIT_SECONDS};
}

static void settle_unproven(structdb_scan *scan) {
  if (scan->unproven->len && !scan->signal)
    scan->signal = structdb_confirmer_run(scan->confirmer, true);
  for (size_t i = 0; i < scan->unproven->len; i++) {
    structdb_job *done = scan->unproven->pdata[i];
    g_autoptr(structdb_manifest) manifest = done->manifest;
    const char *mismatch = structdb_confirmer_mismatch(scan->confirmer, done->unit);
    g_autoptr(GError) error = NULL;
    g_autofree char *output = g_strjoin("\n", mismatch ? mismatch : "", manifest->errors, NULL);
    if (mismatch)
      fail_unit(scan, done->unit, "it did not parse", output);
    else if (!take(scan, done, manifest, &error))
      fail_unit(scan, done->unit, error->message, "");
  }
  g_ptr_array_set_size(scan->unproven, 0);
}

bool structdb_jobs_should_stop(const structdb_scan *scan) {
  return scan->signal || scan->fatal || scan->cache_is_full;
}

/* The pool holds signals back from the start, so that the scan can clean up after one. */
static void run_jobs(structdb_scan *scan, structdb_job *jobs, unsigned count) {
  structdb_pool *pool = structdb_pool_create(structdb_jobs_limits(scan->options), on_done, scan);
  g_autoptr(GPtrArray) unread = g_ptr_array_new();
  for (unsigned i = 0; i < count && !structdb_jobs_should_stop(scan); i++) {
    if (!settle_without_clang(scan, &jobs[i]))
      g_ptr_array_add(unread, &jobs[i]);
    scan->signal = structdb_pool_signal(pool);
  }
  /* The analyzer's HTML reports are made by plain runs. */
  if (!scan->options->html && !structdb_jobs_should_stop(scan))
    scan->signal =
        structdb_batches_run(scan, structdb_jobs_limits(scan->options), show_progress, unread);
  for (unsigned i = 0; i < unread->len && !structdb_jobs_should_stop(scan); i++)
    if (!take_from_batch(scan, unread->pdata[i]) && !start_alone(scan, pool, unread->pdata[i]))
      break;
  int received = structdb_pool_finish(pool);
  scan->signal = scan->signal ? scan->signal : received;
}

static void run_units(structdb_scan *scan, bool spares) {
  g_autofree structdb_job *jobs = g_new0(structdb_job, scan->units->len);
  unsigned count = 0;
  for (size_t i = 0; i < scan->units->len; i++) {
    const structdb_unit *unit = scan->units->pdata[i];
    if (unit->is_spare == spares &&
        !(spares && g_hash_table_contains(scan->files_read, unit->path)))
      jobs[count++].unit = unit;
  }
  for (unsigned i = 0; i < count; i++)
    scan->total += !jobs[i].unit->is_declared;
  run_jobs(scan, jobs, count);
  settle_unproven(scan);
  for (unsigned i = 0; i < count; i++)
    g_free(jobs[i].manifest_path);
}

void structdb_jobs_run(structdb_scan *scan) {
  run_units(scan, false);
  if (!structdb_jobs_should_stop(scan))
    run_units(scan, true);
}
