/* One line on a terminal, which each call writes anew. */
#ifndef STRUCTDB_CLI_PROGRESS_H
#define STRUCTDB_CLI_PROGRESS_H

#include <stdbool.h>

bool structdb_progress_is_wanted(void);
void structdb_progress_show(const char *text);

/* Call it before anything else is printed. It does nothing if no line is shown. */
void structdb_progress_clear(void);

#endif
