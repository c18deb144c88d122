#include "host/input.h"

#include "host/signals.h"
#include "host/socket.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_BYTES = 65536, MAX_LINE_BYTES = 1 << 27 };

/* A serial port would make a plain open wait for its carrier. A FIFO must wait for its writer. */
static int open_path(const char *path, GError **error) {
  struct stat status;
  bool is_device = stat(path, &status) == 0 && S_ISCHR(status.st_mode);
  int descriptor = open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC | (is_device ? O_NONBLOCK : 0));
  if (descriptor < 0)
    structdb_error_set(error, "cannot read %s: %s", path, g_strerror(errno));
  return descriptor;
}

bool structdb_input_open(structdb_input *input, const char *path, bool hex,
                         const structdb_serial_settings *serial, GError **error) {
  bool standard = !path || !strcmp(path, "-");
  *input = (structdb_input){.descriptor = STDIN_FILENO, .name = standard ? "standard input" : path};
  if (!standard)
    input->descriptor = structdb_socket_is_address(path) ? structdb_socket_open(path, error)
                                                         : open_path(path, error);
  if (input->descriptor < 0)
    return false;
  struct stat status;
  input->is_live = fstat(input->descriptor, &status) != 0 || !S_ISREG(status.st_mode);
  input->is_datagrams = !standard && g_str_has_prefix(path, "udp://");
  input->bytes = g_byte_array_sized_new(READ_BYTES);
  input->text = hex ? g_string_new(NULL) : NULL;
  return structdb_serial_begin(input->descriptor, input->name, serial, &input->port, error);
}

int structdb_input_percent(const structdb_input *input) {
  struct stat status;
  if (input->is_live || fstat(input->descriptor, &status) != 0 || !status.st_size)
    return -1;
  return (int)(100.0 * (double)lseek(input->descriptor, 0, SEEK_CUR) / (double)status.st_size);
}

void structdb_input_close(structdb_input *input) {
  g_clear_pointer(&input->port, structdb_serial_end);
  if (input->descriptor > STDIN_FILENO)
    close(input->descriptor);
  if (input->text)
    g_string_free(input->text, TRUE);
  g_clear_pointer(&input->bytes, g_byte_array_unref);
  structdb_hex_deinit(&input->hex);
  g_clear_error(&input->error);
}

static const char *find_line_end(const char *at, const char *end) {
  while (at < end && *at != '\n' && *at != '\r')
    at++;
  return at < end ? at : NULL;
}

/* Converts one line of the text, if a whole one is there. */
static bool convert_line(structdb_input *input) {
  GString *text = input->text;
  const char *line = text->str + input->text_start;
  size_t left = text->len - input->text_start;
  const char *end = find_line_end(line + input->text_searched, line + left);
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
  bool is_rest_of_crlf = input->after_return && !length && end && *end == '\n';
  input->after_return = end && *end == '\r';
  return is_rest_of_crlf ||
         structdb_hex_line(&input->hex, line, length, input->bytes, &input->error);
}

/* Returns false if nothing came within the patience. */
static bool read_more(structdb_input *input, int patience_ms) {
  if (input->flushes_output && input->is_live && fflush(NULL) != 0)
    input->drained = true;
  if (input->drained || !structdb_signals_wait(input->descriptor, patience_ms))
    return input->drained;
  size_t earlier_bytes = input->bytes->len;
  uint8_t *chunk = g_byte_array_set_size(input->bytes, (unsigned)earlier_bytes + READ_BYTES)->data +
                   earlier_bytes;
  ssize_t count = read(input->descriptor, chunk, READ_BYTES);
  int cause = errno;
  g_byte_array_set_size(input->bytes,
                        (unsigned)(earlier_bytes + (input->text ? 0 : MAX(count, 0))));
  bool is_empty_datagram = !count && input->is_datagrams;
  if (is_empty_datagram || (count < 0 && (cause == EINTR || cause == EAGAIN)))
    return true;
  /* A serial device that goes away gives EIO. On a file, that is a real error. */
  if (count < 0 && !(cause == EIO && lseek(input->descriptor, 0, SEEK_CUR) < 0))
    structdb_error_set(&input->error, "%s", g_strerror(cause));
  input->drained = count <= 0;
  if (count > 0 && input->text) {
    g_string_erase(input->text, 0, (gssize)input->text_start);
    input->text_start = 0;
    g_string_append_len(input->text, (const char *)chunk, count);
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
