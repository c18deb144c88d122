#include "tools/encode/outlet.h"

#include "host/serial.h"
#include <unistd.h>

bool structdb_outlet_open(structdb_outlet *outlet, const char *path, bool hex, GError **error) {
  if (!structdb_output_open(&outlet->output, path, error))
    return false;
  outlet->hex = hex;
  outlet->is_port = isatty(fileno(outlet->output.stream));
  if (hex || !structdb_serial_is_console(outlet->output.stream))
    return true;
  structdb_output_abandon(&outlet->output);
  return structdb_fail(error, "the output is bytes, and this is a terminal; give -o FILE or --hex");
}

void structdb_outlet_put(structdb_outlet *outlet, const void *bytes, size_t size_bytes) {
  FILE *stream = outlet->output.stream;
  if (outlet->hex) {
    for (size_t i = 0; i < size_bytes; i++)
      fprintf(stream, i ? " %02x" : "%02x", ((const uint8_t *)bytes)[i]);
    fputc('\n', stream);
  } else if (outlet->is_port) {
    structdb_serial_write(stream, bytes, size_bytes);
  } else {
    fwrite(bytes, 1, size_bytes, stream);
  }
}

bool structdb_outlet_close(structdb_outlet *outlet, bool is_whole, GError **error) {
  if (is_whole)
    return structdb_output_commit(&outlet->output, error);
  if (outlet->output.temporary)
    structdb_error_set(error, "%s was not written", outlet->output.path);
  structdb_output_abandon(&outlet->output);
  return false;
}
