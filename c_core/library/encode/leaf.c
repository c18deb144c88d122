#include "library/encode/leaf.h"

#include "library/encode/number.h"
#include "library/print/scalar.h"

#include <inttypes.h>
#include <string.h>

/* What to do with each piece of a leaf's bits. */
typedef struct leaf_writer {
  enum { SET, DEFAULT, COMPARE } mode;
  structdb_buffer *buffer;
  bool differs; /* the buffer holds something else */
} leaf_writer;

/* The order in which overlapping readings are written: those that say most go first. */
typedef enum rank { RANK_WHOLE, RANK_TEXT, RANK_SCALED, RANK_WORD, RANK_COUNT } rank;

static void put(leaf_writer *self, structdb_bit_range range, uint64_t value) {
  if (self->mode == SET)
    structdb_buffer_set(self->buffer, range, value);
  else if (self->mode == DEFAULT)
    structdb_buffer_default(self->buffer, range, value);
  self->differs |= structdb_buffer_read(self->buffer, range) != value;
}

bool structdb_datum_bytes(const structdb_datum *datum, GByteArray *bytes, GError **error) {
  bool has_prefix = datum->kind == STRUCTDB_DATUM_STRING && g_str_has_prefix(datum->text, "bytes:");
  size_t at = strlen("bytes:");
  for (; has_prefix && g_ascii_isxdigit(datum->text[at]) && g_ascii_isxdigit(datum->text[at + 1]);
       at += 2) {
    uint8_t byte = (uint8_t)(g_ascii_xdigit_value(datum->text[at]) << 4 |
                             g_ascii_xdigit_value(datum->text[at + 1]));
    g_byte_array_append(bytes, &byte, 1);
  }
  return (has_prefix && at == datum->text_bytes) ||
         structdb_datum_fail(datum, error, STRUCTDB_ERROR_INVALID,
                             "expected bytes, such as \"bytes:0a1b\"");
}

static bool put_opaque(leaf_writer *self, const structdb_leaf *leaf, GError **error) {
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  if (!structdb_datum_bytes(leaf->datum, bytes, error))
    return false;
  if (bytes->len != leaf->node->size_bits / 8)
    return structdb_datum_fail(leaf->datum, error, STRUCTDB_ERROR_INVALID,
                               "it takes %" PRIu64 " bytes, not %u", leaf->node->size_bits / 8,
                               bytes->len);
  for (size_t i = 0; i < bytes->len; i++)
    put(self, structdb_byte_range(leaf->offset_bits / 8 + i), bytes->data[i]);
  return true;
}

static bool put_text(leaf_writer *self, const structdb_leaf *leaf, GError **error) {
  const structdb_datum *text = leaf->datum;
  uint64_t capacity = leaf->node->capacity;
  if (text->kind != STRUCTDB_DATUM_STRING)
    return structdb_datum_fail(text, error, STRUCTDB_ERROR_INVALID, "expected text, not %.100s",
                               text->text);
  if (capacity && text->text_bytes > capacity)
    return structdb_datum_fail(
        text, error, STRUCTDB_ERROR_INVALID,
        "the text does not fit: it has %zu bytes, and there is room for %" PRIu64, text->text_bytes,
        capacity);
  for (size_t i = 0; i < text->text_bytes; i++)
    put(self, structdb_byte_range(leaf->offset_bits / 8 + i), (uint8_t)text->text[i]);
  /* The zeros after it give way to any other reading of those bytes. */
  leaf_writer filler = {self->mode == COMPARE ? COMPARE : DEFAULT, self->buffer, false};
  for (uint64_t i = text->text_bytes; i < capacity && !leaf->node->control; i++)
    put(&filler, structdb_byte_range(leaf->offset_bits / 8 + i), 0);
  self->differs |= filler.differs;
  return true;
}

static bool put_number(leaf_writer *self, const structdb_leaf *leaf, GError **error) {
  const structdb_node *node = leaf->node;
  if (strlen(leaf->datum->text) != leaf->datum->text_bytes)
    return structdb_datum_fail(leaf->datum, error, STRUCTDB_ERROR_INVALID,
                               "expected a number, not text with a NUL");
  uint64_t words[2];
  if (!structdb_number_parse(node, leaf->datum->text, leaf->rounds, words, error))
    return structdb_datum_blame(leaf->datum, error);
  unsigned width_bits = structdb_number_width_bits(node);
  for (unsigned low = 0; low < width_bits; low += 64) {
    unsigned piece_bits = MIN(width_bits - low, 64);
    uint64_t place = node->big_endian ? node->size_bits - low - piece_bits : low;
    put(self, (structdb_bit_range){leaf->offset_bits + place, piece_bits, node->big_endian},
        words[low / 64]);
  }
  return true;
}

static bool put_leaf(leaf_writer *self, const structdb_leaf *leaf, GError **error) {
  switch (leaf->node->kind) {
  case STRUCTDB_VALUE_STRING: return put_text(self, leaf, error);
  case STRUCTDB_VALUE_OPAQUE: return put_opaque(self, leaf, error);
  default: return put_number(self, leaf, error);
  }
}

bool structdb_leaf_write(const structdb_leaf *leaf, structdb_buffer *buffer, GError **error) {
  return put_leaf(&(leaf_writer){SET, buffer, false}, leaf, error);
}

/* Whether a decoder would print the leaf's own datum for what the buffer holds. */
static bool is_shown(const structdb_leaf *leaf, const structdb_buffer *buffer) {
  structdb_value value =
      structdb_value_at(leaf->node, structdb_buffer_bytes(buffer), leaf->offset_bits);
  g_autoptr(GString) json = structdb_scalar_text(&value, STRUCTDB_FORMAT_JSON);
  structdb_arena arena;
  structdb_arena_init(&arena);
  const structdb_datum *shown = structdb_datum_parse(json->str, json->len, &arena, NULL);
  bool is_same = shown && shown->text && shown->text_bytes == leaf->datum->text_bytes &&
                 !memcmp(shown->text, leaf->datum->text, shown->text_bytes);
  structdb_arena_deinit(&arena);
  return is_same;
}

static rank rank_of(const structdb_leaf *leaf) {
  const char *text = leaf->datum->text;
  if (leaf->node->kind == STRUCTDB_VALUE_STRING)
    return RANK_TEXT;
  if (!strcmp(text, "NaN") || (leaf->node->kind == STRUCTDB_VALUE_BOOL && !strcmp(text, "true")))
    return RANK_WORD;
  return leaf->node->scale ? RANK_SCALED : RANK_WHOLE;
}

void structdb_leaves_overlay(const GArray *leaves, structdb_buffer *buffer) {
  for (rank turn = RANK_WHOLE; turn < RANK_COUNT; turn++) {
    for (size_t i = 0; i < leaves->len; i++) {
      const structdb_leaf *leaf = &g_array_index(leaves, structdb_leaf, i);
      if (rank_of(leaf) == turn && !(turn == RANK_WORD && is_shown(leaf, buffer)))
        put_leaf(&(leaf_writer){turn == RANK_WORD ? DEFAULT : SET, buffer, false}, leaf, NULL);
    }
  }
}

bool structdb_leaves_check(const GArray *leaves, const structdb_buffer *buffer, GError **error) {
  for (size_t i = 0; i < leaves->len; i++) {
    const structdb_leaf *leaf = &g_array_index(leaves, structdb_leaf, i);
    leaf_writer comparer = {COMPARE, (structdb_buffer *)buffer, false};
    bool is_stored = put_leaf(&comparer, leaf, NULL) && !comparer.differs;
    if (is_stored || is_shown(leaf, buffer))
      continue;
    return put_leaf(&comparer, leaf, error) &&
           structdb_datum_fail(leaf->datum, error, STRUCTDB_ERROR_INVALID,
                               "it disagrees with another member of its union, which has the same "
                               "bytes; give only one");
  }
  return true;
}
