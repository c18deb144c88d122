#include "host/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void release(structdb_output *output) {
  g_clear_pointer(&output->path, g_free);
  g_clear_pointer(&output->temporary, g_free);
}

static FILE *open_beside(structdb_output *output, const struct stat *old) {
  output->temporary = g_strconcat(output->path, ".tmp-XXXXXX", NULL);
  int descriptor = g_mkstemp_full(output->temporary, O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor < 0)
    return NULL;
  if (old)
    fchmod(descriptor, old->st_mode & 0777);
  return fdopen(descriptor, "w");
}

/* A serial device must not become this program's terminal. */
static FILE *open_special(const char *path) {
  int descriptor = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
  return descriptor < 0 ? NULL : fdopen(descriptor, "w");
}

bool structdb_output_open(structdb_output *output, const char *path, GError **error) {
  if (!path || !strcmp(path, "-")) {
    *output = (structdb_output){.stream = stdout, .path = g_strdup("standard output")};
    return true;
  }
  struct stat old;
  bool exists = stat(path, &old) == 0;
  bool special = exists && !S_ISREG(old.st_mode);
  char *real = special ? NULL : realpath(path, NULL);
  *output = (structdb_output){.path = real ? real : g_strdup(path), .durable = true};
  output->stream = special ? open_special(path) : open_beside(output, exists ? &old : NULL);
  if (output->stream)
    return true;
  structdb_error_set(error, "cannot write %s: %s", path, g_strerror(errno));
  release(output);
  return false;
}

bool structdb_output_commit(structdb_output *output, GError **error) {
  bool ok = fflush(output->stream) == 0 && !ferror(output->stream);
  if (ok && output->temporary && output->durable)
    ok = fsync(fileno(output->stream)) == 0;
  int cause = errno;
  if (output->stream != stdout && fclose(output->stream) != 0 && ok) {
    ok = false;
    cause = errno;
  }
  if (ok && output->temporary && rename(output->temporary, output->path) != 0) {
    ok = false;
    cause = errno;
  }
  if (!ok) {
    structdb_error_set(error, "cannot write %s: %s", output->path, g_strerror(cause));
    if (output->temporary)
      unlink(output->temporary);
  }
  release(output);
  return ok;
}

void structdb_output_abandon(structdb_output *output) {
  if (output->stream == stdout)
    fflush(stdout);
  else
    fclose(output->stream);
  if (output->temporary)
    unlink(output->temporary);
  release(output);
}

bool structdb_output_write(const char *path, const char *bytes, size_t size_bytes, GError **error) {
  structdb_output output;
  if (!structdb_output_open(&output, path, error))
    return false;
  fwrite(bytes, 1, size_bytes, output.stream);
  return structdb_output_commit(&output, error);
}
