#include "host/elf_link.h"

#include <gelf.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { OFFSET_BYTES = 4 }; /* 64-bit DWARF is not written for firmware */

/* Where an input section went; `into` is NULL if it is no debug section. */
typedef struct piece {
  GByteArray *into;
  size_t start, size_bytes;
} piece;

typedef struct linker {
  Elf *object;
  GElf_Ehdr header;
  size_t section_count;
  piece *pieces;
  GHashTable *outputs; /* a name to its bytes */
} linker;

static const char *section_name(const linker *self, Elf_Scn *section) {
  size_t names = 0;
  GElf_Shdr header;
  if (elf_getshdrstrndx(self->object, &names) != 0 || !gelf_getshdr(section, &header))
    return "";
  const char *name = elf_strptr(self->object, names, header.sh_name);
  return name ? name : "";
}

static void gather(linker *self, const char *prefix) {
  for (Elf_Scn *section = NULL; (section = elf_nextscn(self->object, section));) {
    const char *name = section_name(self, section);
    if (!g_str_has_prefix(name, prefix))
      continue;
    elf_compress(section, 0, 0); /* fails harmlessly on one that is not compressed */
    const Elf_Data *data = elf_getdata(section, NULL);
    if (!data || !data->d_buf)
      continue;
    const char *plain_name = strstr(name, ".debug_");
    GByteArray *into = g_hash_table_lookup(self->outputs, plain_name);
    if (!into)
      g_hash_table_insert(self->outputs, g_strdup(plain_name), into = g_byte_array_new());
    self->pieces[elf_ndxscn(section)] = (piece){into, into->len, data->d_size};
    g_byte_array_append(into, data->d_buf, (unsigned)data->d_size);
  }
}

static uint32_t in_file_order(const linker *self, uint32_t word) {
  return self->header.e_ident[EI_DATA] == ELFDATA2MSB ? GUINT32_TO_BE(word) : GUINT32_TO_LE(word);
}

static bool read_relocation(const linker *self, Elf_Data *data, const GElf_Shdr *header, int index,
                            GElf_Rela *relocation) {
  GElf_Rel plain;
  if (header->sh_type == SHT_RELA ? !gelf_getrela(data, index, relocation)
                                  : !gelf_getrel(data, index, &plain))
    return false;
  if (header->sh_type == SHT_REL)
    *relocation = (GElf_Rela){plain.r_offset, plain.r_info, 0};
  /* Little-endian MIPS64 keeps the symbol in the other half. */
  bool is_mips64 =
      self->header.e_machine == EM_MIPS && self->header.e_ident[EI_CLASS] == ELFCLASS64;
  if (is_mips64 && self->header.e_ident[EI_DATA] == ELFDATA2LSB)
    relocation->r_info <<= 32;
  return true;
}

/* These two also mark each difference that the assembler has worked out, for linker relaxation. */
static bool is_only_a_mark(const linker *self, const GElf_Rela *relocation) {
  bool has_marks = self->header.e_machine == EM_XTENSA || self->header.e_machine == EM_AVR;
  return has_marks && GELF_R_TYPE(relocation->r_info) != 1;
}

/* A reference into a debug section is a 32-bit offset on every machine, so its type need not be
 * known. RISC-V writes a length as two of them at one place: the end, less the start. */
static void relocate(const linker *self, Elf_Scn *section, const GElf_Shdr *header) {
  const piece *target = &self->pieces[header->sh_info];
  Elf_Data *symbols = elf_getdata(elf_getscn(self->object, header->sh_link), NULL);
  uint64_t previous_offset = UINT64_MAX;
  GElf_Rela relocation;
  for (int i = 0; read_relocation(self, elf_getdata(section, NULL), header, i, &relocation); i++) {
    GElf_Sym symbol;
    if (is_only_a_mark(self, &relocation))
      continue;
    if (!gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol) ||
        symbol.st_shndx >= self->section_count)
      continue;
    const piece *referred = &self->pieces[symbol.st_shndx];
    if (!referred->into || target->size_bytes < OFFSET_BYTES ||
        relocation.r_offset > target->size_bytes - OFFSET_BYTES)
      continue;
    guint8 *place = target->into->data + target->start + relocation.r_offset;
    uint32_t word = 0;
    memcpy(&word, place, sizeof word);
    uint32_t before = in_file_order(self, word);
    uint32_t value = (uint32_t)(referred->start + symbol.st_value + (uint64_t)relocation.r_addend);
    if (relocation.r_offset == previous_offset)
      value = before - value;
    else if (header->sh_type == SHT_REL || self->header.e_machine == EM_XTENSA)
      value += before;
    word = in_file_order(self, value);
    memcpy(place, &word, sizeof word);
    previous_offset = relocation.r_offset;
  }
}

static void add_section(Elf *linked, GString *names, const char *name, unsigned type, void *bytes,
                        size_t size_bytes) {
  Elf_Scn *section = elf_newscn(linked);
  GElf_Shdr header = {.sh_name = (unsigned)names->len, .sh_type = type};
  g_string_append_len(names, name, (gssize)strlen(name) + 1);
  gelf_update_shdr(section, &header);
  Elf_Data *data = elf_newdata(section);
  data->d_buf = type == SHT_STRTAB ? names->str : bytes;
  data->d_size = type == SHT_STRTAB ? names->len : size_bytes;
  data->d_align = 1;
}

static bool write_linked(const linker *self, int descriptor) {
  Elf *linked = elf_begin(descriptor, ELF_C_WRITE, NULL);
  if (!linked || !gelf_newehdr(linked, self->header.e_ident[EI_CLASS])) {
    elf_end(linked);
    return false;
  }
  g_autoptr(GString) names = g_string_new_len("", 1);
  GHashTableIter each;
  void *name = NULL;
  void *bytes = NULL;
  g_hash_table_iter_init(&each, self->outputs);
  while (g_hash_table_iter_next(&each, &name, &bytes))
    add_section(linked, names, name, SHT_PROGBITS, ((GByteArray *)bytes)->data,
                ((GByteArray *)bytes)->len);
  add_section(linked, names, ".shstrtab", SHT_STRTAB, NULL, 0);
  GElf_Ehdr header = {.e_type = ET_EXEC,
                      .e_machine = self->header.e_machine,
                      .e_version = EV_CURRENT,
                      .e_shstrndx = (GElf_Half)(g_hash_table_size(self->outputs) + 1)};
  memcpy(header.e_ident, self->header.e_ident, EI_NIDENT);
  bool ok = gelf_update_ehdr(linked, &header) && elf_update(linked, ELF_C_WRITE) >= 0;
  elf_end(linked);
  return ok;
}

int structdb_elf_link_debug(Elf *object) {
  linker self = {.object = object};
  if (!gelf_getehdr(object, &self.header) || elf_getshdrnum(object, &self.section_count) != 0)
    return -1;
  g_autofree piece *pieces = self.pieces = g_new0(piece, self.section_count);
  g_autoptr(GHashTable) outputs = self.outputs =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_byte_array_unref);
  gather(&self, ".debug_");
  if (!g_hash_table_size(outputs))
    gather(&self, ".gnu.debuglto_.debug_"); /* all that an object has under -flto */
  for (Elf_Scn *section = NULL; (section = elf_nextscn(object, section));) {
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) ||
        (header.sh_type != SHT_RELA && header.sh_type != SHT_REL))
      continue;
    if (header.sh_info < self.section_count && pieces[header.sh_info].into)
      relocate(&self, section, &header);
  }
  int descriptor = memfd_create("structdb", MFD_CLOEXEC);
  if (descriptor < 0 || write_linked(&self, descriptor))
    return descriptor;
  close(descriptor);
  return -1;
}
