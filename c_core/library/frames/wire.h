/* A protocol, made ready to read frames by. It never changes once it is made. */
#ifndef STRUCTDB_LIBRARY_FRAMES_WIRE_H
#define STRUCTDB_LIBRARY_FRAMES_WIRE_H

#include "library/decode/decoder.h"
#include "library/frames/checksum.h"
#include "library/frames/formula.h"

typedef struct structdb_message {
  structdb_listing listing;
  uint64_t sent_id; /* what the id expression gives for it */
  structdb_decoder *decoder;
  bool borrows_decoder; /* from another protocol of the same stream */
  char *json_name;
  size_t fixed_bytes; /* of every payload, or 0 if its data decide */
  size_t spare_bytes; /* that may follow a payload's last value */
  bool holds_header;  /* it is decoded from the frame's first byte */
} structdb_message;

/* What only the options of a parser can ask for. */
typedef struct structdb_wire_quirks {
  bool is_headless; /* the "header" is the one message, and is not shown apart */
  bool is_padded;   /* a flexible record takes its sizeof plus its elements */
  bool refuses_unknown_ids;
} structdb_wire_quirks;

typedef struct structdb_wire {
  const char *name; /* NULL if options describe it */
  structdb_arena arena;
  structdb_wire_quirks quirks;
  structdb_decoder *header;
  size_t header_bytes;
  uint8_t *sync_mask, *sync_values; /* for each of the header's first `sync_bytes` */
  size_t sync_bytes;
  unsigned sync_bits;
  structdb_formula id, length, trailer;
  structdb_summer summer;
  size_t checksum_bytes;
  bool has_extras; /* some message feeds one more byte to the checksum */
  GHashTable *by_id;
  const structdb_message *by_small_id[512]; /* the same, sooner */
  GPtrArray *messages;                      /* in order of id */
  structdb_message *room;                   /* that they lie in, side by side */
  structdb_framing framing;
  bool fills_short, cuts_long, allows_gaps;
} structdb_wire;

/* It borrows the database, but not the protocol. */
structdb_wire *structdb_wire_create(const structdb_db *db, const structdb_protocol *protocol,
                                    structdb_wire_quirks quirks, unsigned flags, GError **error);
void structdb_wire_free(structdb_wire *wire);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(structdb_wire, structdb_wire_free)

/* One for each of the database's protocols that are named, joined by commas. The list owns them,
 * and they must be freed together. */
GPtrArray *structdb_wires_open(const structdb_db *db, const char *protocols, unsigned flags,
                               GError **error);

/* NULL if no type has that id. */
static inline const structdb_message *structdb_wire_message(const structdb_wire *wire, int64_t id) {
  if (!wire->id.expression)
    return wire->messages->pdata[0];
  return (uint64_t)id < G_N_ELEMENTS(wire->by_small_id) ? wire->by_small_id[id]
                                                        : g_hash_table_lookup(wire->by_id, &id);
}

static inline bool structdb_wire_may_start_with(const structdb_wire *wire, uint8_t byte) {
  return !wire->sync_bytes || (byte & wire->sync_mask[0]) == wire->sync_values[0];
}

/* The bytes between the start of a final open array and its record's sizeof. */
size_t structdb_tail_padding(const structdb_plan *plan);

/* The bytes of a header that come before any open array. */
size_t structdb_header_bytes(const structdb_plan *header);

#endif
