#include "library/print/exact.h"

#include "library/decode/number.h"
#include "library/encode/buffer.h"
#include "library/encode/number.h"

void structdb_print_bytes(structdb_sink *sink, structdb_bytes bytes, bool quoted) {
  structdb_sink_text(sink, quoted ? "\"bytes:" : "bytes:");
  for (size_t i = 0; i < bytes.size_bytes; i++) {
    char digits[3];
    snprintf(digits, sizeof digits, "%02x", bytes.data[i]);
    structdb_sink_text(sink, digits);
  }
  structdb_sink_text(sink, quoted ? "\"" : "");
}

static bool is_utf8(structdb_bytes text) {
  const char *end = (const char *)text.data + text.size_bytes;
  for (const char *at = (const char *)text.data; !g_utf8_validate_len(at, (size_t)(end - at), &at);
       at++)
    if (*at)
      return false;
  return true;
}

static bool print_if_not_utf8(structdb_sink *sink, structdb_bytes text) {
  if (is_utf8(text))
    return false;
  for (size_t i = 0; i < text.size_bytes; i++) {
    structdb_sink_char(sink, i ? ',' : '[');
    structdb_sink_decimal(sink, text.data[i], false);
  }
  structdb_sink_char(sink, ']');
  return true;
}

static bool reads_back(const structdb_value *value, const mpz_t bits) {
  if (value->kind == STRUCTDB_VALUE_BOOL)
    return mpz_cmp_ui(bits, 1) <= 0;
  char text[STRUCTDB_NUMBER_BYTES];
  structdb_number_text(value, text);
  uint64_t stored[2] = {0};
  mpz_export(stored, NULL, -1, sizeof *stored, 0, 0, bits);
  uint64_t back[2];
  return structdb_number_parse(value->node, text, false, back, NULL) &&
         !memcmp(back, stored, sizeof back);
}

bool structdb_print_if_inexact(structdb_sink *sink, const structdb_value *value,
                               structdb_format format) {
  bool json = format == STRUCTDB_FORMAT_JSON;
  if (value->kind == STRUCTDB_VALUE_STRING)
    return json && print_if_not_utf8(sink, structdb_value_span(value));
  bool is_bool = value->node->stored_kind == STRUCTDB_VALUE_BOOL;
  if (value->kind == STRUCTDB_VALUE_NONE || (value->kind != STRUCTDB_VALUE_FLOAT && !is_bool))
    return false;
  mpz_t bits;
  mpz_init(bits);
  structdb_number_bits(value, bits);
  mpz_tdiv_r_2exp(bits, bits, structdb_number_width_bits(value->node));
  bool is_inexact = !reads_back(value, bits);
  if (is_inexact) {
    char text[STRUCTDB_NUMBER_BYTES];
    gmp_snprintf(text, sizeof text, json ? "\"%s%Zx\"" : "%s%Zx", STRUCTDB_BITS_PREFIX, bits);
    structdb_sink_text(sink, text);
  }
  mpz_clear(bits);
  return is_inexact;
}

char *structdb_exact_json(const structdb_value *value) {
  enum { MOST_SAFE_BITS = 40 };
  const structdb_node *node = value->node;
  if (value->kind == STRUCTDB_VALUE_STRING && !is_utf8(structdb_value_span(value))) {
    structdb_sink sink;
    structdb_sink_init(&sink, NULL, g_string_new(NULL));
    print_if_not_utf8(&sink, structdb_value_span(value));
    structdb_sink_drain(&sink);
    return g_string_free(sink.string, FALSE);
  }
  bool is_wide = node->size_bits > 64 || (node->scale && node->size_bits > MOST_SAFE_BITS);
  g_autofree char *number =
      value->kind == STRUCTDB_VALUE_FLOAT && is_wide ? structdb_number_exact_text(value) : NULL;
  return number ? g_strconcat("\"", number, "\"", NULL) : NULL;
}

/* Bytes that may be hidden are written to `rest`, and bits that are shown are given as zeros. */
typedef struct survey {
  structdb_buffer rest;
  uint64_t origin_bits;
} survey;

static void note_hiding(survey *self, const structdb_value *value, uint64_t size_bits) {
  for (uint64_t at = value->offset_bits; at < value->offset_bits + size_bits; at += 8)
    structdb_buffer_default(&self->rest, structdb_byte_range((at - self->origin_bits) / 8),
                            structdb_bits_read(value->record, at, 8, false));
}

static void note_shown(survey *self, const structdb_value *value, uint64_t size_bits) {
  for (uint64_t done = 0; done < size_bits; done += 64) {
    structdb_bit_range range = {value->offset_bits - self->origin_bits + done,
                                (unsigned)MIN(size_bits - done, 64), value->node->big_endian};
    structdb_buffer_set(&self->rest, range, 0);
  }
}

static void note_value(survey *self, const structdb_value *value) {
  const structdb_node *node = value->node;
  if (node->kind != STRUCTDB_VALUE_RECORD && !structdb_node_has_elements(node)) {
    note_shown(self, value, node->size_bits);
    return;
  }
  bool hides = node->is_union ? structdb_selected(value) != NULL : node->control != NULL;
  note_hiding(self, value, hides ? node->size_bits : node->vptr_bits);
  structdb_value child;
  for (structdb_cursor at = structdb_cursor_open(value); structdb_cursor_next(&at, &child);)
    note_value(self, &child);
}

/* A run takes in the zeros between its bytes, unless they are many. */
static size_t end_of_run(structdb_bytes rest, size_t start) {
  enum { MOST_ZEROS = 8 };
  size_t end = start + 1;
  for (size_t at = end; at < rest.size_bytes && at <= end + MOST_ZEROS; at++)
    end = rest.data[at] ? at + 1 : end;
  return end;
}

void structdb_print_rest(structdb_sink *sink, const structdb_value *record, bool is_first_key) {
  survey self = {.origin_bits = record->offset_bits};
  structdb_buffer_init(&self.rest);
  note_value(&self, record);
  structdb_bytes rest = structdb_buffer_bytes(&self.rest);
  bool has_begun = false;
  for (size_t start = 0; start < rest.size_bytes; start++) {
    if (!rest.data[start])
      continue;
    structdb_sink_text(sink, has_begun || !is_first_key ? ",\"" : "\"");
    structdb_sink_text(sink, has_begun ? "" : STRUCTDB_REST_KEY "\":{\"");
    structdb_sink_decimal(sink, start, false);
    structdb_sink_text(sink, "\":");
    size_t end = end_of_run(rest, start);
    structdb_print_bytes(sink, (structdb_bytes){rest.data + start, end - start}, true);
    has_begun = true;
    start = end;
  }
  structdb_sink_text(sink, has_begun ? "}" : "");
  structdb_buffer_deinit(&self.rest);
}
