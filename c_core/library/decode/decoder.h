/* A plan, and the choice of what to print from it. */
#ifndef STRUCTDB_LIBRARY_DECODE_DECODER_H
#define STRUCTDB_LIBRARY_DECODE_DECODER_H

#include "library/decode/columns.h"

struct structdb_decoder {
  structdb_arena arena;
  structdb_plan plan;
  GArray *fields;  /* of structdb_path; NULL for the whole record */
  GArray *columns; /* of structdb_path, for CSV; NULL if there are too many */
};

/* See structdb_decoder_create. */
structdb_decoder *structdb_decoder_new(const structdb_db *db, const structdb_type *type,
                                       const char *fields, unsigned flags, GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(structdb_decoder, structdb_decoder_destroy)

#endif
