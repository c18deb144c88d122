#include "tools/diff/protocols.h"

#include "library/base/expression.h"
#include "library/model/protocol.h"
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

/* Appends where a path such as `a.b[1]` leads, which a rename does not change. */
static void append_place(GString *text, const structdb_type *header, const char *path,
                         size_t size_bytes) {
  size_t plain_bytes = MIN(strcspn(path, "["), size_bytes);
  g_autofree char *plain = g_strndup(path, plain_bytes);
  structdb_found found;
  if (structdb_record_find(header, plain, &found))
    g_string_append_printf(text, "{%" PRIu64 ":%" PRIu64 "}", found.offset_bits,
                           structdb_member_bits(found.member));
  else
    g_string_append(text, plain);
  g_string_append_len(text, path + plain_bytes, (gssize)(size_bytes - plain_bytes));
}

static char *by_places(const structdb_type *header, const char *expression) {
  GString *text = g_string_new(NULL);
  for (const char *at = expression; at && *at;) {
    size_t path_bytes = structdb_expression_path_bytes(at);
    if (path_bytes)
      append_place(text, header, at, path_bytes);
    else if (*at != ' ')
      g_string_append_c(text, *at);
    at += MAX(path_bytes, 1);
  }
  return g_string_free(text, FALSE);
}

/* If a member that keeps its name has moved, that is reported itself. */
static bool mean_the_same(const comparison *self, const char *before, const char *after) {
  g_autofree char *old = by_places(self->before->header, before);
  g_autofree char *new = by_places(self->after->header, after);
  return !g_strcmp0(before, after) || !strcmp(old, new);
}

static void compare_expression(const comparison *self, const char *key, const char *before,
                               const char *after) {
  if (!mean_the_same(self, before, after))
    note(self, STRUCTDB_BREAKING, self->after->header, "'%s' changed from %s to %s", key,
         before ? before : "nothing", after ? after : "nothing");
}

static void compare_syncs(const comparison *self) {
  size_t kept = 0;
  for (size_t o = 0; o < self->before->sync_count; o++) {
    const structdb_sync *old = &self->before->syncs[o];
    const structdb_sync *new = NULL;
    for (size_t n = 0; n < self->after->sync_count; n++)
      new = mean_the_same(self, old->member, self->after->syncs[n].member) ? &self->after->syncs[n]
                                                                           : new;
    kept += new != NULL;
    if (!new)
      note(self, STRUCTDB_BREAKING, self->after->header, "'%s' is no longer a sync", old->member);
    else if (new->value != old->value)
      note(self, STRUCTDB_BREAKING, self->after->header,
           "the sync '%s' changed from 0x%" PRIx64 " to 0x%" PRIx64, new->member, old->value,
           new->value);
  }
  if (self->after->sync_count > kept)
    note(self, STRUCTDB_COMPATIBLE, self->after->header, "a sync was added");
}

static bool are_one_checksum(const structdb_checksum *a, const structdb_checksum *b) {
  bool has_one_order = a->big_endian == b->big_endian || structdb_checksum_bytes(a) < 2;
  return a->kind == b->kind && a->width_bits == b->width_bits && a->poly == b->poly &&
         a->init == b->init && a->xorout == b->xorout && a->reflect == b->reflect &&
         a->from_bytes == b->from_bytes && has_one_order;
}

static void compare_frames(const comparison *self) {
  const structdb_protocol *before = self->before;
  const structdb_protocol *after = self->after;
  const structdb_type *header = after->header;
  /* Where the header is read from matters, and what its type is called does not. */
  self->differ->compare_held(self->differ, before->header, header);
  if (before->header->size_bytes != header->size_bytes)
    note(self, STRUCTDB_BREAKING, header, "the header's size changed, which moves every payload");
  compare_syncs(self);
  compare_expression(self, "id", before->id, after->id);
  compare_expression(self, "length", before->length, after->length);
  compare_expression(self, "trailer", before->trailer ? before->trailer : "0",
                     after->trailer ? after->trailer : "0");
  if (before->framing != after->framing)
    note(self, STRUCTDB_BREAKING, header, "'framing' changed");
  if (!are_one_checksum(&before->checksum, &after->checksum))
    note(self, STRUCTDB_BREAKING, header, "'checksum' changed");
  if (before->fills_short != after->fills_short)
    note(self, after->fills_short ? STRUCTDB_BREAKING : STRUCTDB_COMPATIBLE, header,
         "payloads may %s be short", after->fills_short ? "now" : "no longer");
  if (before->cuts_long != after->cuts_long)
    note(self, STRUCTDB_COMPATIBLE, header, "'long' changed");
  if (before->allows_gaps != after->allows_gaps)
    note(self, STRUCTDB_COMPATIBLE, header, "'gaps' changed");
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
  if (old->has_extra != new->has_extra || old->extra != new->extra)
    note(self, STRUCTDB_BREAKING, new->type, "the checksum's extra changed from %u to %u",
         old->extra, new->extra);
  if (structdb_protocol_holds_header(self->before, old->type) !=
      structdb_protocol_holds_header(self->after, new->type))
    note(self, STRUCTDB_BREAKING, new->type, "whether it holds the header changed");
}

/* A type with an id= hint tells of its own id. */
static void compare_messages(const comparison *self) {
  g_autoptr(GArray) old = structdb_protocol_messages(self->before, self->differ->before);
  g_autoptr(GArray) new = structdb_protocol_messages(self->after, self->differ->after);
  bool is_listed = self->before->lists_messages || self->after->lists_messages;
  for (size_t o = 0, n = 0; o < old->len || n < new->len;) {
    const structdb_listing *was = o < old->len ? &g_array_index(old, structdb_listing, o) : NULL;
    const structdb_listing *is = n < new->len ? &g_array_index(new, structdb_listing, n) : NULL;
    bool is_gone = was && (!is || (int64_t)was->id < (int64_t)is->id);
    bool is_fresh = is && (!was || (int64_t)is->id < (int64_t)was->id);
    if (is_gone && is_listed)
      note(self, STRUCTDB_BREAKING, was->type, "it no longer has the id %" PRId64,
           (int64_t)was->id);
    else if (is_fresh && is_listed)
      note(self, STRUCTDB_COMPATIBLE, is->type, "it has the new id %" PRId64, (int64_t)is->id);
    else if (was && is && !is_gone && !is_fresh)
      compare_message(self, was, is);
    o += !is_fresh;
    n += !is_gone;
  }
}

/* Its namesake; or else, as its new name, a new protocol that has the same header. */
static const structdb_protocol *counterpart(const structdb_protocol *protocol,
                                            const structdb_db *own, const structdb_db *other) {
  const structdb_protocol *found = structdb_db_protocol(other, protocol->name);
  for (size_t i = 0; !found && i < other->protocols->len; i++) {
    const structdb_protocol *each = other->protocols->pdata[i];
    if (!structdb_db_protocol(own, each->name) && !strcmp(each->header->key, protocol->header->key))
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
