#include "tools/scan/scan.h"

#include "frontend/config/apply.h"
#include "frontend/config/find.h"
#include "frontend/config/questions.h"
#include "frontend/unit/manifest.h"
#include "host/output.h"
#include "host/process.h"
#include "library/base/hash.h"
#include "library/base/text.h"
#include "library/model/lookup.h"
#include "tools/scan/advice.h"
#include "tools/scan/conclude.h"
#include "tools/scan/jobs.h"
#include "tools/scan/toolchain.h"

#include <stdlib.h>

static bool open_cache(structdb_scan *scan, bool is_wanted, GError **error) {
  const char *chosen = scan->options->cache_folder;
  g_autofree char *usual = g_build_filename(g_get_user_cache_dir(), "structdb", NULL);
  g_autoptr(GError) unusable = NULL;
  if (is_wanted && structdb_cache_open(&scan->cache, chosen ? chosen : usual, scan->clang,
                                       scan->plugin, &unusable))
    return true;
  if (unusable && chosen && unusable->code != STRUCTDB_ERROR_LIMIT)
    return structdb_fail(error, "%s", unusable->message);
  if (unusable)
    g_ptr_array_add(scan->notes,
                    g_strdup_printf("structdb: note: %s; going on without it", unusable->message));
  return structdb_cache_open(&scan->cache, NULL, scan->clang, scan->plugin, error);
}

static bool read_config(structdb_scan *scan, GError **error) {
  const structdb_scan_options *options = scan->options;
  g_autoptr(GPtrArray) sources = g_ptr_array_new();
  for (size_t i = 0; i < scan->units->len; i++)
    g_ptr_array_add(sources, ((structdb_unit *)scan->units->pdata[i])->path);
  structdb_config_search search = {scan->root, options->inputs.root != NULL, sources};
  if (options->config)
    scan->config_path = g_canonicalize_filename(options->config, NULL);
  else if (options->reads_types && !structdb_config_find(&search, &scan->config_path, error))
    return false;
  return !scan->config_path || (scan->config = structdb_config_read(scan->config_path, error));
}

/* A header in a folder needs a compiler only if no source includes it, which shows later. */
static bool settle_compilers(structdb_scan *scan, GError **error) {
  if (scan->config && scan->config->compiler)
    structdb_units_give_compiler(scan->units, &scan->options->inputs, scan->config->compiler,
                                 scan->clang);
  const structdb_unit *lacking = NULL;
  bool some_has_one = false;
  for (size_t i = 0; i < scan->units->len; i++) {
    const structdb_unit *unit = scan->units->pdata[i];
    some_has_one |= !unit->lacks_compiler;
    if (unit->lacks_compiler && (!lacking || (lacking->is_spare && !unit->is_spare)))
      lacking = unit;
  }
  if (!scan->options->reads_types || !lacking || (lacking->is_spare && some_has_one))
    return true;
  g_autofree char *advice = structdb_advice_on_no_compiler(lacking->written);
  return structdb_fail(error, "%s", advice);
}

/* Of the types that the config names, units are asked only for patterns and for `system_types`. So
 * a new hint leaves the units in the cache. */
static bool write_questions(structdb_scan *scan, GError **error) {
  g_autoptr(structdb_questions) asked = structdb_questions_of(scan->config);
  structdb_questions_narrow_types(asked, scan->system_types);
  return structdb_questions_write(asked, scan->cache.folder, &scan->questions, error);
}

/* Adds a unit for the config's `declare`, if it has one. */
static bool add_declarations(structdb_scan *scan, GError **error) {
  g_autofree char *source = structdb_config_source(scan->config, scan->root);
  if (!*source)
    return true;
  g_autofree char *hash = structdb_content_hash(source, strlen(source));
  g_autofree char *path = g_strdup_printf("%s/%s.declare", scan->cache.folder, hash);
  structdb_units_add_declared(scan->units, path, scan->config->folder);
  return structdb_output_write(path, source, strlen(source), error);
}

static bool prepare_config(structdb_scan *scan, GError **error) {
  g_autoptr(GError) unwritten = NULL;
  if (!scan->config || (write_questions(scan, &unwritten) && add_declarations(scan, &unwritten)))
    return true;
  scan->cache_is_full = !scan->cache.temporary;
  return scan->cache_is_full || structdb_fail(error, "%s", unwritten->message);
}

static bool apply_config(structdb_scan *scan, GError **error) {
  if (!scan->config)
    return true;
  structdb_coverage seen = scan->db->missing->len ? STRUCTDB_SEEN_PART : STRUCTDB_SEEN_WHOLE;
  structdb_db *configured =
      structdb_config_apply(scan->config, scan->db, seen, scan->findings, error);
  if (!configured)
    return false;
  structdb_db_close(scan->db);
  scan->db = configured;
  return true;
}

void structdb_scan_ignore_paths(const structdb_scan *scan) {
  if (scan->config)
    structdb_findings_ignore_paths(scan->findings, (char **)scan->config->ignored_paths->pdata,
                                   scan->root);
}

static bool prepare(structdb_scan *scan, bool uses_cache, GError **error) {
  const structdb_scan_options *options = scan->options;
  if (!(scan->plugin = structdb_private_file("StructDB.so", error)) ||
      !(scan->clang = structdb_find_clang(error)) ||
      !(scan->units =
            structdb_units_find(&options->inputs, scan->clang, &scan->root, scan->notes, error)))
    return false;
  bool list = false;
  for (size_t i = 0; i < scan->units->len; i++)
    list |= ((structdb_unit *)scan->units->pdata[i])->is_spare;
  if (list)
    scan->files_read = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  if (!read_config(scan, error) || !settle_compilers(scan, error) ||
      !open_cache(scan, uses_cache, error) || !prepare_config(scan, error))
    return false;
  scan->setups = structdb_setups_create(scan->clang, scan->cache.folder, options->dialect);
  scan->confirmer =
      structdb_confirmer_create(&scan->cache, scan->root, structdb_jobs_limits(options));
  return true;
}

static bool read_all(structdb_scan *scan, const structdb_scan_options *options, bool uses_cache,
                     const GPtrArray *system_types, GError **error) {
  structdb_scan_deinit(scan);
  *scan =
      (structdb_scan){.options = options,
                      .system_types = system_types,
                      .unproven = g_ptr_array_new(),
                      .passed_over = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                      .chunks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                      .db = structdb_db_create(),
                      .graph = structdb_callgraph_create(),
                      .findings = structdb_findings_new(),
                      .failures = structdb_words_new(),
                      .mismatches = structdb_words_new(),
                      .notes = structdb_words_new()};
  if (!prepare(scan, uses_cache, error))
    return false;
  structdb_jobs_run(scan);
  structdb_db_seal(scan->db);
  return true;
}

/* Goes on without the cache if that turns out to be full. */
static bool read_somehow(structdb_scan *scan, const structdb_scan_options *options,
                         const GPtrArray *system_types, GError **error) {
  if (!read_all(scan, options, !options->no_cache, system_types, error))
    return false;
  if (!scan->cache_is_full || scan->signal)
    return true;
  g_autofree char *note = g_strdup_printf(
      "structdb: note: cannot write to the cache in %s; going on without it", scan->cache.folder);
  if (!read_all(scan, options, false, system_types, error))
    return false;
  g_ptr_array_add(scan->notes, g_steal_pointer(&note));
  return true;
}

/* A type that the config names and the project's files lack may be in a system header. The units
 * are then read again, and asked for it. */
static bool read_units(structdb_scan *scan, const structdb_scan_options *options, GError **error) {
  if (!read_somehow(scan, options, NULL, error))
    return false;
  if (!scan->config || structdb_jobs_should_stop(scan))
    return true;
  g_autoptr(structdb_questions) questions = structdb_questions_of(scan->config);
  g_autoptr(GPtrArray) absent = structdb_words_new();
  structdb_questions_find_absent_types(questions, scan->db, absent);
  return !absent->len || read_somehow(scan, options, absent, error);
}

static bool take_confirmation(structdb_scan *scan, GError **error) {
  for (size_t i = 0; i < scan->units->len; i++) {
    const structdb_unit *unit = scan->units->pdata[i];
    const char *mismatch = structdb_confirmer_refusal(scan->confirmer, unit);
    if (!mismatch)
      continue;
    g_autofree char *shown = structdb_jobs_name_unit(unit);
    g_ptr_array_add(scan->mismatches, g_strdup_printf("in %s: %s", shown, mismatch));
    structdb_jobs_mark_missing(scan, unit);
  }
  g_ptr_array_sort(scan->mismatches, structdb_text_compare);
  if (scan->mismatches->len && !scan->options->keep_going)
    return structdb_fail(error,
                         "the compiler does not confirm the layouts, so nothing was written");
  if (scan->mismatches->len) {
    structdb_db *rest = structdb_conclude_refusals(scan->confirmer, scan->db, &scan->dropped_types);
    structdb_db_close(scan->db);
    scan->db = rest;
  }
  if (scan->analysed)
    g_ptr_array_add(scan->notes,
                    structdb_conclude_confirmed(scan->confirmer, scan->db, scan->findings));
  return true;
}

static void note_passed_over(const structdb_scan *scan) {
  guint count = 0;
  g_autofree const char **errors =
      (const char **)g_hash_table_get_keys_as_array(scan->passed_over, &count);
  if (!count)
    return;
  qsort(errors, count, sizeof *errors, structdb_text_compare);
  g_autofree char *text = structdb_passed_over_text(count, errors[0]);
  g_ptr_array_add(scan->notes, g_strconcat("structdb: note: ", text, NULL));
}

bool structdb_scan_run(structdb_scan *scan, const structdb_scan_options *options, GError **error) {
  if (!read_units(scan, options, error))
    return false;
  if (options->confirm && !structdb_jobs_should_stop(scan))
    scan->signal = structdb_confirmer_run(scan->confirmer, false);
  structdb_cache_close(&scan->cache);
  if (scan->signal)
    return structdb_fail(error, "interrupted; nothing was written");
  if (scan->fatal)
    return structdb_fail(error, "%s", scan->fatal->message);
  g_ptr_array_sort(scan->failures, structdb_text_compare);
  structdb_conclude_unproven(scan->confirmer, scan->db, scan->findings);
  if ((options->confirm && !take_confirmation(scan, error)) || !apply_config(scan, error))
    return false;
  g_autoptr(GPtrArray) sent = structdb_db_messages(scan->db, true, options->messages, error);
  if (!sent)
    return false;
  structdb_check_conflicts(scan->findings, scan->db, sent);
  structdb_scan_ignore_paths(scan);
  note_passed_over(scan);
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
  g_free(scan->config_path);
  g_free(scan->questions);
  g_clear_pointer(&scan->config, structdb_config_free);
  g_clear_pointer(&scan->units, g_ptr_array_unref);
  g_clear_pointer(&scan->files_read, g_hash_table_unref);
  g_clear_pointer(&scan->confirmer, structdb_confirmer_free);
  g_clear_pointer(&scan->setups, structdb_setups_free);
  g_ptr_array_unref(scan->unproven);
  g_hash_table_unref(scan->passed_over);
  g_hash_table_unref(scan->chunks);
  g_clear_error(&scan->fatal);
  structdb_db_close(scan->db);
  g_tree_unref(scan->graph);
  g_ptr_array_unref(scan->findings);
  g_ptr_array_unref(scan->failures);
  g_ptr_array_unref(scan->mismatches);
  g_ptr_array_unref(scan->notes);
}
