/* Reads the elements of protocols and constants. */
#ifndef STRUCTDB_LIBRARY_XML_PROTOCOLS_H
#define STRUCTDB_LIBRARY_XML_PROTOCOLS_H

#include "library/xml/builder.h"

/* Each returns false if the builder's element is not one of its own. */
bool structdb_protocols_open(structdb_builder *self);
bool structdb_protocols_open_part(structdb_builder *self);

void structdb_protocol_draft_free(void *pointer);

#endif
