/* What the reader has made so far, and the element that it is at. */
#ifndef STRUCTDB_LIBRARY_XML_BUILDER_H
#define STRUCTDB_LIBRARY_XML_BUILDER_H

#include "library/xml/draft.h"

typedef struct structdb_attribute {
  const char *name;
  const char *value; /* not terminated */
  size_t size_bytes;
} structdb_attribute;

typedef struct structdb_element {
  const char *name;
  const structdb_attribute *attributes;
  size_t attribute_count;
  uint32_t line;
} structdb_element;

typedef struct structdb_builder {
  structdb_db *db;
  GPtrArray *drafts;
  GPtrArray *protocols; /* of structdb_protocol_draft */
  GError *error;        /* once set, feed it no more */

  const structdb_element *element;
  GString *value;
  structdb_draft *draft;             /* the open type */
  structdb_protocol_draft *protocol; /* or the open protocol */
  GArray *members, *items;
  structdb_use *use;    /* the use that the next <array> or <pointer> completes */
  uint64_t field_count; /* as the open record states it */
  unsigned depth;
  bool wants_width; /* baseType said bit-field, and no <bitfield> has come yet */
} structdb_builder;

#endif
