#include "tools/monitor/answers.h"

#include "library/base/text.h"
#include "library/expression/expression.h"
#include "tools/monitor/series.h"
#include "tools/monitor/status.h"

#include <math.h>

enum { MOST_SERIES = 64, MOST_BUCKETS = 4096, MOST_VARIABLES = 32 };

typedef json_t *answerer(structdb_monitor_state *state, const json_t *question, GError **error);

static json_t *answer_about(structdb_monitor_state *state, G_GNUC_UNUSED const json_t *question,
                            G_GNUC_UNUSED GError **error) {
  const structdb_monitor_options *options = state->options;
  const char *path = options->source.input.link.path;
  g_autofree char *source =
      structdb_text_clean(path && strcmp(path, "-") != 0 ? path : "standard input", -1);
  g_autofree char *subject = structdb_text_clean(options->subject, -1);
  return json_pack("{si ss ss sb sb sO}", "revision", (int)state->revision_number, "subject",
                   subject, "source", source, "canSend", options->allows_send, "hasVariables",
                   options->variables.program != NULL, "messages", state->revision->messages);
}

static json_t *answer_status(structdb_monitor_state *state, const json_t *question,
                             G_GNUC_UNUSED GError **error) {
  return structdb_monitor_status(state, structdb_json_text(question, "message"));
}

/* Each is {"track", "path", "isVariable", "title"}. Returns how many there are. */
static size_t read_series(const structdb_monitor_state *state, const json_t *question,
                          structdb_series series[MOST_SERIES]) {
  const json_t *list = json_object_get(question, "series");
  size_t count = MIN(json_array_size(list), MOST_SERIES);
  for (size_t i = 0; i < count; i++) {
    const json_t *each = json_array_get(list, i);
    const structdb_archive *archive =
        json_is_true(json_object_get(each, "isVariable")) ? &state->samples : &state->messages;
    const char *track = structdb_json_text(each, "track");
    const char *path = structdb_json_text(each, "path");
    const char *title = structdb_json_text(each, "title");
    series[i] = (structdb_series){track ? g_hash_table_lookup(archive->tracks, track) : NULL,
                                  state->revision, path ? path : "", title ? title : ""};
  }
  return count;
}

static double number_of(const json_t *question, const char *key) {
  return json_number_value(json_object_get(question, key));
}

static json_t *answer_plots(structdb_monitor_state *state, const json_t *question, GError **error) {
  structdb_series series[MOST_SERIES];
  double from = number_of(question, "from");
  double to = number_of(question, "to");
  if (!(to - from > 1e-9 && isfinite(to - from))) {
    structdb_error_set(error, "the range of time is empty");
    return NULL;
  }
  json_t *lines = json_array();
  for (size_t i = 0, count = read_series(state, question, series); i < count; i++)
    json_array_append_new(lines, structdb_series_thin(series[i], from, to,
                                                      (size_t)CLAMP(number_of(question, "buckets"),
                                                                    1, MOST_BUCKETS)));
  return json_pack("{so}", "lines", lines);
}

static json_t *answer_cursor(structdb_monitor_state *state, const json_t *question,
                             G_GNUC_UNUSED GError **error) {
  structdb_series series[MOST_SERIES];
  json_t *values = json_array();
  for (size_t i = 0, count = read_series(state, question, series); i < count; i++)
    json_array_append_new(values, structdb_series_read(series[i], number_of(question, "time")));
  return json_pack("{so}", "values", values);
}

static json_t *answer_csv(structdb_monitor_state *state, const json_t *question, GError **error) {
  structdb_series series[MOST_SERIES];
  size_t count = read_series(state, question, series);
  g_autoptr(GString) csv = g_string_new(NULL);
  bool ok = structdb_series_write_csv(series, count, number_of(question, "from"),
                                      number_of(question, "to"), state->has_no_times, csv, error);
  return ok ? json_pack("{ss}", "csv", csv->str) : NULL;
}

/* Numbers come as text, so that none is rounded on the way. */
static bool send_message(const structdb_monitor_state *state, const json_t *question,
                         size_t *size_bytes, GError **error) {
  const structdb_revision *revision = state->revision;
  if (!revision->encoder)
    return structdb_fail(error, "nothing is sent without --allow-send");
  g_autoptr(json_t) frame = json_pack("{sO? sO?}", "type", json_object_get(question, "type"),
                                      "payload", json_object_get(question, "payload"));
  g_autofree char *text =
      json_dumps(revision->type ? json_object_get(frame, "payload") : frame, JSON_ENCODE_ANY);
  const void *bytes = NULL;
  if (number_of(question, "revision") != state->revision_number)
    return structdb_fail(error, "the database has just changed; check the form, and send again");
  if (!state->source)
    return structdb_fail(error, "the link is not open");
  if (!structdb_succeeded(
          structdb_encoder_encode(revision->encoder, text, strlen(text), &bytes, size_bytes),
          error))
    return false;
  if (structdb_encoder_can_id(revision->encoder, &(uint32_t){0}, &(bool){false}))
    return structdb_fail(error, "this link cannot carry a CAN frame's id");
  g_autoptr(GBytes) sent = g_bytes_new(bytes, *size_bytes);
  return structdb_link_send((structdb_link *)&structdb_source_input(state->source)->link, sent,
                            error);
}

static json_t *answer_send(structdb_monitor_state *state, const json_t *question, GError **error) {
  size_t size_bytes = 0;
  return send_message(state, question, &size_bytes, error)
             ? json_pack("{sI}", "size", (json_int_t)size_bytes)
             : NULL;
}

static json_t *answer_watch(structdb_monitor_state *state, const json_t *question, GError **error) {
  const char *text = structdb_json_text(question, "expression");
  if (!state->options->variables.program || !text || strlen(text) > STRUCTDB_MAX_EXPRESSION_BYTES)
    structdb_error_set(error, "variables need --elf, a live target, and an expression");
  else if (json_object_get(state->variables, text))
    return json_object();
  else if (json_object_size(state->variables) >= MOST_VARIABLES)
    structdb_error_set(error, "that is more than the limit of %d expressions", MOST_VARIABLES);
  else
    json_object_set_new(state->variables, text, json_pack("{s[]}", "rows"));
  return *error ? NULL : json_object();
}

static json_t *answer_unwatch(structdb_monitor_state *state, const json_t *question,
                              G_GNUC_UNUSED GError **error) {
  const char *text = structdb_json_text(question, "expression");
  if (text && json_object_del(state->variables, text) == 0)
    structdb_archive_remove(&state->samples, structdb_archive_track(&state->samples, text));
  return json_object();
}

char *structdb_monitor_answer(structdb_monitor_state *state, const char *name,
                              const json_t *question) {
  static const struct {
    const char *name;
    answerer *answer;
  } questions[] = {{"about", answer_about},   {"status", answer_status},  {"plots", answer_plots},
                   {"cursor", answer_cursor}, {"csv", answer_csv},        {"send", answer_send},
                   {"watch", answer_watch},   {"unwatch", answer_unwatch}};
  for (size_t i = 0; i < G_N_ELEMENTS(questions); i++) {
    if (strcmp(name, questions[i].name) != 0)
      continue;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&state->lock);
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) answer = questions[i].answer(state, question, &error);
    g_autofree char *problem =
        answer ? NULL
               : structdb_text_clean(error ? error->message : "the answer is no valid text", -1);
    answer = answer ? answer : json_pack("{ss}", "error", problem);
    return json_dumps(answer, JSON_COMPACT);
  }
  return NULL;
}
