#include "fuzz.h"
#include "host/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
  structdb_input input = {.bytes = g_byte_array_sized_new(1),
                          .text = g_string_new_len((const char *)data, (gssize)size_bytes),
                          .drained = true};
  for (size_t total_bytes = 0; total_bytes < 1 << 20; total_bytes += input.bytes->len)
    if (structdb_input_read(&input, 0) != STRUCTDB_INPUT_BYTES)
      break;
  structdb_input_close(&input);
  return 0;
}
