/* The public face of a database. */
#include "library/model/lookup.h"
#include "library/model/protocol.h"
#include "library/xml/xml.h"

structdb_error *structdb_db_open(const char *path, structdb_db **db) {
  GError *error = NULL;
  structdb_db *loaded = structdb_xml_read_file(path, &error);
  if (loaded)
    *db = loaded;
  return (structdb_error *)error;
}

structdb_error *structdb_db_open_memory(const void *bytes, size_t size_bytes, structdb_db **db) {
  GError *error = NULL;
  structdb_db *loaded = structdb_xml_read_memory(bytes, size_bytes, &error);
  if (loaded)
    *db = loaded;
  return (structdb_error *)error;
}

const char *structdb_db_fingerprint(const structdb_db *db) {
  return db->fingerprint;
}

const char *structdb_db_messages_fingerprint(const structdb_db *db) {
  return db->messages_fingerprint;
}

structdb_error *structdb_db_find(const structdb_db *db, const char *name,
                                 const structdb_type **type) {
  GError *error = NULL;
  const structdb_type *found = structdb_db_lookup(db, name, &error);
  if (found)
    *type = found;
  return (structdb_error *)error;
}

const structdb_type *structdb_db_type_at(const structdb_db *db, size_t index) {
  return index < db->types->len ? structdb_db_type(db, index) : NULL;
}

const char *structdb_db_protocol_at(const structdb_db *db, size_t index) {
  return index < db->protocols->len ? ((const structdb_protocol *)db->protocols->pdata[index])->name
                                    : NULL;
}

const char *structdb_db_triple(const structdb_db *db) {
  return db->target.triple;
}

const char *structdb_db_compiler(const structdb_db *db) {
  return db->target.compiler;
}

bool structdb_db_is_big_endian(const structdb_db *db) {
  return db->target.big_endian;
}

uint64_t structdb_db_pointer_bits(const structdb_db *db) {
  return db->target.pointer_bits;
}

const char *structdb_db_missing_unit_at(const structdb_db *db, size_t index) {
  return index < db->missing->len ? db->missing->pdata[index] : NULL;
}
