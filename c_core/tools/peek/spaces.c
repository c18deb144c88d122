#include "tools/peek/spaces.h"

#include "library/base/text.h"

#include <elf.h>
#include <inttypes.h>

static const char *const space_names[] = {NULL, "__ram", "__flash", "__eeprom"};
/* Where the AVR's tools put each memory. */
static const uint64_t space_starts[] = {0x800000, 0x800000, 0, 0x810000};

const structdb_use *structdb_use_in_space(structdb_types *types, const structdb_use *use,
                                          structdb_space space) {
  structdb_use *copy = structdb_arena_copy(&types->arena, use, 1, sizeof *use);
  copy->qualifiers = space_names[space];
  return copy;
}

static structdb_space cast_space(const structdb_use *pointer) {
  const char *qualifiers = structdb_use_element(pointer->inner)->qualifiers;
  return (structdb_space)MAX(
      structdb_text_index(qualifiers, space_names, G_N_ELEMENTS(space_names)), 0);
}

bool structdb_pointer_names_space(const structdb_use *pointer) {
  return cast_space(pointer) != STRUCTDB_SPACE_UNSAID;
}

/* Where the type, or a typedef that it names, spells its own address space; else NULL. */
static const char *address_space(const structdb_db *db, const structdb_use *use) {
  for (unsigned depth = 0; use && depth < STRUCTDB_MAX_DERIVED; depth++) {
    use = structdb_use_element(use);
    const char *own = strrchr(use->written, '*') ? strrchr(use->written, '*') : use->written;
    if (strstr(own, "address_space("))
      return strstr(own, "address_space(");
    const char *name = strrchr(own, ' ') ? strrchr(own, ' ') + 1 : own;
    const structdb_type *alias = structdb_db_definitions(db, STRUCTDB_TYPEDEF, name);
    use = alias ? alias->use : NULL;
  }
  return NULL;
}

/* PROGMEM and EEMEM mark a variable, and not its type. So only the variables that lie at that
 * address of each memory can tell. */
static const structdb_label *find_other_meaning(const structdb_program *program,
                                                const structdb_use *target, uint64_t bits) {
  const structdb_label *in_eeprom =
      structdb_program_label(program, space_starts[STRUCTDB_SPACE_EEPROM] + bits);
  const structdb_label *in_flash = structdb_program_label(program, bits);
  const structdb_label *in_ram =
      structdb_program_label(program, space_starts[STRUCTDB_SPACE_RAM] + bits);
  const structdb_use *element = structdb_use_element(target);
  bool may_be_constant = structdb_peek_is_const(target) ||
                         (element->kind == STRUCTDB_USE_BUILTIN && element->size_bits <= 8);
  if (in_flash && !in_flash->is_function && (may_be_constant || !in_ram))
    return in_flash;
  return in_eeprom;
}

bool structdb_pointer_address(const structdb_look *look, const structdb_object *owner,
                              const structdb_use *pointer, uint64_t bits, uint64_t *address,
                              GError **error) {
  *address = owner->is_placed ? owner->number : bits;
  if (owner->is_placed)
    return true;
  const structdb_program *program = look->memory->program;
  structdb_space space = cast_space(pointer);
  if (!bits && !owner->is_literal && !space)
    return structdb_fail(error, "it is a null pointer");
  if (program->machine != EM_AVR || bits >= space_starts[STRUCTDB_SPACE_RAM] || (!bits && !space))
    return true;
  const char *declared = space ? NULL : address_space(look->types.db, pointer->inner);
  if (declared && !g_str_has_prefix(declared, "address_space(1)"))
    return structdb_fail(error, "of AVR's named address spaces, only __flash can be followed");
  bool is_known = space || declared || owner->is_literal || look->dry_depth;
  const structdb_label *other = is_known ? NULL : find_other_meaning(program, pointer->inner, bits);
  if (other)
    return structdb_fail(error,
                         "0x%" PRIx64
                         " may be an address in RAM, or that of '%s'; say which by a cast to "
                         "(__ram TYPE *), (__flash TYPE *) or (__eeprom TYPE *)",
                         bits, other->name);
  *address += space_starts[declared ? STRUCTDB_SPACE_FLASH : space];
  return true;
}

/* An AVR counts its code in words, and Arm marks Thumb code by the lowest bit. */
uint64_t structdb_function_address(const structdb_look *look, uint64_t bits) {
  unsigned machine = look->memory->program->machine;
  return machine == EM_AVR ? bits * 2 : machine == EM_ARM ? bits & ~UINT64_C(1) : bits;
}
