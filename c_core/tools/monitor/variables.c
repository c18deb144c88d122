#include "tools/monitor/variables.h"

#include "library/base/text.h"
#include "tools/monitor/outline.h"
#include "tools/monitor/reload.h"
#include "tools/peek/expression.h"
#include "tools/peek/target.h"

#include <math.h>

enum { MOST_READINGS = 256, MOST_ITEMS = 500, NAP_US = 20000, RETRY_US = G_USEC_PER_SEC };

typedef struct sampler {
  structdb_monitor_state *state;
  structdb_revision *revision; /* whose database the target borrows */
  structdb_peek_target target;
  structdb_file_watch program;
  bool is_refused; /* trying again would only halt the target again, until a file changes */
} sampler;

static bool add_rows(structdb_look *look, const structdb_object *object, const char *path,
                     const char *name, unsigned depth, json_t *rows, GError **error) {
  const structdb_items *list = object->list;
  if (!list) {
    g_autoptr(GByteArray) bytes = g_byte_array_sized_new(1);
    structdb_value value;
    bool ok = structdb_object_fetch(look, object, bytes, &value, error);
    if (ok)
      structdb_add_value_rows(rows, &value, path, name, depth, 0);
    return ok;
  }
  json_array_append_new(rows,
                        json_pack("{ss ss si}", "path", path, "name", name, "depth", (int)depth));
  for (size_t i = 0; i < MIN(list->count, MOST_ITEMS); i++) {
    g_autofree char *own = list->names ? g_strdup(list->names[i]) : g_strdup_printf("[%zu]", i);
    g_autofree char *longer = g_strconcat(path, list->names && *path ? "." : "", own, NULL);
    if (!add_rows(look, &list->items[i], longer, own, depth + 1, rows, error))
      return false;
  }
  return true;
}

/* It fails only if no later read can work either. */
static json_t *read_expression(const sampler *self, const char *text, GError **error) {
  structdb_look look;
  structdb_peek_target_look(&self->target, &look);
  structdb_object object;
  json_t *rows = json_array();
  g_autoptr(GError) problem = NULL;
  if (structdb_peek_evaluate(&look, text, &object, &problem))
    add_rows(&look, &object, "", text, 0, rows, &problem);
  structdb_types_deinit(&look.types);
  g_autofree char *message = problem ? structdb_text_clean(problem->message, -1) : NULL;
  if (problem && problem->code == STRUCTDB_ERROR_IO)
    g_propagate_error(error, g_steal_pointer(&problem));
  return json_pack("{so ss*}", "rows", rows, "error", message);
}

/* It needs the lock. */
static void keep_sample(const sampler *self, const char *text, json_t *sample) {
  structdb_monitor_state *state = self->state;
  structdb_track *track = structdb_archive_track(&state->samples, text);
  structdb_reading readings[MOST_READINGS];
  for (size_t i = 0; i < MOST_READINGS; i++)
    readings[i] = (structdb_reading){NAN, ""};
  size_t index = 0;
  json_t *row = NULL;
  json_array_foreach(json_object_get(sample, "rows"), index, row) {
    const json_t *number = json_object_get(row, "number");
    const char *path = structdb_json_text(row, "path");
    guint place = track->paths->len;
    if (number && !g_ptr_array_find_with_equal_func(track->paths, path, g_str_equal, &place) &&
        place < MOST_READINGS)
      g_ptr_array_add(track->paths, g_strdup(path));
    if (place >= track->paths->len) {
      json_object_del(row, "number");
      continue;
    }
    readings[place].number = json_is_real(number) ? json_real_value(number) : NAN;
    g_strlcpy(readings[place].text, structdb_json_text(row, "text"), sizeof readings->text);
  }
  state->samples.now_us = g_get_monotonic_time();
  double now = structdb_state_now(state);
  structdb_archive_add(&state->samples, track, self->revision,
                       (structdb_entry){.time = now, .own_time = now}, readings,
                       track->paths->len * sizeof *readings);
  json_object_set(state->variables, text, sample);
}

static bool take_sample(const sampler *self, GError **error) {
  structdb_monitor_state *state = self->state;
  structdb_probe *probe = self->target.memory.probe;
  g_mutex_lock(&state->lock);
  g_autoptr(json_t) samples = json_deep_copy(state->variables);
  g_mutex_unlock(&state->lock);
  const char *text = NULL;
  json_t *sample = NULL;
  if (json_object_size(samples) && !structdb_probe_begin_sample(probe, error))
    return false;
  json_object_foreach(samples, text, sample) {
    json_object_set_new(samples, text, read_expression(self, text, error));
    if (*error)
      return false;
  }
  if (!structdb_probe_end_sample(probe, false, error))
    return false;
  g_mutex_lock(&state->lock);
  json_object_foreach(samples, text, sample) {
    if (json_object_get(state->variables, text))
      keep_sample(self, text, sample);
  }
  g_clear_pointer(&samples, json_decref); /* its parts are shared now */
  g_mutex_unlock(&state->lock);
  return true;
}

/* After a new database or a new ELF file, all is checked again. */
static void follow_files(sampler *self) {
  structdb_monitor_state *state = self->state;
  g_mutex_lock(&state->lock);
  structdb_revision *latest = structdb_revision_ref(state->revision);
  g_mutex_unlock(&state->lock);
  if (structdb_file_watch_fires(&self->program, state->options->variables.program) ||
      !self->revision || latest->db != self->revision->db) {
    structdb_peek_target_close(&self->target);
    self->is_refused = false;
  }
  g_clear_pointer(&self->revision, structdb_revision_unref);
  self->revision = latest;
}

/* Returns how long to wait before the next. */
static int64_t take_turn(sampler *self) {
  structdb_monitor_state *state = self->state;
  const structdb_peek_options *options = &state->options->variables;
  g_autoptr(GError) error = NULL;
  follow_files(self);
  if (self->is_refused)
    return NAP_US;
  bool is_open = self->target.linkage ||
                 structdb_peek_target_open(&self->target, self->revision->db, options, &error);
  if (!is_open || !take_sample(self, &error)) {
    self->is_refused = self->target.memory.probe && error->code != STRUCTDB_ERROR_IO;
    structdb_peek_target_close(&self->target);
  }
  g_mutex_lock(&state->lock);
  bool is_new = structdb_state_set_text(&state->variable_problem, error ? error->message : NULL);
  state->samples.breaks += error != NULL;
  g_mutex_unlock(&state->lock);
  if (error && is_new)
    state->options->report("warning", error->message);
  return error ? RETRY_US : (int64_t)(options->watch_seconds * G_USEC_PER_SEC);
}

void *structdb_sample_variables(void *state) {
  sampler self = {.state = state};
  structdb_file_watch_init(&self.program, self.state->options->variables.program);
  for (int64_t due_us = 0; !self.state->is_stopping;) {
    int64_t left_us = due_us - g_get_monotonic_time();
    if (left_us > 0) {
      g_usleep((gulong)MIN(left_us, NAP_US));
    } else {
      int64_t wait_us = take_turn(&self);
      due_us = g_get_monotonic_time() + wait_us;
    }
  }
  structdb_peek_target_close(&self.target);
  g_clear_pointer(&self.revision, structdb_revision_unref);
  return NULL;
}
