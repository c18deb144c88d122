/* A protocol, made ready to read frames by. It never changes once it is made. */
#ifndef STRUCTDB_LIBRARY_PROTOCOL_PLAN_H
#define STRUCTDB_LIBRARY_PROTOCOL_PLAN_H

#include "library/protocol/checksum.h"
#include "library/protocol/formula.h"
#include "library/protocol/header.h"

typedef struct structdb_message {
  const struct structdb_protocol_plan *protocol;
  structdb_listing listing;
  const char *name; /* its type's, or else that type's id */
  uint64_t sent_id; /* what the id expression gives for it */
  structdb_formula when;
  const struct structdb_message *next_of_id; /* that `when` may choose instead */
  structdb_decoder *decoder;
  bool borrows_decoder; /* from another protocol of the same stream */
  GString *json_start;  /* "type":"NAME","id":ID, */
  size_t fixed_bytes;   /* of every payload, or 0 if its data decide */
  size_t spare_bytes;   /* that may follow a payload's last value */
  size_t padding_bytes; /* that must follow it */
  bool fills_short, cuts_long;
  bool holds_header; /* it is decoded from the frame's first byte */
} structdb_message;

/* What only the options of a parser can ask for. */
typedef struct structdb_protocol_options {
  bool is_headless; /* the "header" is the one message, and is not shown apart */
  bool is_padded;   /* a flexible record takes its sizeof plus its elements */
  bool refuses_unknown_ids;
} structdb_protocol_options;

typedef struct structdb_protocol_plan {
  const char *name; /* NULL if options describe it */
  structdb_arena arena;
  structdb_protocol_options options;
  structdb_header_plan header;
  structdb_formula id, length, trailer, require;
  unsigned needed_facts;        /* 1 << fact, for each fact of a packet that an expression names */
  structdb_facts default_facts; /* that an encoder starts from */
  structdb_checksum_plan checksum;
  size_t checksum_bytes; /* its size, wherever it lies */
  size_t closing_bytes;  /* of the checksum after the payload, and of `end` */
  bool has_extras;       /* some message feeds one more byte to the checksum */
  structdb_bytes end;
  GHashTable *by_id;
  const structdb_message *by_small_id[512]; /* the same, sooner */
  GPtrArray *messages;                      /* in order of id */
  structdb_message *room;                   /* that they lie in, side by side */
  structdb_stuffing framing;
  bool allows_gaps;
  /* A protocol with `carries` takes one of two forms. If its frames have a length or a framing, it
   * has `carried` plans, and no messages. Else its header is only a prefix, and each plan that it
   * carries stands in its place, with it as the `carrier`. */
  GPtrArray *carried;
  struct structdb_protocol_plan *carrier;
} structdb_protocol_plan;

/* It borrows the database, but not `stored`. Versions of one protocol have the same messages, so it
 * borrows their decoders from `lender`, unless that is NULL. It leaves `carries` to its caller. */
structdb_protocol_plan *
structdb_protocol_plan_create(const structdb_db *db, const structdb_protocol *stored,
                              structdb_protocol_options options, unsigned flags,
                              const structdb_protocol_plan *lender, GError **error);
void structdb_protocol_plan_free(structdb_protocol_plan *protocol);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(structdb_protocol_plan, structdb_protocol_plan_free)

/* Whether CAN frames of more than one id may hold the message's type. */
bool structdb_message_has_many_can_ids(const structdb_message *message);

/* The first of the messages that have the id, or NULL. */
static inline const structdb_message *
structdb_protocol_find_message(const structdb_protocol_plan *protocol, int64_t id) {

  return (uint64_t)id < G_N_ELEMENTS(protocol->by_small_id)
             ? protocol->by_small_id[id]
             : g_hash_table_lookup(protocol->by_id, &id);
}

/* Whether its frames can be found in a stream of packets, and so may span several of them. */
static inline bool structdb_protocol_spans_packets(const structdb_protocol_plan *protocol) {
  return protocol->framing.kind || (protocol->header.sync_bits && !protocol->needed_facts);
}

#endif
