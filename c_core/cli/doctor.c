/* The commands that tell about the installation. */
#include "base/files.h"
#include "cli/cli.h"
#include "compiler/profile.h"
#include "scan/toolchain.h"

#include <inttypes.h>
#include <string.h>

static int plugin_path(structdb_call *call) {
  if (!structdb_cli_parse(call, (const GOptionEntry[]){{0}}, NULL, 0, 0))
    return STRUCTDB_EXIT_FAILED;
  g_autofree char *path = structdb_private_file("StructDB.so", &call->error);
  if (path)
    puts(path);
  return STRUCTDB_EXIT_OK;
}

const structdb_command structdb_command_plugin_path = {
    "plugin-path", NULL, "Print where the Clang plugin is",
    "clang --analyze -fplugin=\"$(structdb plugin-path)\" -Xclang "
    "-analyzer-checker=embedded.StructDB motor.c",
    plugin_path};

/* Prints one line, takes `found`, and clears the error. */
static bool verdict(const char *what, char *found, GError **error, bool required) {
  printf("%-8s %s: %s\n",
         found      ? "ok"
         : required ? "PROBLEM"
                    : "absent",
         what, found ? found : (*error)->message);
  bool ok = found || !required;
  g_free(found);
  g_clear_error(error);
  return ok;
}

/* Scans a small file, which proves that the plugin loads and that the compiler can be asked. */
static char *try_scan(char *compiler, char **flags, GError **error) {
  g_autofree char *folder = g_dir_make_tmp("structdb-XXXXXX", error);
  if (!folder)
    return NULL;
  g_autofree char *source = g_build_filename(folder, "trial.c", NULL);
  structdb_scan_options options = {
      .inputs = {.paths = (char *[]){source, NULL}, .compiler = compiler, .flags = flags},
      .no_cache = TRUE};
  g_auto(structdb_scan) scan = {0};
  bool ok =
      g_file_set_contents(source, "#include <stddef.h>\nenum trial { TRIAL };\n", -1, error) &&
      structdb_scan_run(&scan, &options, error);
  structdb_folder_prune(folder, 0);
  if (ok && scan.failures->len)
    ok = structdb_fail(error, "%s", strstr(scan.failures->pdata[0], "trial.c"));
  const structdb_type *trial = ok ? structdb_db_lookup(scan.db, "trial", error) : NULL;
  if (!trial)
    return NULL;
  const structdb_target *target = &scan.db->target;
  return g_strdup_printf("%s, %s's ABI, %s-endian, %" PRIu64 "-bit pointers, %" PRIu64
                         "-byte enums",
                         target->triple, target->compiler, target->big_endian ? "big" : "little",
                         target->pointer_bits, trial->size_bytes);
}

static int doctor(structdb_call *call) {
  char *compiler = NULL;
  const GOptionEntry entries[] = {
      STRUCTDB_TEXT("cc", 0, &compiler, "COMPILER",
                    "Also check this compiler, with the flags after --"),
      {0}};
  char **flags = g_steal_pointer(&call->rest);
  if (!structdb_cli_parse(call, entries, NULL, 0, 0))
    return STRUCTDB_EXIT_FAILED;
  GError *error = NULL;
  bool ok = verdict("plugin", structdb_private_file("StructDB.so", &error), &error, true) &&
            verdict("Clang", structdb_find_clang(&error), &error, true) &&
            verdict("trial scan", try_scan(NULL, NULL, &error), &error, true);
  if (ok && compiler)
    ok = verdict(compiler, try_scan(compiler, flags, &error), &error, true);
  verdict("scan-build", structdb_find_scan_build(&error), &error, false);
  structdb_error_set(&error, "pictures need it; install the package graphviz");
  verdict("Graphviz", g_find_program_in_path("dot"), &error, false);
  return ok ? STRUCTDB_EXIT_OK : STRUCTDB_EXIT_FAILED;
}

const structdb_command structdb_command_doctor = {
    "doctor", "[-- FLAGS...]", "Check Clang, the plugin, scan-build, Graphviz and a compiler",
    "structdb doctor --cc arm-none-eabi-gcc -- -mcpu=cortex-m4", doctor};
