/* The commands that tell about the installation. */
#include "cli/cli.h"
#include "tools/scan/toolchain.h"
#include "tools/scan/trial.h"

static int plugin_path(structdb_call *call) {
  if (!structdb_cli_parse(call, (const GOptionEntry[]){{0}}, 0, 0))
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

static int doctor(structdb_call *call) {
  char *compiler = NULL;
  const GOptionEntry entries[] = {
      STRUCTDB_TEXT("cc", 0, &compiler, "COMPILER",
                    "Also check this compiler, with the flags after --"),
      {0}};
  char **flags = g_steal_pointer(&call->rest);
  if (!structdb_cli_parse(call, entries, 0, 0))
    return STRUCTDB_EXIT_FAILED;
  GError *error = NULL;
  bool ok = verdict("plugin", structdb_private_file("StructDB.so", &error), &error, true) &&
            verdict("Clang", structdb_find_clang(&error), &error, true) &&
            verdict("trial scan", structdb_scan_trial(NULL, NULL, &error), &error, true);
  if (ok && compiler)
    ok = verdict(compiler, structdb_scan_trial(compiler, flags, &error), &error, true);
  verdict("scan-build", structdb_find_scan_build(&error), &error, false);
  structdb_error_set(&error, "pictures need it; install the package graphviz");
  verdict("Graphviz", g_find_program_in_path("dot"), &error, false);
  return ok ? STRUCTDB_EXIT_OK : STRUCTDB_EXIT_FAILED;
}

const structdb_command structdb_command_doctor = {
    "doctor", "[-- FLAGS...]", "Check Clang, the plugin, scan-build, Graphviz and a compiler",
    "structdb doctor --cc arm-none-eabi-gcc -- -mcpu=cortex-m4", doctor};
