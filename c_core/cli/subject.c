#include "cli/subject.h"

#include "host/files.h"
#include "library/model/protocol.h"

enum { MAX_BASE_BYTES = 1 << 26 };

bool structdb_cli_names_protocol(const structdb_db *db, const char *names) {
  g_autofree char *name = g_strndup(names, strcspn(names, ","));
  return structdb_db_protocol(db, name) != NULL;
}

void structdb_cli_mention_protocols(structdb_call *call, const structdb_db *db) {
  if (!structdb_db_protocol_at(db, 0) || call->error->code != STRUCTDB_ERROR_NOT_FOUND)
    return;
  g_autoptr(GError) cause = g_steal_pointer(&call->error);
  g_autoptr(GString) names = g_string_new(NULL);
  for (size_t i = 0; structdb_db_protocol_at(db, i); i++)
    g_string_append_printf(names, "%s%s", i ? ", " : "", structdb_db_protocol_at(db, i));
  structdb_error_set(&call->error, "%s\n  the database's protocols are %s", cause->message,
                     names->str);
}

bool structdb_cli_set_base(structdb_call *call, structdb_encoder *encoder, const char *path) {
  g_autoptr(GByteArray) base = path ? structdb_file_read(path, MAX_BASE_BYTES, &call->error) : NULL;
  if (base)
    structdb_encoder_set_base(encoder, base->data, base->len);
  return !call->error;
}

structdb_encoder *structdb_cli_encoder(structdb_call *call, const structdb_db *db, const char *name,
                                       unsigned flags) {
  structdb_encoder *encoder = NULL;
  const structdb_type *type = NULL;
  if (structdb_cli_names_protocol(db, name))
    structdb_succeeded(structdb_encoder_open(db, name, flags, &encoder), &call->error);
  else if (structdb_succeeded(structdb_db_find(db, name, &type), &call->error))
    structdb_succeeded(structdb_encoder_create(db, type, flags, &encoder), &call->error);
  else
    structdb_cli_mention_protocols(call, db);
  return encoder;
}
