/* What libFuzzer calls. */
#ifndef STRUCTDB_TESTS_FUZZ_H
#define STRUCTDB_TESTS_FUZZ_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes);

static inline FILE *nowhere(void) {
  static FILE *stream;
  return stream = stream ? stream : fopen("/dev/null", "w");
}

#endif
