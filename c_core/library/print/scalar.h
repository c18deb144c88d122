/* Single values in each format. */
#ifndef STRUCTDB_LIBRARY_PRINT_SCALAR_H
#define STRUCTDB_LIBRARY_PRINT_SCALAR_H

#include "library/decode/walk.h"
#include "library/print/sink.h"

/* Prints nothing for a record, an array or an END. */
void structdb_print_scalar(structdb_sink *sink, const structdb_value *value,
                           structdb_format format);

/* The same as text, which the caller frees. */
GString *structdb_scalar_text(const structdb_value *value, structdb_format format);

#endif
