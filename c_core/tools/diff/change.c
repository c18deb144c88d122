#include "tools/diff/change.h"

#include "tools/diff/groups.h"

const char *const structdb_change_names[STRUCTDB_CHANGE_COUNT] = {
    [STRUCTDB_CHANGE_BYTE_ORDER_CHANGED] = "byte-order-changed",
    [STRUCTDB_CHANGE_ENUMERATOR_ADDED] = "enumerator-added",
    [STRUCTDB_CHANGE_ENUMERATOR_CHANGED] = "enumerator-changed",
    [STRUCTDB_CHANGE_ENUMERATOR_REMOVED] = "enumerator-removed",
    [STRUCTDB_CHANGE_ENUMERATOR_RENAMED] = "enumerator-renamed",
    [STRUCTDB_CHANGE_HINT_CHANGED] = "hint-changed",
    [STRUCTDB_CHANGE_MEMBER_ADDED] = "member-added",
    [STRUCTDB_CHANGE_MEMBER_APPENDED] = "member-appended",
    [STRUCTDB_CHANGE_MEMBER_CHANGED] = "member-changed",
    [STRUCTDB_CHANGE_MEMBER_INSERTED] = "member-inserted",
    [STRUCTDB_CHANGE_MEMBER_MOVED] = "member-moved",
    [STRUCTDB_CHANGE_MEMBER_REMOVED] = "member-removed",
    [STRUCTDB_CHANGE_MEMBER_RENAMED] = "member-renamed",
    [STRUCTDB_CHANGE_MEMBER_RESIZED] = "member-resized",
    [STRUCTDB_CHANGE_MESSAGE_ID_CHANGED] = "message-id-changed",
    [STRUCTDB_CHANGE_PROTOCOL_CHANGED] = "protocol-changed",
    [STRUCTDB_CHANGE_TYPE_ADDED] = "type-added",
    [STRUCTDB_CHANGE_TYPE_CHANGED] = "type-changed",
    [STRUCTDB_CHANGE_TYPE_REMOVED] = "type-removed",
    [STRUCTDB_CHANGE_TYPE_RENAMED] = "type-renamed",
    [STRUCTDB_CHANGE_TYPE_RESIZED] = "type-resized",
};

structdb_change *structdb_diff_note(structdb_differ *differ, structdb_severity severity,
                                    structdb_change_kind kind, const structdb_type *type,
                                    const structdb_member *member, const char *format, ...) {
  structdb_change *change = g_new0(structdb_change, 1);
  *change = (structdb_change){.severity = severity,
                              .kind = kind,
                              .text = g_string_new(NULL),
                              .cause = type,
                              .reaches = g_ptr_array_new()};
  if (type) {
    change->type = type->id;
    change->file = type->file;
    change->line = member && member->line ? member->line : type->line;
    change->member = member ? structdb_member_label(member) : NULL;
  }
  va_list arguments;
  va_start(arguments, format);
  g_string_vprintf(change->text, format, arguments);
  va_end(arguments);
  g_ptr_array_add(differ->changes, change);
  g_ptr_array_add(structdb_group_of(differ->by_cause, type), change);
  return change;
}

void structdb_change_add_names(structdb_change *change, const char *lead, const GPtrArray *names) {
  enum { MAX_NAMED = 4 };
  for (unsigned i = 0; i < MIN(names->len, (unsigned)MAX_NAMED); i++)
    g_string_append_printf(change->text, "%s'%s'", i ? ", " : lead, (char *)names->pdata[i]);
  if (names->len > MAX_NAMED)
    g_string_append_printf(change->text, " and %u more", names->len - MAX_NAMED);
}
