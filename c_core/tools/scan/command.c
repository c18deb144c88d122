/* From a unit's own command to the one that runs the checker on it. */
#include "frontend/toolchain/imitation.h"
#include "frontend/toolchain/probe.h"
#include "host/path.h"
#include "host/process.h"
#include "host/source_names.h"
#include "tools/scan/scan.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

/* What one compiler and flag set needs on Clang's command line, or why it cannot be had. */
typedef struct answer {
  GPtrArray *flags;
  GError *error;
} answer;

static void free_answer(void *pointer) {
  answer *known = pointer;
  g_ptr_array_unref(known->flags);
  g_clear_error(&known->error);
  g_free(known);
}

GHashTable *structdb_profiles_new(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_answer);
}

void structdb_scan_pass(GPtrArray *command, const char *name, const char *value) {
  structdb_words_add(command, "-Xclang", "-plugin-arg-structdb-start", "-Xclang", NULL);
  g_ptr_array_add(command, g_strconcat(name, value ? "=" : NULL, value, NULL));
}

/* The Clang that runs the checker needs no asking. Another name for it may imply a target. */
static bool is_our_clang(const structdb_scan *scan, const char *compiler) {
  g_autofree char *theirs = structdb_path_resolve(compiler, NULL);
  g_autofree char *ours = structdb_path_resolve(scan->clang, NULL);
  g_autofree char *name = g_path_get_basename(compiler);
  return !strcmp(compiler, scan->clang) ||
         (!strcmp(theirs, ours) && g_str_has_prefix(name, "clang"));
}

/* The compiler is asked on every scan. Its answer depends on spec files, wrappers and programs
 * that cannot all be listed, so a stored one could be stale. */
static void ask(structdb_scan *scan, const structdb_unit *unit, answer *result) {
  if (is_our_clang(scan, unit->invocation->compiler)) {
    structdb_words_extend(result->flags, unit->invocation->machine);
    return;
  }
  g_autoptr(structdb_profile) profile =
      structdb_profile_probe(unit->invocation, unit->language, &result->error);
  if (!profile)
    return;
  g_autofree char *path = structdb_profile_write(profile, scan->cache.folder, &result->error);
  structdb_imitation_flags(profile, result->flags);
  structdb_scan_pass(result->flags, "profile", path);
}

static const answer *find_answer(structdb_scan *scan, const structdb_unit *unit) {
  GString *key = g_string_new(unit->invocation->compiler);
  g_string_append_printf(key, "\n%s", unit->language);
  for (size_t i = 0; i < unit->invocation->machine->len; i++)
    g_string_append_printf(key, "\n%s", (char *)unit->invocation->machine->pdata[i]);
  answer *known = g_hash_table_lookup(scan->profiles, key->str);
  if (!known) {
    known = g_new0(answer, 1);
    known->flags = structdb_words_new();
    ask(scan, unit, known);
    g_hash_table_insert(scan->profiles, g_strdup(key->str), known);
  }
  g_string_free(key, TRUE);
  return known;
}

static void add_checker(const structdb_scan *scan, GPtrArray *command) {
  const structdb_scan_options *options = scan->options;
  structdb_words_add(
      command, "--analyze", "--analyzer-no-default-checks", "--analyzer-output",
      options->html ? "html" : "text", "-o", options->html ? options->html : "/dev/null",
      "-Qunused-arguments", "-Wno-everything", "-fno-crash-diagnostics", "-fno-color-diagnostics",
      "-fno-spell-checking", "-Xclang", "-load", "-Xclang", scan->plugin, "-Xclang",
      options->calls ? "-analyzer-checker=embedded" : "-analyzer-checker=embedded.StructDB", NULL);
  structdb_scan_pass(command, "root", scan->root);
  structdb_scan_pass(command, "chunks", scan->cache.folder);
  if (options->pedantic)
    structdb_scan_pass(command, "pedantic", NULL);
  if (options->disabled)
    structdb_scan_pass(command, "disable", options->disabled);
}

GPtrArray *structdb_scan_clang_command(structdb_scan *scan, const structdb_unit *unit,
                                       GError **error) {
  if (unit->failure || !g_file_test(unit->path, G_FILE_TEST_EXISTS)) {
    structdb_error_set(error, "%s", unit->failure ? unit->failure : "the file does not exist");
    return NULL;
  }
  const answer *known = find_answer(scan, unit);
  if (known->error) {
    structdb_error_set(error, "%s", known->error->message);
    return NULL;
  }
  GPtrArray *command = structdb_words_new();
  structdb_words_add(command, scan->clang, NULL);
  structdb_words_extend(command, known->flags);
  structdb_words_extend(command, unit->invocation->preprocessor);
  add_checker(scan, command);
  structdb_words_add(command, "-x", unit->language, NULL);
  /* Included, not compiled, so that #pragma once holds if the header comes round to itself. */
  if (structdb_file_is_header(unit->path))
    structdb_words_add(command, "-Xclang", "-include", "-Xclang", unit->path, "/dev/null", NULL);
  else
    g_ptr_array_add(command,
                    g_strconcat(strchr("-@", *unit->written) ? "./" : "", unit->written, NULL));
  return command;
}
