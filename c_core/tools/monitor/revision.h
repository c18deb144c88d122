/* One version of the database, made ready. Frames are kept as bytes, so it lasts as long as any
 * that it decoded. */
#ifndef STRUCTDB_TOOLS_MONITOR_REVISION_H
#define STRUCTDB_TOOLS_MONITOR_REVISION_H

#include "host/json.h"
#include "library/decode/plan.h"
#include "structdb/encode.h"
#include "tools/monitor/options.h"

typedef struct structdb_revision {
  struct structdb_revision *owner; /* of all but the parser, if that is not this one */
  structdb_db *db;
  const structdb_type *type; /* of plain records; NULL for protocols */
  structdb_parser *parser;
  structdb_encoder *encoder; /* NULL unless sending is allowed */
  json_t *messages;          /* each with its "name" and its outline; see tools/monitor/outline.h */
  GHashTable *plans;         /* a message's name to its structdb_plan */
} structdb_revision;

/* Any thread may hold a reference. */
structdb_revision *structdb_revision_load(const structdb_monitor_options *options, GError **error);
/* The same database with a parser that has seen nothing, for a link that starts afresh. NULL if
 * that cannot be made. */
structdb_revision *structdb_revision_renew(structdb_revision *revision,
                                           const structdb_monitor_options *options);
structdb_revision *structdb_revision_ref(structdb_revision *revision);
void structdb_revision_unref(structdb_revision *revision);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(structdb_revision, structdb_revision_unref)

/* As `decode` prints it. */
const char *structdb_message_name(const structdb_type *type);

#endif
