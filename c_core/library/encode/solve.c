/* Nearly every formula adds up its bits, each with a weight: shifts, masks, sums and swapped bytes
 * all do. So each free bit is flipped once to learn its weight, and the heaviest that fit are
 * taken. Any other formula is solved by trying all values, if there are few enough. */
#include "library/encode/solve.h"

#include <string.h>

enum { MOST_BITS_TRIED = 16 };

typedef struct free_bit {
  structdb_spot spot;
  int64_t weight;
} free_bit;

static void flip(structdb_canvas *header, structdb_spot spot) {
  structdb_canvas_sketch(header, spot, !structdb_canvas_read(header, spot));
}

/* 0 where it has no value. */
static uint64_t evaluate(const structdb_formula *formula, const structdb_canvas *header) {
  int64_t value = 0;
  return structdb_formula_evaluate(formula, structdb_canvas_bytes(header), &value) ? (uint64_t)value
                                                                                   : 0;
}

static bool has_value(const structdb_formula *formula, const structdb_canvas *header,
                      int64_t wanted) {
  int64_t value = 0;
  return structdb_formula_evaluate(formula, structdb_canvas_bytes(header), &value) &&
         value == wanted;
}

static int64_t weigh(const structdb_formula *formula, structdb_canvas *header, structdb_spot spot) {
  uint64_t before = evaluate(formula, header);
  flip(header, spot);
  uint64_t after = evaluate(formula, header);
  flip(header, spot);
  return (int64_t)(after - before);
}

static GArray *find_free_bits(const structdb_formula *formula, structdb_canvas *header) {
  GArray *bits = g_array_new(FALSE, FALSE, sizeof(free_bit));
  for (size_t i = 0; formula->expression && i < formula->expression->name_count; i++) {
    const structdb_node *member = structdb_path_end(&formula->members[i]);
    uint64_t offset_bits = structdb_path_offset_bits(&formula->members[i]);
    for (uint64_t bit = 0;
         bit < member->size_bits && offset_bits + bit < (uint64_t)header->bytes->len * 8; bit++) {
      structdb_spot spot = {offset_bits + bit, 1, member->big_endian};
      if (!structdb_canvas_given(header, spot))
        g_array_append_vals(bits, &(free_bit){spot, weigh(formula, header, spot)}, 1);
    }
  }
  return bits;
}

static uint64_t magnitude(const free_bit *bit) {
  return bit->weight < 0 ? 0 - (uint64_t)bit->weight : (uint64_t)bit->weight;
}

static int heaviest_first(const void *left, const void *right) {
  return (magnitude(left) < magnitude(right)) - (magnitude(left) > magnitude(right));
}

static bool solve_by_weights(const structdb_formula *formula, int64_t value,
                             structdb_canvas *header, GArray *bits) {
  g_array_sort(bits, heaviest_first);
  /* From the least value that it can have, every flip adds. */
  for (size_t i = 0; i < bits->len; i++)
    if (g_array_index(bits, free_bit, i).weight < 0)
      flip(header, g_array_index(bits, free_bit, i).spot);
  uint64_t missing = (uint64_t)value - evaluate(formula, header);
  for (size_t i = 0; i < bits->len; i++) {
    const free_bit *bit = &g_array_index(bits, free_bit, i);
    if (bit->weight && magnitude(bit) <= missing) {
      flip(header, bit->spot);
      missing -= magnitude(bit);
    }
  }
  return has_value(formula, header, value);
}

/* In the order of a Gray code, so that each try costs one flip. */
static bool solve_by_trying(const structdb_formula *formula, int64_t value, structdb_canvas *header,
                            const GArray *bits) {
  if (bits->len > MOST_BITS_TRIED)
    return false;
  for (gulong step = 1; step < 1UL << bits->len; step++) {
    flip(header, g_array_index(bits, free_bit, g_bit_nth_lsf(step, -1)).spot);
    if (has_value(formula, header, value))
      return true;
  }
  return false;
}

bool structdb_formula_solve(const structdb_formula *formula, int64_t value,
                            structdb_canvas *header) {
  g_autofree uint8_t *before = g_memdup2(header->bytes->data, header->bytes->len);
  g_autoptr(GArray) bits = find_free_bits(formula, header);
  if (!has_value(formula, header, value) && !solve_by_weights(formula, value, header, bits) &&
      !solve_by_trying(formula, value, header, bits)) {
    memcpy(header->bytes->data, before, header->bytes->len);
    return false;
  }
  for (size_t i = 0; i < bits->len; i++) {
    structdb_spot spot = g_array_index(bits, free_bit, i).spot;
    if (weigh(formula, header, spot))
      structdb_canvas_give(header, spot, structdb_canvas_read(header, spot));
  }
  return true;
}

bool structdb_formula_is_free(const structdb_formula *formula, structdb_canvas *header) {
  g_autoptr(GArray) bits = find_free_bits(formula, header);
  for (size_t i = 0; i < bits->len; i++)
    if (g_array_index(bits, free_bit, i).weight)
      return true;
  return false;
}
