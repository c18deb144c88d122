#include "tools/scan/scan.h"

#include "host/path.h"
#include "host/process.h"
#include "library/base/text.h"
#include "library/model/merge.h"
#include "library/xml/xml.h"
#include "tools/scan/pool.h"
#include "tools/scan/toolchain.h"

#include <glib/gstdio.h>
#include <string.h>
#include <utime.h>

enum { MAX_ERROR_LINES = 24, DEFAULT_LIMIT_SECONDS = 300 };

typedef struct job {
  const structdb_unit *unit;
  char *manifest;
} job;

static void advance(structdb_scan *scan) {
  if (scan->options->progress)
    scan->options->progress(scan->analysed + scan->failures->len, scan->total);
}

static void fail_unit(structdb_scan *scan, const structdb_unit *unit, const char *cause,
                      const char *output) {
  const char *triple = strstr(output, "unknown target triple");
  g_autofree char *shown = structdb_path_shown(unit->path, NULL);
  GString *message = g_string_new(NULL);
  if (triple)
    g_string_printf(
        message,
        "%s was not analysed: this Clang lacks the unit's target (%.*s); build StructDB "
        "with a Clang that has it. The host's layout is never used in its place",
        shown, (int)strcspn(triple, ",\n"), triple);
  else
    g_string_printf(message, "%s was not analysed: %s", shown, cause);
  g_auto(GStrv) lines = g_strsplit(triple ? "" : output, "\n", -1);
  for (size_t i = 0; i < MAX_ERROR_LINES && lines[i]; i++)
    if (*lines[i])
      g_string_append_printf(message, "\n%s", lines[i]);
  g_ptr_array_add(scan->failures, g_string_free(message, FALSE));
  g_autofree char *stored = structdb_path_stored(unit->path, scan->root);
  structdb_merge_missing(scan->db, stored);
  advance(scan);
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
  g_autoptr(GError) mixed = NULL;
  if (!structdb_merge(scan->db, chunk, &mixed))
    structdb_error_set(&scan->fatal, "%s: %s; scan each with --include or --exclude", unit->written,
                       mixed->message);
  return true;
}

static void list_files(structdb_scan *scan, const structdb_unit *unit, GHashTable *files) {
  g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(files, NULL);
  for (const char **name = names; *name; name++)
    g_hash_table_add(scan->files_read, structdb_path_resolve(*name, unit->invocation->folder));
}

/* Empties the manifest's findings into the scan's. */
static bool take(structdb_scan *scan, const structdb_unit *unit, structdb_manifest *manifest,
                 GError **error) {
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
  for (size_t i = 0; i < manifest->notes->len; i++) {
    const char *note = manifest->notes->pdata[i];
    if (!g_ptr_array_find_with_equal_func(scan->notes, note, g_str_equal, NULL))
      g_ptr_array_add(scan->notes, g_strdup(note));
  }
  structdb_callgraph_join(scan->graph, manifest->calls);
  if (scan->files_read)
    list_files(scan, unit, manifest->files);
  scan->analysed++;
  advance(scan);
  return true;
}

static void on_done(void *context, void *pointer, const char *failure, const char *output) {
  structdb_scan *scan = context;
  const job *done = pointer;
  if (failure) {
    fail_unit(scan, done->unit, failure, output);
    return;
  }
  g_autoptr(GError) error = NULL;
  g_autoptr(structdb_manifest) manifest = structdb_manifest_read(done->manifest, &error);
  if (!manifest || !take(scan, done->unit, manifest, &error))
    fail_unit(scan, done->unit, error->message, output);
}

static bool start(structdb_scan *scan, structdb_pool *pool, job *next) {
  const structdb_unit *unit = next->unit;
  g_autoptr(GError) error = NULL;
  g_autoptr(GPtrArray) command = structdb_scan_clang_command(scan, unit, &error);
  if (!command) {
    fail_unit(scan, unit, error->message, "");
    return true;
  }
  const char *folder = unit->invocation->folder;
  next->manifest = structdb_cache_path(&scan->cache, command, folder);
  g_autoptr(structdb_manifest) manifest =
      scan->cache.temporary ? NULL : structdb_cache_load(&scan->cache, next->manifest, folder);
  if (manifest && take(scan, unit, manifest, NULL)) {
    scan->cached++;
    return true;
  }
  structdb_scan_pass(command, "manifest", next->manifest);
  return structdb_pool_start(pool, command, folder, next);
}

static void run_units(structdb_scan *scan, bool spares) {
  const structdb_scan_options *options = scan->options;
  g_autofree job *jobs = g_new0(job, scan->units->len);
  unsigned count = 0;
  for (size_t i = 0; i < scan->units->len; i++) {
    const structdb_unit *unit = scan->units->pdata[i];
    if (unit->is_spare == spares &&
        !(spares && g_hash_table_contains(scan->files_read, unit->path)))
      jobs[count++].unit = unit;
  }
  scan->total += count;
  structdb_pool *pool = structdb_pool_create(
      options->jobs > 0 ? (unsigned)options->jobs : g_get_num_processors(),
      options->limit_seconds > 0 ? MIN(options->limit_seconds, 1e9) : DEFAULT_LIMIT_SECONDS,
      on_done, scan);
  for (unsigned i = 0; i < count && !scan->fatal && start(scan, pool, &jobs[i]);)
    i++;
  scan->signal = structdb_pool_finish(pool);
  for (unsigned i = 0; i < count; i++)
    g_free(jobs[i].manifest);
}

static bool open_cache(structdb_scan *scan, GError **error) {
  const structdb_scan_options *options = scan->options;
  if (options->no_cache || options->cache_folder)
    return structdb_cache_open(&scan->cache, options->no_cache ? NULL : options->cache_folder,
                               scan->clang, scan->plugin, error);
  g_autofree char *usual = g_build_filename(g_get_user_cache_dir(), "structdb", NULL);
  g_autoptr(GError) unusable = NULL;
  if (structdb_cache_open(&scan->cache, usual, scan->clang, scan->plugin, &unusable))
    return true;
  g_ptr_array_add(scan->notes,
                  g_strdup_printf("structdb: note: %s; going on without it", unusable->message));
  return structdb_cache_open(&scan->cache, NULL, scan->clang, scan->plugin, error);
}

static bool prepare(structdb_scan *scan, GError **error) {
  if (!(scan->plugin = structdb_private_file("StructDB.so", error)) ||
      !(scan->clang = structdb_find_clang(error)) ||
      !(scan->units = structdb_units_find(&scan->options->inputs, scan->clang, &scan->root, error)))
    return false;
  bool list = false;
  for (size_t i = 0; i < scan->units->len; i++)
    list |= ((structdb_unit *)scan->units->pdata[i])->is_spare;
  if (list)
    scan->files_read = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  return open_cache(scan, error);
}

bool structdb_scan_run(structdb_scan *scan, const structdb_scan_options *options, GError **error) {
  *scan = (structdb_scan){.options = options,
                          .profiles = structdb_profiles_new(),
                          .chunks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          .db = structdb_db_create(),
                          .graph = structdb_callgraph_create(),
                          .findings = structdb_findings_new(),
                          .failures = structdb_words_new(),
                          .notes = structdb_words_new()};
  if (!prepare(scan, error))
    return false;
  run_units(scan, false);
  if (!scan->signal)
    run_units(scan, true);
  structdb_cache_close(&scan->cache);
  if (scan->signal)
    return structdb_fail(error, "interrupted; nothing was written");
  if (scan->fatal)
    return structdb_fail(error, "%s", scan->fatal->message);
  structdb_db_seal(scan->db);
  structdb_check_conflicts(scan->findings, scan->db);
  g_ptr_array_sort(scan->failures, structdb_text_compare);
  g_ptr_array_sort(scan->notes, structdb_text_compare);
  return true;
}

void structdb_scan_deinit(structdb_scan *scan) {
  if (!scan->options)
    return;
  structdb_cache_close(&scan->cache);
  g_free(scan->clang);
  g_free(scan->plugin);
  g_free(scan->root);
  g_clear_pointer(&scan->units, g_ptr_array_unref);
  g_clear_pointer(&scan->files_read, g_hash_table_unref);
  g_hash_table_unref(scan->profiles);
  g_hash_table_unref(scan->chunks);
  g_clear_error(&scan->fatal);
  structdb_db_close(scan->db);
  structdb_callgraph_free(scan->graph);
  g_ptr_array_unref(scan->findings);
  g_ptr_array_unref(scan->failures);
  g_ptr_array_unref(scan->notes);
}
