/* The public face of the model. A structdb_error is a GError under another name. */
#include "model/model.h"
#include "xml/xml.h"

const char *structdb_error_message(const structdb_error *error) {
  return ((const GError *)error)->message;
}

void structdb_error_free(structdb_error *error) {
  if (error)
    g_error_free((GError *)error);
}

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

structdb_kind structdb_type_kind(const structdb_type *type) {
  return type->kind;
}

const char *structdb_type_id(const structdb_type *type) {
  return type->id;
}

uint64_t structdb_type_size_bytes(const structdb_type *type) {
  if (!type->use)
    return type->size_bytes;
  return type->use->by_name ? type->use->ref->size_bytes : type->use->size_bits / 8;
}

const char *structdb_type_description(const structdb_type *type) {
  return type->description;
}

const char *structdb_type_uncertainty(const structdb_type *type) {
  return type->uncertain;
}

const char *structdb_type_message_id(const structdb_type *type) {
  return type->hints->id;
}

const structdb_member *structdb_type_member_at(const structdb_type *type, size_t index) {
  return index < type->member_count ? &type->members[index] : NULL;
}

const char *structdb_type_enumerator_at(const structdb_type *type, size_t index, int64_t *value) {
  if (index >= type->item_count)
    return NULL;
  *value = (int64_t)type->items[index].value;
  return type->items[index].name;
}

const char *structdb_member_name(const structdb_member *member) {
  return member->name;
}

const char *structdb_member_type_name(const structdb_member *member) {
  return member->use->written;
}

const structdb_type *structdb_member_held_type(const structdb_member *member) {
  return structdb_use_element(member->use)->ref;
}

const char *structdb_member_description(const structdb_member *member) {
  return member->description;
}

uint64_t structdb_member_offset_bits(const structdb_member *member) {
  return member->offset_bits;
}

uint64_t structdb_member_size_bits(const structdb_member *member) {
  return structdb_member_bits(member);
}
