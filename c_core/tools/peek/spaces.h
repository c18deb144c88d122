/* From a pointer's bits to an address of the ELF file's. They differ on an AVR, which has three
 * memories. */
#ifndef STRUCTDB_TOOLS_PEEK_SPACES_H
#define STRUCTDB_TOOLS_PEEK_SPACES_H

#include "tools/peek/object.h"

/* The type, as a cast with that qualifier names it. */
const structdb_use *structdb_use_in_space(structdb_types *types, const structdb_use *use,
                                          structdb_space space);
bool structdb_pointer_names_space(const structdb_use *pointer);

/* For a pointer that is `owner`, or lies in it. Fails on a null pointer, and on one that may lead
 * into more than one memory. An address that is written out is RAM's. */
bool structdb_pointer_address(const structdb_look *look, const structdb_object *owner,
                              const structdb_use *pointer, uint64_t bits, uint64_t *address,
                              GError **error);
/* The same, for the name of the function that a pointer holds. */
uint64_t structdb_function_address(const structdb_look *look, uint64_t bits);

#endif
