/* A parser is its protocols, and a router that takes packets through them. */
#ifndef STRUCTDB_LIBRARY_API_PARSER_H
#define STRUCTDB_LIBRARY_API_PARSER_H

#include "library/channel/router.h"

struct structdb_parser {
  const structdb_db *db;
  GPtrArray *protocols;
  GPtrArray *shown;          /* those, or those that they carry, whose frames hold messages */
  GPtrArray *messages;       /* of all of those */
  GPtrArray *header_columns; /* the name of each column of their headers, once */
  structdb_router router;
};

#endif
