/* Preloaded into every process of a build. In the firmware's compiler it appends the command line
 * to a log, and in all others it does nothing, so the build itself runs exactly as it always does.
 *
 * A record is the number of words, the folder, and the words, each ended by a NUL. */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

__attribute__((constructor)) static void record(int count, char **words) {
  const char *log = getenv("STRUCTDB_RECORD_LOG");
  const char *compilers = getenv("STRUCTDB_RECORD_COMPILERS");
  const char *program = (const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)
  struct stat status;
  char text[PATH_MAX];
  if (!log || !compilers || !program)
    return;
  if (stat(program, &status) != 0)
    return;
  snprintf(text, sizeof text, "[%llu:%llu]", (unsigned long long)status.st_dev,
           (unsigned long long)status.st_ino);
  if (!strstr(compilers, text) || !getcwd(text, sizeof text))
    return;
  /* For a script, the interpreter's own words come first. */
  for (int i = 1; i < 3 && i < count; i++) {
    if (!strcmp(words[i], program) && strcmp(words[0], program) != 0) {
      words += i;
      count -= i;
      break;
    }
  }
  char *entry = NULL;
  size_t size_bytes = 0;
  FILE *stream = open_memstream(&entry, &size_bytes);
  fprintf(stream, "%d%c%s%c%s%c", count, 0, text, 0, program, 0);
  for (int i = 1; i < count; i++)
    fwrite(words[i], 1, strlen(words[i]) + 1, stream);
  fclose(stream);
  int descriptor = open(log, O_WRONLY | O_APPEND | O_CLOEXEC);
  /* A compile that goes unrecorded would leave the database silently short. */
  if (descriptor >= 0 && write(descriptor, entry, size_bytes) != (ssize_t)size_bytes) {
    perror("structdb-scan-build: cannot record this compile");
    _exit(1);
  }
  if (descriptor >= 0)
    close(descriptor);
  free(entry);
}
