#include "frontend/config/protocol_keys.h"

#include <string.h>

typedef struct slot {
  const char *key;
  structdb_setting *setting; /* NULL if the value is more than a scalar */
} slot;

/* Stores a scalar's field in its slot. Returns false for a known field that the caller must read.
 */
static bool fill_slot(structdb_document *document, const structdb_field *field, const char *what,
                      const slot *slots, size_t count) {
  g_autofree const char **keys = g_new(const char *, count);
  for (size_t i = 0; i < count; i++)
    keys[i] = slots[i].key;
  int index = structdb_setting_choose(field->key, what, keys, count, document->error);
  if (index < 0)
    return true;
  if (slots[index].setting)
    *slots[index].setting = structdb_document_scalar(document, field->value);
  return slots[index].setting != NULL;
}

/* A CRC's numbers may stand under `kind`, or beside `from` and `order`. */
static void read_checksum(structdb_document *document, const yaml_node_t *node,
                          structdb_checksum_entry *entry, bool is_kind) {
  if (node->type != YAML_MAPPING_NODE) {
    entry->kind = structdb_document_scalar(document, node);
    return;
  }
  const slot slots[] = {{"width", &entry->width},   {"poly", &entry->poly},
                        {"init", &entry->init},     {"reflect", &entry->reflect},
                        {"xorout", &entry->xorout}, {"from", &entry->from},
                        {"order", &entry->order},   {"kind", NULL}};
  g_autoptr(GArray) fields = structdb_document_fields(document, node);
  for (size_t i = 0; i < fields->len; i++) {
    const structdb_field *field = &g_array_index(fields, structdb_field, i);
    if (!fill_slot(document, field, "a key of a checksum", slots, G_N_ELEMENTS(slots) - is_kind))
      read_checksum(document, field->value, entry, true);
  }
  bool has_numbers =
      entry->width.text || entry->poly.text || entry->init.text || entry->xorout.text;
  if (entry->kind.text ? has_numbers || entry->reflect.text
                       : !entry->width.text || !entry->poly.text)
    structdb_setting_fail(structdb_document_place(document, node), document->error,
                          "a checksum needs either a kind by name, or a CRC's width and poly");
}

static void read_syncs(structdb_document *document, const yaml_node_t *node, GArray *syncs) {
  g_autoptr(GArray) fields = structdb_document_fields(document, node);
  g_array_set_size(syncs, 0);
  for (size_t i = 0; i < fields->len; i++) {
    const structdb_field *field = &g_array_index(fields, structdb_field, i);
    structdb_setting_pair sync = {field->key, structdb_document_scalar(document, field->value)};
    g_array_append_val(syncs, sync);
  }
}

static structdb_message_entry read_message(structdb_document *document, const yaml_node_t *node) {
  structdb_message_entry entry = {0};
  if (node->type == YAML_SCALAR_NODE) {
    entry.type = structdb_document_scalar(document, node);
    return entry;
  }
  const slot slots[] = {
      {"type", &entry.type}, {"id", &entry.id}, {"extra", &entry.extra}, {"least", &entry.least}};
  g_autoptr(GArray) fields = structdb_document_fields(document, node);
  for (size_t i = 0; i < fields->len; i++)
    fill_slot(document, &g_array_index(fields, structdb_field, i), "a key of a message", slots,
              G_N_ELEMENTS(slots));
  if (!entry.type.text)
    structdb_setting_fail(structdb_document_place(document, node), document->error,
                          "a message needs its 'type'");
  return entry;
}

static void read_messages(structdb_document *document, const yaml_node_t *node,
                          structdb_protocol_entry *entry) {
  g_autoptr(GPtrArray) items = structdb_document_items(document, node);
  g_clear_pointer(&entry->messages, g_array_unref);
  entry->messages = g_array_new(FALSE, FALSE, sizeof(structdb_message_entry));
  for (size_t i = 0; i < items->len; i++) {
    structdb_message_entry message = read_message(document, items->pdata[i]);
    g_array_append_val(entry->messages, message);
  }
}

static void read_protocol(structdb_document *document, const yaml_node_t *node,
                          structdb_protocol_entry *entry) {
  const slot slots[] = {{"header", &entry->header},
                        {"sync", NULL},
                        {"framing", &entry->framing},
                        {"id", &entry->id},
                        {"length", &entry->length},
                        {"checksum", NULL},
                        {"trailer", &entry->trailer},
                        {"messages", NULL},
                        {"holds-header", &entry->holds_header},
                        {"short", &entry->if_short},
                        {"long", &entry->if_long},
                        {"gaps", &entry->gaps}};
  g_autoptr(GArray) fields = structdb_document_fields(document, node);
  for (size_t i = 0; i < fields->len; i++) {
    const structdb_field *field = &g_array_index(fields, structdb_field, i);
    if (fill_slot(document, field, "a key of a protocol", slots, G_N_ELEMENTS(slots)))
      continue;
    if (!strcmp(field->key.text, "sync")) {
      read_syncs(document, field->value, entry->syncs);
    } else if (!strcmp(field->key.text, "messages")) {
      read_messages(document, field->value, entry);
    } else {
      entry->checksum = (structdb_checksum_entry){0};
      read_checksum(document, field->value, &entry->checksum, false);
    }
  }
}

static structdb_protocol_entry *find_or_add(structdb_config *config, const char *name) {
  for (size_t i = 0; i < config->protocols->len; i++) {
    structdb_protocol_entry *entry = config->protocols->pdata[i];
    if (!strcmp(entry->name.text, name))
      return entry;
  }
  structdb_protocol_entry *entry = g_new0(structdb_protocol_entry, 1);
  entry->syncs = g_array_new(FALSE, FALSE, sizeof(structdb_setting_pair));
  g_ptr_array_add(config->protocols, entry);
  return entry;
}

void structdb_config_read_protocols(structdb_config *config, structdb_document *document,
                                    const yaml_node_t *node) {
  g_autoptr(GArray) fields = structdb_document_fields(document, node);
  for (size_t i = 0; i < fields->len; i++) {
    const structdb_field *field = &g_array_index(fields, structdb_field, i);
    if (!g_regex_match_simple("^[A-Za-z_][\\w-]*\\z", field->key.text, G_REGEX_RAW, 0))
      structdb_setting_fail(field->key, document->error,
                            "a protocol's name is letters, digits, '_' and '-', unlike '%s'",
                            field->key.text);
    structdb_protocol_entry *entry = find_or_add(config, field->key.text);
    entry->name = field->key;
    read_protocol(document, field->value, entry);
  }
}

void structdb_protocol_entry_free(void *pointer) {
  structdb_protocol_entry *entry = pointer;
  g_array_unref(entry->syncs);
  g_clear_pointer(&entry->messages, g_array_unref);
  g_free(entry);
}
