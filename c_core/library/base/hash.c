#include "library/base/hash.h"

#include <inttypes.h>

char *structdb_content_hash(const char *bytes, size_t size_bytes) {
  XXH128_hash_t hash = XXH3_128bits(bytes, size_bytes);
  return g_strdup_printf("%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}
