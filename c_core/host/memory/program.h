/* What a linked ELF file says of its variables, with no need of DWARF. */
#ifndef STRUCTDB_HOST_MEMORY_PROGRAM_H
#define STRUCTDB_HOST_MEMORY_PROGRAM_H

#include "host/memory/regions.h"

typedef struct structdb_symbol {
  const char *name;
  uint64_t address, size_bytes;
  const char *file;    /* that a local symbol was compiled from, with no folder; else "" */
  unsigned file_index; /* tells apart two files of one name */
  bool is_local, is_per_thread;
} structdb_symbol;

typedef struct structdb_program {
  GStringChunk *names;
  GArray *symbols;   /* of structdb_symbol: all that are defined and are no function */
  GArray *read_only; /* regions */
  GArray *initial;   /* the writable regions, as start-up code leaves them */
  unsigned machine;  /* an EM_ code */
  bool big_endian, is_64_bit;
} structdb_program;

/* `entry` is where the entry point lay when it ran, or 0. It places a program that can be loaded
 * anywhere. Call structdb_program_deinit even if this fails. */
bool structdb_program_read(structdb_program *program, const char *path, uint64_t entry,
                           GError **error);
void structdb_program_deinit(structdb_program *program);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(structdb_program, structdb_program_deinit)

#endif
