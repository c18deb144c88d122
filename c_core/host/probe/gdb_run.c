#include "host/probe/gdb_run.h"

#include "host/signals.h"

#include <unistd.h>

/* A server that is going to answer while its target runs does so at once. */
static const double brief_seconds = 0.3;

static bool reads_while_running(const structdb_gdb *self) {
  return self->has_non_stop || self->kind == STRUCTDB_GDB_OPENOCD;
}

/* An emulator's clocks and devices stop with it, so its firmware cannot notice a halt. */
bool structdb_gdb_can_watch(const structdb_gdb *gdb) {
  return !gdb->should_run || gdb->options->allows_halts || reads_while_running(gdb) ||
         gdb->kind == STRUCTDB_GDB_QEMU;
}

/* Takes a stop reply, or whatever else the server says. */
static const char *take_news(structdb_gdb *self, bool has_asked, GError **error) {
  const char *packet = structdb_gdb_link_next(&self->link, error);
  self->is_halted = packet && structdb_gdb_is_stop_reply(packet);
  if (self->is_halted && !(has_asked && structdb_gdb_stop_was_requested(self)))
    self->should_run = false;
  return packet;
}

static bool interrupt(structdb_gdb *self, GError **error) {
  structdb_connection *connection = &self->link.connection;
  structdb_connection_start_clock(connection);
  for (bool has_asked = false; !self->is_halted;) {
    if (!has_asked && !structdb_connection_has_news(connection)) {
      has_asked = true;
      if (!structdb_connection_put(connection, "\003", error))
        return false;
    }
    if (!take_news(self, has_asked, error))
      return false;
  }
  return true;
}

bool structdb_gdb_halt(structdb_gdb *gdb, GError **error) {
  bool needs_no_halt = gdb->is_non_stop || (gdb->kind == STRUCTDB_GDB_OPENOCD &&
                                            !(gdb->options->allows_halts && gdb->should_run));
  if (gdb->is_halted || needs_no_halt || !gdb->should_run)
    return true;
  if (!gdb->options->allows_halts && gdb->kind != STRUCTDB_GDB_QEMU)
    return structdb_connection_fail(
        &gdb->link.connection,
        "cannot read while its target runs; --allow-halt lets it halt for each sample", error);
  return interrupt(gdb, error);
}

static bool is_granted(structdb_gdb *self, const char *request) {
  return !g_strcmp0(structdb_gdb_link_ask(&self->link, request, NULL), "OK");
}

/* The program gets its signals as it would with no debugger, but for a fault or a request to stop.
 */
static void pass_signals(structdb_gdb *self) {
  enum { FIRST_HARMLESS = 13, LAST_SIGNAL = 151 };
  g_autoptr(GString) request = g_string_new("QPassSignals:1;3");
  for (unsigned signal = FIRST_HARMLESS; signal <= LAST_SIGNAL; signal++)
    if (signal != STRUCTDB_SIGNAL_STOP)
      g_string_append_printf(request, ";%x", signal);
  is_granted(self, request->str);
}

/* A target that stops by itself while it is watched stays so. */
static void notice_stop(structdb_gdb *self) {
  if (!self->link.has_unasked_stop || !self->is_non_stop)
    return;
  structdb_gdb_link_take_stops(&self->link);
  self->is_halted = true;
  self->should_run = false;
  self->options->report("warning",
                        "the target has stopped by itself, so its values no longer change");
}

/* After a plain `c`, gdbserver and pyOCD hear nothing until the target stops, not even that their
 * client has gone. */
static bool resume_non_stop(structdb_gdb *self) {
  if (self->kind == STRUCTDB_GDB_GDBSERVER)
    pass_signals(self);
  self->is_non_stop = is_granted(self, "QNonStop:1") && is_granted(self, "vCont;c");
  self->has_non_stop = self->is_non_stop;
  return self->is_non_stop;
}

bool structdb_gdb_resume(structdb_gdb *gdb, GError **error) {
  notice_stop(gdb);
  if (!gdb->is_halted || !gdb->should_run)
    return true;
  gdb->is_halted = false;
  bool will_halt_again = gdb->options->allows_halts && !gdb->has_left;
  return (gdb->has_non_stop && !will_halt_again && resume_non_stop(gdb)) ||
         structdb_gdb_link_tell(&gdb->link, "c", error);
}

bool structdb_gdb_pause(structdb_gdb *gdb, GError **error) {
  notice_stop(gdb);
  if (!gdb->is_non_stop || gdb->is_halted)
    return true;
  gdb->is_paused = is_granted(gdb, "vCont;t");
  if (!gdb->is_paused)
    return structdb_connection_fail(&gdb->link.connection, "cannot stop its target", error);
  if (!structdb_gdb_link_await_stop(&gdb->link, error))
    return false;
  structdb_gdb_link_take_stops(&gdb->link);
  return true;
}

void structdb_gdb_end_pause(structdb_gdb *gdb) {
  if (gdb->is_paused)
    is_granted(gdb, "vCont;c");
  gdb->is_paused = false;
}

/* Some servers hang up in place of an answer. */
static bool detach(structdb_gdb *self) {
  structdb_gdb_link_ask(&self->link, "D", NULL);
  return true;
}

/* `D` resumes the target on some servers and not on others, so it follows a `c`. A server that does
 * not listen while its target runs is of the first kind, and is halted once more to hear it. */
static bool resume_and_detach(structdb_gdb *self, GError **error) {
  structdb_connection *connection = &self->link.connection;
  if (!structdb_gdb_resume(self, error))
    return false;
  double limit_seconds = connection->limit_seconds;
  connection->limit_seconds = MIN(limit_seconds, brief_seconds);
  const char *answer =
      structdb_gdb_link_send(&self->link, "D", NULL) ? take_news(self, true, NULL) : NULL;
  connection->limit_seconds = limit_seconds;
  if (!answer && self->kind == STRUCTDB_GDB_OTHER)
    interrupt(self, NULL);
  return !self->is_halted || !self->should_run || detach(self);
}

static bool leave_running(structdb_gdb *self, GError **error) {
  bool can_resume_apart = self->has_non_stop && !self->is_non_stop;
  if ((can_resume_apart || self->kind == STRUCTDB_GDB_BLACK_MAGIC) && !interrupt(self, error))
    return false;
  if (!self->should_run)
    return true;
  if (can_resume_apart)
    self->is_halted = !resume_non_stop(self);
  /* gdbserver would end with its only program gone, so it keeps that. */
  if (self->is_non_stop)
    return self->kind == STRUCTDB_GDB_GDBSERVER || detach(self);
  /* Any byte halts a QEMU that is running, and it needs no `D`. */
  if (self->kind == STRUCTDB_GDB_QEMU)
    return structdb_gdb_resume(self, error);
  if (self->kind == STRUCTDB_GDB_BLACK_MAGIC || self->kind == STRUCTDB_GDB_GDBSERVER)
    return !self->is_halted || detach(self);
  return resume_and_detach(self, error);
}

static void hold_pyocd(const structdb_gdb *self) {
  bool can_wait = isatty(STDIN_FILENO) && isatty(STDERR_FILENO);
  self->options->report(
      "warning", can_wait ? "pyOCD 0.40 and later resumes the target when its last client leaves; "
                            "to keep it halted, join it with a debugger, and then press Enter"
                          : "pyOCD 0.40 and later resumes the target when its last client leaves; "
                            "to keep it halted, keep a debugger joined");
  if (can_wait)
    structdb_signals_wait(STDIN_FILENO, -1);
}

static void leave_halted(structdb_gdb *self) {
  bool has_own_reason = self->kind != STRUCTDB_GDB_QEMU && !structdb_gdb_stop_was_requested(self);
  g_autofree char *message =
      g_strdup_printf("the target is left halted: its server gave the signal %d, as for a "
                      "breakpoint or a fault; --resume lets it run",
                      self->link.stop_signal);
  if (self->options->resuming != STRUCTDB_RESUME_NEVER)
    self->options->report("note",
                          has_own_reason
                              ? message
                              : "the target is left halted, as it was found; --resume lets it run");
  if (self->kind == STRUCTDB_GDB_PYOCD)
    hold_pyocd(self);
  /* On these two `D` resumes nothing, and probe-rs ends if a client goes without it. */
  if (self->kind == STRUCTDB_GDB_OPENOCD || self->kind == STRUCTDB_GDB_PROBE_RS)
    detach(self);
}

bool structdb_gdb_leave(structdb_gdb *gdb, GError **error) {
  if (gdb->has_left || gdb->link.has_ended)
    return true;
  gdb->has_left = true;
  notice_stop(gdb);
  if (gdb->should_run && !leave_running(gdb, error))
    return false;
  if (!gdb->should_run && gdb->is_halted)
    leave_halted(gdb);
  return true;
}
