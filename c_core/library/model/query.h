/* Questions about one record that several commands ask. */
#ifndef STRUCTDB_LIBRARY_MODEL_QUERY_H
#define STRUCTDB_LIBRARY_MODEL_QUERY_H

#include "library/model/model.h"

G_BEGIN_DECLS

typedef struct structdb_hole {
  uint64_t offset_bits, size_bits;
} structdb_hole;

/* The bits that no member covers, as structdb_hole in order. Unnamed bit-fields cover theirs. */
GArray *structdb_record_holes(const structdb_type *record);
uint64_t structdb_record_wasted_bits(const structdb_type *record);

/* A record and the records around it, in which a count= or select= hint looks for its member. */
typedef struct structdb_scope {
  const structdb_type *record;
  uint64_t offset_bits; /* from any origin that the whole chain shares */
  const struct structdb_scope *outer;
} structdb_scope;

typedef struct structdb_found {
  const structdb_member *member;
  uint64_t offset_bits;    /* from the scopes' origin */
  const structdb_use *use; /* the member's, or its element's after an index */
} structdb_found;

/* Finds a dotted path such as "header.length", in the innermost scope that has it. */
bool structdb_scope_find(const structdb_scope *scope, const char *path, structdb_found *found);

/* The same in one record alone. Here the path may have indices, which add to the offset. */
bool structdb_record_find(const structdb_type *record, const char *path, structdb_found *found);

/* The as= hint, if it suits the member. */
structdb_view structdb_member_view(const structdb_member *member);

/* Whether that hint gives a byte order. */
bool structdb_member_has_order(const structdb_member *member);
/* Whether as=be or its like makes one number of an array of bytes. */
bool structdb_member_is_joined(const structdb_member *member);

/* How a member's numbers read, with as= taken into account. */
bool structdb_member_reads_big_endian(const structdb_member *member);
bool structdb_member_reads_as_integer(const structdb_member *member);

/* Whether it is a number or an array of them, as scale=, offset= and unit= need. */
bool structdb_member_is_quantity(const structdb_member *member);

/* For a number or a pointer: whether its encoding can have its size. */
bool structdb_use_has_sound_size(const structdb_use *use);
/* Whether it is or holds a counted open array, so that its data decide where it ends. `known` is a
 * table that remembers the answers for records. `record` may be NULL. */
bool structdb_member_has_own_size(const structdb_member *member, GHashTable *known);
bool structdb_record_has_own_size(const structdb_type *record, GHashTable *known);

/* Its size if it is sent member by member, with every element and its union's largest member. */
uint64_t structdb_use_packed_bits(const structdb_use *use, GHashTable *known);
uint64_t structdb_record_packed_bits(const structdb_type *record, GHashTable *known);

/* Whether its enumerators name the last index of an array of this length, and most of the others.
 */
bool structdb_enum_names_indices(const structdb_type *enumeration, uint64_t length);

/* Whether any member has a case= hint. */
bool structdb_record_has_cases(const structdb_type *record);

/* Adds `root` and each type that it holds by value to `reached`, a set. */
void structdb_type_reach(const structdb_type *root, GHashTable *reached);

/* How messages name a member. The string is lent. */
const char *structdb_member_label(const structdb_member *member);

/* The caller frees the text. */
char *structdb_item_value_text(const structdb_type *enumeration, const structdb_item *item);

/* "1 byte", "3 bits" or "2 bytes and 3 bits". The caller frees the text. */
char *structdb_bits_text(uint64_t bits);

G_END_DECLS
#endif
