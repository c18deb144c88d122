/* The DWARF of an ELF file. */
#ifndef STRUCTDB_HOST_ELF_H
#define STRUCTDB_HOST_ELF_H

#include "library/base/fail.h"

#include <elfutils/libdw.h>

/* Calls `visit` for the DWARF of an executable, an object or each member of an archive. */
bool structdb_elf_each_dwarf(const char *path, void (*visit)(Dwarf *dwarf, void *context),
                             void *context, GError **error);

#endif
