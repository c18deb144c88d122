/* Works out checksums. */
#ifndef STRUCTDB_LIBRARY_PROTOCOL_CHECKSUM_H
#define STRUCTDB_LIBRARY_PROTOCOL_CHECKSUM_H

#include "library/decode/bits.h"
#include "library/model/protocol.h"

typedef struct structdb_checksum_plan {
  structdb_checksum spec;
  uint64_t start;
  uint64_t table[256];     /* of a CRC: what each byte leaves in the state */
  uint32_t slices[8][256]; /* the same once 0 to 7 zeros have followed, if it has at most 32 bits */
} structdb_checksum_plan;

void structdb_checksum_plan_init(structdb_checksum_plan *plan, const structdb_checksum *spec);

/* Gives the state after these bytes. */
uint64_t structdb_checksum_begin(const structdb_checksum_plan *plan, structdb_bytes bytes);
uint64_t structdb_checksum_add(const structdb_checksum_plan *plan, uint64_t state,
                               structdb_bytes bytes);
/* Gives the checksum of those bytes, and then of `extra`. */
uint64_t structdb_checksum_end(const structdb_checksum_plan *plan, uint64_t state,
                               structdb_optional_byte extra);

/* A CRC need not fill its bytes. */
static inline uint64_t structdb_checksum_width_bits(const structdb_checksum *spec) {
  return spec->kind == STRUCTDB_CHECKSUM_CRC ? spec->width_bits : structdb_checksum_bytes(spec) * 8;
}

/* Of a kind that keeps two running sums; else 0. */
static inline uint64_t structdb_checksum_modulus(structdb_checksum_kind kind) {
  return kind == STRUCTDB_CHECKSUM_FLETCHER8    ? 256
         : kind == STRUCTDB_CHECKSUM_FLETCHER16 ? 255
         : kind == STRUCTDB_CHECKSUM_ADLER32    ? 65521
                                                : 0;
}

#endif
