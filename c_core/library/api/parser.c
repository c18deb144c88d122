#include "library/api/parser.h"

#include "library/api/shown.h"
#include "library/protocol/options.h"
#include "library/protocol/stored.h"

structdb_error *structdb_parser_next(structdb_parser *parser, const structdb_frame **frame) {
  GError *damage = NULL;
  structdb_frame *found = structdb_router_next(&parser->router, &damage);
  if (found)
    found->parser = parser;
  if (!damage)
    *frame = found;
  return (structdb_error *)damage;
}

void structdb_parser_start_at(structdb_parser *parser, uint64_t offset_bytes) {
  parser->router.first_offset_bytes = offset_bytes;
}

void structdb_parser_pass_erased(structdb_parser *parser, uint8_t byte) {
  parser->router.settings.erased = (structdb_optional_byte){true, byte};
}

void structdb_parser_feed_packet(structdb_parser *parser, const structdb_packet *packet) {
  structdb_router_feed_packet(&parser->router, packet);
}

void structdb_parser_feed(structdb_parser *parser, const void *bytes, size_t size_bytes) {
  if (size_bytes)
    structdb_parser_feed_packet(parser,
                                &(structdb_packet){.bytes = bytes, .size_bytes = size_bytes});
}

static unsigned needed_facts(const GPtrArray *protocols) {
  unsigned facts = 0;
  for (size_t i = 0; protocols && i < protocols->len; i++) {
    const structdb_protocol_plan *protocol = protocols->pdata[i];
    facts |= protocol->needed_facts |
             (needed_facts(protocol->carried) & ~(1U << STRUCTDB_PACKET_LENGTH));
  }
  return facts;
}

unsigned structdb_parser_needed_flags(const structdb_parser *parser) {
  static const unsigned flags[STRUCTDB_FACT_COUNT] = {
      STRUCTDB_PACKET_IS_CAN, STRUCTDB_PACKET_IS_CAN, STRUCTDB_PACKET_IS_BOUNDED,
      STRUCTDB_PACKET_HAS_PORT};
  unsigned needed = 0;
  for (unsigned fact = 0; fact < STRUCTDB_FACT_COUNT; fact++)
    needed |= needed_facts(parser->protocols) >> fact & 1 ? flags[fact] : 0;
  return needed;
}

int structdb_parser_patience_ms(const structdb_parser *parser) {
  return structdb_router_patience_ms(&parser->router);
}

void structdb_parser_pause(structdb_parser *parser) {
  structdb_router_pause(&parser->router);
}

void structdb_parser_finish(structdb_parser *parser) {
  parser->router.has_ended = true;
}

bool structdb_parser_is_done(const structdb_parser *parser) {
  return parser->router.is_done;
}

uint64_t structdb_parser_count(const structdb_parser *parser, structdb_count which) {
  const structdb_router *router = &parser->router;
  if ((unsigned)which >= G_N_ELEMENTS(router->totals.counts))
    return 0;
  return router->totals.counts[which] +
         (which == STRUCTDB_COUNT_SKIPPED_BYTES ? structdb_router_skipping_bytes(router) : 0);
}

const structdb_unknown_id *structdb_parser_unknown_id_at(const structdb_parser *parser,
                                                         size_t index) {
  const GArray *ids = parser->router.totals.unknown_ids;
  return index < ids->len ? &g_array_index(ids, structdb_unknown_id, index) : NULL;
}

const GPtrArray *structdb_parser_messages(const structdb_parser *parser) {
  return parser->messages;
}

const structdb_type *structdb_parser_message_at(const structdb_parser *parser, size_t index,
                                                int64_t *id) {
  const structdb_message *message =
      index < parser->messages->len ? parser->messages->pdata[index] : NULL;
  if (!message || message->protocol->options.is_headless)
    return NULL;
  if (id)
    *id = (int64_t)message->listing.id;
  return message->listing.type;
}

const structdb_type *structdb_parser_header_at(const structdb_parser *parser, size_t index) {
  return index < parser->shown->len ? ((const structdb_protocol_plan *)parser->shown->pdata[index])
                                          ->header.decoder->plan.type
                                    : NULL;
}

static void add_header_columns(GPtrArray *names, const structdb_protocol_plan *protocol) {
  const GArray *columns =
      protocol->options.is_headless ? NULL : structdb_decoder_columns(protocol->header.decoder);
  unsigned earlier_count = names->len;
  for (size_t i = 0; columns && i < columns->len; i++) {
    const char *name = g_array_index(columns, structdb_path, i).text;
    if (!earlier_count || !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
      g_ptr_array_add(names, (char *)name);
  }
}

static void add_shown(structdb_parser *self, const GPtrArray *protocols) {
  for (size_t i = 0; i < protocols->len; i++) {
    structdb_protocol_plan *protocol = protocols->pdata[i];
    if (protocol->carried) {
      add_shown(self, protocol->carried);
      continue;
    }
    g_ptr_array_add(self->shown, protocol);
    g_ptr_array_extend(self->messages, protocol->messages, NULL, NULL);
    add_header_columns(self->header_columns, protocol);
  }
}

/* Takes `protocols`. */
static structdb_parser *create(const structdb_db *db, GPtrArray *protocols) {
  structdb_parser *self = g_new(structdb_parser, 1);
  *self = (structdb_parser){.db = db,
                            .protocols = protocols,
                            .shown = g_ptr_array_new(),
                            .messages = g_ptr_array_new(),
                            .header_columns = g_ptr_array_new()};
  structdb_router_init(&self->router, protocols);
  add_shown(self, protocols);
  return self;
}

structdb_error *structdb_parser_create_with(const structdb_db *db,
                                            const structdb_parser_options *options, unsigned flags,
                                            structdb_parser **parser) {
  GError *error = NULL;
  structdb_protocol_plan *protocol = structdb_protocol_from_options(db, options, flags, &error);
  if (!protocol)
    return (structdb_error *)error;
  GPtrArray *protocols =
      g_ptr_array_new_with_free_func((GDestroyNotify)structdb_protocol_plan_free);
  g_ptr_array_add(protocols, protocol);
  *parser = create(db, protocols);
  return NULL;
}

structdb_error *structdb_parser_create(const structdb_db *db,
                                       const structdb_parser_options *options,
                                       structdb_parser **parser) {
  return structdb_parser_create_with(db, options, 0, parser);
}

structdb_error *structdb_parser_open(const structdb_db *db, const char *protocols, unsigned flags,
                                     structdb_parser **parser) {
  GError *error = NULL;
  GPtrArray *plans = structdb_protocol_plans_open(db, protocols, flags, &error);
  if (plans)
    *parser = create(db, plans);
  return (structdb_error *)error;
}

void structdb_parser_destroy(structdb_parser *parser) {
  if (!parser)
    return;
  structdb_router_deinit(&parser->router);
  g_ptr_array_unref(parser->protocols);
  g_ptr_array_unref(parser->shown);
  g_ptr_array_unref(parser->messages);
  g_ptr_array_unref(parser->header_columns);
  g_free(parser);
}
