/* Reads a live target's memory through a GDB server. Nothing here can write to it. */
#ifndef STRUCTDB_HOST_GDB_CLIENT_H
#define STRUCTDB_HOST_GDB_CLIENT_H

#include "library/base/fail.h"
#include <stdint.h>

typedef struct structdb_gdb structdb_gdb;

/* A server halts its target when it is joined, and most do not say whether it was running. Unless
 * one does, `was_halted` decides. */
structdb_gdb *structdb_gdb_open(const char *address, double limit_seconds, bool was_halted,
                                GError **error);
/* Memory is read between these two. A target that was found halted stays so. */
bool structdb_gdb_halt(structdb_gdb *gdb, GError **error);
bool structdb_gdb_resume(structdb_gdb *gdb, GError **error);
/* Reads some bytes from the start of the range, and stores how many: 0 if the server cannot. */
bool structdb_gdb_read(structdb_gdb *gdb, uint64_t address, uint8_t *into, size_t *size_bytes,
                       GError **error);
/* Resumes the target if that is still owed, whatever went wrong. Accepts NULL. */
void structdb_gdb_close(structdb_gdb *gdb);

#endif
