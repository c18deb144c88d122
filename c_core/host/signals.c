#include "host/signals.h"

#include <glib.h>
#include <poll.h>
#include <signal.h>

static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
static volatile sig_atomic_t caught;

static void on_signal(int number) {
  if (!caught)
    caught = number;
}

void structdb_signals_catch(void) {
  for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
    struct sigaction before;
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    /* A second Ctrl-C ends a job that is stuck in a write. A broken pipe signals at every write. */
    if (endings[i] != SIGPIPE)
      action.sa_flags |= (int)SA_RESETHAND;
    if (sigaction(endings[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
      sigaction(endings[i], &action, NULL);
  }
}

bool structdb_signals_caught(void) {
  return caught;
}

bool structdb_signals_wait(int descriptor, int patience_ms) {
  sigset_t held;
  sigset_t before;
  sigemptyset(&held);
  for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
    sigaddset(&held, endings[i]);
  /* Held until the wait begins, so that none slips in after the test. */
  sigprocmask(SIG_BLOCK, &held, &before);
  struct timespec patience = {patience_ms / 1000, patience_ms % 1000 * 1000000L};
  struct pollfd wanted = {.fd = descriptor, .events = POLLIN};
  bool is_ready = !caught && ppoll(&wanted, 1, patience_ms < 0 ? NULL : &patience, &before) > 0;
  sigprocmask(SIG_SETMASK, &before, NULL);
  return is_ready;
}

void structdb_signals_release(void) {
  if (!caught)
    return;
  signal(caught, SIG_DFL);
  raise(caught);
}
