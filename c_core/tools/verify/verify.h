/* Holds a database against the compiler that built the firmware. */
#ifndef STRUCTDB_TOOLS_VERIFY_VERIFY_H
#define STRUCTDB_TOOLS_VERIFY_VERIFY_H

#include "library/model/model.h"

#include <elfutils/libdw.h>

typedef struct structdb_verdict {
  GPtrArray *differences; /* sentences */
  GPtrArray *unchecked;   /* ids, lent by the database, of types that the DWARF lacks */
  unsigned matching, differing;
} structdb_verdict;

/* The caller makes the two lists. */
bool structdb_verify(const structdb_db *db, char *const *elf_paths, structdb_verdict *verdict,
                     GError **error);

/* Adds a sentence for each way in which a type and a DWARF entry differ. */
void structdb_verify_type(const structdb_type *type, Dwarf_Die *entry, bool big_endian,
                          GPtrArray *differences);

/* C source with an assertion for each size, offset and enumerator that C can name. `files` picks
 * the defining files; NULL means every header, and a source file if there is only one. */
char *structdb_verify_assertions(const structdb_db *db, char *const *files, unsigned *covered,
                                 unsigned *left_out);

#endif
