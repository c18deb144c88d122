#include "tools/monitor/reader.h"

#include "host/signals.h"

#include <fcntl.h>
#include <unistd.h>

enum { WAIT_MS = 50, RETRY_MS = 250, CONNECT_MS = 1000, MOST_SWITCH_US = 500000 };

/* A live link's oldest frames are forgotten beyond the first. */
static const size_t live_bytes = (size_t)64 << 20;
static const size_t capture_bytes = (size_t)2 << 30;

static bool is_standard_input(const char *path) {
  return !path || !strcmp(path, "-");
}

static bool is_capture(const structdb_monitor_state *state) {
  return state->link_state >= STRUCTDB_LINK_LOADING;
}

static void set_link_state(const structdb_link_reader *self, structdb_link_state link_state,
                           const char *problem) {
  structdb_monitor_state *state = self->state;
  g_mutex_lock(&state->lock);
  state->link_state = link_state;
  bool is_new = structdb_state_set_text(&state->link_problem, problem);
  g_mutex_unlock(&state->lock);
  if (problem && is_new)
    state->options->report("warning", problem);
}

static bool open_source(structdb_link_reader *self, GError **error) {
  structdb_monitor_state *state = self->state;
  structdb_source *source = structdb_source_open(&self->source, state->revision->parser, error);
  if (!source)
    return false;
  bool is_live = structdb_source_input(source)->link.is_live;
  g_mutex_lock(&state->lock);
  state->source = source;
  state->messages.most_bytes = is_live ? live_bytes : capture_bytes;
  state->heard_us = g_get_monotonic_time();
  g_mutex_unlock(&state->lock);
  self->start_bytes = 0;
  set_link_state(self, is_live ? STRUCTDB_LINK_OPEN : STRUCTDB_LINK_LOADING, NULL);
  return true;
}

/* Takes `next`. It needs the lock. */
static void replace_revision(structdb_link_reader *self, structdb_revision *next,
                             bool with_source) {
  structdb_monitor_state *state = self->state;
  structdb_intake_carry_counts(&self->intake, with_source);
  state->revision_number += next->db != state->revision->db;
  structdb_revision_unref(state->revision);
  state->revision = next;
}

static void close_source(structdb_link_reader *self) {
  structdb_monitor_state *state = self->state;
  structdb_revision *fresh = structdb_revision_renew(state->revision, state->options);
  g_mutex_lock(&state->lock);
  structdb_source *source = g_steal_pointer(&state->source);

  state->messages.breaks++;
  if (fresh)
    replace_revision(self, fresh, true);

  g_mutex_unlock(&state->lock);

  structdb_source_close(source);
}

static void conclude(structdb_link_reader *self) {
  structdb_monitor_state *state = self->state;
  const GError *cause = structdb_source_error(state->source);
  bool has_lost_step = !structdb_source_has_ended(state->source);
  g_autofree char *problem = g_strdup(cause           ? cause->message
                                      : has_lost_step ? state->damage
                                                      : NULL);
  structdb_link_state next = is_capture(state) ? STRUCTDB_LINK_LOADED
                             : is_standard_input(self->source.input.link.path)
                                 ? STRUCTDB_LINK_ENDED
                                 : STRUCTDB_LINK_CLOSED;
  close_source(self);
  set_link_state(self, next, problem);
}

static void read_some(structdb_link_reader *self) {
  structdb_monitor_state *state = self->state;
  uint64_t earlier_bytes = structdb_source_bytes(state->source);
  structdb_source_feed(state->source);
  g_mutex_lock(&state->lock);
  structdb_intake_drain(&self->intake);
  if (structdb_source_bytes(state->source) != earlier_bytes)
    state->heard_us = state->messages.now_us;
  state->percent = structdb_input_percent(structdb_source_input(state->source));
  g_mutex_unlock(&state->lock);
  if (structdb_parser_is_done(state->revision->parser))
    conclude(self);
}

/* A new parser must start where a record does. One that searches for frames can start anywhere, at
 * the cost of a frame. */
static bool can_switch(const structdb_link_reader *self) {
  const structdb_monitor_state *state = self->state;
  if (!state->source || structdb_source_input(state->source)->link.is_datagrams)
    return true;
  int64_t now_us = g_get_monotonic_time();
  bool is_between_frames =
      structdb_source_bytes(state->source) - self->start_bytes == self->intake.end_bytes;
  return is_between_frames || now_us - state->heard_us > MOST_SWITCH_US ||
         (!state->revision->type && now_us - self->next_since_us > MOST_SWITCH_US);
}

static void switch_on_link(structdb_link_reader *self) {
  structdb_monitor_state *state = self->state;
  g_mutex_lock(&state->lock);
  replace_revision(self, g_steal_pointer(&self->next), false);
  if (state->source) {
    structdb_source_set_parser(state->source, state->revision->parser);
    self->start_bytes = structdb_source_bytes(state->source);
  }
  g_mutex_unlock(&state->lock);
}

static void read_capture_again(structdb_link_reader *self) {
  structdb_monitor_state *state = self->state;
  if (state->source)
    close_source(self);
  g_mutex_lock(&state->lock);
  replace_revision(self, g_steal_pointer(&self->next), true);
  structdb_archive_deinit(&state->messages);
  structdb_archive_init(&state->messages, capture_bytes);
  structdb_intake_deinit(&self->intake);
  structdb_intake_init(&self->intake, state);
  memset(state->counts, 0, sizeof state->counts);
  json_object_clear(state->unknown_ids);
  structdb_state_set_text(&state->damage, NULL);
  state->link_state = STRUCTDB_LINK_LOADING;
  state->latest_us = 0;
  state->has_no_times = false;
  g_mutex_unlock(&state->lock);
  g_autoptr(GError) error = NULL;
  if (is_standard_input(self->source.input.link.path))
    lseek(STDIN_FILENO, 0, SEEK_SET);
  if (!open_source(self, &error))
    set_link_state(self, STRUCTDB_LINK_LOADED, error->message);
}

static void follow_database(structdb_link_reader *self) {
  if (!self->next && structdb_file_watch_fires(&self->database, self->state->options->database)) {
    self->next = structdb_reload(self->state);
    self->next_since_us = g_get_monotonic_time();
  }
  if (self->next && is_capture(self->state))
    read_capture_again(self);
  else if (self->next && can_switch(self))
    switch_on_link(self);
}

static void try_again(structdb_link_reader *self) {
  structdb_link_state link_state = self->state->link_state;
  bool may_come = link_state == STRUCTDB_LINK_WAITING || link_state == STRUCTDB_LINK_CLOSED;
  g_autoptr(GError) error = NULL;
  structdb_signals_wait(-1, may_come ? RETRY_MS : WAIT_MS);
  if (may_come && !structdb_signals_caught() && !open_source(self, &error))
    set_link_state(self, link_state, error->message);
}

bool structdb_link_reader_begin(structdb_link_reader *reader, structdb_monitor_state *state,
                                GError **error) {
  *reader =
      (structdb_link_reader){.state = state, .source = state->options->source, .held_fifo = -1};
  structdb_link_options *link = &reader->source.input.link;
  reader->source.most_wait_ms = WAIT_MS;
  reader->source.lasting_recording = &reader->recording;
  link->socket.patience_ms = CONNECT_MS;
  link->sends = state->options->allows_send;
  link->socket.role = link->sends ? STRUCTDB_UDP_EITHER : STRUCTDB_UDP_LISTEN;
  structdb_intake_init(&reader->intake, state);
  structdb_file_watch_init(&reader->database, state->options->database);
  /* With a writer of our own, opening a FIFO never waits, and it stays open between its other
   * writers. */
  struct stat status = {0};
  bool exists = is_standard_input(link->path) || stat(link->path, &status) == 0;
  if (exists && !is_standard_input(link->path) && S_ISFIFO(status.st_mode))
    reader->held_fifo = open(link->path, O_RDWR | O_CLOEXEC);
  g_autoptr(GError) problem = NULL;
  if (open_source(reader, &problem))
    return true;
  if (exists || !(g_str_has_prefix(link->path, "/dev/") ||
                  (g_str_has_prefix(link->path, "tcp://") && strstr(problem->message, "connect"))))
    return structdb_fail(error, "%s", problem->message);
  set_link_state(reader, STRUCTDB_LINK_WAITING, problem->message);
  return true;
}

void structdb_link_reader_run(structdb_link_reader *reader) {
  int64_t deadline_us = reader->source.input.deadline_us;
  while (!structdb_signals_caught() && !(deadline_us && g_get_monotonic_time() >= deadline_us)) {
    follow_database(reader);
    if (reader->state->source)
      read_some(reader);
    else
      try_again(reader);
  }
}

void structdb_link_reader_end(structdb_link_reader *reader) {
  g_clear_pointer(&reader->state->source, structdb_source_close);
  g_clear_pointer(&reader->recording, structdb_recording_close);
  g_clear_pointer(&reader->next, structdb_revision_unref);
  structdb_intake_deinit(&reader->intake);
  if (reader->held_fifo >= 0)
    close(reader->held_fifo);
}
