/* The kernel's own termios2 takes any speed as a number. The C library's termios cannot. */
#include "host/serial.h"

#include <asm/termbits.h>
#include <errno.h>
#include <inttypes.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { MAX_SPEED_ERROR_PERCENT = 3 };

struct structdb_serial {
  int descriptor;
  struct termios2 before;
};

/* Older drivers know the standard speeds only by their codes. */
static tcflag_t speed_code(uint64_t baud) {
  static const tcflag_t codes[][2] = {
      {300, B300},         {600, B600},         {1200, B1200},       {2400, B2400},
      {4800, B4800},       {9600, B9600},       {19200, B19200},     {38400, B38400},
      {57600, B57600},     {115200, B115200},   {230400, B230400},   {460800, B460800},
      {500000, B500000},   {921600, B921600},   {1000000, B1000000}, {1500000, B1500000},
      {2000000, B2000000}, {3000000, B3000000}, {4000000, B4000000}};
  for (size_t i = 0; i < G_N_ELEMENTS(codes); i++)
    if (codes[i][0] == baud)
      return codes[i][1];
  return BOTHER;
}

/* A terminal's line discipline would change and swallow bytes, and echo them to the device. */
static struct termios2 make_raw(struct termios2 state, const structdb_serial_settings *settings) {
  state.c_iflag &= ~(tcflag_t)(IGNBRK | BRKINT | PARMRK | ISTRIP | INLCR | IGNCR | ICRNL | IUCLC |
                               IXON | IXOFF | IXANY | INPCK | IGNPAR);
  state.c_oflag &= ~(tcflag_t)OPOST;
  state.c_lflag &= ~(tcflag_t)(ECHO | ECHONL | ICANON | ISIG | IEXTEN);
  state.c_cflag &= ~(tcflag_t)(CSIZE | PARENB | PARODD | CMSPAR | CSTOPB | CRTSCTS);
  state.c_cflag |= CS8 | CLOCAL | CREAD | (settings->two_stop_bits ? CSTOPB : 0) |
                   (settings->hardware_flow ? CRTSCTS : 0);
  if (settings->parity) {
    state.c_cflag |= PARENB | (settings->parity == STRUCTDB_PARITY_ODD ? PARODD : 0);
    state.c_iflag |= INPCK | PARMRK;
  }
  state.c_cc[VMIN] = 1;
  state.c_cc[VTIME] = 0;
  if (settings->baud) {
    state.c_cflag = (state.c_cflag & ~(tcflag_t)(CBAUD | CIBAUD)) | speed_code(settings->baud);
    state.c_ispeed = state.c_ospeed = (speed_t)settings->baud;
  }
  return state;
}

/* A driver takes the nearest speed that it has, without a word. */
static bool check_speed(int descriptor, const char *name, uint64_t baud, GError **error) {
  struct termios2 state;
  if (!baud || ioctl(descriptor, TCGETS2, &state) != 0)
    return true;
  uint64_t difference = MAX(state.c_ospeed, baud) - MIN(state.c_ospeed, baud);
  return difference * 100 <= baud * MAX_SPEED_ERROR_PERCENT ||
         structdb_fail(error, "%s cannot run at %" PRIu64 " baud; it took %u", name, baud,
                       state.c_ospeed);
}

bool structdb_serial_begin(int descriptor, const char *name,
                           const structdb_serial_settings *settings, structdb_serial **port,
                           GError **error) {
  structdb_serial found = {.descriptor = descriptor};
  bool is_own_terminal = tcgetpgrp(descriptor) > 0;
  if (is_own_terminal || ioctl(descriptor, TCGETS2, &found.before) != 0)
    return !settings->is_given || structdb_fail(error,
                                                "%s is not a serial device, so --baud, --parity, "
                                                "--flow and --stop-bits do not apply",
                                                name);
  *port = g_memdup2(&found, sizeof found);
  struct termios2 raw = make_raw(found.before, settings);
  /* What came under the old settings may have been changed by them. */
  if (ioctl(descriptor, TCFLSH, TCIFLUSH) != 0 || ioctl(descriptor, TCSETSF2, &raw) != 0)
    return structdb_fail(error, "cannot set up %s: %s", name, g_strerror(errno));
  return check_speed(descriptor, name, settings->baud, error);
}

void structdb_serial_end(structdb_serial *port) {
  if (port)
    ioctl(port->descriptor, TCSETS2, &port->before);
  g_free(port);
}

void structdb_serial_write(FILE *stream, const void *bytes, size_t size_bytes) {
  struct termios2 before;
  bool is_port = ioctl(fileno(stream), TCGETS2, &before) == 0;
  if (is_port) {
    struct termios2 plain = before;
    plain.c_oflag &= ~(tcflag_t)OPOST;
    ioctl(fileno(stream), TCSETSW2, &plain);
  }
  fwrite(bytes, 1, size_bytes, stream);
  fflush(stream);
  if (is_port)
    ioctl(fileno(stream), TCSETSW2, &before);
}

bool structdb_serial_is_console(FILE *stream) {
  return tcgetpgrp(fileno(stream)) >= 0;
}
