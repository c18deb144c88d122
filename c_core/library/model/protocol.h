/* A protocol and the constants behind it, as a database stores them. docs/protocols.md says what
 * each part means. Expressions have every constant replaced by its value. */
#ifndef STRUCTDB_LIBRARY_MODEL_PROTOCOL_H
#define STRUCTDB_LIBRARY_MODEL_PROTOCOL_H

#include "library/model/model.h"
#include "structdb/frames.h"

G_BEGIN_DECLS

typedef enum structdb_checksum_kind {
  STRUCTDB_CHECKSUM_NONE,
  STRUCTDB_CHECKSUM_SUM8,
  STRUCTDB_CHECKSUM_XOR8,
  STRUCTDB_CHECKSUM_FLETCHER8,
  STRUCTDB_CHECKSUM_CRC,
  STRUCTDB_CHECKSUM_COUNT
} structdb_checksum_kind;

typedef struct structdb_checksum {
  structdb_checksum_kind kind;
  const char *name;                        /* a CRC's in the catalogue, or NULL */
  uint64_t width_bits, poly, init, xorout; /* of a CRC, as the catalogue gives them */
  bool reflect;
  uint64_t from_bytes;
  bool big_endian;
} structdb_checksum;

typedef struct structdb_sync {
  const char *member;
  uint64_t value;
} structdb_sync;

typedef struct structdb_listing {
  const structdb_type *type;
  uint64_t id;
  bool has_extra;
  uint8_t extra;
  size_t least_bytes; /* that an encoder sends of a payload that ends in zeros; 0 for all of it */
} structdb_listing;

typedef enum structdb_holding {
  STRUCTDB_HOLDING_BY_TYPE,
  STRUCTDB_HOLDING_ALWAYS,
  STRUCTDB_HOLDING_NEVER,
  STRUCTDB_HOLDING_COUNT
} structdb_holding;

typedef struct structdb_protocol {
  const char *name;
  const structdb_type *header;
  structdb_sync *syncs;
  size_t sync_count;
  structdb_framing framing;
  const char *id, *length, *trailer; /* expressions, or NULL */
  structdb_checksum checksum;
  bool lists_messages; /* or else they are the types with an id= hint */
  structdb_listing *messages;
  size_t message_count;
  structdb_holding holding;
  bool fills_short, cuts_long, allows_gaps;
} structdb_protocol;

/* What the compiler made of an expression in structdb.yaml: a number, or else its expansion. */
typedef struct structdb_constant {
  const char *name;
  const char *value;
} structdb_constant;

/* The words of the format and of structdb.yaml, indexed by value. NULL means "leave it out". */
enum { STRUCTDB_FRAMING_COUNT = STRUCTDB_FRAMING_SLIP + 1 };
extern const char *const structdb_framing_names[STRUCTDB_FRAMING_COUNT];
extern const char *const structdb_checksum_names[STRUCTDB_CHECKSUM_COUNT];
extern const char *const structdb_holding_names[STRUCTDB_HOLDING_COUNT];

size_t structdb_checksum_bytes(const structdb_checksum *checksum);
bool structdb_checksum_is_valid(const structdb_checksum *checksum);

/* Adds a copy, whose types must be the database's own. A protocol of the same name gains its
 * messages, and must agree in all else. */
bool structdb_db_add_protocol(structdb_db *db, const structdb_protocol *protocol, GError **error);
const structdb_protocol *structdb_db_protocol(const structdb_db *db, const char *name);

void structdb_db_remove_protocol(structdb_db *db, const char *name);

/* Its structdb_listings, in order of id, whether it lists them or hints give them. */
GArray *structdb_protocol_messages(const structdb_protocol *protocol, const structdb_db *db);

/* Whether the message's type includes the header, and so starts where the frame does. */
bool structdb_protocol_holds_header(const structdb_protocol *protocol,
                                    const structdb_type *message);

/* Part of the fingerprint. */
uint64_t structdb_protocol_hash(const structdb_protocol *protocol);

/* A name may get several values, from several units. */
void structdb_db_add_constant(structdb_db *db, const char *name, const char *value);

/* Lends the name's values, or NULL. */
const GPtrArray *structdb_db_constant(const structdb_db *db, const char *name);

/* All its structdb_constants, sorted. */
GArray *structdb_db_constants(const structdb_db *db);

G_END_DECLS

#endif
