#include "tools/monitor/revision.h"

#include "library/api/shown.h"
#include "library/model/protocol.h"
#include "tools/monitor/outline.h"

const char *structdb_message_name(const structdb_type *type) {
  return type->name ? type->name : type->id;
}

static void clear(void *pointer) {
  structdb_revision *self = pointer;
  structdb_parser_destroy(self->parser);
  if (self->owner) {
    structdb_revision_unref(self->owner);
    return;
  }
  json_decref(self->messages);
  g_clear_pointer(&self->plans, g_hash_table_unref);
  structdb_encoder_destroy(self->encoder);
  structdb_db_close(self->db);
}

structdb_revision *structdb_revision_ref(structdb_revision *revision) {
  return g_atomic_rc_box_acquire(revision);
}

void structdb_revision_unref(structdb_revision *revision) {
  g_atomic_rc_box_release_full(revision, clear);
}

static bool open_parser(structdb_revision *self, const structdb_monitor_options *options,
                        GError **error) {
  return structdb_succeeded(
      self->type
          ? structdb_parser_create_with(self->db, &(structdb_parser_options){.type = self->type},
                                        options->flags, &self->parser)
          : structdb_parser_open(self->db, options->subject, options->flags, &self->parser),
      error);
}

static bool open_encoder(structdb_revision *self, const structdb_monitor_options *options,
                         GError **error) {
  return structdb_succeeded(
      self->type
          ? structdb_encoder_create(self->db, self->type, options->flags, &self->encoder)
          : structdb_encoder_open(self->db, options->subject, options->flags, &self->encoder),
      error);
}

/* Versions of a protocol have the same messages, and each is listed once. */
static void list_messages(structdb_revision *self) {
  self->messages = json_array();
  self->plans = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  const GPtrArray *messages = structdb_parser_messages(self->parser);
  for (size_t i = 0; i < messages->len; i++) {
    const structdb_message *message = messages->pdata[i];
    structdb_plan *plan = &message->decoder->plan;
    if (!g_hash_table_add(seen, (structdb_type *)plan->type))
      continue;
    if (!g_hash_table_contains(self->plans, message->name))
      g_hash_table_insert(self->plans, (char *)message->name, plan);
    json_t *outline = structdb_outline_json(&plan->root);
    json_object_update_new(outline, json_pack("{ss ss*}", "name", message->name, "description",
                                              plan->type->description));
    json_array_append_new(self->messages, outline);
  }
}

structdb_revision *structdb_revision_load(const structdb_monitor_options *options, GError **error) {
  g_autoptr(structdb_revision) self = g_atomic_rc_box_new0(structdb_revision);
  g_autofree char *first = g_strndup(options->subject, strcspn(options->subject, ","));
  if (!structdb_succeeded(structdb_db_open(options->database, &self->db), error) ||
      (!structdb_db_protocol(self->db, first) &&
       !structdb_succeeded(structdb_db_find(self->db, options->subject, &self->type), error)) ||
      !open_parser(self, options, error) ||
      (options->allows_send && !open_encoder(self, options, error)))
    return NULL;
  list_messages(self);
  return g_steal_pointer(&self);
}

structdb_revision *structdb_revision_renew(structdb_revision *revision,
                                           const structdb_monitor_options *options) {
  g_autoptr(structdb_revision) self = g_atomic_rc_box_dup(sizeof *revision, revision);
  self->owner = structdb_revision_ref(revision->owner ? revision->owner : revision);
  self->parser = NULL;
  return open_parser(self, options, NULL) ? g_steal_pointer(&self) : NULL;
}
