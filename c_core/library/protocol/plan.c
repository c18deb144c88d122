#include "library/protocol/plan.h"

#include "library/base/text.h"
#include "library/model/protocol.h"
#include "library/print/quote.h"
#include "library/protocol/stuffing.h"

#include <inttypes.h>

static void free_message(void *pointer) {
  structdb_message *message = pointer;
  if (!message->borrows_decoder)
    structdb_decoder_destroy(message->decoder);
  g_string_free(message->json_start, TRUE);
}

static bool add_formula(structdb_protocol_plan *self, structdb_formula *formula, const char *text,
                        bool knows_payload, GError **error) {
  if (!structdb_formula_init(formula, text, &self->header.decoder->plan, &self->arena, error))
    return false;
  const unsigned of_payload = 1U << STRUCTDB_PAYLOAD_LENGTH;
  self->needed_facts |= formula->needed_facts & ~of_payload;
  return knows_payload || !(formula->needed_facts & of_payload) ||
         structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                          "only 'when' and 'require' can name payload.length");
}

static bool add_end(structdb_protocol_plan *self, const char *text, GError **error) {
  g_auto(GStrv) numbers = g_strsplit(text ? text : "", ",", -1);
  uint8_t *bytes = structdb_arena_alloc(&self->arena, g_strv_length(numbers), 1);
  self->end = (structdb_bytes){bytes, g_strv_length(numbers)};
  for (size_t i = 0; numbers[i]; i++) {
    uint64_t value = 0;
    if (!structdb_text_number(numbers[i], &value) || value > UINT8_MAX)
      return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                              "'end' is a byte or a list of bytes, and %s is no byte", numbers[i]);
    bytes[i] = (uint8_t)value;
  }
  self->closing_bytes =
      self->end.size_bytes + (self->header.checksum.width_bits ? 0 : self->checksum_bytes);
  return true;
}

static bool plan_frame(structdb_protocol_plan *self, const structdb_protocol *stored,
                       GError **error) {
  const structdb_plan *plan = &self->header.decoder->plan;
  bool may_be_empty = !stored->header || (plan->takes_rest && self->options.is_headless);
  if (!self->header.size_bytes && !may_be_empty)
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID, "'%s' has no bytes to decode",
                            plan->type->id);
  for (size_t i = 0; i < stored->default_count; i++)
    if (structdb_protocol_default_fact(stored, i) >= 0)
      structdb_facts_set(&self->default_facts,
                         (structdb_fact)structdb_protocol_default_fact(stored, i),
                         (int64_t)stored->defaults[i].value);
  return structdb_stuffing_check(&self->framing, error) && add_end(self, stored->end, error) &&
         add_formula(self, &self->id, stored->id, false, error) &&
         add_formula(self, &self->length, stored->length, false, error) &&
         add_formula(self, &self->trailer, stored->trailer, false, error) &&
         add_formula(self, &self->require, stored->require, true, error);
}

/* Where the id is one member, id=-1 and id=255 name the same byte. */
static uint64_t sent_id(const structdb_protocol_plan *self, uint64_t id) {
  if (!self->id.expression)
    return 0;
  if (self->id.expression->root->operation != STRUCTDB_OP_NAME || self->id.needed_facts)
    return id;
  const structdb_node *member = structdb_path_end(self->id.members);
  unsigned width_bits = (unsigned)member->size_bits;
  uint64_t low = id & structdb_low_bits(width_bits);
  uint64_t read = member->is_signed ? structdb_bits_extend(low, width_bits) : low;
  return structdb_case_matches(id, read, width_bits) ? read : id;
}

/* The bytes between the start of a final open array and its record's sizeof. */
static size_t tail_padding(const structdb_plan *plan) {
  const structdb_node *root = &plan->root;
  if (!plan->has_tail || root->size_bits <= root->reach_bits)
    return 0;
  return (size_t)((root->size_bits - root->reach_bits) / 8);
}

/* Senders differ on a flexible record's tail padding, so unless it is stated, any of it may come.
 */
static size_t spare_bytes_allowed(const structdb_protocol_plan *protocol,
                                  const structdb_plan *plan) {
  if (protocol->options.is_padded)
    return 0;
  return MAX(tail_padding(plan), plan->rounding_bytes);
}

static size_t fixed_bytes(const structdb_plan *plan) {
  return plan->root.variable || plan->has_tail ? 0
                                               : (size_t)((structdb_plan_least_bits(plan) + 7) / 8);
}

/* Of the messages of one id, all but one need a `when`. */
static bool index_message(structdb_protocol_plan *self, structdb_message *message, GError **error) {
  message->next_of_id = structdb_protocol_find_message(self, (int64_t)message->sent_id);
  for (const structdb_message *other = message->next_of_id; other; other = other->next_of_id) {
    if (other->when.expression || message->when.expression)
      continue;
    if (!self->id.expression)
      return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                              "it has several messages, so it needs an id");
    return structdb_fail_as(error, STRUCTDB_ERROR_AMBIGUOUS,
                            "'%s' and '%s' both have id=%" PRId64 "%s", other->listing.type->id,
                            message->listing.type->id, (int64_t)message->listing.id,
                            self->name ? "" : "; choose one with a map");
  }
  g_hash_table_insert(self->by_id, &message->sent_id, message);
  if (message->sent_id < G_N_ELEMENTS(self->by_small_id))
    self->by_small_id[message->sent_id] = message;
  return true;
}

static GString *create_json_start(const char *name, uint64_t id) {
  g_autofree char *quoted = structdb_json_quote(name);
  GString *start = g_string_new(NULL);
  g_string_printf(start, "\"type\":%s,\"id\":%" PRId64 ",", quoted, (int64_t)id);
  return start;
}

static bool add_message(structdb_protocol_plan *self, const structdb_protocol *stored,
                        const structdb_listing *listing, structdb_decoder *decoder,
                        bool is_borrowed, GError **error) {
  const structdb_type *type = listing->type;
  const char *name = type->name ? type->name : type->id;
  structdb_message *message = &self->room[self->messages->len];
  *message = (structdb_message){
      .protocol = self,
      .listing = *listing,
      .name = name,
      .sent_id = sent_id(self, listing->id),
      .decoder = decoder,
      .borrows_decoder = is_borrowed,
      .json_start = create_json_start(name, listing->id),
      .fixed_bytes = fixed_bytes(&decoder->plan),
      .spare_bytes = spare_bytes_allowed(self, &decoder->plan),
      .padding_bytes = self->options.is_padded ? tail_padding(&decoder->plan) : 0,
      .fills_short = structdb_leniency_holds(listing->if_short, stored->fills_short),
      .cuts_long = structdb_leniency_holds(listing->if_long, stored->cuts_long),
      .holds_header = structdb_protocol_holds_header(stored, listing)};
  g_ptr_array_add(self->messages, message);
  self->has_extras |= listing->extra.is_given;
  if (!add_formula(self, &message->when, listing->when, true, error) ||
      !index_message(self, message, error))
    return false;
  size_t type_bytes = structdb_header_bytes(&decoder->plan);
  if (message->holds_header && type_bytes < self->header.size_bytes)
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID, "'%s' is too small to hold the header",
                            type->id);
  return true;
}

static bool add_messages(structdb_protocol_plan *self, const structdb_db *db,
                         const structdb_protocol *stored, unsigned flags,
                         const structdb_protocol_plan *lender, GError **error) {
  g_autoptr(GArray) listings = structdb_protocol_messages(stored, db);
  /* On a new link, a protocol with no messages yet still lists the ids that come. */
  bool may_have_none = stored->carries || structdb_header_is_ready_made(stored->header) ||
                       (stored->name && stored->lists_messages && stored->id);
  if (!listings->len && !may_have_none)
    return structdb_fail_as(error, STRUCTDB_ERROR_NOT_FOUND,
                            "no struct has an id= hint; add hints, or %s",
                            stored->name ? "list the protocol's messages" : "map ids to types");
  self->room = structdb_arena_alloc(&self->arena, listings->len, sizeof *self->room);
  for (size_t i = 0; i < listings->len; i++) {
    const structdb_listing *listing = &g_array_index(listings, structdb_listing, i);
    const structdb_message *twin =
        lender ? structdb_protocol_find_message(lender, (int64_t)listing->id) : NULL;
    bool is_borrowed = twin && twin->listing.type == listing->type &&
                       twin->decoder->plan.placement == (structdb_placement)stored->wire;
    structdb_decoder *decoder = is_borrowed
                                    ? twin->decoder
                                    : structdb_decoder_new(db, listing->type, NULL, flags,
                                                           (structdb_placement)stored->wire, error);
    if (!decoder || !add_message(self, stored, listing, decoder, is_borrowed, error))
      return false;
  }
  return true;
}

structdb_protocol_plan *
structdb_protocol_plan_create(const structdb_db *db, const structdb_protocol *stored,
                              structdb_protocol_options options, unsigned flags,
                              const structdb_protocol_plan *lender, GError **error) {
  g_autoptr(structdb_protocol_plan) self = g_new(structdb_protocol_plan, 1);
  *self = (structdb_protocol_plan){.options = options,
                                   .checksum_bytes = structdb_checksum_bytes(&stored->checksum),
                                   .by_id = g_hash_table_new(g_int64_hash, g_int64_equal),
                                   .messages = g_ptr_array_new_with_free_func(free_message),
                                   .framing = structdb_stuffing_complete(stored->framing),
                                   .allows_gaps = stored->allows_gaps};
  structdb_arena_init(&self->arena);
  self->name = structdb_arena_text(&self->arena, stored->name);
  structdb_checksum_plan_init(&self->checksum, &stored->checksum);
  if (!structdb_header_plan_init(&self->header, db, stored, flags, &self->arena, error) ||
      !plan_frame(self, stored, error) || !add_messages(self, db, stored, flags, lender, error))
    return NULL;
  return g_steal_pointer(&self);
}

void structdb_protocol_plan_free(structdb_protocol_plan *protocol) {
  g_clear_pointer(&protocol->carrier, structdb_protocol_plan_free);
  g_clear_pointer(&protocol->carried, g_ptr_array_unref);
  structdb_header_plan_deinit(&protocol->header);
  g_hash_table_unref(protocol->by_id);
  g_ptr_array_unref(protocol->messages);
  structdb_arena_deinit(&protocol->arena);
  g_free(protocol);
}

bool structdb_message_has_many_can_ids(const structdb_message *message) {
  const structdb_protocol_plan *protocol = message->protocol;
  if (!structdb_formula_names(&protocol->id, STRUCTDB_PACKET_ID))
    return false;
  size_t count = 0;
  for (size_t i = 0; i < protocol->messages->len; i++)
    count += protocol->room[i].listing.type == message->listing.type;
  return count > 1 || protocol->id.expression->root->operation != STRUCTDB_OP_NAME;
}
