/* What a parser can give, before any frame has come. */
#ifndef STRUCTDB_LIBRARY_API_SHOWN_H
#define STRUCTDB_LIBRARY_API_SHOWN_H

#include "library/protocol/plan.h"

/* The structdb_messages of all its protocols, and of those that they carry. */
const GPtrArray *structdb_parser_messages(const structdb_parser *parser);

#endif
