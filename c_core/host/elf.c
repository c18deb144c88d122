/* Gets at a file's DWARF. In an object file that means applying relocations first. */
#include "host/elf.h"

#include <elfutils/libdwfl.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

typedef struct visitor {
  void (*visit)(Dwarf *dwarf, void *context);
  void *context;
} visitor;

/* libdwfl cannot relocate these machines. Their debug sections need only type 1, a 32-bit word. */
static bool needs_our_relocation(Elf *elf) {
  GElf_Ehdr header;
  if (!gelf_getehdr(elf, &header) || header.e_type != ET_REL)
    return false;
  return header.e_machine == EM_AVR || header.e_machine == EM_MSP430 ||
         header.e_machine == EM_XTENSA;
}

static void relocate(Elf *elf) {
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA)
      continue;
    Elf_Data *symbols = elf_getdata(elf_getscn(elf, header.sh_link), NULL);
    Elf_Data *target = elf_getdata(elf_getscn(elf, header.sh_info), NULL);
    GElf_Rela relocation;
    GElf_Sym symbol;
    for (int i = 0;
         target && target->d_buf && gelf_getrela(elf_getdata(section, NULL), i, &relocation); i++) {
      if (GELF_R_TYPE(relocation.r_info) != 1 || relocation.r_offset + 4 > target->d_size ||
          !gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol))
        continue;
      uint32_t value = GUINT32_TO_LE((uint32_t)(symbol.st_value + (uint64_t)relocation.r_addend));
      memcpy((char *)target->d_buf + relocation.r_offset, &value, sizeof value);
    }
  }
}

static int visit_module(Dwfl_Module *module, G_GNUC_UNUSED void **data,
                        G_GNUC_UNUSED const char *name, G_GNUC_UNUSED Dwarf_Addr start,
                        void *context) {
  const visitor *self = context;
  Dwarf_Addr bias = 0;
  Dwarf *dwarf = dwfl_module_getdwarf(module, &bias);
  if (dwarf)
    self->visit(dwarf, self->context);
  return DWARF_CB_OK;
}

/* The standard callback would ask debuginfod servers on the network. */
static int no_separate_file(G_GNUC_UNUSED Dwfl_Module *module, G_GNUC_UNUSED void **data,
                            G_GNUC_UNUSED const char *name, G_GNUC_UNUSED Dwarf_Addr base,
                            G_GNUC_UNUSED const char *file, G_GNUC_UNUSED const char *link,
                            G_GNUC_UNUSED GElf_Word crc, G_GNUC_UNUSED char **found) {
  return -1;
}

static bool visit_with_dwfl(const char *path, visitor *self, GError **error) {
  static const Dwfl_Callbacks callbacks = {.find_debuginfo = no_separate_file,
                                           .section_address = dwfl_offline_section_address};
  Dwfl *session = dwfl_begin(&callbacks);
  bool ok =
      dwfl_report_offline(session, path, path, -1) && dwfl_report_end(session, NULL, NULL) == 0;
  if (ok)
    dwfl_getmodules(session, visit_module, self, 0);
  else
    structdb_error_set(error, "cannot read %s as ELF: %s", path, dwfl_errmsg(-1));
  dwfl_end(session);
  return ok;
}

bool structdb_elf_each_dwarf(const char *path, void (*visit)(Dwarf *dwarf, void *context),
                             void *context, GError **error) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return structdb_fail(error, "cannot read %s: %s", path, g_strerror(errno));
  elf_version(EV_CURRENT);
  Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP_PRIVATE, NULL);
  bool ok = true;
  if (needs_our_relocation(elf)) {
    relocate(elf);
    Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    if (dwarf)
      visit(dwarf, context);
    dwarf_end(dwarf);
  } else {
    ok = visit_with_dwfl(path, &(visitor){visit, context}, error);
  }
  elf_end(elf);
  close(descriptor);
  return ok;
}
