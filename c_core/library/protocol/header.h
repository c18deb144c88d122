/* A protocol's header, made ready to read: its sync values, and the members that have a job. */
#ifndef STRUCTDB_LIBRARY_PROTOCOL_HEADER_H
#define STRUCTDB_LIBRARY_PROTOCOL_HEADER_H

#include "library/decode/decoder.h"
#include "library/model/protocol_keys.h"
#include "library/packets/time.h"

/* A member, and the values of which it must hold one. */
typedef struct structdb_sync {
  structdb_bit_range field;
  uint64_t *values;
  size_t value_count;
} structdb_sync;

typedef struct structdb_default {
  structdb_bit_range field;
  uint64_t value;
} structdb_default;

typedef struct structdb_header_plan {
  structdb_decoder *decoder; /* of a struct with no members, if the protocol has no header */
  size_t size_bytes;
  structdb_sync *syncs;
  size_t sync_count;
  /* For each of the first `sync_bytes`, the bits that are the same in every frame. */
  uint8_t *sync_mask, *sync_values;
  size_t sync_bytes;
  unsigned sync_bits;    /* how unlikely it is that other bytes have the sync values */
  bool has_sync_choices; /* some member may hold several values */
  structdb_default *defaults;
  size_t default_count;
  structdb_bit_range checksum, counter; /* with no width if the protocol has no such member */
  structdb_decoder *clock; /* reads the time, scaled even if the other values are raw; or NULL */
  structdb_path time;
} structdb_header_plan;

/* Its parts live in `arena`. Call structdb_header_plan_deinit even if this fails. */
bool structdb_header_plan_init(structdb_header_plan *header, const structdb_db *db,
                               const structdb_protocol *stored, unsigned flags,
                               structdb_arena *arena, GError **error);
void structdb_header_plan_deinit(structdb_header_plan *header);

/* The bytes of a record that come before any open array. */
size_t structdb_header_bytes(const structdb_plan *header);
/* For a header that has a `clock`. */
structdb_time structdb_header_time(const structdb_header_plan *header, structdb_bytes bytes);
/* Whether each sync member that the bytes hold whole has one of its values. */
bool structdb_header_has_choices(const structdb_header_plan *header, structdb_bytes bytes);

/* Whether the bytes, as far as they go, have the sync values. */
static inline bool structdb_header_has_sync(const structdb_header_plan *header,
                                            structdb_bytes bytes) {
  for (size_t i = 0; i < MIN(header->sync_bytes, bytes.size_bytes); i++)
    if ((bytes.data[i] & header->sync_mask[i]) != header->sync_values[i])
      return false;
  return !header->has_sync_choices || structdb_header_has_choices(header, bytes);
}

#endif
