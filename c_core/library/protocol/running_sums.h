/* The checksums of many long stretches of one stream, each in a time that hardly depends on its
 * length.
 *
 * After damage, any byte may seem to start a long frame. So the state of one running checksum is
 * kept at regular marks, and what lies between two marks follows from their states. */
#ifndef STRUCTDB_LIBRARY_PROTOCOL_RUNNING_SUMS_H
#define STRUCTDB_LIBRARY_PROTOCOL_RUNNING_SUMS_H

#include "library/protocol/checksum.h"

/* A shorter stretch is quicker to sum directly. */
enum { STRUCTDB_RUNNING_SUMS_LEAST_BYTES = 256 };

typedef struct structdb_running_sums structdb_running_sums;

structdb_running_sums *structdb_running_sums_new(const structdb_checksum_plan *plan);
void structdb_running_sums_free(structdb_running_sums *sums);

/* Gives what structdb_checksum_add does, for bytes that lie at that offset of the stream. */
uint64_t structdb_running_sums_add(structdb_running_sums *sums, uint64_t state,
                                   structdb_bytes bytes, uint64_t offset_bytes);

#endif
