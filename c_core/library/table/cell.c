#include "library/table/cell.h"

#include "library/print/scalar.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { NUMBER_CHARACTERS = 41, DOUBLE_INTEGER_BITS = 53 };

void structdb_cell_needs_add(structdb_cell_needs *needs, const structdb_node *node) {
  needs->has_open_text |= node->kind == STRUCTDB_VALUE_STRING && !node->capacity;
  needs->has_counted_text |= node->kind == STRUCTDB_VALUE_STRING && node->control;
  uint64_t characters = NUMBER_CHARACTERS;
  if (node->kind == STRUCTDB_VALUE_STRING)
    characters = node->capacity;
  else if (node->kind == STRUCTDB_VALUE_OPAQUE)
    characters = strlen("bytes:") + node->size_bits / 4;
  needs->characters = MAX(needs->characters, characters);

  if (node->kind == STRUCTDB_VALUE_BOOL)
    needs->has_bool = true;
  else if (node->kind == STRUCTDB_VALUE_FLOAT)
    needs->float_bits = MAX(needs->float_bits, node->scale ? 64 : node->size_bits);
  else if (!structdb_kind_fits_64_bits(node->kind))
    needs->has_text = true;
  else if (node->is_signed)
    needs->signed_bits = MAX(needs->signed_bits, node->size_bits);
  else
    needs->unsigned_bits = MAX(needs->unsigned_bits, node->size_bits);
}

bool structdb_cell_depends_on_values(const structdb_cell_needs *needs) {
  return needs->has_open_text || needs->has_counted_text ||
         (needs->may_be_absent &&
          MAX(needs->signed_bits, needs->unsigned_bits) >= DOUBLE_INTEGER_BITS);
}

void structdb_cell_needs_see(structdb_cell_needs *needs, const structdb_value *value) {
  bool is_text = value && value->kind == STRUCTDB_VALUE_STRING;
  structdb_bytes text = is_text ? structdb_value_span(value) : (structdb_bytes){0};
  needs->rows++;
  needs->is_absent |= !value;
  needs->ends_in_nul |= text.size_bytes && !text.data[text.size_bytes - 1];
  needs->characters = MAX(needs->characters, text.size_bytes);
  needs->all_characters += text.size_bytes;
}

/* A cell of one width is filled up with zeros. That would hide a text's own final NULs, and wastes
 * memory if a few texts are far longer than the rest. */
static bool needs_spans(const structdb_cell_needs *needs) {
  enum { FEW_CHARACTERS = 1 << 20, MOST_WASTE = 16 };
  uint64_t most_characters = MAX(needs->all_characters * MOST_WASTE, FEW_CHARACTERS);
  return needs->ends_in_nul ||
         (needs->has_open_text && needs->rows * needs->characters > most_characters);
}

structdb_cell structdb_cell_choose(const structdb_cell_needs *needs) {
  if (needs_spans(needs))
    return (structdb_cell){STRUCTDB_CELL_SPAN, sizeof(structdb_span_cell)};
  uint64_t integer_bits = MAX(needs->signed_bits, needs->unsigned_bits + (needs->signed_bits > 0));
  bool fits_double = integer_bits <= DOUBLE_INTEGER_BITS;
  bool needs_long_double = needs->is_absent && !fits_double;
  if (needs->has_text || integer_bits > 64 || (needs->float_bits && !fits_double) ||
      (needs_long_double && integer_bits > LDBL_MANT_DIG))
    return (structdb_cell){STRUCTDB_CELL_TEXT,
                           (size_t)MAX(needs->characters, 1) * sizeof(gunichar)};
  if (needs_long_double)
    return (structdb_cell){STRUCTDB_CELL_FLOAT, sizeof(long double)};
  if (needs->float_bits && needs->float_bits <= 32 && !integer_bits)
    return (structdb_cell){STRUCTDB_CELL_FLOAT, sizeof(float)};
  if (needs->float_bits || (needs->may_be_absent && fits_double))
    return (structdb_cell){STRUCTDB_CELL_FLOAT, sizeof(double)};
  if (needs->has_bool && !integer_bits)
    return (structdb_cell){STRUCTDB_CELL_BOOL, 1};
  size_t size_bytes = 1;
  while (size_bytes * 8 < integer_bits)
    size_bytes *= 2;
  return (structdb_cell){needs->signed_bits ? STRUCTDB_CELL_SIGNED : STRUCTDB_CELL_UNSIGNED,
                         size_bytes};
}

/* As in JSON, a byte that is not part of a UTF-8 character stands for itself. */
static void write_characters(structdb_bytes text, uint8_t *at, const uint8_t *end) {
  for (size_t i = 0; i < text.size_bytes && at < end; at += sizeof(gunichar)) {
    gunichar character =
        g_utf8_get_char_validated((const char *)text.data + i, (gssize)MIN(text.size_bytes - i, 4));
    bool is_valid = character <= 0x10ffff;
    if (!is_valid)
      character = text.data[i];
    memcpy(at, &character, sizeof character);
    i += is_valid ? (size_t)g_utf8_skip[text.data[i]] : 1;
  }
}

static void write_text(const structdb_value *value, uint8_t *at, size_t size_bytes) {
  memset(at, 0, size_bytes);
  if (value && value->kind == STRUCTDB_VALUE_STRING) {
    write_characters(structdb_value_span(value), at, at + size_bytes);
  } else if (value) {
    g_autoptr(GString) text = structdb_scalar_text(value, STRUCTDB_FORMAT_TEXT);
    write_characters((structdb_bytes){(uint8_t *)text->str, text->len}, at, at + size_bytes);
  }
}

static uint64_t integer_of(const structdb_value *value) {
  uint64_t bits = structdb_value_bits(value);
  return value->kind == STRUCTDB_VALUE_BOOL ? bits != 0 : bits;
}

static void write_float(const structdb_value *value, uint8_t *at, size_t size_bytes) {
  double number = NAN;
  if (value)
    number = value->kind == STRUCTDB_VALUE_BOOL ? (double)integer_of(value)
                                                : structdb_value_double(value);
  if (size_bytes == sizeof(float))
    memcpy(at, &(float){(float)number}, sizeof(float));
  else
    memcpy(at, &number, sizeof number);
}

static void write_long_double(const structdb_value *value, uint8_t *at) {
  long double number = NAN;
  if (value)
    number = value->node->is_signed ? (long double)(int64_t)integer_of(value)
                                    : (long double)integer_of(value);
  memcpy(at, &number, sizeof number);
}

static void write_span(const structdb_value *value, uint8_t *at) {
  structdb_bytes text =
      value ? structdb_value_span(value) : (structdb_bytes){(const uint8_t *)"", 0};
  memcpy(at, &(structdb_span_cell){(const char *)text.data, text.size_bytes},
         sizeof(structdb_span_cell));
}

static void write_integer(uint64_t number, uint8_t *at, size_t size_bytes) {
  switch (size_bytes) {
  case 1: *at = (uint8_t)number; break;
  case 2: memcpy(at, &(uint16_t){(uint16_t)number}, 2); break;
  case 4: memcpy(at, &(uint32_t){(uint32_t)number}, 4); break;
  default: memcpy(at, &number, 8); break;
  }
}

void structdb_cell_write(structdb_cell cell, const structdb_value *value, uint8_t *at) {
  if (cell.kind == STRUCTDB_CELL_TEXT)
    write_text(value, at, cell.size_bytes);
  else if (cell.kind == STRUCTDB_CELL_SPAN)
    write_span(value, at);
  else if (cell.size_bytes > sizeof(double))
    write_long_double(value, at);
  else if (cell.kind == STRUCTDB_CELL_FLOAT)
    write_float(value, at, cell.size_bytes);
  else
    write_integer(value ? integer_of(value) : 0, at, cell.size_bytes);
}
