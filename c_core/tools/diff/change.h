/* One difference between two databases. */
#ifndef STRUCTDB_TOOLS_DIFF_CHANGE_H
#define STRUCTDB_TOOLS_DIFF_CHANGE_H

#include "library/model/query.h"

typedef enum structdb_severity {
  STRUCTDB_BREAKING,
  STRUCTDB_GROWTH,
  STRUCTDB_COMPATIBLE
} structdb_severity;

typedef enum structdb_change_kind {
  STRUCTDB_CHANGE_BYTE_ORDER_CHANGED,
  STRUCTDB_CHANGE_ENUMERATOR_ADDED,
  STRUCTDB_CHANGE_ENUMERATOR_CHANGED,
  STRUCTDB_CHANGE_ENUMERATOR_REMOVED,
  STRUCTDB_CHANGE_ENUMERATOR_RENAMED,
  STRUCTDB_CHANGE_HINT_CHANGED,
  STRUCTDB_CHANGE_MEMBER_ADDED,
  STRUCTDB_CHANGE_MEMBER_APPENDED,
  STRUCTDB_CHANGE_MEMBER_CHANGED,
  STRUCTDB_CHANGE_MEMBER_INSERTED,
  STRUCTDB_CHANGE_MEMBER_MOVED,
  STRUCTDB_CHANGE_MEMBER_REMOVED,
  STRUCTDB_CHANGE_MEMBER_RENAMED,
  STRUCTDB_CHANGE_MEMBER_RESIZED,
  STRUCTDB_CHANGE_MESSAGE_ID_CHANGED,
  STRUCTDB_CHANGE_PROTOCOL_CHANGED,
  STRUCTDB_CHANGE_TYPE_ADDED,
  STRUCTDB_CHANGE_TYPE_CHANGED,
  STRUCTDB_CHANGE_TYPE_REMOVED,
  STRUCTDB_CHANGE_TYPE_RENAMED,
  STRUCTDB_CHANGE_TYPE_RESIZED,
  STRUCTDB_CHANGE_COUNT
} structdb_change_kind;

/* Stable names such as "member-moved", which scripts rely on. */
extern const char *const structdb_change_names[STRUCTDB_CHANGE_COUNT];

typedef struct structdb_change {
  structdb_severity severity;
  structdb_change_kind kind;
  const char *type, *member, *file;
  uint32_t line;
  GString *text;
  const structdb_type *cause; /* in the new database, if it is still there */
  GPtrArray *reaches;         /* the named records that hold the cause, lent by the new database */
} structdb_change;

/* Where a member lies, in the old database and in the new, for the hints inside the type that it
 * holds. */
typedef struct structdb_holder {
  const structdb_scope *scopes[2];
  uint64_t offsets_bits[2];
} structdb_holder;

typedef struct structdb_differ structdb_differ;

/* The state of one comparison. */
struct structdb_differ {
  const structdb_db *before, *after;
  GPtrArray *changes;
  GHashTable *compared; /* a type of the old database to the new ones that it was compared with */
  GHashTable *paired;   /* types of the new database that have an old counterpart */
  GHashTable *by_cause; /* a type to the changes that were noted in it */
  GHashTable *read;     /* the members, old and new, that a hint or a protocol reads */
  GHashTable *bounds;   /* the names of the enumerators, old and new, that are an array's length */
  GHashTable *wired[2]; /* the types, old and new, that a protocol sends member by member */
  GHashTable *unwired;  /* the old types that a protocol sends as they lie in memory */
  GHashTable *packed_sizes, *own_sizes; /* for the queries that remember their answers */
  structdb_holder holder;               /* of the types in hand; all zeros if they stand alone */

  /* Compares the types that two members hold. Types nest, so the parts call back to the whole. */
  void (*compare_held)(structdb_differ *differ, const structdb_type *before,
                       const structdb_type *after);
};

/* Adds a change, and lends it. `type` and `member` may be NULL. */
structdb_change *structdb_diff_note(structdb_differ *differ, structdb_severity severity,
                                    structdb_change_kind kind, const structdb_type *type,
                                    const structdb_member *member, const char *format, ...)
    G_GNUC_PRINTF(6, 7);

/* Appends the `lead` and the first few names to its text. With no names, `change` may be NULL. */
void structdb_change_add_names(structdb_change *change, const char *lead, const GPtrArray *names);

#endif
