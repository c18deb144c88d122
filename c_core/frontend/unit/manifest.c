#include "frontend/unit/manifest.h"

#include "host/path.h"
#include "host/process.h"
#include "host/store.h"
#include "library/base/hash.h"
#include <sys/stat.h>

#define STORED_FILES "ay"
#define STORED_FINDINGS "a(uayayayuu)"
#define STORED_MANIFEST                                                                            \
  "(aay" STORED_FILES STORED_FILES STORED_FINDINGS "aayay" STRUCTDB_STORED_CALLS ")"

static structdb_file_states create_file_states(void) {
  return (structdb_file_states){g_string_new(NULL),
                                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

static void free_file_states(structdb_file_states *file_states) {
  g_string_free(file_states->texts, TRUE);
  g_hash_table_unref(file_states->paths);
}

/* Takes `seen`. */
static void add_file_state(structdb_file_states *file_states, const char *path, char *seen) {
  g_hash_table_add(file_states->paths, g_strdup(path));
  g_string_append_len(file_states->texts, path, (gssize)strlen(path) + 1);
  g_string_append_len(file_states->texts, seen, (gssize)strlen(seen) + 1);
  g_free(seen);
}

const char *structdb_file_states_next(const structdb_file_states *file_states, const char *path) {
  const GString *texts = file_states->texts;
  const char *next = path ? structdb_file_state_of(structdb_file_state_of(path)) : texts->str;
  return next < texts->str + texts->len ? next : NULL;
}

structdb_manifest *structdb_manifest_create(void) {
  structdb_manifest *manifest = g_new(structdb_manifest, 1);
  *manifest = (structdb_manifest){.chunks = structdb_words_new(),
                                  .files = create_file_states(),
                                  .places = create_file_states(),
                                  .errors = g_strdup(""),
                                  .findings = structdb_findings_new(),
                                  .passed_over = structdb_words_new(),
                                  .calls = structdb_callgraph_create()};
  return manifest;
}

void structdb_manifest_free(structdb_manifest *manifest) {
  g_ptr_array_unref(manifest->chunks);
  free_file_states(&manifest->files);
  free_file_states(&manifest->places);
  g_free(manifest->errors);
  g_ptr_array_unref(manifest->findings);
  g_ptr_array_unref(manifest->passed_over);
  g_tree_unref(manifest->calls);
  g_clear_pointer(&manifest->stored_calls, g_variant_unref);
  g_free(manifest);
}

void structdb_manifest_add_file(structdb_manifest *manifest, const char *path, const char *bytes,
                                size_t size_bytes) {
  if (!g_hash_table_contains(manifest->files.paths, path))
    add_file_state(&manifest->files, path, structdb_content_hash(bytes, size_bytes));
}

char *structdb_manifest_place(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0)
    return g_strdup("");
  return S_ISDIR(status.st_mode) ? g_strdup("folder") : structdb_path_resolve(path, NULL);
}

void structdb_manifest_add_place(structdb_manifest *manifest, const char *path) {
  if (!g_hash_table_contains(manifest->places.paths, path))
    add_file_state(&manifest->places, path, structdb_manifest_place(path));
}

char *structdb_passed_over_text(size_t count, const char *first) {
  if (count == 1)
    return g_strdup_printf("passed over 1 error that touches no type: %s", first);
  return g_strdup_printf("passed over %zu errors that touch no type, such as: %s", count, first);
}

static GVariant *store_files(const GString *texts) {
  return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, texts->str, texts->len, 1);
}

static void take_files(GVariant *stored, GString *texts) {
  g_string_append_len(texts, g_variant_get_data(stored), (gssize)g_variant_get_size(stored));
}

static GVariant *store_findings(const GPtrArray *findings) {
  g_auto(GVariantBuilder) stored = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(STORED_FINDINGS));
  for (size_t i = 0; i < findings->len; i++) {
    const structdb_finding *finding = findings->pdata[i];
    g_variant_builder_add(&stored, "(u^ay^ay^ayuu)", finding->rule, finding->subject,
                          finding->message, finding->file, finding->line, finding->column);
  }
  return g_variant_builder_end(&stored);
}

static void take_findings(GVariant *stored, GPtrArray *findings) {
  g_autoptr(GVariantIter) each = g_variant_iter_new(stored);
  structdb_finding finding = {0};
  while (g_variant_iter_next(each, "(u^ay^ay^ayuu)", &finding.rule, &finding.subject,
                             &finding.message, &finding.file, &finding.line, &finding.column))
    g_ptr_array_add(findings, g_memdup2(&finding, sizeof finding));
}

enum { CHUNKS, FILES, PLACES, FINDINGS, PASSED_OVER, ERRORS, CALLS, PART_COUNT };

bool structdb_manifest_write(const structdb_manifest *manifest, const char *path, GError **error) {
  GVariant *parts[PART_COUNT] = {[CHUNKS] = structdb_store_words(manifest->chunks),
                                 [FILES] = store_files(manifest->files.texts),
                                 [PLACES] = store_files(manifest->places.texts),
                                 [ERRORS] = g_variant_new_bytestring(manifest->errors),
                                 [FINDINGS] = store_findings(manifest->findings),
                                 [PASSED_OVER] = structdb_store_words(manifest->passed_over),
                                 [CALLS] = structdb_callgraph_store(manifest->calls)};
  return structdb_store_write(g_variant_new_tuple(parts, PART_COUNT), path, error);
}

structdb_manifest *structdb_manifest_read(const char *path, GError **error) {
  g_autoptr(GVariant) stored = structdb_store_read(path, STORED_MANIFEST, error);
  if (!stored)
    return NULL;
  GVariant *parts[PART_COUNT];
  for (size_t i = 0; i < PART_COUNT; i++)
    parts[i] = g_variant_get_child_value(stored, i);
  structdb_manifest *manifest = structdb_manifest_create();
  structdb_store_take_words(parts[CHUNKS], manifest->chunks);
  take_files(parts[FILES], manifest->files.texts);
  take_files(parts[PLACES], manifest->places.texts);
  g_free(manifest->errors);
  manifest->errors = g_variant_dup_bytestring(parts[ERRORS], NULL);
  take_findings(parts[FINDINGS], manifest->findings);
  structdb_store_take_words(parts[PASSED_OVER], manifest->passed_over);
  manifest->stored_calls = g_variant_ref(parts[CALLS]);
  for (size_t i = 0; i < PART_COUNT; i++)
    g_variant_unref(parts[i]);
  return manifest;
}
