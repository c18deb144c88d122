#include "tools/scan/command.h"

#include "host/process.h"

/* Clang with these flags and the checker, but no source yet. */
static GPtrArray *begin_command(const structdb_scan *scan, const GPtrArray *flags,
                                const char *html) {
  GPtrArray *command = structdb_words_new();
  structdb_words_add(command, scan->clang, NULL);
  structdb_words_extend(command, flags);
  structdb_words_add(command, "--analyze", "--analyzer-no-default-checks", "--analyzer-output",
                     html ? "html" : "text", "-o", html ? html : "/dev/null", "-Qunused-arguments",
                     "-Wno-everything", "-fno-crash-diagnostics", "-fno-color-diagnostics",
                     "-fno-spell-checking", "-Xclang", "-load", "-Xclang", scan->plugin, "-Xclang",
                     scan->options->calls ? "-analyzer-checker=embedded"
                                          : "-analyzer-checker=embedded.StructDB",
                     NULL);
  structdb_scan_pass(command, "root", scan->root);
  structdb_scan_pass(command, "chunks", scan->cache.folder);
  if (scan->questions)
    structdb_scan_pass(command, "questions", scan->questions);
  if (scan->options->pedantic)
    structdb_scan_pass(command, "pedantic", NULL);
  if (scan->options->variables)
    structdb_scan_pass(command, "variables", NULL);
  if (scan->options->disabled)
    structdb_scan_pass(command, "disable", scan->options->disabled);
  return command;
}

GPtrArray *structdb_scan_clang_command(const structdb_scan *scan, const structdb_unit *unit,
                                       const structdb_setup *setup, const char *html) {
  GPtrArray *command = begin_command(scan, setup->flags, html);
  if (unit->is_declared)
    structdb_scan_pass(command, "declared", "true");
  structdb_words_add(command, "-x", setup->language, NULL);
  structdb_unit_add_source(unit, true, command);
  return command;
}

GPtrArray *structdb_scan_batch_command(const structdb_scan *scan, const structdb_setup *setup,
                                       const char *batch) {
  GPtrArray *command = begin_command(scan, setup->batch_flags, NULL);
  structdb_scan_pass(command, "batch", batch);
  structdb_words_add(command, "-x", setup->language, "/dev/null", NULL);
  return command;
}
