/* A running 64-bit hash that is the same on every host. Fingerprints depend on it. */
#ifndef STRUCTDB_LIBRARY_BASE_HASH_H
#define STRUCTDB_LIBRARY_BASE_HASH_H

#include <glib.h>
#include <stdint.h>
#include <string.h>
#include <xxhash.h>

G_BEGIN_DECLS

/* A 128-bit hash in hexadecimal. The caller frees it. */
char *structdb_content_hash(const char *bytes, size_t size_bytes);

static inline uint64_t structdb_hash_number(uint64_t hash, uint64_t number) {
  uint64_t pair[2] = {GUINT64_TO_LE(hash), GUINT64_TO_LE(number)};
  return XXH3_64bits(pair, sizeof pair);
}

static inline uint64_t structdb_hash_text(uint64_t hash, const char *text) {
  return structdb_hash_number(hash, text ? XXH3_64bits(text, strlen(text)) : 0);
}

G_END_DECLS
#endif
