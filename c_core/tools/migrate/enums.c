#include "tools/migrate/enums.h"

#include "library/model/lookup.h"
#include "tools/diff/renames.h"

#include <inttypes.h>

typedef struct translator {
  const structdb_type *from, *to;
  const structdb_renames *renames;
  GError **error;
} translator;

static const structdb_item *item_valued(const structdb_type *type, uint64_t value) {
  for (size_t i = 0; i < type->item_count; i++)
    if (type->items[i].value == value)
      return &type->items[i];
  return NULL;
}

void structdb_renames_init(structdb_renames *renames, GHashTable *given) {
  *renames =
      (structdb_renames){given, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
}

void structdb_renames_deinit(structdb_renames *renames) {
  g_hash_table_unref(renames->heirs);
}

/* For each old enumerator, the new one that stands for it, or NULL. */
static const structdb_item **heirs_of(const translator *self) {
  g_autofree char *key = g_strdup_printf("%p %p", (const void *)self->from, (const void *)self->to);
  const structdb_item **heirs = g_hash_table_lookup(self->renames->heirs, key);
  if (!heirs) {
    heirs = structdb_enum_heirs(self->from, self->to);
    g_hash_table_insert(self->renames->heirs, g_steal_pointer(&key), heirs);
  }
  return heirs;
}

/* A number may have several names, and those that remain must agree. A rename settles it. */
static bool translate_named(const translator *self, const structdb_item *first, uint64_t *number) {
  const structdb_item *found = NULL;
  const structdb_item *rival = NULL;
  for (const structdb_item *item = first; item < self->from->items + self->from->item_count;
       item++) {
    if (item->value != first->value)
      continue;
    const char *renamed = g_hash_table_lookup(self->renames->given, item->name);
    const structdb_item *same =
        renamed ? structdb_enum_item(self->to, renamed) : heirs_of(self)[item - self->from->items];
    if (same && renamed) {
      *number = same->value;
      return true;
    }
    if (same && found && same->value != found->value)
      rival = same;
    else if (same)
      found = same;
  }
  if (!found)
    return structdb_fail(self->error,
                         "it is %s, which the new %s lacks; --rename %s=NEW gives it another",
                         first->name, self->to->id, first->name);
  if (rival)
    return structdb_fail(self->error,
                         "it is both %s and %s, which now differ; choose one, as in --rename %s=%s",
                         found->name, rival->name, found->name, found->name);
  *number = found->value;
  return true;
}

/* A number with no name stays as it is, unless it would gain a meaning. */
static bool translate(const translator *self, uint64_t value, uint64_t *number) {
  const structdb_item *named = item_valued(self->from, value);
  if (named)
    return translate_named(self, named, number);
  *number = value;
  const structdb_item *taken = item_valued(self->to, value);
  return !taken || structdb_fail(self->error, "%" PRId64 " had no name, and would now mean %s",
                                 (int64_t)value, taken->name);
}

bool structdb_migrate_enumerator(const structdb_type *from, const structdb_type *to,
                                 const structdb_renames *renames, uint64_t value, uint64_t *number,
                                 GError **error) {
  return translate(&(translator){from, to, renames, error}, value, number);
}

bool structdb_migrate_enum(const structdb_value *value, const structdb_type *target,
                           const structdb_renames *renames, uint64_t *number, GError **error) {
  const structdb_enumeration *enumeration = value->node->enumeration;
  translator self = {enumeration->type, target, renames, error};
  uint64_t bits = structdb_value_bits(value);
  if (!enumeration->flags || item_valued(self.from, bits))
    return translate(&self, bits, number);
  *number = 0;
  for (; bits; bits &= bits - 1) {
    uint64_t flag = 0;
    if (!translate(&self, bits & (0 - bits), &flag))
      return false;
    *number |= flag;
  }
  return true;
}
