/* Follows a plan over a datum, and writes the record that it describes. */
#ifndef STRUCTDB_LIBRARY_ENCODE_RECORD_H
#define STRUCTDB_LIBRARY_ENCODE_RECORD_H

#include "library/decode/plan.h"
#include "library/encode/canvas.h"
#include "library/encode/datum.h"

/* What goes into one record. A datum that is NULL or null gives nothing. */
typedef struct structdb_ingredients {
  const structdb_bytes *base; /* NULL for zeros */
  const structdb_datum *values;
  const structdb_datum *overrides;
  bool rounds;
} structdb_ingredients;

/* Leaves on the canvas one whole record that a decoder accepts. */
bool structdb_record_make(const structdb_plan *plan, const structdb_ingredients *ingredients,
                          structdb_canvas *canvas, GError **error);

#endif
