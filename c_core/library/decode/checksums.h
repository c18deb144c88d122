/* The checksum= members of a record. Each covers the bytes before it of the struct that it is in.
 */
#ifndef STRUCTDB_LIBRARY_DECODE_CHECKSUMS_H
#define STRUCTDB_LIBRARY_DECODE_CHECKSUMS_H

#include "library/decode/walk.h"

/* Gets a checksum's member and its right value. Returns false to stop. */
typedef bool structdb_checksum_visitor(void *context, const structdb_value *member, uint64_t right);

/* Visits them in order, so one that the visitor writes counts in those after it. */
bool structdb_record_checksums_visit(const structdb_plan *plan, structdb_bytes record,
                                     structdb_checksum_visitor *visitor, void *context);

bool structdb_record_checksums_hold(const structdb_plan *plan, structdb_bytes record,
                                    GError **error);

/* What the member must hold, if it covers the bytes from `start_bits` up to itself. */
uint64_t structdb_member_checksum(const struct structdb_checksum_plan *plan,
                                  const structdb_value *member, uint64_t start_bits);

#endif
