#include "tools/migrate/carry.h"

#include "library/api/encode.h"
#include "library/decode/checksums.h"
#include "library/decode/path.h"
#include "tools/migrate/values.h"

#include <inttypes.h>

/* A value that becomes a float, which an encoder rounds without a word. */
typedef struct carried_float {
  const char *path;
  structdb_value old;
} carried_float;

typedef struct index_pair {
  uint64_t old, new;
} index_pair;

typedef struct loader {
  const structdb_match *match;
  structdb_arena arena;
  structdb_datum values; /* for the new record */
  GArray *floats;
  GPtrArray *warnings;
  GArray *indices;      /* of index_pair, for the arrays around the value */
  const char *obstacle; /* why one of those has no place for it; else NULL */
  GError **error;
} loader;

static bool load_value(loader *self, const structdb_value *value);

/* The caller frees the text. */
static char *path_of(const loader *self, const structdb_part *part, bool is_new) {
  GString *path = g_string_new(NULL);
  size_t used = 0;
  for (const char *at = part->shape; *at; at++) {
    g_string_append_c(path, *at);
    if (*at != '[')
      continue;
    index_pair index = g_array_index(self->indices, index_pair, used++);
    g_string_append_printf(path, "%" PRIu64, is_new ? index.new : index.old);
  }
  return g_string_free(path, FALSE);
}

static char *old_path_of(const loader *self, const structdb_value *value) {
  return path_of(self, structdb_outline_part(&self->match->from, value->node), false);
}

static bool blame(const loader *self, const structdb_value *value) {
  g_autofree char *path = old_path_of(self, value);
  g_prefix_error(self->error, "%s: ", *path ? path : "the value");
  return false;
}

static structdb_datum *datum_of(loader *self, const structdb_part *target) {
  if (!target->parent)
    return &self->values;
  uint64_t index =
      target->node->name ? 0 : g_array_index(self->indices, index_pair, target->arrays - 1).new;
  return structdb_datum_descend(datum_of(self, target->parent), target->node->name, index,
                                &self->arena);
}

static bool is_zero(const structdb_value *value) {
  for (uint64_t done = 0; done < value->node->size_bits; done += 64)
    if (structdb_bits_read(value->record, value->offset_bits + done,
                           (unsigned)MIN(value->node->size_bits - done, 64),
                           value->node->big_endian))
      return false;
  return true;
}

static bool load_single(loader *self, const structdb_value *value, const structdb_part *target) {
  if (self->obstacle) {
    if (is_zero(value) || value->kind == STRUCTDB_VALUE_NONE ||
        g_hash_table_contains(self->match->reserves, value->node))
      return true;
    structdb_error_set(self->error, "it is not zero, and %s", self->obstacle);
    return blame(self, value);
  }
  if (value->kind == STRUCTDB_VALUE_STRING) {
    structdb_bytes text;
    bool loses_leftovers = false;
    if (!structdb_migrate_text(value, target->node, &text, &loses_leftovers, self->error))
      return blame(self, value);
    structdb_datum_set_text(datum_of(self, target), (const char *)text.data, text.size_bytes,
                            &self->arena);
    g_autofree char *path = loses_leftovers ? old_path_of(self, value) : NULL;
    if (path)
      g_ptr_array_add(
          self->warnings,
          g_strdup_printf("%s: the bytes after the end of the text are left behind", path));
    return true;
  }
  g_autofree char *number =
      structdb_migrate_number(value, target->node, &self->match->renames, self->error);
  if (!number)
    return blame(self, value);
  structdb_datum_set_text(datum_of(self, target), number, strlen(number), &self->arena);
  g_autofree char *path =
      target->node->stored_kind == STRUCTDB_VALUE_FLOAT && value->kind != STRUCTDB_VALUE_NONE
          ? path_of(self, target, true)
          : NULL;
  if (path)
    g_array_append_vals(
        self->floats,
        &(carried_float){*path ? structdb_arena_text(&self->arena, path) : "", *value}, 1);
  return true;
}

static bool load_elements(loader *self, const structdb_value *array, const structdb_part *target) {
  const structdb_node *room = target->node;
  const char *outer_obstacle = self->obstacle;
  const structdb_reindexing *reindexing =
      g_hash_table_lookup(self->match->reindexings, array->node);
  /* Such an array is given whole, or the base's later elements would stay. */
  bool has_own_length = (room->control || !room->capacity) && !outer_obstacle && target->parent;
  if (has_own_length)
    datum_of(self, target)->kind = STRUCTDB_DATUM_LIST;
  structdb_value element;
  for (structdb_cursor at = structdb_cursor_open(array); structdb_cursor_next(&at, &element);) {
    structdb_destination to = reindexing ? reindexing->destinations[at.index - 1]
                                         : (structdb_destination){.index = at.index - 1};
    if (to.is_dropped)
      continue;
    self->obstacle = outer_obstacle ? outer_obstacle : to.obstacle;
    if (!self->obstacle && room->capacity && to.index >= room->capacity)
      self->obstacle = "the new array is too short to hold it";
    g_array_append_vals(self->indices, &(index_pair){at.index - 1, to.index}, 1);
    if (has_own_length && !self->obstacle)
      datum_of(self, structdb_outline_part(&self->match->to, room->children));
    if (!load_value(self, &element))
      return false;
    g_array_set_size(self->indices, self->indices->len - 1);
  }
  self->obstacle = outer_obstacle;
  return true;
}

/* Where only the new layout has the hint, a new checksum must not vouch for a damaged record. */
static bool check_unhinted_checksum(loader *self, const structdb_value *member,
                                    uint64_t start_bits) {
  const structdb_node *old = member->node;
  const structdb_part *target = structdb_match_target(self->match, old);
  if (!target || !target->node->checksum || old->checksum ||
      !structdb_kind_is_integer(member->kind))
    return true;
  uint64_t stored = structdb_bits_read(member->record, member->offset_bits,
                                       (unsigned)old->size_bits, old->big_endian);
  if (stored == structdb_member_checksum(target->node->checksum, member, start_bits))
    return true;
  structdb_error_set(self->error,
                     "it is not the %s of the bytes before it in its struct. If the old firmware "
                     "worked it out in another way, --rename %s= drops it",
                     target->node->member->hints->checksum,
                     structdb_outline_part(&self->match->from, old)->name);
  return blame(self, member);
}

static bool load_value(loader *self, const structdb_value *value) {
  if (value->kind == STRUCTDB_VALUE_RECORD) {
    structdb_value member;
    for (structdb_cursor at = structdb_cursor_open(value); structdb_cursor_next(&at, &member);)
      if ((!value->node->transparent &&
           !check_unhinted_checksum(self, &member, value->offset_bits)) ||
          !load_value(self, &member))
        return false;
    return true;
  }
  const structdb_part *target = structdb_match_target(self->match, value->node);
  if (!target || target->node->checksum)
    return true;
  bool stays_text =
      value->kind == STRUCTDB_VALUE_STRING && target->node->kind == STRUCTDB_VALUE_STRING;
  if (structdb_node_has_elements(value->node) && !stays_text)
    return load_elements(self, value, target);
  return load_single(self, value, target);
}

static bool check_float(const loader *self, const carried_float *carried,
                        const GByteArray *record) {
  g_autoptr(GArray) steps = structdb_path_parse(self->match->to.plan, carried->path, self->error);
  if (!steps)
    return false;
  structdb_path path = {carried->path, (structdb_step *)steps->data, steps->len};
  structdb_value stored;
  if (!structdb_locate(&path, (structdb_bytes){record->data, record->len}, &stored) ||
      structdb_migrate_check_float(&carried->old, &stored, self->error))
    return true;
  g_prefix_error(self->error, "%s: ", carried->path);
  return false;
}

const GByteArray *structdb_carry(const structdb_match *match, structdb_bytes record,
                                 structdb_encoder *encoder, bool rounds, GPtrArray *warnings,
                                 GError **error) {
  g_autoptr(GArray) floats = g_array_new(FALSE, FALSE, sizeof(carried_float));
  g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(index_pair));
  loader self = {
      .match = match, .floats = floats, .warnings = warnings, .indices = indices, .error = error};
  structdb_arena_init(&self.arena);
  structdb_value whole = structdb_value_of(&match->from.plan->root, record);
  const GByteArray *made = load_value(&self, &whole)
                               ? structdb_encoder_encode_values(encoder, &self.values, error)
                               : NULL;
  for (size_t i = 0; made && !rounds && i < floats->len; i++)
    made = check_float(&self, &g_array_index(floats, carried_float, i), made) ? made : NULL;
  structdb_arena_deinit(&self.arena);
  return made;
}
