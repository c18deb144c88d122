#include "library/channel/router.h"
#include "library/packets/queue.h"

enum { MOST_CHANNELS = 4096 }; /* beyond this, the one that has been silent longest ends */

typedef struct route {
  const char *name; /* the channel's */
  uint16_t port;
  structdb_channel *channel;
  GList in_channels, in_due;
  bool is_due;
  bool is_leaving; /* it has ended, and is freed once it has given all its frames */
} route;

static guint hash_route(const void *pointer) {
  const route *each = pointer;
  return (each->name ? g_str_hash(each->name) : 0) + each->port;
}

static gboolean are_one_route(const void *left, const void *right) {
  const route *a = left;
  const route *b = right;
  return a->port == b->port && !g_strcmp0(a->name, b->name);
}

static void free_route(route *each) {
  structdb_channel_free(each->channel);
  g_free(each);
}

void structdb_router_init(structdb_router *router, const GPtrArray *protocols) {
  *router = (structdb_router){.protocols = protocols,
                              .totals.unknown_ids =
                                  g_array_new(FALSE, FALSE, sizeof(structdb_unknown_id)),
                              .settings.totals = &router->totals,
                              .by_key = g_hash_table_new(hash_route, are_one_route),
                              .pauses = 2};
}

void structdb_router_deinit(structdb_router *router) {
  for (GList *link; (link = g_queue_pop_head_link(&router->due));)
    if (((route *)link->data)->is_leaving)
      free_route(link->data);
  for (GList *link; (link = g_queue_pop_head_link(&router->channels));)
    free_route(link->data);
  g_queue_clear_full(&router->packets, g_free);
  g_clear_error(&router->loss);
  g_hash_table_unref(router->by_key);
  g_array_unref(router->totals.unknown_ids);
}

static void make_due(structdb_router *self, route *each) {
  if (!each->is_due)
    g_queue_push_tail_link(&self->due, &each->in_due);
  each->is_due = true;
}

static void end_route(structdb_router *self, route *each) {
  structdb_channel_end(each->channel);
  g_hash_table_remove(self->by_key, each);
  g_queue_unlink(&self->channels, &each->in_channels);
  each->is_leaving = true;
  make_due(self, each);
}

static route *find_route(structdb_router *self, const structdb_packet *packet) {
  route wanted = {.name = packet->channel, .port = packet->port};
  route *found = g_queue_peek_head(&self->channels);
  if (found && are_one_route(found, &wanted))
    return found;
  found = g_hash_table_lookup(self->by_key, &wanted);
  if (found) {
    g_queue_unlink(&self->channels, &found->in_channels);
  } else {
    if (self->channels.length == MOST_CHANNELS)
      end_route(self, g_queue_peek_tail(&self->channels));
    structdb_channel *channel =
        structdb_channel_new(&self->settings, self->protocols, packet->channel);
    channel->stream.offset_bytes = self->first_offset_bytes;
    found = g_new(route, 1);
    *found = (route){channel->name,   packet->port, channel, {.data = found},
                     {.data = found}, false,        false};
    g_hash_table_add(self->by_key, found);
  }
  g_queue_push_head_link(&self->channels, &found->in_channels);
  return found;
}

static structdb_piece piece_of(const structdb_packet *packet) {
  structdb_piece piece = {.bytes = {packet->size_bytes ? packet->bytes : "", packet->size_bytes},
                          .waited_us = packet->waited_us};
  if (packet->flags & STRUCTDB_PACKET_HAS_TIME)
    piece.time = structdb_time_of_decimal(packet->time_ns, 9);
  if (packet->flags & (STRUCTDB_PACKET_IS_BOUNDED | STRUCTDB_PACKET_IS_CAN))
    structdb_facts_set(&piece.facts, STRUCTDB_PACKET_LENGTH, (int64_t)packet->size_bytes);
  if (packet->flags & STRUCTDB_PACKET_HAS_PORT)
    structdb_facts_set(&piece.facts, STRUCTDB_PACKET_PORT, packet->port);
  if (packet->flags & STRUCTDB_PACKET_IS_CAN) {
    structdb_facts_set(&piece.facts, STRUCTDB_PACKET_ID, packet->id);
    structdb_facts_set(&piece.facts, STRUCTDB_PACKET_EXTENDED,
                       (packet->flags & STRUCTDB_PACKET_IS_EXTENDED) != 0);
  }
  return piece;
}

/* A loss that any channel may have had is reported once, after them all. */
static void cut_all(structdb_router *self, const char *reason) {
  for (GList *link = self->channels.tail; link; link = link->prev) {
    structdb_channel_cut(((route *)link->data)->channel, NULL);
    make_due(self, link->data);
  }
  structdb_error_set_as(&self->loss, STRUCTDB_ERROR_MALFORMED, "%s", reason);
}

static void deliver(structdb_router *self, const structdb_packet *packet) {
  bool is_stream = !(packet->flags & STRUCTDB_PACKET_IS_BOUNDED);
  if (packet->loss && !packet->channel && !is_stream) {
    cut_all(self, packet->loss);
    return;
  }
  route *each = find_route(self, packet);
  structdb_piece piece = piece_of(packet);
  self->has_one_channel =
      is_stream && (!packet->channel || packet->flags & STRUCTDB_PACKET_OF_ONLY_CHANNEL);
  if (packet->flags & STRUCTDB_PACKET_STARTS_MIDWAY)
    structdb_channel_join(each->channel, packet->size_bytes);
  if (packet->loss)
    structdb_channel_cut(each->channel, packet->loss);
  else
    structdb_channel_add(each->channel, &piece);
  make_due(self, each);
  if (packet->flags & STRUCTDB_PACKET_ENDS_CHANNEL)
    end_route(self, each);
}

void structdb_router_feed_packet(structdb_router *router, const structdb_packet *packet) {
  if (router->has_ended || router->is_done)
    return;
  router->pauses = router->silence_ms = 0;
  if (router->due.length || router->packets.length || router->loss)
    structdb_packets_add(&router->packets, packet);
  else
    deliver(router, packet);
}

int structdb_router_patience_ms(const structdb_router *router) {
  if (!router->pauses)
    return STRUCTDB_SILENCE_MS;
  for (const GList *link = router->channels.head; link && router->pauses == 1; link = link->next)
    if (structdb_channel_is_waiting(((route *)link->data)->channel))
      return STRUCTDB_STALL_MS - STRUCTDB_SILENCE_MS;
  return -1;
}

void structdb_router_pause(structdb_router *router) {
  router->silence_ms += router->pauses ? STRUCTDB_STALL_MS : STRUCTDB_SILENCE_MS;
  router->silence_ms = MIN(router->silence_ms, STRUCTDB_STALL_MS);
  router->pauses = MIN(router->pauses + 1, 2);
}

/* Does the next thing that was asked for. Returns false if there is none. */
static bool take_step(structdb_router *self) {
  g_autofree structdb_packet *packet = g_queue_pop_head(&self->packets);
  if (packet) {
    deliver(self, packet);
    return true;
  }
  for (GList *link = self->channels.tail; link && self->silence_ms; link = link->prev) {
    structdb_channel_pause(((route *)link->data)->channel, self->silence_ms);
    make_due(self, link->data);
  }
  self->silence_ms = 0;
  while (self->has_ended && self->channels.length)
    end_route(self, g_queue_peek_tail(&self->channels));
  self->is_done = self->has_ended && !self->due.length;
  return self->due.length;
}

structdb_frame *structdb_router_next(structdb_router *router, GError **damage) {
  while (!router->is_done) {
    route *each = router->due.head ? router->due.head->data : NULL;
    if (!each) {
      *damage = g_steal_pointer(&router->loss);
      if (*damage || !take_step(router))
        break;
      continue;
    }
    structdb_frame *frame = structdb_channel_next(each->channel, damage);
    if (frame || *damage)
      return frame;
    g_queue_pop_head_link(&router->due);
    each->is_due = false;
    if (each->is_leaving)
      free_route(each);
    else
      router->is_done = router->has_one_channel && each->channel->stream.is_closed;
  }
  return NULL;
}

uint64_t structdb_router_skipping_bytes(const structdb_router *router) {
  uint64_t size_bytes = 0;
  for (const GList *link = router->channels.head; link; link = link->next)
    size_bytes += ((route *)link->data)->channel->log.run_bytes;
  return size_bytes;
}
