#include "tools/peek/peek.h"

#include "host/process.h"
#include "host/signals.h"
#include "tools/peek/sample.h"

typedef struct session {
  structdb_sampler sampler;
  GHashTable *told; /* the problems that have been reported, each only once */
  bool has_failed;
} session;

static void tell_problems(session *self) {
  enum { MOST_REMEMBERED = 1000 };
  GPtrArray *problems = self->sampler.problems;
  for (size_t i = 0; i < problems->len; i++) {
    if (g_hash_table_size(self->told) > MOST_REMEMBERED)
      g_hash_table_remove_all(self->told);
    if (g_hash_table_add(self->told, g_strdup(problems->pdata[i])))
      self->sampler.target->options->probe.report("error", problems->pdata[i]);
  }
  self->has_failed |= problems->len > 0;
  g_ptr_array_set_size(problems, 0);
}

/* The target runs again before anything is printed, since printing can block. */
static bool take_sample(session *self, int64_t since_start_us, bool is_last, GError **error) {
  const structdb_peek_options *options = self->sampler.target->options;
  char time[G_ASCII_DTOSTR_BUF_SIZE];
  g_ascii_formatd(time, sizeof time, "%.3f", (double)since_start_us / G_USEC_PER_SEC);
  g_autoptr(GString) text = g_string_new(NULL);
  structdb_probe *probe = self->sampler.target->memory.probe;
  if ((probe && !structdb_probe_begin_sample(probe, error)) ||
      !structdb_sample(&self->sampler, options->watch_seconds > 0 ? time : NULL, text, error))
    return false;
  bool ok = !probe || structdb_probe_end_sample(probe, is_last, error);
  fwrite(text->str, 1, text->len, options->out);
  ok &= fflush(options->out) == 0;
  tell_problems(self);
  return ok;
}

static bool take_samples(session *self, GError **error) {
  const structdb_peek_options *options = self->sampler.target->options;
  int64_t period_us = (int64_t)(options->watch_seconds * G_USEC_PER_SEC);
  int64_t start_us = g_get_monotonic_time();
  for (uint64_t taken = 0; taken < options->count && !structdb_signals_caught();) {
    bool is_last = taken + 1 == options->count || !period_us;
    if (!take_sample(self, taken++ ? g_get_monotonic_time() - start_us : 0, is_last, error))
      return false;
    if (is_last)
      break;
    /* A slow sample drops the ticks that it missed, so the target always gets time to run. */
    int64_t wait_us = period_us - (g_get_monotonic_time() - start_us) % period_us;
    structdb_signals_wait(-1, (int)(wait_us / 1000 + 1));
  }
  return !self->has_failed;
}

bool structdb_peek(const structdb_db *db, const structdb_peek_options *options, GError **error) {
  g_auto(structdb_peek_target) target = {0};
  if (!structdb_peek_target_open(&target, db, options, error))
    return false;
  if (!target.memory.dumped && !target.memory.probe)
    options->probe.report("note", "these are the initial values in the ELF file; --memory, --core, "
                                  "--gdb or --openocd gives the real ones");
  structdb_signals_catch();
  g_autoptr(GHashTable) told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GPtrArray) problems = structdb_words_new();
  g_autoptr(GArray) column_counts = g_array_new(FALSE, FALSE, sizeof(unsigned));
  return take_samples(&(session){{&target, problems, column_counts}, told, false}, error);
}
