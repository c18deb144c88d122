/* JSON for records that all have one shape: fixed text, and the places of the values between it.
 * It gives what print.c does, several times as fast. */
#ifndef STRUCTDB_LIBRARY_PRINT_TEMPLATE_H
#define STRUCTDB_LIBRARY_PRINT_TEMPLATE_H

#include "library/decode/walk.h"
#include "library/print/sink.h"

typedef struct structdb_template structdb_template;

typedef struct structdb_templates {
  structdb_template *whole; /* NULL if a count or a selector changes the shape, or if it is large */
  GHashTable *elements;     /* then, an array's element that has one shape, to its template */
} structdb_templates;

structdb_templates *structdb_templates_create(const structdb_plan *plan);
void structdb_templates_free(structdb_templates *templates);

/* Returns false, having printed nothing, if the record is not whole. */
bool structdb_template_print(const structdb_template *self, structdb_sink *sink,
                             structdb_bytes record);

#endif
