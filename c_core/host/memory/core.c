#include "host/memory/core.h"

#include "host/memory/elf_file.h"

static void find_entry(Elf *elf, const GElf_Phdr *segment, uint64_t *entry) {
  Elf_Data *notes =
      elf_getdata_rawchunk(elf, (int64_t)segment->p_offset, segment->p_filesz, ELF_T_NHDR);
  GElf_Nhdr note;
  size_t name_at = 0;
  size_t body_at = 0;
  for (size_t at = 0; notes && (at = gelf_getnote(notes, at, &note, &name_at, &body_at));) {
    Elf_Data *vector = note.n_type == NT_AUXV
                           ? elf_getdata_rawchunk(elf, (int64_t)(segment->p_offset + body_at),
                                                  note.n_descsz, ELF_T_AUXV)
                           : NULL;
    GElf_auxv_t pair;
    for (int i = 0; vector && gelf_getauxv(vector, i, &pair); i++)
      if (pair.a_type == AT_ENTRY)
        *entry = pair.a_un.a_val;
  }
}

bool structdb_core_read(const char *path, GArray *regions, uint64_t *entry, GError **error) {
  g_auto(structdb_elf_file) file = {0};
  if (!structdb_elf_file_open(&file, path, error))
    return false;
  if (file.header.e_type != ET_CORE)
    return structdb_fail(error, "%s is an ELF file, but not a core file", path);
  /* An emulator's dump of a whole machine may give physical addresses alone. */
  bool has_virtual = false;
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr(file.elf, i, &segment); i++)
    has_virtual |= segment.p_type == PT_LOAD && segment.p_vaddr;
  for (int i = 0; gelf_getphdr(file.elf, i, &segment); i++) {
    if (segment.p_type == PT_NOTE)
      find_entry(file.elf, &segment, entry);
    if (segment.p_type != PT_LOAD)
      continue;
    /* What a segment has beyond its bytes in the file was not saved. It is not zeros. */
    GBytes *bytes = structdb_elf_file_slice(&file, segment.p_offset, segment.p_filesz);
    if (!structdb_regions_add(regions,
                              (structdb_region){has_virtual ? segment.p_vaddr : segment.p_paddr,
                                                g_bytes_get_size(bytes), bytes},
                              error)) {
      g_prefix_error(error, "%s: ", path);
      return false;
    }
  }
  return true;
}
