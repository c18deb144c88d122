/* What the monitor's threads share. One reads the link, one samples variables, and one answers the
 * page. The page only asks, and is never waited for, so a slow or closed tab holds nothing up. */
#ifndef STRUCTDB_TOOLS_MONITOR_STATE_H
#define STRUCTDB_TOOLS_MONITOR_STATE_H

#include "tools/monitor/archive.h"

#include <stdatomic.h>

typedef enum structdb_link_state {
  STRUCTDB_LINK_WAITING, /* for a link that has not been open yet */
  STRUCTDB_LINK_OPEN,
  STRUCTDB_LINK_CLOSED, /* and is tried again */
  STRUCTDB_LINK_ENDED,  /* for good, as standard input does */
  STRUCTDB_LINK_LOADING,
  STRUCTDB_LINK_LOADED
} structdb_link_state;

enum {
  STRUCTDB_COUNT_DROPS = STRUCTDB_COUNT_SKIPPED_BYTES + 1,
  STRUCTDB_COUNT_ERRORS,
  STRUCTDB_MONITOR_COUNTS
};

typedef struct structdb_monitor_state {
  const structdb_monitor_options *options;
  atomic_bool is_stopping;
  GMutex lock; /* guards the rest */
  structdb_revision *revision;
  unsigned revision_number; /* of the database file's contents */
  structdb_archive messages, samples;

  structdb_source *source; /* NULL while it is closed */
  structdb_link_state link_state;
  char *link_problem, *damage; /* the latest of each, or NULL */
  int percent;                 /* of a capture */
  uint64_t counts[STRUCTDB_MONITOR_COUNTS];
  json_t *unknown_ids;
  int64_t heard_us;  /* when the link last gave any bytes, or was opened */
  bool has_no_times; /* so a frame's number stands for its time */
  double latest_time;
  int64_t latest_us; /* when the frame of that time came */

  json_t *notices; /* the latest few, each {"number", "time", "severity", "text", "lines"} */
  unsigned notice_count;
  json_t *variables;      /* each expression that the page has asked for, to {"rows", "error"} */
  char *variable_problem; /* why the target cannot be read, or NULL */
} structdb_monitor_state;

/* These need the lock. A notice takes `lines`, which may be NULL. */
void structdb_state_notice(structdb_monitor_state *state, const char *severity, const char *text,
                           json_t *lines);
/* On the plots' axis. */
double structdb_state_now(const structdb_monitor_state *state);

/* Replaces a text of the state's with a clean copy, or with NULL. Returns whether it changed. */
bool structdb_state_set_text(char **text, const char *value);

#endif
