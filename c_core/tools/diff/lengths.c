#include "library/model/protocol.h"
#include "tools/diff/protocols.h"

enum { IS_SENT = 1, REFUSES_LONG = 2, REFUSES_SHORT = 4 };

static unsigned demands_of(const structdb_protocol *protocol, const structdb_listing *message) {
  bool has_own_length = protocol->length || protocol->framing.kind || !protocol->header;
  /* Another length may choose another message. */
  bool is_lenient = has_own_length && !(message->when && strstr(message->when, ".length"));
  return IS_SENT |
         (is_lenient && structdb_leniency_holds(message->if_long, protocol->cuts_long)
              ? 0
              : REFUSES_LONG) |
         (is_lenient && structdb_leniency_holds(message->if_short, protocol->fills_short)
              ? 0
              : REFUSES_SHORT);
}

/* A type of the new database to those bits, for the old types that it was compared with. */
static GHashTable *find_demands(const structdb_differ *differ) {
  GHashTable *demands = g_hash_table_new(NULL, NULL);
  for (size_t p = 0; p < differ->before->protocols->len; p++) {
    const structdb_protocol *protocol = differ->before->protocols->pdata[p];
    g_autoptr(GArray) messages = structdb_protocol_messages(protocol, differ->before);
    for (size_t m = 0; m <= messages->len; m++) {
      bool is_header = m == messages->len;
      const structdb_listing *message =
          is_header ? NULL : &g_array_index(messages, structdb_listing, m);
      const structdb_type *type = is_header ? protocol->header : message->type;
      const GPtrArray *others = g_hash_table_lookup(differ->compared, type);
      for (size_t i = 0; others && i < others->len; i++) {
        unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(demands, others->pdata[i]));
        known |= is_header ? REFUSES_LONG | REFUSES_SHORT : demands_of(protocol, message);
        g_hash_table_insert(demands, others->pdata[i], GUINT_TO_POINTER(known));
      }
    }
  }
  return demands;
}

void structdb_diff_excuse_lengths(const structdb_differ *differ) {
  g_autoptr(GHashTable) demands = find_demands(differ);
  for (size_t i = 0; i < differ->changes->len; i++) {
    structdb_change *change = differ->changes->pdata[i];
    unsigned bits = GPOINTER_TO_UINT(g_hash_table_lookup(demands, change->cause));
    bool grew = change->severity == STRUCTDB_GROWTH;
    bool shrank =
        change->severity == STRUCTDB_BREAKING && change->kind == STRUCTDB_CHANGE_TYPE_RESIZED;
    bool is_taken = grew ? !(bits & REFUSES_LONG) : shrank && !(bits & REFUSES_SHORT);
    if (!(bits & IS_SENT) || !is_taken || change->reaches->len)
      continue;
    g_string_append(change->text, grew ? ", and its protocol cuts long payloads"
                                       : ", and its protocol fills short payloads");
    change->severity = STRUCTDB_COMPATIBLE;
  }
}
