/* Works out checksums. */
#ifndef STRUCTDB_LIBRARY_FRAMES_CHECKSUM_H
#define STRUCTDB_LIBRARY_FRAMES_CHECKSUM_H

#include "library/decode/bits.h"
#include "library/model/protocol.h"

typedef struct structdb_summer {
  structdb_checksum spec;
  uint64_t start;
  uint64_t table[256]; /* of a CRC */
} structdb_summer;

void structdb_summer_init(structdb_summer *summer, const structdb_checksum *spec);

/* A state begins as summer->start, takes bytes in any pieces, and ends as the checksum. */
uint64_t structdb_summer_add(const structdb_summer *summer, uint64_t state, structdb_bytes bytes);
uint64_t structdb_summer_end(const structdb_summer *summer, uint64_t state);

#endif
