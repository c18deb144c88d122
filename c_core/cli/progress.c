#include "cli/progress.h"

#include <glib.h>
#include <stdio.h>
#include <unistd.h>

static bool is_shown;

bool structdb_progress_is_wanted(void) {
  return isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void structdb_progress_show(const char *text) {
  fprintf(stderr, "\r\033[Kstructdb: %s", text);
  is_shown = true;
}

void structdb_progress_clear(void) {
  if (is_shown)
    fputs("\r\033[K", stderr);
  is_shown = false;
}
