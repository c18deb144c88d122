#include "tools/scan/command.h"

#include "host/process.h"

static void add_checker(const structdb_checker_run *run, GPtrArray *command) {
  structdb_words_add(
      command, "--analyze", "--analyzer-no-default-checks", "--analyzer-output",
      run->html ? "html" : "text", "-o", run->html ? run->html : "/dev/null", "-Qunused-arguments",
      "-Wno-everything", "-fno-crash-diagnostics", "-fno-color-diagnostics", "-fno-spell-checking",
      "-Xclang", "-load", "-Xclang", run->plugin, "-Xclang",
      run->calls ? "-analyzer-checker=embedded" : "-analyzer-checker=embedded.StructDB", NULL);
  structdb_scan_pass(command, "root", run->root);
  structdb_scan_pass(command, "chunks", run->chunk_folder);
  if (run->questions)
    structdb_scan_pass(command, "questions", run->questions);
  if (run->pedantic)
    structdb_scan_pass(command, "pedantic", NULL);
  if (run->variables)
    structdb_scan_pass(command, "variables", NULL);
  if (run->disabled)
    structdb_scan_pass(command, "disable", run->disabled);
}

GPtrArray *structdb_scan_clang_command(const structdb_checker_run *run, const structdb_unit *unit,
                                       const structdb_setup *setup) {
  GPtrArray *command = structdb_words_new();
  structdb_words_add(command, run->clang, NULL);
  structdb_words_extend(command, setup->flags);
  add_checker(run, command);
  if (unit->is_declared)
    structdb_scan_pass(command, "declared", "true");
  structdb_words_add(command, "-x", setup->language, NULL);
  structdb_unit_add_source(unit, true, command);
  return command;
}

GPtrArray *structdb_scan_batch_command(const structdb_checker_run *run, const structdb_setup *setup,
                                       const char *batch) {
  GPtrArray *command = structdb_words_new();
  structdb_words_add(command, run->clang, NULL);
  structdb_words_extend(command, setup->batch_flags);
  add_checker(run, command);
  structdb_scan_pass(command, "batch", batch);
  structdb_words_add(command, "-x", setup->language, "/dev/null", NULL);
  return command;
}
