/* The public face of a table. */
#include "library/table/layout.h"

#include <math.h>
#include <string.h>

structdb_table *structdb_table_create(const structdb_parser *parser, const structdb_type *type) {
  structdb_table *table = g_new(structdb_table, 1);
  *table = (structdb_table){
      .parser = parser,
      .type = type,
      .lists = g_ptr_array_new_with_free_func((GDestroyNotify)structdb_table_destroy),
      .whole = table};
  structdb_arena_init(&table->arena);
  return table;
}

void structdb_table_destroy(structdb_table *table) {
  if (!table)
    return;
  g_ptr_array_unref(table->lists);
  g_free(table->frames.data);
  g_free(table->bytes.data);
  g_clear_pointer(&table->columns, g_array_unref);
  structdb_arena_deinit(&table->arena);
  g_free(table);
}

void structdb_table_keep_times(structdb_table *table) {
  table->keeps_times |= !table->message && !table->columns;
}

static bool make_room(structdb_store *store, size_t more_bytes) {
  if (more_bytes < store->room_bytes - store->size_bytes)
    return true;
  size_t room_bytes = store->size_bytes + store->size_bytes / 2 + more_bytes + 256;
  uint8_t *data = g_try_realloc(store->data, room_bytes);
  if (data)
    *store = (structdb_store){data, store->size_bytes, room_bytes};
  return data != NULL;
}

static void append(structdb_store *store, const void *bytes, size_t size_bytes) {
  if (size_bytes)
    memcpy(store->data + store->size_bytes, bytes, size_bytes);
  store->size_bytes += size_bytes;
}

static bool add_row(structdb_table *table, const structdb_frame *frame, GError **error) {
  structdb_kept_frame kept = {table->bytes.size_bytes,
                              (uint32_t)frame->header.size_bytes,
                              (uint32_t)frame->payload.size_bytes,
                              0,
                              (uint32_t)frame->packet->values[STRUCTDB_PACKET_ID],
                              NAN,
                              1};
  if (table->columns || table->borrowed)
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID, "the table is settled");
  if (structdb_frame_type(frame) != table->type ||
      !g_ptr_array_find(table->parser->shown, frame->protocol, &kept.protocol))
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                            "the frame is not of the table's parser and type");
  if (!table->message)
    table->message = frame->message;
  if (frame->message->decoder->plan.placement != table->message->decoder->plan.placement)
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                            "protocols of another 'wire' cannot share the table of '%s'",
                            table->type->id);
  if (table->frame_count == G_MAXINT || !make_room(&table->frames, sizeof kept) ||
      !make_room(&table->bytes, (size_t)kept.header_bytes + kept.payload_bytes))
    return structdb_fail_as(error, STRUCTDB_ERROR_LIMIT, "there is no memory for more of '%s'",
                            table->type->id);
  if (table->keeps_times)
    structdb_frame_time(frame, &kept.seconds);
  append(&table->frames, &kept, sizeof kept);
  append(&table->bytes, frame->header.data, kept.header_bytes);
  append(&table->bytes, frame->payload.data, kept.payload_bytes);
  table->frame_count++;
  return true;
}

/* Whether the protocol's frames are records of one size that lie end to end, with nothing to check.
 */
static bool is_bare(const structdb_protocol_plan *protocol) {
  const structdb_message *message = protocol->room;
  return protocol->options.is_headless && !protocol->header.sync_bits && !protocol->framing.kind &&
         !protocol->trailer.constant && message->fixed_bytes && !message->padding_bytes &&
         !message->decoder->plan.root.holds_checksum;
}

bool structdb_table_borrow(structdb_table *table, const void *records, size_t size_bytes) {
  const structdb_protocol_plan *protocol = table->parser->protocols->pdata[0];
  if (!is_bare(protocol) || protocol->room->listing.type != table->type || table->message ||
      table->columns)
    return false;
  structdb_kept_frame kept = {.payload_bytes = (uint32_t)protocol->room->fixed_bytes,
                              .seconds = NAN,
                              .count = size_bytes / protocol->room->fixed_bytes};
  if (!kept.count || kept.count > G_MAXINT || size_bytes % kept.payload_bytes ||
      !make_room(&table->frames, sizeof kept))
    return false;
  append(&table->frames, &kept, sizeof kept);
  table->message = protocol->room;
  table->borrowed = records;
  table->frame_count = kept.count;
  return true;
}

static bool settle(structdb_table *table, GError **error) {
  g_autoptr(GPtrArray) lists = g_ptr_array_new();
  bool ok = structdb_table_lay_out(table, lists, error);
  for (size_t i = 0; ok && i < lists->len; i++) {
    structdb_table *own = structdb_table_create(table->parser, table->type);
    own->whole = table;
    own->list = lists->pdata[i];
    g_ptr_array_add(table->lists, own);
    ok = structdb_table_lay_out(own, NULL, error);
  }
  return ok;
}

structdb_table *structdb_table_list_at(const structdb_table *table, size_t index,
                                       const char **name) {
  structdb_table *own = index < table->lists->len ? table->lists->pdata[index] : NULL;
  if (own)
    *name = own->list->name;
  return own;
}

structdb_error *structdb_table_add(structdb_table *table, const structdb_frame *frame) {
  GError *error = NULL;
  add_row(table, frame, &error);
  return (structdb_error *)error;
}

structdb_error *structdb_table_settle(structdb_table *table, size_t *row_count, size_t *row_bytes) {
  GError *error = NULL;
  if (!table->columns && !settle(table, &error))
    return (structdb_error *)error;
  *row_count = table->row_count;
  *row_bytes = 0;
  for (size_t i = 0; i < table->columns->len; i++)
    *row_bytes += g_array_index(table->columns, structdb_column, i).cell.size_bytes;
  return NULL;
}

const char *structdb_table_column_at(const structdb_table *table, size_t index,
                                     structdb_cell_kind *kind, size_t *size_bytes) {
  if (!table->columns || index >= table->columns->len)
    return NULL;
  const structdb_column *column = &g_array_index(table->columns, structdb_column, index);
  *kind = column->cell.kind;
  *size_bytes = column->cell.size_bytes;
  return column->name;
}
