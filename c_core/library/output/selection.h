/* Which values of one message's frames are shown, and under what names. */
#ifndef STRUCTDB_LIBRARY_OUTPUT_SELECTION_H
#define STRUCTDB_LIBRARY_OUTPUT_SELECTION_H

#include "library/api/parser.h"
#include "library/print/plain.h"

typedef struct structdb_selected_value {
  const char *title;
  bool is_in_header;
  structdb_path path;         /* it has no steps if this protocol's header lacks the value */
  bool is_can_id;             /* in place of a path */
  structdb_plain_place plain; /* set by structdb_select_distinct */
} structdb_selected_value;

/* What is asked for. */
typedef struct structdb_request {
  const structdb_parser *parser;
  const structdb_message *message;
  structdb_arena *arena; /* that the values' parts live in */
} structdb_request;

/* Finds a path of the payload's. If that has none such, "header", "header.PATH" and "payload.PATH"
 * name what they say. */
bool structdb_select_field(const structdb_request *request, const char *text,
                           structdb_selected_value *field, GError **error);

/* Adds structdb_selected_values: a column for each single value of the header if `with_header`, and
 * then of the `fields`, or of the whole payload if that is NULL. Protocols that share a table have
 * the same columns for their headers. */
bool structdb_select_columns(const structdb_request *request, bool with_header,
                             const GArray *fields, GArray *columns, GError **error);
/* Takes the open arrays out of the columns, and adds their structdb_lists to `lists`. */
bool structdb_select_lists(GArray *columns, GPtrArray *lists, structdb_arena *arena,
                           GError **error);

/* Drops each column that is there twice. A payload's whose title is taken, by another column or by
 * one of `taken`, gets "payload." before it. */
void structdb_select_distinct(GArray *columns, const char *const *taken, structdb_arena *arena);

/* False if this frame lacks the value. */
static inline bool structdb_selected_locate(const structdb_selected_value *selected,
                                            const structdb_frame *frame, structdb_value *value) {
  static const structdb_node can_id = {
      .kind = STRUCTDB_VALUE_UNSIGNED, .size_bits = 64, .big_endian = G_BYTE_ORDER == G_BIG_ENDIAN};
  if (selected->is_can_id) {
    *value = structdb_value_of(
        &can_id, (structdb_bytes){(const uint8_t *)&frame->packet->values[STRUCTDB_PACKET_ID],
                                  sizeof(int64_t)});
    return structdb_facts_have(frame->packet, STRUCTDB_PACKET_ID);
  }
  return selected->path.step_count &&
         structdb_locate(&selected->path, selected->is_in_header ? frame->header : frame->payload,
                         value);
}

#endif
