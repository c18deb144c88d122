#include "frontend/toolchain/launcher.h"
#include "host/files.h"
#include "host/path.h"
#include "tools/scan/build.h"
#include "tools/scan/toolchain.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

/* ccache may stand on PATH under the compiler's name, and one ccache stands for every compiler. */
static char *locate(const char *compiler) {
  g_autofree char *name = g_path_get_basename(compiler);
  g_autofree char *own = g_path_get_dirname(compiler);
  g_autofree char *search =
      g_strconcat(strchr(compiler, '/') ? own : "", ":", g_getenv("PATH"), NULL);
  g_auto(GStrv) folders = g_strsplit(search, ":", -1);
  for (char **folder = folders; *folder; folder++) {
    g_autofree char *path = g_build_filename(*folder, name, NULL);
    g_autofree char *real = structdb_path_resolve(path, NULL);
    if (**folder && structdb_file_is_program(path) && !structdb_is_launcher(real))
      return g_canonicalize_filename(path, NULL);
    if (folder == folders && **folder && !g_file_test(path, G_FILE_TEST_EXISTS))
      break;
  }
  return NULL;
}

static char *twin(const char *path, const char *from, const char *to) {
  const char *found = g_strrstr(strrchr(path, '/'), from);
  return found ? g_strdup_printf("%.*s%s%s", (int)(found - path), path, to, found + strlen(from))
               : NULL;
}

static void add_identity(GString *identities, const char *path) {
  GStatBuf status;
  if (path && g_stat(path, &status) == 0)
    g_string_append_printf(identities, "[%llu:%llu]", (unsigned long long)status.st_dev,
                           (unsigned long long)status.st_ino);
}

static char **set_compilers(char **environment, const char *path) {
  static const char *const twins[][2] = {
      {"gcc", "g++"}, {"clang", "clang++"}, {"cc", "c++"}, {"g++", "gcc"}};
  g_autoptr(GString) identities = g_string_new(NULL);
  add_identity(identities, path);
  bool is_cxx = strstr(strrchr(path, '/'), "++") != NULL;
  environment = g_environ_setenv(environment, is_cxx ? "CXX" : "CC", path, FALSE);
  for (size_t i = 0; i < G_N_ELEMENTS(twins); i++) {
    g_autofree char *other = twin(path, twins[i][0], twins[i][1]);
    add_identity(identities, other);
    if (other && structdb_file_is_program(other))
      environment = g_environ_setenv(environment, is_cxx ? "CC" : "CXX", other, FALSE);
  }
  return g_environ_setenv(environment, "STRUCTDB_RECORD_COMPILERS", identities->str, TRUE);
}

bool structdb_build_watch(char *const *command, const char *compiler, const char *log,
                          int *wait_status, GError **error) {
  g_autofree char *path = locate(compiler);
  if (!path)
    return structdb_fail(error, "the compiler '%s' is not installed, or not on PATH", compiler);
  g_autofree char *recorder = structdb_private_file("recorder.so", error);
  if (!recorder)
    return false;
  /* LD_PRELOAD cannot hold a space, and the installation's path may have one. */
  g_autofree char *link = g_strconcat(log, ".so", NULL);
  if (strpbrk(link, " :") || symlink(recorder, link) != 0)
    return structdb_fail(
        error, "cannot make %s, or it has a space or a colon in it; set TMPDIR to another folder",
        link);
  g_auto(GStrv) environment = set_compilers(g_get_environ(), path);
  const char *earlier = g_getenv("LD_PRELOAD");
  g_autofree char *preload = g_strconcat(earlier ? earlier : "", earlier ? ":" : "", link, NULL);
  const char *const settings[][2] = {
      {"LD_PRELOAD", preload}, {"STRUCTDB_RECORD_LOG", log}, {"CCACHE_DISABLE", "1"}};
  for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
    environment = g_environ_setenv(environment, settings[i][0], settings[i][1], TRUE);
  return g_file_set_contents_full(log, "", 0, 0, 0600, error) &&
         g_spawn_sync(NULL, (char **)command, environment,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN |
                          G_SPAWN_LEAVE_DESCRIPTORS_OPEN,
                      NULL, NULL, NULL, NULL, wait_status, error);
}
