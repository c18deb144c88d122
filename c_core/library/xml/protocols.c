#include "library/xml/protocols.h"

#include "library/xml/attributes.h"

#include <string.h>

void structdb_protocol_draft_free(void *pointer) {
  structdb_protocol_draft *draft = pointer;
  g_array_unref(draft->syncs);
  g_array_unref(draft->defaults);
  g_array_unref(draft->messages);
  g_ptr_array_unref(draft->message_ids);
  g_free(draft);
}

static void read_keys(structdb_builder *self, unsigned parts, void *owner) {
  for (const structdb_key *key = structdb_keys; key->attribute; key++) {
    const char *text = key->part & parts ? structdb_attribute_peek(self, key->attribute) : NULL;
    bool is_needed = key->part & parts && key->form == STRUCTDB_KEY_BITS;
    if (text ? !structdb_key_set(key, owner, text, &self->db->arena) : is_needed)
      structdb_attribute_refuse(self, key->attribute);
  }
}

static void open_protocol(structdb_builder *self) {
  structdb_protocol_draft *draft = self->protocol = g_new0(structdb_protocol_draft, 1);
  g_ptr_array_add(self->protocols, draft);
  draft->syncs = g_array_new(FALSE, FALSE, sizeof(structdb_header_value));
  draft->defaults = g_array_new(FALSE, FALSE, sizeof(structdb_header_value));
  draft->messages = g_array_new(FALSE, FALSE, sizeof(structdb_listing));
  draft->message_ids = g_ptr_array_new();
  draft->xml_line = self->element->line;
  draft->header_id = structdb_attribute_text(self, "header");
  draft->protocol.name = structdb_attribute_needed_text(self, "name");
  read_keys(self, STRUCTDB_KEYS_OF_PROTOCOL, &draft->protocol);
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

static void open_checksum(structdb_builder *self, structdb_protocol *protocol) {
  structdb_attribute_need(self, "kind");
  read_keys(self, STRUCTDB_KEY_OF_CHECKSUM, protocol);
  if (protocol->checksum.kind == STRUCTDB_CHECKSUM_CRC)
    read_keys(self, STRUCTDB_KEY_OF_CRC, protocol);
  if (!structdb_checksum_is_valid(&protocol->checksum))
    structdb_error_set_as(&self->error, STRUCTDB_ERROR_MALFORMED,
                          "the CRC's numbers do not fit its width");
}

static void open_header_value(structdb_builder *self, GArray *values) {
  structdb_header_value added = {.member = structdb_attribute_needed_text(self, "member")};
  added.value = structdb_attribute_any_number(self, "value");
  g_array_append_val(values, added);
}

static void open_message(structdb_builder *self) {
  structdb_listing message = {.id = structdb_attribute_any_number(self, "id")};
  read_keys(self, STRUCTDB_KEY_OF_MESSAGE, &message);
  g_array_append_val(self->protocol->messages, message);
  g_ptr_array_add(self->protocol->message_ids, (char *)structdb_attribute_needed_text(self, "ref"));
}

bool structdb_protocols_open_part(structdb_builder *self) {
  const char *name = self->element->name;
  if (!strcmp(name, "checksum"))
    open_checksum(self, &self->protocol->protocol);
  else if (!strcmp(name, "sync"))
    open_header_value(self, self->protocol->syncs);
  else if (!strcmp(name, "default"))
    open_header_value(self, self->protocol->defaults);
  else if (!strcmp(name, "message"))
    open_message(self);
  else
    return false;
  return true;
}
