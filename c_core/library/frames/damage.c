#include "library/frames/damage.h"

#include "library/base/text.h"

#include <inttypes.h>

enum { MOST_UNKNOWN_IDS = 4096 };

void structdb_totals_note_unknown(structdb_totals *totals, int64_t id, size_t payload_bytes) {
  GArray *ids = totals->unknown_ids;
  totals->counts[STRUCTDB_COUNT_UNKNOWN_IDS]++;
  unsigned at = 0;
  for (unsigned end = ids->len; at < end;) {
    unsigned middle = (at + end) / 2;
    if (g_array_index(ids, structdb_unknown_id, middle).id < id)
      at = middle + 1;
    else
      end = middle;
  }
  if (at == ids->len || g_array_index(ids, structdb_unknown_id, at).id != id) {
    if (ids->len == MOST_UNKNOWN_IDS)
      return;
    g_array_insert_vals(ids, at, &(structdb_unknown_id){id, 0, payload_bytes, payload_bytes}, 1);
  }
  structdb_unknown_id *known = &g_array_index(ids, structdb_unknown_id, at);
  known->count++;
  known->least_bytes = MIN(known->least_bytes, payload_bytes);
  known->most_bytes = MAX(known->most_bytes, payload_bytes);
}

void structdb_damage_report(structdb_damage_log *log, const GError *cause, uint64_t offset_bytes) {
  structdb_error_set_as(
      &log->report, (structdb_code)cause->code, "at byte offset %" PRIu64 "%s%s: %s", offset_bytes,
      log->channel ? " of " : "", log->channel ? log->channel : "", cause->message);
}

void structdb_damage_report_skipped(structdb_damage_log *log, const GError *cause,
                                    uint64_t offset_bytes, uint64_t size_bytes) {
  log->totals->counts[STRUCTDB_COUNT_SKIPPED_BYTES] += size_bytes;
  g_autoptr(GError) skipped = g_error_copy(cause);
  g_prefix_error(&skipped, "skipped %" PRIu64 " byte%s: ", size_bytes,
                 structdb_text_plural(size_bytes));
  structdb_damage_report(log, skipped, offset_bytes);
}

void structdb_damage_skip(structdb_damage_log *log, structdb_stream *stream, size_t size_bytes,
                          GError *reason) {
  if (!log->run_bytes)
    log->run_offset = stream->offset_bytes;
  if (!log->run_reason)
    log->run_reason = g_steal_pointer(&reason);
  if (reason)
    g_error_free(reason);
  log->run_bytes += size_bytes;
  structdb_stream_consume(stream, size_bytes);
}

void structdb_damage_forget_run(structdb_damage_log *log) {
  g_clear_pointer(&log->run_reason, g_error_free);
  log->run_bytes = 0;
}

bool structdb_damage_end_run(structdb_damage_log *log) {
  if (log->run_bytes && !log->allows_gaps)
    structdb_damage_report_skipped(log, log->run_reason, log->run_offset, log->run_bytes);
  else
    log->totals->counts[STRUCTDB_COUNT_SKIPPED_BYTES] += log->run_bytes;
  structdb_damage_forget_run(log);
  return log->report != NULL;
}

structdb_progress structdb_damage_refuse(structdb_damage_log *log, structdb_stream *stream,
                                         size_t size_bytes, GError *reason) {
  structdb_damage_skip(log, stream, size_bytes, reason);
  structdb_damage_end_run(log);
  return STRUCTDB_LOOK_AGAIN;
}

structdb_progress structdb_damage_stop(structdb_damage_log *log, structdb_stream *stream,
                                       structdb_code code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *reason = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  structdb_damage_report(log, &(GError){.code = (int)code, .message = reason},
                         stream->offset_bytes);
  stream->is_closed = true;
  return STRUCTDB_LOOK_AGAIN;
}
