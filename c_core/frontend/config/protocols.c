/* A config's `protocols`. */
#include "frontend/comments/terms.h"
#include "frontend/config/holding.h"
#include "frontend/config/steps.h"
#include "library/base/text.h"
#include "library/model/lookup.h"
#include "library/model/query.h"
#include "library/packets/facts.h"
#include "library/protocol/catalogue.h"
#include "library/protocol/stuffing.h"

#include <inttypes.h>
#include <string.h>

/* The first fault stays in `error`, and the steps after it do nothing. */
typedef struct builder {
  const structdb_protocol_entry *entry;
  structdb_resolver *resolver;
  structdb_coverage seen;
  structdb_db *db;
  structdb_protocol protocol;
  GArray *messages;
  GError **error;
} builder;

static uint64_t integer(const builder *self, structdb_setting setting) {
  uint64_t value = 0;
  if (setting.text && !*self->error &&
      !structdb_resolve_integer(self->resolver, setting.text, &value, self->error))
    structdb_setting_blame(setting, self->error);
  return value;
}

static void check_word(const builder *self, const structdb_key *key, structdb_setting setting) {
  char **words = (char **)key->words + !key->words[0];
  g_autofree char *what = g_strdup_printf("a value of '%s'", key->name);
  structdb_setting_choose(setting, what, (const char *const *)words, g_strv_length(words),
                          self->error);
}

static const structdb_member *header_member(const builder *self, structdb_setting name) {
  const structdb_type *header = self->protocol.header;
  const structdb_member *member =
      header ? structdb_resolve_member(header, name.text, self->error) : NULL;
  if (!header)
    structdb_error_set_as(self->error, STRUCTDB_ERROR_INVALID,
                          "'%s' must be a member of the header, and the protocol has none",
                          name.text);
  if (!member)
    structdb_setting_blame(name, self->error);
  return member;
}

static char *join_items(const builder *self, const structdb_key *key, structdb_setting lines) {
  g_auto(GStrv) items = g_strsplit(lines.text, "\n", -1);
  GString *joined = g_string_new(NULL);
  for (char **item = items; *item; item++) {
    g_string_append(joined, joined->len ? "," : "");
    if (key->form == STRUCTDB_KEY_NAMES)
      g_string_append(joined, *item);
    else
      g_string_append_printf(joined, "0x%02" PRIx64,
                             integer(self, (structdb_setting){*item, lines.file, lines.line}));
  }
  return g_string_free(joined, FALSE);
}

/* The value as the database stores it, with its constants worked out. The caller frees it. */
static char *resolve(const builder *self, const structdb_key *key, structdb_setting setting) {
  if (key->words) {
    check_word(self, key, setting);
    return g_strdup(setting.text);
  }
  if (key->form == STRUCTDB_KEY_MEMBER)
    return header_member(self, setting) ? g_strdup(setting.text) : NULL;
  if (key->form == STRUCTDB_KEY_BYTES || key->form == STRUCTDB_KEY_NAMES)
    return join_items(self, key, setting);
  if (key->form != STRUCTDB_KEY_EXPRESSION)
    return g_strdup_printf("%" PRId64, (int64_t)integer(self, setting));
  char *text =
      structdb_resolve_formula(self->resolver, setting.text, self->protocol.header, self->error);
  if (!text)
    structdb_setting_blame(setting, self->error);
  return text;
}

static void read_keys(const builder *self, const GArray *pairs, unsigned parts, void *owner) {
  for (const structdb_key *key = structdb_keys; key->attribute && !*self->error; key++) {
    structdb_setting setting = structdb_setting_find(pairs, key->name);
    if (!(key->part & parts) || !setting.text)
      continue;
    g_autofree char *value = resolve(self, key, setting);
    /* Decoding does without such a key, and headers from an older generator may lack its constant.
     */
    if (*self->error && (*self->error)->code == STRUCTDB_ERROR_NOT_FOUND &&
        key->part == STRUCTDB_KEY_OF_MESSAGE && key->form == STRUCTDB_KEY_NUMBER)
      g_clear_error(self->error);
    else if (!*self->error && !structdb_key_set(key, owner, value, &self->db->arena))
      structdb_setting_fail(
          setting, self->error, "'%s' is %s, but '%s' is %s", setting.text, value, key->name,
          key->form == STRUCTDB_KEY_BYTE ? "one byte" : "a number of up to 32 bits");
  }
}

static const structdb_type *record(const builder *self, structdb_setting setting,
                                   const char *name) {
  const structdb_type *type = structdb_db_lookup(self->db, name, self->error);
  if (type && structdb_type_is_record(type))
    return type;
  if (type)
    structdb_error_set_as(self->error,
                          type->incomplete ? STRUCTDB_ERROR_NOT_FOUND : STRUCTDB_ERROR_INVALID,
                          "'%s' is not a struct or union with a definition", name);
  structdb_setting_blame(setting, self->error);
  return NULL;
}

static void read_checksum_kind(const builder *self, structdb_setting kind,
                               structdb_checksum *checksum) {
  if (!strcmp(kind.text, structdb_checksum_names[STRUCTDB_CHECKSUM_NONE]) ||
      structdb_catalogue_find(kind.text, checksum))
    return;
  g_autofree char *advice = structdb_catalogue_advice(kind.text);
  structdb_setting_fail(kind, self->error, "'%s' is not a kind of checksum%s", kind.text, advice);
}

/* Unless `order` says, a checksum is sent as the firmware would store a number there. But
 * Fletcher's two bytes go first sum first, and the Internet checksum goes in network order, on any
 * target. */
static bool is_usually_big_endian(const builder *self) {
  const structdb_checksum *checksum = &self->protocol.checksum;
  if (checksum->kind == STRUCTDB_CHECKSUM_INTERNET || checksum->kind == STRUCTDB_CHECKSUM_FLETCHER8)
    return checksum->kind == STRUCTDB_CHECKSUM_INTERNET;
  const structdb_member *member =
      checksum->member ? structdb_resolve_member(self->protocol.header, checksum->member, NULL)
                       : NULL;
  if (member && (!self->protocol.wire || structdb_member_has_order(member)))
    return structdb_member_reads_big_endian(member);
  bool is_big_endian =
      self->protocol.wire ? self->protocol.wire == STRUCTDB_WIRE_BE : self->db->target.big_endian;
  return checksum->kind >= STRUCTDB_CHECKSUM_CRC && is_big_endian;
}

static void read_checksum(builder *self) {
  const GArray *pairs = self->entry->checksum;
  structdb_checksum *checksum = &self->protocol.checksum;
  structdb_setting kind = structdb_setting_find(pairs, "kind");
  if (kind.text)
    read_checksum_kind(self, kind, checksum);
  else if (pairs->len)
    checksum->kind = STRUCTDB_CHECKSUM_CRC;
  read_keys(self, pairs, STRUCTDB_KEYS_OF_CHECKSUM, &self->protocol);
  if (*self->error)
    return;
  if (!structdb_setting_find(pairs, "order").text)
    checksum->big_endian = is_usually_big_endian(self);
  if (!structdb_checksum_is_valid(checksum))
    structdb_setting_fail(structdb_setting_find(pairs, "width"), self->error,
                          "a CRC has a width of 1 to 64 bits, which its poly (without the top "
                          "bit), init and xorout must fit");
  if (checksum->final && checksum->kind == STRUCTDB_CHECKSUM_CRC)
    structdb_setting_fail(structdb_setting_find(pairs, "final"), self->error,
                          "'final' is for a sum; a CRC has its xorout");
  if (checksum->kind == STRUCTDB_CHECKSUM_NONE)
    *checksum = (structdb_checksum){0};
}

/* Syncs or defaults. Of two defaults for one member, the later counts. */
static structdb_header_value *read_header_values(const builder *self, const GArray *pairs,
                                                 size_t *count) {
  structdb_header_value *values =
      structdb_arena_alloc(&self->db->arena, pairs->len, sizeof *values);
  bool are_defaults = pairs == self->entry->defaults;
  for (size_t i = 0; i < pairs->len && !*self->error; i++) {
    const structdb_setting_pair *pair = &g_array_index(pairs, structdb_setting_pair, i);
    size_t at = are_defaults ? 0 : *count;
    while (at < *count && strcmp(values[at].member, pair->key.text) != 0)
      at++;
    if (!are_defaults ||
        structdb_text_index(pair->key.text, structdb_fact_names, STRUCTDB_PACKET_EXTENDED + 1) < 0)
      header_member(self, pair->key);
    values[at] = (structdb_header_value){pair->key.text, integer(self, pair->value)};
    *count = MAX(*count, at + 1);
  }
  return values;
}

static void add_listing(const builder *self, structdb_setting place, structdb_listing listing) {
  for (size_t i = 0; i < self->messages->len; i++) {
    const structdb_listing *other = &g_array_index(self->messages, structdb_listing, i);
    if (other->id != listing.id || g_strcmp0(other->when, listing.when) != 0)
      continue;
    if (other->type != listing.type)
      structdb_setting_fail(place, self->error,
                            "'%s' and '%s' both have the id %" PRId64 " (0x%" PRIx64
                            "); 'when' can choose between them",
                            other->type->id, listing.type->id, (int64_t)listing.id, listing.id);
    if (other->extra.value != listing.extra.value)
      structdb_setting_fail(place, self->error, "'%s' is listed with two extras", listing.type->id);
    return;
  }
  g_array_append_val(self->messages, listing);
}

static void add_message(const builder *self, const GArray *entry, const structdb_type *type) {
  structdb_setting place =
      structdb_setting_find(entry, structdb_setting_find(entry, "type").text ? "type" : "name");
  structdb_setting id = structdb_setting_find(entry, "id");
  structdb_listing listing = {.type = type,
                              .id = id.text ? integer(self, id) : type->hints->id.value};
  if (!id.text && !type->hints->id.text && self->protocol.id) {
    structdb_error_set_as(self->error, STRUCTDB_ERROR_NOT_FOUND,
                          "'%s' needs an 'id' here, or an id= hint", type->id);
    structdb_setting_blame(place, self->error);
  }
  read_keys(self, entry, STRUCTDB_KEY_OF_MESSAGE, &listing);
  if (listing.extra.is_given && self->protocol.checksum.kind == STRUCTDB_CHECKSUM_NONE)
    structdb_setting_fail(structdb_setting_find(entry, "extra"), self->error,
                          "an extra is fed to the checksum, and the protocol has none");
  if (!structdb_leniency_holds(listing.if_short, self->protocol.fills_short))
    listing.least_bytes = 0;
  if (!*self->error)
    add_listing(self, place, listing);
}

/* The record that a name of the database's stands for, or NULL. */
static const structdb_type *record_behind(const structdb_type *type) {
  if (type->use)
    return type->use->by_name && structdb_use_is_record(type->use) ? type->use->ref : NULL;
  return structdb_type_is_record(type) ? type : NULL;
}

/* Sets `near_miss` to why a type that matches is no message. */
static bool add_if_matching(const builder *self, const GArray *entry, structdb_setting pattern,
                            const structdb_type *type, GError **near_miss) {
  const structdb_type *meant = record_behind(type);
  g_autofree char *part =
      meant && type->name ? structdb_pattern_match(pattern.text, type->name) : NULL;
  if (!part)
    return false;
  g_autoptr(GArray) filled = g_array_copy((GArray *)entry);
  for (size_t i = 0; i < filled->len; i++) {
    structdb_setting *value = &g_array_index(filled, structdb_setting_pair, i).value;
    g_autofree char *text = structdb_pattern_fill(value->text, part);
    value->text = structdb_arena_text(&self->resolver->used->arena, text);
  }
  if (meant->incomplete)
    meant = record(self, pattern, type->name);
  if (meant)
    add_message(self, filled, meant);
  if (!*self->error || (*self->error)->code != STRUCTDB_ERROR_NOT_FOUND)
    return true;
  if (!*near_miss)
    *near_miss = g_steal_pointer(self->error);
  g_clear_error(self->error);
  return false;
}

static void add_matching(const builder *self, const GArray *entry, structdb_setting pattern) {
  g_autoptr(GError) near_miss = NULL;
  bool has_any = false;
  for (size_t i = 0; i < self->db->types->len && !*self->error; i++)
    has_any |= add_if_matching(self, entry, pattern, structdb_db_type(self->db, i), &near_miss);
  if (has_any)
    return;
  if (near_miss) {
    *self->error = g_steal_pointer(&near_miss);
    return;
  }
  structdb_nearest search = {.wanted = pattern.text};
  for (size_t i = 0; i < self->db->types->len; i++)
    structdb_nearest_offer(&search, structdb_db_type(self->db, i)->name);
  structdb_error_set_as(self->error, STRUCTDB_ERROR_NOT_FOUND,
                        "no type in the units that were read matches '%s'; the nearest is '%s'",
                        pattern.text, search.best ? search.best : "");
  structdb_setting_blame(pattern, self->error);
}

static void read_messages(const builder *self) {
  const GPtrArray *entries = self->entry->messages;
  for (size_t i = 0; entries && i < entries->len && !*self->error; i++) {
    structdb_setting name = structdb_setting_find(entries->pdata[i], "type");
    if (!name.text) {
      g_autofree char *key =
          structdb_empty_message_key(structdb_setting_find(entries->pdata[i], "name").text);
      add_message(self, entries->pdata[i], structdb_db_definitions(self->db, STRUCTDB_STRUCT, key));
    } else if (structdb_pattern_is(name.text)) {
      add_matching(self, entries->pdata[i], name);
    } else {
      const structdb_type *type = record(self, name, name.text);
      if (type)
        add_message(self, entries->pdata[i], type);
    }
    if (*self->error)
      structdb_config_excuse(self->seen, self->error);
  }
}

static void read_all(builder *self) {
  const structdb_protocol_entry *entry = self->entry;
  structdb_protocol *protocol = &self->protocol;
  structdb_setting header = structdb_setting_find(entry->keys, "header");
  if (header.text)
    protocol->header = record(self, header, header.text);
  read_checksum(self);
  protocol->syncs = read_header_values(self, entry->syncs, &protocol->sync_count);
  protocol->defaults = read_header_values(self, entry->defaults, &protocol->default_count);
  read_keys(self, entry->keys, STRUCTDB_KEYS_OF_PROTOCOL, protocol);
  protocol->framing = structdb_stuffing_complete(protocol->framing);
  read_messages(self);
  if (!*self->error && !structdb_settle_holding(protocol, self->messages, self->db, self->error))
    structdb_setting_blame(entry->name, self->error);
  protocol->messages = (structdb_listing *)self->messages->data;
  protocol->message_count = self->messages->len;
}

bool structdb_config_add_protocol(const structdb_protocol_entry *entry, structdb_resolver *resolver,
                                  structdb_coverage seen, structdb_db *db, GError **error) {
  g_autoptr(GArray) messages = g_array_new(FALSE, FALSE, sizeof(structdb_listing));
  builder self = {
      entry,    resolver, seen, db, {.name = entry->name.text, .lists_messages = entry->messages},
      messages, error};
  read_all(&self);
  if (*error)
    return structdb_config_excuse(seen, error);
  structdb_db_remove_protocol(db, entry->name.text);
  return structdb_db_add_protocol(db, &self.protocol, error) ||
         structdb_setting_blame(entry->name, error);
}
