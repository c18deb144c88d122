/* From the text of a number, an enumerator or a truth value to the bits that store it. */
#ifndef STRUCTDB_LIBRARY_ENCODE_NUMBER_H
#define STRUCTDB_LIBRARY_ENCODE_NUMBER_H

#include "library/decode/node.h"
#include <gmp.h>

/* What stands before the hexadecimal bits of a value that has no other exact spelling. */
#define STRUCTDB_BITS_PREFIX "bits:0x"

/* For a node whose kind is a number. The bits are unsigned, and fit the node; the low word comes
 * first. Unless it `rounds`, an integer or a scaled number that lies between two that can be stored
 * is an error. */
bool structdb_number_parse(const structdb_node *node, const char *text, bool rounds,
                           uint64_t words[2], GError **error);

/* How many of a number's low bits hold its value. The x87's padding is none of them. */
static inline unsigned structdb_number_width_bits(const structdb_node *node) {
  return node->encoding == STRUCTDB_ENCODING_X87 ? 80 : (unsigned)node->size_bits;
}

#endif
