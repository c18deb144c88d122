/* A plan is a type, resolved into a tree of nodes that needs no lookup by name while records are
 * decoded. */
#ifndef STRUCTDB_LIBRARY_DECODE_NODE_H
#define STRUCTDB_LIBRARY_DECODE_NODE_H

#include "library/decode/bits.h"
#include "library/decode/enumeration.h"
#include "library/decode/kind.h"
#include "library/decode/scale.h"
#include "library/expression/expression.h"
#include "library/model/model.h"

enum {
  STRUCTDB_MAX_NODES = 1 << 20, /* members, counted through every nested record */
  STRUCTDB_MAX_RECORD_BYTES = 1 << 26,
  STRUCTDB_MAX_VALUES = 1 << 27, /* in one decoded record */
  STRUCTDB_SHORT_KEY_BYTES = 32,
};

/* A member that a hint reads. */
typedef struct structdb_operand {
  const struct structdb_node *member;
  bool is_near; /* no array's length lies between it and the node that has the hint, so it is at: */
  uint64_t delta_bits; /* from the start of that node; wraps if before it */
} structdb_operand;

/* What a count=, bytes= or select= hint says. */
typedef struct structdb_control {
  const char *key, *name;                /* as in key=name */
  const structdb_expression *expression; /* NULL if it is just its one operand */
  structdb_operand *operands;
  size_t operand_count;
  bool counts_bytes, is_signed;
} structdb_control;

/* Where the members of a plan's records lie. The first three are those of a structdb_wire. */
typedef enum structdb_placement {
  STRUCTDB_PLACED_AS_COMPILED, /* but what follows a counted open array starts after its elements */
  STRUCTDB_PLACED_LE,
  STRUCTDB_PLACED_BE,
  STRUCTDB_PLACED_IN_MEMORY /* just where the program finds them */
} structdb_placement;

/* A node *flows* if its data decide its size. Offsets and sizes are then those of the smallest
 * record, and whatever follows it moves by as much as it grows. */
typedef struct structdb_node {
  structdb_value_kind kind;
  const structdb_use *use;       /* as it is declared, whatever the hints say */
  const structdb_member *member; /* NULL for the root and for an element */
  const char *name;
  size_t name_bytes;
  const char *json_key; /* ,"name": */
  size_t json_key_bytes;
  uint64_t offset_bits; /* from the parent node, or from the array's element */
  uint64_t size_bits;
  uint64_t reach_bits; /* the end of what is there in every record, from the node's start */
  uint64_t vptr_bits;  /* of a record that starts with its own vtable pointer */
  uint64_t values;     /* how many there are if no array is open */
  const structdb_enumeration *enumeration;
  const structdb_scale *scale; /* of a FLOAT that is worked out from what is stored */
  const char *unit, *description;
  structdb_value_kind stored_kind;
  structdb_encoding encoding;
  struct structdb_node *children; /* a record's members, or an array's one element */
  size_t child_count;
  const struct structdb_node *parent;
  /* A record's members as C names them, with those of its anonymous members and bases in place. */
  const struct structdb_node *first_named, *next_named;
  uint64_t named_offset_bits; /* from the record whose list it is in */
  uint64_t capacity;          /* an array's declared length; 0 if it is open */
  structdb_control *control;
  const struct structdb_node
      *follows; /* the last that flows before it, in its element or else its record */
  const struct structdb_checksum_plan *checksum;
  uint64_t none_bits;
  const structdb_case_hint *cases; /* of a member; else NULL */
  bool big_endian, is_signed, is_union, has_none;
  bool flows;
  bool must_select;    /* a union that has no size unless its selector picks a member */
  bool holds_checksum; /* at any depth */
  bool transparent;    /* its members count as its parent's */
  bool takes_rest;     /* an open array at the end, with no count */
  bool speculative; /* in a union with no selector, where a count may be another member's bytes */
  bool variable;    /* it is, or holds, an array whose length the data gives */
  bool shows_hex;   /* an ENUM's number, where it has no name */
  bool is_exact;    /* see STRUCTDB_DECODE_EXACT */
  bool shows_rest;  /* an exact plan's outermost record, if it can leave bytes unshown */
} structdb_node;

typedef struct structdb_plan {
  const structdb_type *type;
  structdb_node root;
  structdb_placement placement;
  bool has_tail;         /* it flows, and so does not end at its sizeof */
  bool takes_rest;       /* it ends in an open array that has no count */
  bool ends_in_text;     /* which is a text */
  bool has_moving_parts; /* something follows a node that flows */
  size_t rounding_bytes; /* that a sender may add to a flowing record, to align the next */
  bool has_controls;     /* it has a count or a selector */
} structdb_plan;

/* The record's member of that name, or NULL. */
const structdb_node *structdb_node_member(const structdb_node *record, const char *name);

/* "; did you mean ...?" for a member that the record lacks, or "". The caller frees the text. */
char *structdb_node_advice(const structdb_node *record, const char *name);

/* Of its smallest record. */
static inline uint64_t structdb_plan_least_bits(const structdb_plan *plan) {
  const structdb_node *root = &plan->root;
  return root->flows ? root->reach_bits : MAX(root->reach_bits, root->size_bits);
}

/* An array, or a text, which is one too. */
static inline bool structdb_node_has_elements(const structdb_node *node) {
  return node->kind == STRUCTDB_VALUE_ARRAY || node->kind == STRUCTDB_VALUE_STRING;
}

static inline uint64_t structdb_saturate_product(uint64_t a, uint64_t b) {
  guint64 product = 0;
  return g_uint64_checked_mul(&product, a, b) ? MIN(product, UINT64_C(1) << 60) : UINT64_C(1) << 60;
}

#endif
