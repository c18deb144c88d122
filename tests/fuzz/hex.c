#include "fuzz.h"
#include "stream/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
  structdb_input input = {.bytes = g_byte_array_sized_new(1),
                          .text = g_string_new_len((const char *)data, (gssize)size_bytes),
                          .drained = true};
  structdb_input_skip(&input, 1 << 20);
  structdb_input_close(&input);
  return 0;
}
