/* Does for an object's debug sections what a linker would, on any machine: joins those of one name,
 * and fills in the offsets by which they refer to each other. Addresses are left as they are. */
#ifndef STRUCTDB_HOST_ELF_LINK_H
#define STRUCTDB_HOST_ELF_LINK_H

#include "library/base/fail.h"
#include <libelf.h>

/* Returns the descriptor of a file in memory that holds just those sections, or -1. */
int structdb_elf_link_debug(Elf *object);

#endif
