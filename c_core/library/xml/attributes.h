/* The attributes of the builder's element. A fault sets the builder's error, and gives some value.
 */
#ifndef STRUCTDB_LIBRARY_XML_ATTRIBUTES_H
#define STRUCTDB_LIBRARY_XML_ATTRIBUTES_H

#include "library/xml/builder.h"

/* Valid until the next call. The first gives NULL for one that is absent or empty. */
const char *structdb_attribute_peek(structdb_builder *self, const char *name);
const char *structdb_attribute_need(structdb_builder *self, const char *name);

/* The same, but kept in the database. */
const char *structdb_attribute_text(structdb_builder *self, const char *name);
const char *structdb_attribute_needed_text(structdb_builder *self, const char *name);

uint64_t structdb_attribute_number(structdb_builder *self, const char *name, uint64_t limit);

/* Of 64 bits, which may be negative or hexadecimal. */
uint64_t structdb_attribute_any_number(structdb_builder *self, const char *name);

/* These give 0 for one that is absent. A choice is an index into `words`. */
uint64_t structdb_attribute_optional_number(structdb_builder *self, const char *name,
                                            uint64_t limit);
unsigned structdb_attribute_choice(structdb_builder *self, const char *name,
                                   const char *const *words, size_t count);
bool structdb_attribute_flag(structdb_builder *self, const char *name);

/* Sets the error for an attribute that is absent, or whose value is wrong. */
void structdb_attribute_refuse(structdb_builder *self, const char *name);

#endif
