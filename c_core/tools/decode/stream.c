#include "tools/decode/stream.h"

#include <errno.h>
#include <inttypes.h>

#include "host/signals.h"
#include "library/base/fail.h"
#include "tools/decode/parallel.h"
#include "tools/decode/tally.h"

enum { PROGRESS_MS = 500, SHORT_FILE_BYTES = 1 << 20 };

typedef struct stream {
  const structdb_stream_options *options;
  structdb_parser *parser;
  structdb_source *source;
  structdb_filter *filter;
  structdb_printing *printing;
  structdb_tally *tally;
  uint64_t printed;
  int64_t shown_us;     /* when progress was last shown, or the run began */
  double paced_seconds; /* the time of the last frame that was paced */
  int64_t paced_us;     /* and when that was due; 0 before the first */
  GError *failure;      /* that ends the run */
  bool damaged;
  bool cannot_write;
} stream;

static const char *source_name(const stream *self) {
  return structdb_source_input(self->source)->link.name;
}

static bool check_message(const stream *self, const structdb_type *wanted, GError **error) {
  const structdb_type *type = NULL;
  for (size_t i = 0; (type = structdb_parser_message_at(self->parser, i, NULL)); i++)
    if (type == wanted)
      return true;
  if (self->options->protocols)
    return structdb_fail(error, "'%s' is not a message of %s", structdb_type_id(wanted),
                         self->options->protocols);
  return structdb_fail(error, "'%s' has no id; add an id= hint, or give --map",
                       structdb_type_id(wanted));
}

/* The type of every frame, if they have no header; else NULL. */
static const structdb_type *only_record(const structdb_stream_options *options) {
  return options->protocols || options->parser.id ? NULL : options->parser.type;
}

static bool prepare(stream *self, const structdb_db *db, GError **error) {
  const structdb_stream_options *options = self->options;
  structdb_error *failure =
      options->protocols
          ? structdb_parser_open(db, options->protocols, options->flags, &self->parser)
          : structdb_parser_create_with(db, &options->parser, options->flags, &self->parser);
  if (!structdb_succeeded(failure, error))
    return false;
  for (const structdb_type *const *type = options->printing.only; *type; type++)
    if (!check_message(self, *type, error))
      return false;
  if (options->passes_erased)
    structdb_parser_pass_erased(self->parser, options->erased);
  if (options->where &&
      !structdb_succeeded(structdb_filter_create(self->parser, options->where, &self->filter),
                          error)) {
    g_prefix_error(error, "--where: ");
    return false;
  }
  self->printing =
      structdb_printing_new(&options->printing, self->parser, only_record(options), error);
  return self->printing != NULL;
}

static void report_damage(void *pointer, const char *problem) {
  stream *self = pointer;
  g_autofree char *message = g_strdup_printf("%s: %s", source_name(self), problem);
  fflush(self->options->printing.out);
  self->options->report("error", message);
  self->damaged = true;
}

/* Waits until the frame is due. A time that steps back counts as no time at all. Returns false if a
 * signal or the deadline comes first. */
static bool pace(stream *self, const structdb_frame *frame) {
  double seconds = 0;
  if (!structdb_frame_time(frame, &seconds))
    return structdb_fail(&self->failure, "%s has no times, so --pace does not apply",
                         source_name(self));
  double step_seconds = self->paced_us ? seconds - self->paced_seconds : 0;
  self->paced_us = self->paced_us
                       ? self->paced_us + (int64_t)(CLAMP(step_seconds, 0, INT32_MAX) * 1e6 + 0.5)
                       : g_get_monotonic_time();
  /* Frames that are only a little out of order are not waited for twice. */
  self->paced_seconds = step_seconds < 0 && step_seconds > -1 ? self->paced_seconds : seconds;
  int64_t deadline_us = self->options->source.input.deadline_us;
  int64_t due_us = deadline_us ? MIN(deadline_us, self->paced_us) : self->paced_us;
  for (int64_t left_us;
       (left_us = due_us - g_get_monotonic_time()) > 0 && !structdb_signals_caught();) {
    fflush(NULL);
    structdb_signals_wait(-1, (int)MIN(left_us / 1000 + 1, INT_MAX));
  }
  return due_us == self->paced_us && !structdb_signals_caught();
}

static bool is_wanted(stream *self, const structdb_frame *frame) {
  const structdb_type *type = structdb_frame_type(frame);
  if (self->tally)
    structdb_tally_add(self->tally, type, structdb_frame_id(frame));
  return structdb_printing_wants(self->printing, type) &&
         (!self->filter || structdb_filter_holds(self->filter, frame));
}

/* Returns whether to go on. */
static bool print_frame(stream *self, const structdb_frame *frame) {
  g_autoptr(GError) failure = NULL;
  if (structdb_printing_add(self->printing, frame, &failure))
    return true;
  /* The stream keeps its own error, for whoever closes it to report. */
  self->cannot_write = failure->code == STRUCTDB_ERROR_IO || self->options->printing.split;
  if (self->options->printing.split)
    self->failure = g_steal_pointer(&failure);
  else if (!self->cannot_write)
    report_damage(self, failure->message);
  return !self->cannot_write;
}

static void show_progress(stream *self) {
  if (!self->options->progress ||
      g_get_monotonic_time() - self->shown_us < PROGRESS_MS * INT64_C(1000))
    return;
  self->shown_us = g_get_monotonic_time();
  g_autofree char *size = g_format_size(structdb_source_bytes(self->source));
  int percent = structdb_input_percent(structdb_source_input(self->source));
  g_autofree char *share = percent < 0 ? g_strdup("") : g_strdup_printf("%d%%, ", percent);
  g_autofree char *text =
      g_strdup_printf("%s%s read, %" PRIu64 " records written", share, size, self->printed);
  self->options->progress(text);
}

/* Stores the next frame to print, or some damage. Returns false at the end. */
static bool find_next(void *pointer, const structdb_frame **wanted, structdb_error **damage) {
  stream *self = pointer;
  while (self->printed < self->options->count) {
    const structdb_frame *frame = NULL;
    *damage = structdb_parser_next(self->parser, &frame);
    if (*damage)
      return true;
    if (!frame) {
      show_progress(self);
      if (structdb_parser_is_done(self->parser) || !structdb_source_feed(self->source))
        return false;
    } else if (self->options->paces && !pace(self, frame)) {
      return false;
    } else if (is_wanted(self, frame)) {
      self->printed++;
      *wanted = frame;
      return true;
    }
  }
  return false;
}

/* A live link's frames must show as they come, and a short file is done before threads would help.
 */
static bool is_worth_threads(const stream *self) {
  return structdb_source_bytes(self->source) > SHORT_FILE_BYTES && !self->options->paces &&
         !structdb_source_input(self->source)->link.is_live;
}

/* Returns true if it stops because several threads should print the rest. */
static bool print_on_this_thread(stream *self) {
  bool may_use_threads = structdb_parallel_width(&self->options->printing) > 1;
  while (!may_use_threads || !is_worth_threads(self)) {
    const structdb_frame *frame = NULL;
    structdb_error *damage = NULL;
    if (!find_next(self, &frame, &damage) || (frame && !print_frame(self, frame)))
      return false;
    if (damage)
      report_damage(self, structdb_error_message(damage));
    g_clear_pointer(&damage, structdb_error_free);
  }
  return true;
}

static void print_all(stream *self) {
  const structdb_printing_options *printing = &self->options->printing;
  flockfile(printing->out); /* once, which is much quicker than for each frame */
  bool wants_threads = print_on_this_thread(self);
  funlockfile(printing->out);
  if (wants_threads)
    self->cannot_write =
        !structdb_parallel_print(printing, self->parser, only_record(self->options),
                                 (structdb_frame_supply){self, find_next, report_damage});
}

static void conclude(stream *self) {
  const structdb_stream_options *options = self->options;
  const GError *cause = structdb_source_error(self->source);
  bool wanted_more = self->printed < options->count && !self->cannot_write;
  if (cause && (wanted_more || options->source.recording))
    report_damage(self, cause->message);
  if (wanted_more && options->source.input.deadline_us && options->count != UINT64_MAX &&
      !structdb_signals_caught()) {
    g_autofree char *problem = g_strdup_printf(
        "only %" PRIu64 " of %" PRIu64 " records came in time", self->printed, options->count);
    report_damage(self, problem);
  }
  if (!self->tally || self->cannot_write)
    return;
  g_autofree char *counts = structdb_tally_text(self->tally, self->parser, self->source);
  fflush(options->printing.out);
  options->report(NULL, counts);
}

static bool is_framed(const structdb_stream_options *options) {
  const structdb_parser_options *parser = &options->parser;
  return options->protocols || parser->id || parser->sync ||
         parser->framing != STRUCTDB_FRAMING_NONE;
}

static bool run(stream *self, const structdb_db *db, GError **error) {
  if (!prepare(self, db, error) ||
      !(self->source = structdb_source_open(&self->options->source, self->parser, error)))
    return false;
  structdb_signals_catch();
  if (is_framed(self->options))
    self->tally = structdb_tally_new();
  if (!structdb_printing_begin(self->printing, error))
    return false;
  print_all(self);
  /* With no damage, whoever closes the stream reports this. */
  if (self->cannot_write && self->damaged && errno != EPIPE)
    structdb_error_set(&self->failure, "cannot write standard output: %s", g_strerror(errno));
  if (self->failure)
    return structdb_fail(error, "%s", self->failure->message);
  conclude(self);
  return !self->damaged;
}

bool structdb_stream_decode(const structdb_db *db, const structdb_stream_options *options,
                            GError **error) {
  stream self = {.options = options, .shown_us = g_get_monotonic_time()};
  bool ok = run(&self, db, error);
  structdb_source_close(self.source);
  ok &= structdb_printing_end(self.printing, error);
  g_clear_pointer(&self.tally, structdb_tally_free);
  g_clear_error(&self.failure);
  structdb_filter_destroy(self.filter);
  structdb_parser_destroy(self.parser);
  return ok;
}
