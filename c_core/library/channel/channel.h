/* One channel's way from packets to messages. It holds one of each stage, and a channel of its own
 * for the payloads of each protocol that carries others. */
#ifndef STRUCTDB_LIBRARY_CHANNEL_CHANNEL_H
#define STRUCTDB_LIBRARY_CHANNEL_CHANNEL_H

#include "library/frames/delimited.h"
#include "library/frames/resync.h"

/* What all the channels of a parser share. */
typedef struct structdb_channel_settings {
  structdb_totals *totals;
  structdb_optional_byte erased;
} structdb_channel_settings;

typedef struct structdb_channel {
  const structdb_channel_settings *settings;
  const GPtrArray *protocols;
  char *name;            /* or NULL */
  unsigned needed_facts; /* by any of the protocols */
  bool spans_packets;    /* all of them do */
  structdb_stream stream;
  structdb_damage_log log;
  structdb_delimited delimited;
  structdb_resync resync;
  GPtrArray *inner;    /* a channel for each protocol that carries others */
  bool is_cut;         /* the stream has ended only because bytes are missing */
  bool has_lost_bytes; /* at some time */
  GError *loss;        /* to report, once the bytes before it are used */
  structdb_frame frame;
  GByteArray *room; /* for a payload that is completed with zeros */
} structdb_channel;

/* It borrows the settings and the protocols. */
structdb_channel *structdb_channel_new(const structdb_channel_settings *settings,
                                       const GPtrArray *protocols, const char *name);
/* Accepts NULL. */
void structdb_channel_free(structdb_channel *channel);

/* After each of these, call structdb_channel_next until it gives nothing. */
void structdb_channel_add(structdb_channel *channel, const structdb_piece *piece);
/* Says that the first piece, of this size, starts in the middle of a stream. Plain records are then
 * read only if it holds whole ones. */
void structdb_channel_join(structdb_channel *channel, size_t first_bytes);
void structdb_channel_pause(structdb_channel *channel, int silence_ms);
/* Says that bytes are missing here. `reason` is reported, unless it is NULL. */
void structdb_channel_cut(structdb_channel *channel, const char *reason);
void structdb_channel_end(structdb_channel *channel);

/* Lends the next frame that holds a message. Else it returns NULL, and may set `damage`. */
structdb_frame *structdb_channel_next(structdb_channel *channel, GError **damage);
/* Whether it has bytes that a pause might let out. */
bool structdb_channel_is_waiting(const structdb_channel *channel);

#endif
