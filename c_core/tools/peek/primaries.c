#include "tools/peek/primaries.h"

#include "library/base/text.h"
#include "tools/peek/operators.h"

#include <inttypes.h>

/* A literal has the first type that holds it, and a decimal one is signed unless it says not. */
static bool make_integer(structdb_look *look, uint64_t number, bool may_be_signed,
                         bool may_be_unsigned, unsigned least_bits, structdb_object *object,
                         GError **error) {
  structdb_types *types = &look->types;
  unsigned width_bits = MAX(types->int_bits, least_bits);
  while (width_bits < 64 && number >> (width_bits - !may_be_unsigned))
    width_bits = MIN(width_bits * 2, 64);
  bool is_signed = may_be_signed && !(number >> (width_bits - 1));
  if (!structdb_peek_make(look, object, structdb_types_integer(types, width_bits, is_signed),
                          number, error))
    return false;
  object->is_literal = true;
  return true;
}

static bool make_literal(structdb_look *look, const structdb_term *term, structdb_object *object,
                         GError **error) {
  g_autofree char *text = g_ascii_strdown(*term->text == '\'' ? "" : term->text, -1);
  bool is_unsigned = strchr(text, 'u');
  unsigned long_bits = (unsigned)MAX(look->types.db->target.pointer_bits, 32);
  unsigned least_bits = strstr(text, "ll") ? 64 : strchr(text, 'l') ? long_bits : 0;
  return make_integer(look, (uint64_t)term->number, !is_unsigned, is_unsigned || *text == '0',
                      least_bits, object, error);
}

static bool make_enumerator(structdb_look *look, structdb_enumerator_found found,
                            structdb_object *object, GError **error) {
  uint64_t value = found.item->value;
  unsigned own_bits = (unsigned)found.type->size_bytes * 8;
  if (!structdb_staleness_check_constant(look->types.staleness, found.item->name, value, own_bits,
                                         error))
    return false;
  if ((int64_t)value >= 0 || !found.type->is_signed)
    return make_integer(look, value, true, true, 0, object, error);
  unsigned int_bits = look->types.int_bits;
  bool fits_int = !(~value >> (int_bits - 1));
  return structdb_peek_make(
      look, object, structdb_types_integer(&look->types, fits_int ? int_bits : own_bits, true),
      value, error);
}

static bool make_macro(structdb_look *look, const structdb_variable *macro, structdb_object *object,
                       GError **error) {
  const structdb_use *use = structdb_variable_use(macro);
  uint64_t number = 0;
  if (!structdb_text_number(macro->value ? macro->value : macro->address, &number))
    return structdb_fail_as(error, STRUCTDB_ERROR_MALFORMED,
                            "the database has no number for the macro");
  *object = (structdb_object){.file = macro->holder.file};
  if ((macro->value &&
       !structdb_staleness_check_constant(look->types.staleness, macro->holder.key, number,
                                          (unsigned)use->size_bits, error)) ||
      !structdb_peek_make(look, object,
                          macro->value ? use : structdb_types_pointer(&look->types, use), number,
                          error))
    return false;
  object->is_literal = macro->address || number || !structdb_object_is_pointer(object);
  return macro->value || structdb_peek_dereference(look, object, error);
}

bool structdb_peek_variable(structdb_look *look, structdb_placed placed, structdb_object *object,
                            GError **error) {
  const structdb_variable *variable = placed.variable;
  if (!placed.symbol)
    return make_macro(look, variable, object, error);
  *object = (structdb_object){.node = structdb_types_plan_variable(&look->types, variable, error),
                              .file = variable->holder.file,
                              .address = placed.symbol->address,
                              .symbol_bytes = placed.symbol->size_bytes,
                              .is_const = structdb_peek_is_const(structdb_variable_use(variable))};
  return object->node &&
         structdb_staleness_check_variable(look->types.staleness, variable,
                                           object->address - look->memory->program->shift, error);
}

/* A macro hides an enumerator, as in C. Whether a variable does depends on where the code is. */
static bool find_name(structdb_look *look, const structdb_term *term, structdb_object *object,
                      GError **error) {
  static const char *const keywords[] = {"false", "true", "NULL", "nullptr"};
  const structdb_db *db = look->types.db;
  const char *file = term->operands[0] ? term->operands[0]->text : NULL;
  structdb_placed placed;
  structdb_enumerator_found found = {0};
  if (structdb_peek_find(db, look->linkage, file, term->text, &placed, error)) {
    if (placed.symbol && !file)
      structdb_peek_find_enumerator(db, term->text, &found, NULL);
    if (!found.item)
      return structdb_peek_variable(look, placed, object, error);
    return structdb_fail_as(
        error, STRUCTDB_ERROR_AMBIGUOUS,
        "'%s' is ambiguous; give '%s'::%s for the variable, or %" PRId64 " for the enumerator",
        term->text, placed.variable->holder.file, term->text, (int64_t)found.item->value);
  }
  if (file || placed.variable || (*error)->code != STRUCTDB_ERROR_NOT_FOUND)
    return false;
  g_autoptr(GError) unknown = g_steal_pointer(error);
  int keyword = structdb_text_index(term->text, keywords, G_N_ELEMENTS(keywords));
  if (!structdb_peek_find_enumerator(db, term->text, &found, error))
    return false;
  if (found.item)
    return make_enumerator(look, found, object, error);
  if (keyword >= 0)
    return make_integer(look, keyword == 1, true, true, 0, object, error);
  g_propagate_error(error, g_steal_pointer(&unknown));
  return false;
}

bool structdb_peek_primary(structdb_look *look, const structdb_term *term, structdb_object *object,
                           GError **error) {
  *object = (structdb_object){0};
  if (term->operation == STRUCTDB_OP_NUMBER)
    return make_literal(look, term, object, error);
  if (term->operation == STRUCTDB_OP_NAME)
    return find_name(look, term, object, error);
  unsigned width_bits = strpbrk(term->text, "fF") ? 32 : structdb_types_double_bits(&look->types);
  return structdb_peek_make_real(look, object, width_bits, g_ascii_strtod(term->text, NULL), error);
}
