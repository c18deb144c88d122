/* Compares how frames are laid out, and which message each id stands for. */
#ifndef STRUCTDB_TOOLS_DIFF_PROTOCOLS_H
#define STRUCTDB_TOOLS_DIFF_PROTOCOLS_H

#include "tools/diff/change.h"

void structdb_diff_protocols(structdb_differ *differ);

/* Makes it compatible that a message grew, or lost padding at its end, if no other type holds it
 * and every old protocol that sends it takes long or short payloads. The changes must have their
 * reach. */
void structdb_diff_excuse_lengths(const structdb_differ *differ);

/* Notes each id= hint that has come to be on two types, if one is among `types`. */
void structdb_diff_shared_ids(structdb_differ *differ, const GPtrArray *types);

#endif
