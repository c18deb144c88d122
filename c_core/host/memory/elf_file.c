#include "host/memory/elf_file.h"

#include "host/files.h"

enum { MAX_FILE_BYTES = G_MAXINT };

bool structdb_elf_file_open(structdb_elf_file *file, const char *path, GError **error) {
  *file = (structdb_elf_file){0};
  GByteArray *bytes = structdb_file_read(path, MAX_FILE_BYTES, error);
  if (!bytes)
    return false;
  elf_version(EV_CURRENT);
  file->elf = elf_memory((char *)bytes->data, bytes->len);
  file->bytes = g_byte_array_free_to_bytes(bytes);
  return (file->elf && gelf_getehdr(file->elf, &file->header)) ||
         structdb_fail(error, "%s is not an ELF file", path);
}

void structdb_elf_file_close(structdb_elf_file *file) {
  elf_end(file->elf);
  g_bytes_unref(file->bytes);
}

GBytes *structdb_elf_file_slice(const structdb_elf_file *file, uint64_t offset_bytes,
                                uint64_t size_bytes) {
  size_t all_bytes = g_bytes_get_size(file->bytes);
  size_t start = (size_t)MIN(offset_bytes, all_bytes);
  return g_bytes_new_from_bytes(file->bytes, start, (size_t)MIN(size_bytes, all_bytes - start));
}
