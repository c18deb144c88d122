/* A plan, and the choice of what to print from it. */
#ifndef STRUCTDB_LIBRARY_DECODE_DECODER_H
#define STRUCTDB_LIBRARY_DECODE_DECODER_H

#include "library/decode/columns.h"

struct structdb_decoder {
  structdb_arena arena;
  structdb_plan plan;
  GArray *fields;                  /* of structdb_path; NULL for the whole record */
  structdb_columns *columns;       /* see structdb_decoder_columns */
  struct structdb_templates *json; /* see structdb_decoder_templates */
};

/* See structdb_decoder_create. */
structdb_decoder *structdb_decoder_new(const structdb_db *db, const structdb_type *type,
                                       const char *fields, unsigned flags,
                                       structdb_placement placement, GError **error);
/* The structdb_paths of its table; NULL if there are too many. They are found on the first call,
 * since a protocol has hundreds of decoders, and most never make a table. */
const GArray *structdb_decoder_columns(const structdb_decoder *decoder);

/* See print/template.h. They too are made on the first call. */
const struct structdb_templates *structdb_decoder_templates(const structdb_decoder *decoder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(structdb_decoder, structdb_decoder_destroy)

#endif
