/* An ELF file, open for reading. */
#ifndef STRUCTDB_HOST_MEMORY_ELF_FILE_H
#define STRUCTDB_HOST_MEMORY_ELF_FILE_H

#include "library/base/fail.h"
#include <gelf.h>

typedef struct structdb_elf_file {
  GBytes *bytes;
  Elf *elf;
  GElf_Ehdr header;
} structdb_elf_file;

bool structdb_elf_file_open(structdb_elf_file *file, const char *path, GError **error);
void structdb_elf_file_close(structdb_elf_file *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(structdb_elf_file, structdb_elf_file_close)
/* As much of the range as the file holds. The result outlives the file. */
GBytes *structdb_elf_file_slice(const structdb_elf_file *file, uint64_t offset_bytes,
                                uint64_t size_bytes);

#endif
