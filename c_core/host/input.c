#include "host/input.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

enum { READ_BYTES = 65536, MAX_LINE_BYTES = 1 << 27 };

static bool set_speed(struct termios *settings, uint64_t baud, GError **error) {
  /* cfsetspeed takes a plain number as well as a B constant, and small numbers could be either. */
  bool is_plausible = baud >= 50 && baud <= 4000000;
  if (!baud || (is_plausible && cfsetspeed(settings, (speed_t)baud) == 0))
    return true;
  return structdb_fail(error, "%" PRIu64 " is not a standard baud rate", baud);
}

/* A terminal's line discipline would change and swallow bytes, and echo them to the device. */
static bool make_raw(const structdb_input *input, uint64_t baud, GError **error) {
  struct termios settings;
  bool is_own_terminal = tcgetpgrp(input->descriptor) > 0;
  if (is_own_terminal || tcgetattr(input->descriptor, &settings) != 0)
    return !baud ||
           structdb_fail(error, "%s is not a serial device, so --baud does not apply", input->name);
  cfmakeraw(&settings);
  settings.c_cflag |= CLOCAL | CREAD;
  return set_speed(&settings, baud, error) &&
         (tcsetattr(input->descriptor, TCSANOW, &settings) == 0 ||
          structdb_fail(error, "cannot set up %s: %s", input->name, g_strerror(errno)));
}

bool structdb_input_open(structdb_input *input, const char *path, bool hex, uint64_t baud,
                         GError **error) {
  bool standard = !path || !strcmp(path, "-");
  *input = (structdb_input){.descriptor = standard ? STDIN_FILENO
                                                   : open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC),
                            .name = standard ? "standard input" : path};
  if (input->descriptor < 0)
    return structdb_fail(error, "cannot read %s: %s", path, g_strerror(errno));
  input->bytes = g_byte_array_sized_new(READ_BYTES);
  input->text = hex ? g_string_new(NULL) : NULL;
  return make_raw(input, baud, error);
}

void structdb_input_close(structdb_input *input) {
  if (input->descriptor > STDIN_FILENO)
    close(input->descriptor);
  if (input->text)
    g_string_free(input->text, TRUE);
  g_clear_pointer(&input->bytes, g_byte_array_unref);
  g_clear_error(&input->error);
}

/* Converts one line of the text, if a whole one is there. */
static bool convert_line(structdb_input *input) {
  GString *text = input->text;
  const char *line = text->str + input->text_start;
  size_t left = text->len - input->text_start;
  const char *end = memchr(line + input->text_searched, '\n', left - input->text_searched);
  input->text_searched = end ? 0 : left;
  if (!end && left > MAX_LINE_BYTES)
    structdb_error_set(&input->error, "line %u is beyond the limit of %d characters",
                       input->hex.line + 1, MAX_LINE_BYTES);
  bool is_last_line = input->drained && left;
  if (input->error || (!end && !is_last_line))
    return false;
  size_t length = end ? (size_t)(end - line) : left;
  input->text_start += MIN(length + 1, left);
  input->text_searched = 0;
  return structdb_hex_line(&input->hex, line, length, input->bytes, &input->error);
}

/* Returns false if nothing came within the patience. */
static bool read_more(structdb_input *input, int patience_ms) {
  if (input->flush && fflush(input->flush) != 0)
    input->drained = true;
  if (input->drained ||
      poll(&(struct pollfd){.fd = input->descriptor, .events = POLLIN}, 1, patience_ms) == 0)
    return input->drained;
  uint8_t chunk[READ_BYTES];
  ssize_t count = read(input->descriptor, chunk, sizeof chunk);
  if (count < 0 && (errno == EINTR || errno == EAGAIN))
    return true;
  /* A serial device that goes away gives EIO. On a file, that is a real error. */
  int cause = errno;
  if (count < 0 && !(cause == EIO && lseek(input->descriptor, 0, SEEK_CUR) < 0))
    structdb_error_set(&input->error, "%s", g_strerror(cause));
  input->drained = count <= 0;
  if (count > 0 && input->text) {
    g_string_erase(input->text, 0, (gssize)input->text_start);
    input->text_start = 0;
    g_string_append_len(input->text, (const char *)chunk, count);
  } else if (count > 0) {
    g_byte_array_append(input->bytes, chunk, (unsigned)count);
  }
  return true;
}

structdb_input_event structdb_input_read(structdb_input *input, int patience_ms) {
  g_byte_array_set_size(input->bytes, 0);
  while (!input->bytes->len) {
    if (input->text && convert_line(input))
      continue;
    if (input->drained && input->text)
      structdb_hex_end(&input->hex, &input->error);
    if (input->drained || input->error)
      return STRUCTDB_INPUT_END;
    if (!read_more(input, patience_ms))
      return STRUCTDB_INPUT_SILENCE;
  }
  return STRUCTDB_INPUT_BYTES;
}
