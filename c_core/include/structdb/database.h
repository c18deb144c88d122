/* Loading a database and walking its types.
 *
 * A loaded database never changes, so any number of threads may use it at once. It owns its types,
 * members and strings: every pointer that a getter returns is valid until structdb_db_close.
 * Strings are UTF-8. An index that is out of range gives NULL. */
#ifndef STRUCTDB_DATABASE_H
#define STRUCTDB_DATABASE_H

#include "structdb/error.h"

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct structdb_db structdb_db;
typedef struct structdb_type structdb_type;
typedef struct structdb_member structdb_member;

typedef enum structdb_kind {
  STRUCTDB_STRUCT,
  STRUCTDB_UNION,
  STRUCTDB_ENUM,
  STRUCTDB_TYPEDEF
} structdb_kind;

/* Load and check a database. The bytes are not needed after the call. */
STRUCTDB_API structdb_error *structdb_db_open(const char *path, structdb_db **db);
STRUCTDB_API structdb_error *structdb_db_open_memory(const void *bytes, size_t size_bytes,
                                                     structdb_db **db);

/* Accepts NULL. */
STRUCTDB_API void structdb_db_close(structdb_db *db);

/* Sixteen hexadecimal digits that change when, and only when, decoding could. */
STRUCTDB_API const char *structdb_db_fingerprint(const structdb_db *db);

/* `name` is a tag, "struct tag", a typedef name or an id. A typedef of a record or an enum gives
 * that record or enum. An unknown or ambiguous name gives an error that lists the candidates. */
STRUCTDB_API structdb_error *structdb_db_find(const structdb_db *db, const char *name,
                                              const structdb_type **type);

STRUCTDB_API const structdb_type *structdb_db_type_at(const structdb_db *db, size_t index);

STRUCTDB_API structdb_kind structdb_type_kind(const structdb_type *type);
STRUCTDB_API const char *structdb_type_id(const structdb_type *type);

/* 0 for a type that is declared but has no single definition. */
STRUCTDB_API uint64_t structdb_type_size_bytes(const structdb_type *type);

/* These three are NULL where there is none: the comment beside the type, the reason why its layout
 * may not be the compiler's, and its `id=` hint in decimal. */
STRUCTDB_API const char *structdb_type_description(const structdb_type *type);
STRUCTDB_API const char *structdb_type_uncertainty(const structdb_type *type);
STRUCTDB_API const char *structdb_type_message_id(const structdb_type *type);

/* A record's members in order of declaration, after its vtable pointer and its bases. */
STRUCTDB_API const structdb_member *structdb_type_member_at(const structdb_type *type,
                                                            size_t index);

/* Returns an enumerator's name and stores its value. A value above INT64_MAX wraps. */
STRUCTDB_API const char *structdb_type_enumerator_at(const structdb_type *type, size_t index,
                                                     int64_t *value);

/* NULL for an anonymous member, an unnamed bit-field, a base or a vtable pointer. */
STRUCTDB_API const char *structdb_member_name(const structdb_member *member);

/* The type as the source wrote it, such as "uint8_t[4]". */
STRUCTDB_API const char *structdb_member_type_name(const structdb_member *member);

/* The record or enum that the member, or each of its elements, holds by value; else NULL. */
STRUCTDB_API const structdb_type *structdb_member_held_type(const structdb_member *member);

STRUCTDB_API const char *structdb_member_description(const structdb_member *member);

/* Counted as DWARF's DW_AT_data_bit_offset is. A bit-field's size is its width. */
STRUCTDB_API uint64_t structdb_member_offset_bits(const structdb_member *member);
STRUCTDB_API uint64_t structdb_member_size_bits(const structdb_member *member);

#ifdef __cplusplus
}
#endif
#endif
