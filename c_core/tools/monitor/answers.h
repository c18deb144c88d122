/* What the page can ask. Each question and each answer is a JSON object. */
#ifndef STRUCTDB_TOOLS_MONITOR_ANSWERS_H
#define STRUCTDB_TOOLS_MONITOR_ANSWERS_H

#include "tools/monitor/state.h"

/* The answer as text, for the caller to free. It is NULL if there is no such question, and has
 * "error" if it failed. It takes the lock itself. */
char *structdb_monitor_answer(structdb_monitor_state *state, const char *name,
                              const json_t *question);

#endif
