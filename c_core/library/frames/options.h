/* Turns a parser's options into the protocol that they describe. */
#ifndef STRUCTDB_LIBRARY_FRAMES_OPTIONS_H
#define STRUCTDB_LIBRARY_FRAMES_OPTIONS_H

#include "library/frames/wire.h"

structdb_wire *structdb_wire_from_options(const structdb_db *db,
                                          const structdb_parser_options *options, unsigned flags,
                                          GError **error);

#endif
