#include "tools/diff/protocols.h"

#include "library/model/protocol.h"
#include "tools/diff/expressions.h"
#include "tools/diff/uses.h"

#include <inttypes.h>
#include <string.h>

typedef struct comparison {
  structdb_differ *differ;
  const structdb_protocol *before, *after;
} comparison;

/* A protocol has no place in the source, so a change is told at `type`: its header, or a message.
 */
static void G_GNUC_PRINTF(4, 5) note(const comparison *self, structdb_severity severity,
                                     const structdb_type *type, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  structdb_diff_note(self->differ, severity, STRUCTDB_CHANGE_PROTOCOL_CHANGED, type, NULL,
                     "in protocol '%s', %s", self->before->name, text)
      ->cause = NULL;
}

static bool mean_the_same(const comparison *self, const char *before, const char *after) {
  const structdb_scope headers[2] = {{.record = self->before->header},
                                     {.record = self->after->header}};
  return structdb_diff_mean_the_same(headers, before, after, true);
}

static void note_key(const comparison *self, const structdb_key *key, const char *before,
                     const char *after, const structdb_type *type) {
  bool breaks =
      key->change == STRUCTDB_KEY_BREAKS ||
      (key->change == STRUCTDB_KEY_BREAKS_IF_SET && after && strcmp(after, "refused") != 0) ||
      (key->change == STRUCTDB_KEY_BREAKS_UNLESS_NEW && before);
  structdb_severity severity = breaks ? STRUCTDB_BREAKING : STRUCTDB_COMPATIBLE;
  if (!strcmp(key->attribute, "short"))
    note(self, severity, type, "payloads may %s be short", breaks ? "now" : "no longer");
  else if (!strcmp(key->attribute, "extra"))
    note(self, severity, type, "the checksum's extra changed from %s to %s", before ? before : "0",
         after ? after : "0");
  else if (key->words || key->part & STRUCTDB_KEYS_OF_CHECKSUM)
    note(self, severity, type, "'%s' changed",
         key->part & STRUCTDB_KEYS_OF_CHECKSUM ? "checksum" : key->name);
  else
    note(self, severity, type, "'%s' changed from %s to %s", key->name, before ? before : "nothing",
         after ? after : "nothing");
}

/* Notes each key of these `parts` whose value differs between the two owners. A checksum is one
 * change, however many of its keys differ. */
static void compare_keys(const comparison *self, unsigned parts, const void *old, const void *new,
                         const structdb_type *type) {
  for (const structdb_key *key = structdb_keys; key->attribute; key++) {
    if (!(key->part & parts) || key->change == STRUCTDB_KEY_SHOWS_ELSEWHERE)
      continue;
    structdb_key_digits digits[2];
    const char *before = structdb_key_text(key, old, digits[0]);
    const char *after = structdb_key_text(key, new, digits[1]);
    if (structdb_key_names_members(key) ? mean_the_same(self, before, after)
                                        : !g_strcmp0(before, after))
      continue;
    note_key(self, key, before, after, type);
    if (key->part & STRUCTDB_KEYS_OF_CHECKSUM)
      return;
  }
}

/* Whether a list has the member, and if `value` is not NULL, with that value. */
static const structdb_header_value *find_value(const comparison *self, bool is_in_old,
                                               const structdb_header_value *values, size_t count,
                                               const char *member, const uint64_t *value) {
  for (size_t i = 0; i < count; i++) {
    bool is_same = is_in_old ? mean_the_same(self, values[i].member, member)
                             : mean_the_same(self, member, values[i].member);
    if (is_same && (!value || values[i].value == *value))
      return &values[i];
  }
  return NULL;
}

/* An old decoder refuses a frame with a value that it does not list. */
static void compare_syncs(const comparison *self) {
  const structdb_protocol *before = self->before;
  const structdb_protocol *after = self->after;
  bool is_broken = false;
  for (const structdb_header_value *new = after->syncs;
       new &&new < after->syncs + after->sync_count; new ++) {
    const structdb_header_value *old =
        find_value(self, true, before->syncs, before->sync_count, new->member, NULL);
    if (!old) {
      note(self, STRUCTDB_COMPATIBLE, after->header, "a sync was added");
    } else if (!find_value(self, true, before->syncs, before->sync_count, new->member,
                           &new->value)) {
      note(self, STRUCTDB_BREAKING, after->header,
           "the sync '%s' changed from 0x%" PRIx64 " to 0x%" PRIx64, new->member, old->value,
           new->value);
      is_broken = true;
    }
  }
  for (const structdb_header_value *old = before->syncs;
       old && old < before->syncs + before->sync_count; old++) {
    if (!find_value(self, false, after->syncs, after->sync_count, old->member, NULL))
      note(self, STRUCTDB_BREAKING, after->header, "'%s' is no longer a sync", old->member);
    else if (!is_broken &&
             !find_value(self, false, after->syncs, after->sync_count, old->member, &old->value))
      note(self, STRUCTDB_COMPATIBLE, after->header, "the sync '%s' can no longer be 0x%" PRIx64,
           old->member, old->value);
  }
}

static void compare_defaults(const comparison *self) {
  bool are_same = self->before->default_count == self->after->default_count;
  for (size_t i = 0; are_same && i < self->before->default_count; i++)
    are_same = find_value(self, false, self->after->defaults, self->after->default_count,
                          self->before->defaults[i].member, &self->before->defaults[i].value);
  if (!are_same)
    note(self, STRUCTDB_COMPATIBLE, self->after->header, "'defaults' changed");
}

/* The same protocol, less what can differ with no effect. */
static structdb_protocol normalised(structdb_protocol protocol) {
  protocol.trailer = protocol.trailer ? protocol.trailer : "0";
  protocol.checksum.big_endian &= structdb_checksum_bytes(&protocol.checksum) > 1;
  return protocol;
}

static bool is_big_endian(const structdb_protocol *protocol, const structdb_db *db) {
  return protocol->wire ? protocol->wire == STRUCTDB_WIRE_BE : db->target.big_endian;
}

/* What else a change of 'wire' does shows in the messages' members. */
static void compare_wires(const comparison *self) {
  if (self->before->wire == self->after->wire)
    return;
  bool is_swapped = is_big_endian(self->before, self->differ->before) !=
                    is_big_endian(self->after, self->differ->after);
  note(self, is_swapped ? STRUCTDB_BREAKING : STRUCTDB_COMPATIBLE, self->after->header,
       "'wire' changed%s", is_swapped ? ", and with it the byte order" : "");
}

static uint64_t header_bits(const comparison *self, const structdb_protocol *protocol) {
  if (!protocol->header)
    return 0;
  return protocol->wire ? structdb_record_packed_bits(protocol->header, self->differ->packed_sizes)
                        : protocol->header->size_bytes * 8;
}

static void compare_frames(const comparison *self) {
  structdb_protocol before = normalised(*self->before);
  structdb_protocol after = normalised(*self->after);
  const structdb_type *header = after.header;
  /* Where the header is read from matters, and what its type is called does not. */
  if (before.header && header)
    self->differ->compare_held(self->differ, before.header, header);
  if (header_bits(self, &before) != header_bits(self, &after))
    note(self, STRUCTDB_BREAKING, header, "the header's size changed, which moves every payload");
  compare_wires(self);
  compare_syncs(self);
  compare_defaults(self);
  compare_keys(self, STRUCTDB_KEYS_OF_PROTOCOL, &before, &after, header);
  compare_keys(self, STRUCTDB_KEYS_OF_CHECKSUM, &before, &after, header);
}

static void compare_message(const comparison *self, const structdb_listing *old,
                            const structdb_listing *new) {
  /* A frame is shown with its type's name. */
  if (structdb_diff_are_two_types(self->differ, old->type, new->type)) {
    note(self, STRUCTDB_BREAKING, new->type, "the id %" PRId64 " stood for '%s'", (int64_t)old->id,
         old->type->id);
    return;
  }
  self->differ->compare_held(self->differ, old->type, new->type);
  compare_keys(self, STRUCTDB_KEY_OF_MESSAGE, old, new, new->type);
  if (structdb_protocol_holds_header(self->before, old) !=
      structdb_protocol_holds_header(self->after, new))
    note(self, STRUCTDB_BREAKING, new->type, "whether it holds the header changed");
}

/* The best of the messages from `first` on that have the old one's id and no counterpart yet: that
 * with the same `when`, and else that of the same type. -1 if there is none. */
static int find_counterpart(const comparison *self, const structdb_listing *old, const GArray *new,
                            unsigned first, const bool *is_paired) {
  int best = -1;
  int best_rank = -1;
  for (unsigned i = first; i < new->len &&g_array_index(new, structdb_listing, i).id == old->id;
       i++) {
    const structdb_listing *each = &g_array_index(new, structdb_listing, i);
    int rank =
        2 * mean_the_same(self, old->when, each->when) + !strcmp(old->type->key, each->type->key);
    if (!is_paired[i] && rank > best_rank) {
      best = (int)i;
      best_rank = rank;
    }
  }
  return best_rank > 0 ? best : -1;
}

/* Whether an old decoder would take a frame of the id for some message, whatever it holds. */
static bool has_fallback(const GArray *messages, uint64_t id) {
  for (size_t i = 0; i < messages->len; i++)
    if (g_array_index(messages, structdb_listing, i).id == id &&
        !g_array_index(messages, structdb_listing, i).when)
      return true;
  return false;
}

/* A type with an id= hint tells of its own id. */
static void compare_messages(const comparison *self) {
  g_autoptr(GArray) old = structdb_protocol_messages(self->before, self->differ->before);
  g_autoptr(GArray) new = structdb_protocol_messages(self->after, self->differ->after);
  g_autofree bool *is_paired = g_new0(bool, new->len + 1);
  bool is_listed = self->before->lists_messages || self->after->lists_messages;
  for (unsigned o = 0, first = 0; o < old->len; o++) {
    const structdb_listing *was = &g_array_index(old, structdb_listing, o);
    while (first < new->len &&
           (int64_t)g_array_index(new, structdb_listing, first).id < (int64_t)was->id)
      first++;
    int found = find_counterpart(self, was, new, first, is_paired);
    if (found >= 0) {
      is_paired[found] = true;
      compare_message(self, was, &g_array_index(new, structdb_listing, found));
    } else if (is_listed) {
      note(self, STRUCTDB_BREAKING, was->type, "it no longer has the id %" PRId64,
           (int64_t)was->id);
    }
  }
  for (size_t n = 0; is_listed && n < new->len; n++) {
    const structdb_listing *is = &g_array_index(new, structdb_listing, n);
    if (!is_paired[n] && has_fallback(old, is->id))
      note(self, STRUCTDB_BREAKING, is->type,
           "it has the id %" PRId64 ", which stood for another message", (int64_t)is->id);
    else if (!is_paired[n])
      note(self, STRUCTDB_COMPATIBLE, is->type, "it has the new id %" PRId64, (int64_t)is->id);
  }
}

/* Its namesake; or else, as its new name, a new protocol that has the same header. */
static const structdb_protocol *counterpart(const structdb_protocol *protocol,
                                            const structdb_db *own, const structdb_db *other) {
  const structdb_protocol *found = structdb_db_protocol(other, protocol->name);
  for (size_t i = 0; !found && i < other->protocols->len; i++) {
    const structdb_protocol *each = other->protocols->pdata[i];
    bool has_same_header = !g_strcmp0(each->header ? each->header->key : NULL,
                                      protocol->header ? protocol->header->key : NULL);
    if (!structdb_db_protocol(own, each->name) && has_same_header)
      found = each;
  }
  return found;
}

void structdb_diff_protocols(structdb_differ *differ) {
  for (size_t i = 0; i < differ->before->protocols->len; i++) {
    const structdb_protocol *before = differ->before->protocols->pdata[i];
    comparison self = {differ, before, counterpart(before, differ->before, differ->after)};
    if (!self.after) {
      structdb_diff_note(differ, STRUCTDB_BREAKING, STRUCTDB_CHANGE_PROTOCOL_CHANGED,
                         before->header, NULL, "the protocol '%s' was removed", before->name)
          ->cause = NULL;
      continue;
    }
    if (strcmp(before->name, self.after->name) != 0)
      note(&self, STRUCTDB_COMPATIBLE, self.after->header, "the name is now '%s'",
           self.after->name);
    compare_frames(&self);
    compare_messages(&self);
  }
  for (size_t i = 0; i < differ->after->protocols->len; i++) {
    const structdb_protocol *after = differ->after->protocols->pdata[i];
    if (!counterpart(after, differ->after, differ->before))
      structdb_diff_note(differ, STRUCTDB_COMPATIBLE, STRUCTDB_CHANGE_PROTOCOL_CHANGED,
                         after->header, NULL, "the protocol '%s' was added", after->name)
          ->cause = NULL;
  }
}
