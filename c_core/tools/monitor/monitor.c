#include "tools/monitor/monitor.h"

#include "host/signals.h"
#include "tools/monitor/http.h"
#include "tools/monitor/reader.h"
#include "tools/monitor/variables.h"

#include <signal.h>

enum { SAMPLES_BYTES = 16 << 20 };

static void announce(const structdb_monitor_options *options, const char *address) {
  puts(address);
  fflush(stdout);
  char *words[] = {"xdg-open", (char *)address, NULL};
  GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
  bool has_opened =
      options->opens_browser && g_spawn_async(NULL, words, NULL, flags, NULL, NULL, NULL, NULL);
  options->report("note", has_opened ? "the page is at that address; Ctrl-C ends it"
                                     : "open that address in a browser; Ctrl-C ends it");
}

static bool serve(structdb_monitor_state *state, structdb_link_reader *reader, GError **error) {
  const structdb_monitor_options *options = state->options;
  if (options->variables.program && state->link_state == STRUCTDB_LINK_LOADING)
    return structdb_fail(
        error, "a capture is of another time than a live target, so --elf needs a live source");
  structdb_http *http = structdb_http_start(state, error);
  if (!http)
    return false;
  signal(SIGPIPE, SIG_IGN);
  structdb_signals_catch();
  announce(options, structdb_http_address(http));
  GThread *sampler =
      options->variables.program ? g_thread_new("sampler", structdb_sample_variables, state) : NULL;
  structdb_link_reader_run(reader);
  structdb_http_stop(http);
  state->is_stopping = true;
  if (sampler)
    g_thread_join(sampler);
  return true;
}

bool structdb_monitor(const structdb_monitor_options *options, GError **error) {
  structdb_monitor_state state = {.options = options,
                                  .revision = structdb_revision_load(options, error)};
  if (!state.revision)
    return false;
  g_mutex_init(&state.lock);
  structdb_archive_init(&state.messages, 0);
  structdb_archive_init(&state.samples, SAMPLES_BYTES);
  state.unknown_ids = json_object();
  state.notices = json_array();
  state.variables = json_object();
  structdb_link_reader reader;
  bool ok = structdb_link_reader_begin(&reader, &state, error) && serve(&state, &reader, error);
  structdb_link_reader_end(&reader);
  structdb_archive_deinit(&state.messages);
  structdb_archive_deinit(&state.samples);
  structdb_revision_unref(state.revision);
  json_decref(state.unknown_ids);
  json_decref(state.notices);
  json_decref(state.variables);
  g_free(state.link_problem);
  g_free(state.damage);
  g_free(state.variable_problem);
  g_mutex_clear(&state.lock);
  return ok;
}
