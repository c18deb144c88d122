/* The counts of frames, and the reports of one channel's damage. Bad bytes that follow one another
 * make one run, which is reported once, when it ends. */
#ifndef STRUCTDB_LIBRARY_FRAMES_DAMAGE_H
#define STRUCTDB_LIBRARY_FRAMES_DAMAGE_H

#include "library/base/fail.h"
#include "library/frames/frame.h"
#include "library/packets/stream.h"
#include "structdb/frames.h"

/* The counts of all of a parser's channels. */
typedef struct structdb_totals {
  uint64_t counts[STRUCTDB_COUNT_SKIPPED_BYTES + 1];
  GArray *unknown_ids; /* of structdb_unknown_id, in order of id */
} structdb_totals;

void structdb_totals_note_unknown(structdb_totals *totals, int64_t id, size_t payload_bytes);

typedef struct structdb_damage_log {
  structdb_totals *totals;
  const char *channel; /* or NULL */
  bool allows_gaps;    /* runs are counted, but not reported */
  GError *report;      /* that the caller has not taken yet */
  uint64_t run_offset, run_bytes;
  GError *run_reason; /* why the run's first byte is bad */
} structdb_damage_log;

void structdb_damage_report(structdb_damage_log *log, const GError *cause, uint64_t offset_bytes);

/* Counts and reports bytes that were skipped at once, in no run. */
void structdb_damage_report_skipped(structdb_damage_log *log, const GError *cause,
                                    uint64_t offset_bytes, uint64_t size_bytes);

/* Moves bytes from the stream to the run. `reason` is taken, and may be NULL if the run has one. */
void structdb_damage_skip(structdb_damage_log *log, structdb_stream *stream, size_t size_bytes,
                          GError *reason);

/* Counts the run, and reports it unless gaps are allowed. Returns whether a report is waiting. */
bool structdb_damage_end_run(structdb_damage_log *log);

/* Skips the bytes of one bad frame, and ends the run with them. `reason` is taken. */
structdb_progress structdb_damage_refuse(structdb_damage_log *log, structdb_stream *stream,
                                         size_t size_bytes, GError *reason);

/* Reports why no frame can be found from here on, and closes the stream. */
structdb_progress structdb_damage_stop(structdb_damage_log *log, structdb_stream *stream,
                                       structdb_code code, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Forgets the run, whose bytes were a frame after all. */
void structdb_damage_forget_run(structdb_damage_log *log);

#endif
