/* Target triples. */
#ifndef STRUCTDB_LIBRARY_MODEL_TRIPLE_H
#define STRUCTDB_LIBRARY_MODEL_TRIPLE_H

#include <glib.h>

G_BEGIN_DECLS

/* "arm" for "thumbv7em-none-eabi". The caller frees it. */
char *structdb_triple_architecture(const char *triple);

G_END_DECLS
#endif
