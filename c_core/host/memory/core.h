/* ELF core files. */
#ifndef STRUCTDB_HOST_MEMORY_CORE_H
#define STRUCTDB_HOST_MEMORY_CORE_H

#include "host/memory/regions.h"

/* Adds the memory that the file holds. Stores where the program's entry point lay, if it says. */
bool structdb_core_read(const char *path, GArray *regions, uint64_t *entry, GError **error);

#endif
