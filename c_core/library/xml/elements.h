/* Builds drafts from a stream of elements. Knows the format, and nothing of XML syntax. */
#ifndef STRUCTDB_LIBRARY_XML_ELEMENTS_H
#define STRUCTDB_LIBRARY_XML_ELEMENTS_H

#include "library/xml/builder.h"

void structdb_builder_init(structdb_builder *builder);
void structdb_builder_deinit(structdb_builder *builder);
void structdb_builder_open(structdb_builder *builder, const structdb_element *element);
void structdb_builder_close(structdb_builder *builder);

#endif
