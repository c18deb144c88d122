/* Files that hold a copy of memory: raw, Intel HEX or S-records. */
#ifndef STRUCTDB_HOST_MEMORY_DUMP_H
#define STRUCTDB_HOST_MEMORY_DUMP_H

#include "host/memory/regions.h"

/* `place` is FILE@ADDRESS. The text formats have their own addresses, so they may go without. */
bool structdb_dump_read(const char *place, GArray *regions, GError **error);

#endif
