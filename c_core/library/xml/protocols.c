#include "library/xml/protocols.h"

#include "library/base/text.h"
#include "library/xml/attributes.h"

#include <string.h>

void structdb_protocol_draft_free(void *pointer) {
  structdb_protocol_draft *draft = pointer;
  g_array_unref(draft->syncs);
  g_array_unref(draft->messages);
  g_ptr_array_unref(draft->message_ids);
  g_free(draft);
}

static uint64_t any_number(structdb_builder *self, const char *name) {
  const char *text = structdb_attribute_need(self, name);
  uint64_t value = 0;
  if (!structdb_text_number(text, &value))
    structdb_error_set_as(&self->error, STRUCTDB_ERROR_MALFORMED,
                          "%s=\"%s\" is not a 64-bit number", name, text);
  return value;
}

static bool says(structdb_builder *self, const char *name, const char *word) {
  return structdb_attribute_choice(self, name, (const char *const[]){NULL, word}, 2);
}

static void open_protocol(structdb_builder *self) {
  structdb_protocol_draft *draft = self->protocol = g_new0(structdb_protocol_draft, 1);
  g_ptr_array_add(self->protocols, draft);
  draft->syncs = g_array_new(FALSE, FALSE, sizeof(structdb_sync));
  draft->messages = g_array_new(FALSE, FALSE, sizeof(structdb_listing));
  draft->message_ids = g_ptr_array_new();
  draft->xml_line = self->element->line;
  draft->header_id = structdb_attribute_needed_text(self, "header");
  structdb_protocol *protocol = &draft->protocol;
  protocol->name = structdb_attribute_needed_text(self, "name");
  protocol->framing =
      structdb_attribute_choice(self, "framing", structdb_framing_names, STRUCTDB_FRAMING_COUNT);
  protocol->id = structdb_attribute_text(self, "id");
  protocol->length = structdb_attribute_text(self, "length");
  protocol->trailer = structdb_attribute_text(self, "trailer");
  protocol->lists_messages = structdb_attribute_flag(self, "listsMessages");
  protocol->holding = structdb_attribute_choice(self, "holdsHeader", structdb_holding_names,
                                                STRUCTDB_HOLDING_COUNT);
  protocol->fills_short = says(self, "short", "zero-fill");
  protocol->cuts_long = says(self, "long", "cut");
  protocol->allows_gaps = says(self, "gaps", "allowed");
}

static void open_constant(structdb_builder *self) {
  const char *name = structdb_attribute_needed_text(self, "name");
  structdb_db_add_constant(self->db, name, structdb_attribute_need(self, "value"));
}

bool structdb_protocols_open(structdb_builder *self) {
  if (!strcmp(self->element->name, "protocol"))
    open_protocol(self);
  else if (!strcmp(self->element->name, "constant"))
    open_constant(self);
  else
    return false;
  return true;
}

static void open_checksum(structdb_builder *self, structdb_checksum *checksum) {
  structdb_attribute_need(self, "kind");
  checksum->kind =
      structdb_attribute_choice(self, "kind", structdb_checksum_names, STRUCTDB_CHECKSUM_COUNT);
  checksum->from_bytes = structdb_attribute_optional_number(self, "from", UINT32_MAX);
  checksum->big_endian =
      structdb_attribute_choice(self, "order", (const char *const[]){"le", "be"}, 2);
  if (checksum->kind != STRUCTDB_CHECKSUM_CRC)
    return;
  checksum->name = structdb_attribute_text(self, "name");
  checksum->width_bits = structdb_attribute_number(self, "width", 64);
  checksum->poly = any_number(self, "poly");
  checksum->init = any_number(self, "init");
  checksum->xorout = any_number(self, "xorout");
  checksum->reflect = structdb_attribute_flag(self, "reflect");
  if (!structdb_checksum_is_valid(checksum))
    structdb_error_set_as(&self->error, STRUCTDB_ERROR_MALFORMED,
                          "the CRC's numbers do not fit its width");
}

static void open_sync(structdb_builder *self) {
  structdb_sync sync = {.member = structdb_attribute_needed_text(self, "member")};
  sync.value = any_number(self, "value");
  g_array_append_val(self->protocol->syncs, sync);
}

static void open_message(structdb_builder *self) {
  structdb_listing message = {.id = any_number(self, "id")};
  message.has_extra = structdb_attribute_peek(self, "extra");
  message.extra = (uint8_t)structdb_attribute_optional_number(self, "extra", UINT8_MAX);
  message.least_bytes = (size_t)structdb_attribute_optional_number(self, "least", UINT32_MAX);
  g_array_append_val(self->protocol->messages, message);
  g_ptr_array_add(self->protocol->message_ids, (char *)structdb_attribute_needed_text(self, "ref"));
}

bool structdb_protocols_open_part(structdb_builder *self) {
  const char *name = self->element->name;
  if (!strcmp(name, "checksum"))
    open_checksum(self, &self->protocol->protocol.checksum);
  else if (!strcmp(name, "sync"))
    open_sync(self);
  else if (!strcmp(name, "message"))
    open_message(self);
  else
    return false;
  return true;
}
