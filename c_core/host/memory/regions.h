/* Stretches of a target's memory whose bytes are known. */
#ifndef STRUCTDB_HOST_MEMORY_REGIONS_H
#define STRUCTDB_HOST_MEMORY_REGIONS_H

#include "library/base/fail.h"
#include <stdint.h>

typedef struct structdb_region {
  uint64_t address, size_bytes;
  GBytes *bytes; /* NULL for zeros */
} structdb_region;

/* An array of structdb_region that owns their bytes. */
GArray *structdb_regions_new(void);
/* Takes `bytes`. Fails if it says something else of an address that is there already. */
bool structdb_regions_add(GArray *regions, structdb_region region, GError **error);
/* Copies as much from the start of the range as one region holds, and returns how much that is. */
size_t structdb_regions_read(const GArray *regions, uint64_t address, uint8_t *into,
                             size_t size_bytes);
/* As in "0x20000000 to 0x2000ffff". The caller frees the text. */
char *structdb_regions_text(const GArray *regions);

#endif
