/* The public face of a parser. */
#include "library/frames/options.h"
#include "library/frames/state.h"

#include "library/frames/express.h"
#include <string.h>

static structdb_outcome look(structdb_parser *self) {
  if (self->damage)
    return STRUCTDB_FOUND_DAMAGE;
  if (self->done)
    return STRUCTDB_NEEDS_BYTES;
  if (self->bytes_to_drop) {
    size_t dropped_bytes = MIN(self->bytes_to_drop, structdb_parser_held(self).size_bytes);
    self->bytes_to_drop -= dropped_bytes;
    structdb_parser_consume(self, dropped_bytes);
  }
  if (!structdb_parser_held(self).size_bytes) {
    self->done = self->finished;
    return self->done ? structdb_parser_end_skip(self) : STRUCTDB_NEEDS_BYTES;
  }
  const structdb_wire *wire = self->wires->pdata[0];
  if (wire->framing != STRUCTDB_FRAMING_NONE)
    return structdb_next_by_delimiter(self);
  if (wire->quirks.is_headless && !wire->sync_bits)
    return structdb_next_record(self);
  return structdb_express_take(self) ? STRUCTDB_FOUND_FRAME : structdb_next_by_header(self);
}

structdb_error *structdb_parser_next(structdb_parser *parser, const structdb_frame **frame) {
  structdb_outcome result = STRUCTDB_LOOK_AGAIN;
  while (result == STRUCTDB_LOOK_AGAIN)
    result = look(parser);
  if (result == STRUCTDB_FOUND_DAMAGE)
    return (structdb_error *)g_steal_pointer(&parser->damage);
  *frame = result == STRUCTDB_FOUND_FRAME ? &parser->frame : NULL;
  return NULL;
}

void structdb_parser_start_at(structdb_parser *parser, uint64_t offset_bytes) {
  parser->offset_bytes = offset_bytes;
}

void structdb_parser_feed(structdb_parser *parser, const void *bytes, size_t size_bytes) {
  if (parser->finished || parser->done || !size_bytes)
    return;
  if (parser->start > parser->buffer->len / 2) {
    g_string_erase(parser->buffer, 0, (gssize)parser->start);
    parser->start = 0;
  }
  g_string_append_len(parser->buffer, bytes, (gssize)size_bytes);
  parser->paused = false;
}

void structdb_parser_pause(structdb_parser *parser) {
  parser->paused = true;
}

void structdb_parser_finish(structdb_parser *parser) {
  parser->finished = true;
}

bool structdb_parser_is_done(const structdb_parser *parser) {
  return parser->done && !parser->damage;
}

uint64_t structdb_parser_count(const structdb_parser *parser, structdb_count which) {
  if ((unsigned)which >= G_N_ELEMENTS(parser->counts))
    return 0;
  return parser->counts[which] + (which == STRUCTDB_COUNT_SKIPPED_BYTES ? parser->skip_bytes : 0);
}

const structdb_type *structdb_parser_message_at(const structdb_parser *parser, size_t index,
                                                int64_t *id) {
  for (size_t i = 0; i < parser->wires->len; i++) {
    const structdb_wire *wire = parser->wires->pdata[i];
    size_t count = wire->quirks.is_headless ? 0 : wire->messages->len;
    if (index >= count) {
      index -= count;
      continue;
    }
    const structdb_message *message = wire->messages->pdata[index];
    if (id)
      *id = (int64_t)message->listing.id;
    return message->listing.type;
  }
  return NULL;
}

const structdb_type *structdb_parser_header_at(const structdb_parser *parser, size_t index) {
  return index < parser->wires->len
             ? ((const structdb_wire *)parser->wires->pdata[index])->header->plan.type
             : NULL;
}

static structdb_parser *create_empty(void) {
  structdb_parser *self = g_new0(structdb_parser, 1);
  self->wires = g_ptr_array_new_with_free_func((GDestroyNotify)structdb_wire_free);
  self->header_columns = g_ptr_array_new();
  self->buffer = g_string_new(NULL);
  self->room = g_byte_array_sized_new(256);
  self->unstuffed = g_byte_array_sized_new(256);
  return self;
}

static void add_wire(structdb_parser *self, structdb_wire *wire) {
  g_ptr_array_add(self->wires, wire);
  structdb_express_add_wire(self, wire);
  self->allows_gaps |= wire->allows_gaps;
  const GArray *columns = wire->quirks.is_headless ? NULL : structdb_decoder_columns(wire->header);
  unsigned earlier_count = self->header_columns->len;
  for (size_t i = 0; columns && i < columns->len; i++) {
    const char *name = g_array_index(columns, structdb_path, i).text;
    if (!earlier_count ||
        !g_ptr_array_find_with_equal_func(self->header_columns, name, g_str_equal, NULL))
      g_ptr_array_add(self->header_columns, (char *)name);
  }
}

structdb_error *structdb_parser_create_with(const structdb_db *db,
                                            const structdb_parser_options *options, unsigned flags,
                                            structdb_parser **parser) {
  GError *error = NULL;
  structdb_wire *wire = structdb_wire_from_options(db, options, flags, &error);
  if (wire) {
    *parser = create_empty();
    add_wire(*parser, wire);
  }
  return (structdb_error *)error;
}

structdb_error *structdb_parser_create(const structdb_db *db,
                                       const structdb_parser_options *options,
                                       structdb_parser **parser) {
  return structdb_parser_create_with(db, options, 0, parser);
}

structdb_error *structdb_parser_open(const structdb_db *db, const char *protocols, unsigned flags,
                                     structdb_parser **parser) {
  GError *error = NULL;
  g_autoptr(GPtrArray) wires = structdb_wires_open(db, protocols, flags, &error);
  if (!wires)
    return (structdb_error *)error;
  *parser = create_empty();
  while (wires->len)
    add_wire(*parser, g_ptr_array_steal_index(wires, 0));
  return NULL;
}

void structdb_parser_destroy(structdb_parser *parser) {
  if (!parser)
    return;
  g_ptr_array_unref(parser->wires);
  g_ptr_array_unref(parser->header_columns);
  g_string_free(parser->buffer, TRUE);
  g_byte_array_unref(parser->room);
  g_byte_array_unref(parser->unstuffed);
  g_clear_error(&parser->damage);
  g_clear_error(&parser->skip_reason);
  g_free(parser);
}
