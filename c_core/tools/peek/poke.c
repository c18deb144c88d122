/* `poke`. This is the only code that writes to a target. */
#include "library/encode/leaf.h"
#include "tools/peek/expression.h"
#include "tools/peek/operators.h"
#include "tools/peek/peek.h"
#include "tools/peek/show.h"
#include "tools/peek/target.h"

#include <inttypes.h>

/* One number or text. Only the buffer's given bits are to change. */
typedef struct change {
  const char *expression;
  uint64_t address;
  structdb_buffer buffer;
} change;

typedef struct poker {
  const structdb_peek_target *target;
  structdb_look look;
  const char *expression; /* that is being planned */
  GArray *changes;
  GError **error;
} poker;

static void clear_change(void *pointer) {
  structdb_buffer_deinit(&((change *)pointer)->buffer);
}

static bool check_writable(const poker *self, const structdb_object *object) {
  uint64_t address = structdb_object_address(object);
  uint64_t last = object->address + (object->offset_bits + MAX(object->node->size_bits, 1) - 1) / 8;
  const GArray *read_only = self->target->program.read_only;
  uint8_t byte = 0;
  if (object->is_computed)
    return structdb_fail(self->error, "it is a computed value, which has no place in memory");
  if (structdb_regions_read(read_only, address, &byte, 1) ||
      structdb_regions_read(read_only, last, &byte, 1))
    return structdb_fail(self->error, "the memory at 0x%" PRIx64 " is read-only", address);
  if (structdb_use_is_open(object->node->use))
    return structdb_fail(self->error, "nothing says how much room it has; name its elements");
  return !object->is_const || structdb_fail(self->error, "it is const, and so read-only");
}

static bool plan_single(poker *self, const structdb_object *object, const structdb_datum *value) {
  if (structdb_kind_is_container(object->node->kind))
    return structdb_fail(self->error, "'%s' takes several values; name one of them, or give JSON",
                         object->node->use->written);
  if (!check_writable(self, object))
    return false;
  change next = {self->expression, structdb_object_address(object), {0}};
  structdb_buffer_init(&next.buffer);
  g_array_append_val(self->changes, next);
  structdb_buffer *buffer = &g_array_index(self->changes, change, self->changes->len - 1).buffer;
  if (!structdb_leaf_write(&(structdb_leaf){object->node, value, object->offset_bits % 8, false},
                           buffer, self->error))
    return false;
  /* The zeros after a text are part of it. */
  if (object->node->kind == STRUCTDB_VALUE_STRING && buffer->given->len)
    memset(buffer->given->data, UINT8_MAX, buffer->given->len);
  return true;
}

/* Only the members and elements that the value names are written. Each item of a list gets the
 * whole value. */
static bool plan_changes(poker *self, const structdb_object *object, const structdb_datum *value) {
  if (object->problem)
    return structdb_fail(self->error, "%s", object->problem);
  for (size_t i = 0; object->list && i < object->list->count; i++)
    if (!plan_changes(self, &object->list->items[i], value))
      return false;
  if (object->list || structdb_datum_is_single(value))
    return object->list || plan_single(self, object, value);
  if (structdb_object_is_pointer(object) || structdb_use_is_open(object->node->use))
    return structdb_fail(self->error, "'%s' has no known length; name what it leads to",
                         object->node->use->written);
  for (const structdb_datum *each = value->first; each; each = each->next) {
    structdb_object part = *object;
    if (!(each->name ? structdb_peek_member(&part, each->name, self->error)
                     : structdb_peek_element(&self->look, &part, each->index, self->error)) ||
        !plan_changes(self, &part, each))
      return false;
  }
  return true;
}

/* The '=' that is no part of a comparison, or NULL. */
static const char *find_assignment(const char *text) {
  for (const char *at = strchr(text, '='); at; at = strchr(at + 2, '='))
    if (at[1] != '=' && at > text && !strchr("!<>", at[-1]))
      return at;
    else if (!at[1])
      break;
  return NULL;
}

/* A macro or an address, as in `flags=FLAG_ARMED` or `next=&tasks[1]`, becomes its number. Free the
 * text. */
static char *spell_value(poker *self, const structdb_object *object, const char *text) {
  while (object->list && object->list->count)
    object = object->list->items;
  const structdb_node *node = object->node;
  bool takes_expression =
      node && structdb_kind_fits_64_bits(node->kind) && !node->enumeration &&
      (g_ascii_isalpha(*text) || strchr("_&(~", *text) || strpbrk(text, "<|*/"));
  g_autoptr(GError) problem = NULL;
  structdb_object value;
  uint64_t number = 0;
  if (!takes_expression || !structdb_peek_evaluate(&self->look, text, &value, &problem) ||
      value.list || !structdb_peek_decay(&self->look, &value, &problem) || value.node->scale ||
      !structdb_object_number(&self->look, &value, &number, &problem)) {
    if (!problem || !strpbrk(text, "&(~<|*/"))
      return g_strdup(text);
    g_propagate_error(self->error, g_steal_pointer(&problem));
    return NULL;
  }
  return value.node->is_signed ? g_strdup_printf("%" PRId64, (int64_t)number)
                               : g_strdup_printf("%" PRIu64, number);
}

static bool overlaps(const change *each, structdb_extent extent) {
  return each->address < extent.end && extent.start < each->address + each->buffer.bytes->len;
}

/* All is planned before anything is written, so an expression would see the old value. */
static bool check_independent(const poker *self, size_t earlier_count) {
  for (size_t i = 0; i < earlier_count; i++) {
    const change *earlier = &g_array_index(self->changes, change, i);
    for (size_t read = 0; read < self->look.reads->len; read++)
      if (overlaps(earlier, g_array_index(self->look.reads, structdb_extent, read)))
        return structdb_fail(self->error,
                             "it depends on %s, which is written too; poke one after the other",
                             earlier->expression);
  }
  return true;
}

static bool plan_assignment(poker *self, const char *assignment, structdb_object *object) {
  structdb_arena *arena = &self->look.types.arena;
  const char *sign = find_assignment(assignment);
  g_autofree char *left =
      g_strstrip(g_strndup(assignment, sign ? (size_t)(sign - assignment) : strlen(assignment)));
  self->expression = structdb_arena_text(arena, *left ? left : "=");
  if (!sign)
    return structdb_fail(self->error, "expected EXPRESSION=VALUE");
  if (!structdb_peek_evaluate(&self->look, left, object, self->error))
    return false;
  bool is_text = object->node && object->node->kind == STRUCTDB_VALUE_STRING;
  g_autofree char *text =
      spell_value(self, object, sign + 1 + (is_text ? 0 : strspn(sign + 1, " ")));
  structdb_datum *root = structdb_arena_alloc(arena, 1, sizeof *root);
  return text && structdb_datum_set(root, "value", text, arena, self->error) &&
         plan_changes(self, object, root->first);
}

static bool write_all(structdb_probe *probe, uint64_t address, const uint8_t *bytes,
                      size_t size_bytes, GError **error) {
  for (size_t done = 0, piece_bytes = 0; done < size_bytes; done += piece_bytes) {
    piece_bytes = size_bytes - done;
    if (!structdb_probe_write(probe, address + done, bytes + done, &piece_bytes, error))
      return false;
  }
  return true;
}

static bool has_neighbours(const change *wanted) {
  const GByteArray *mask = wanted->buffer.given;
  return mask->len && (mask->data[0] & mask->data[mask->len - 1]) != UINT8_MAX;
}

static bool write_and_check(const structdb_memory *memory, const change *wanted, GError **error) {
  const uint8_t *mask = wanted->buffer.given->data;
  const uint8_t *bits = wanted->buffer.bytes->data;
  size_t size_bytes = wanted->buffer.bytes->len;
  g_autofree uint8_t *bytes = g_malloc0(size_bytes + 1);
  if (has_neighbours(wanted) &&
      !structdb_memory_read(memory, wanted->address, bytes, size_bytes, error))
    return false;
  for (size_t i = 0; i < size_bytes; i++)
    bytes[i] = (uint8_t)((bytes[i] & ~mask[i]) | (bits[i] & mask[i]));
  if (!write_all(memory->probe, wanted->address, bytes, size_bytes, error) ||
      !structdb_memory_read(memory, wanted->address, bytes, size_bytes, error))
    return false;
  for (size_t i = 0; i < size_bytes; i++)
    if ((bytes[i] ^ bits[i]) & mask[i])
      return structdb_fail(error,
                           "the byte at 0x%" PRIx64
                           " reads back as 0x%02x, which is not what was written; "
                           "the memory may be read-only, or the target may have changed it",
                           wanted->address + i, bytes[i]);
  return true;
}

/* The firmware must not change a bit-field's neighbours between our read and our write. */
static bool make_change(const structdb_memory *memory, const change *wanted, GError **error) {
  if (!has_neighbours(wanted))
    return write_and_check(memory, wanted, error);
  bool ok = structdb_probe_pause(memory->probe, error) && write_and_check(memory, wanted, error);
  structdb_probe_end_pause(memory->probe);
  return ok;
}

static bool blame(const poker *self, const char *expression, const char *outcome) {
  g_autoptr(GError) cause = g_steal_pointer(self->error);
  return structdb_fail(self->error, "%.200s: %s%s", expression, cause->message, outcome);
}

static bool poke_all(poker *self, GString *text) {
  const structdb_peek_options *options = self->target->options;
  size_t count = g_strv_length((char **)options->expressions);
  structdb_object *objects = structdb_arena_alloc(&self->look.types.arena, count, sizeof *objects);
  const char **names = structdb_arena_alloc(&self->look.types.arena, count, sizeof *names);
  for (size_t i = 0; i < count; i++) {
    size_t earlier_count = self->changes->len;
    g_array_set_size(self->look.reads, 0);
    if (!plan_assignment(self, options->expressions[i], &objects[i]) ||
        !check_independent(self, earlier_count))
      return blame(self, self->expression, "; nothing was written");
    names[i] = self->expression;
  }
  for (size_t i = 0; i < self->changes->len; i++) {
    const change *each = &g_array_index(self->changes, change, i);
    if (!make_change(&self->target->memory, each, self->error))
      return blame(self, each->expression, i ? "; the values before it were written" : "");
  }
  for (size_t i = 0; i < count; i++) {
    g_autoptr(GString) value =
        structdb_peek_show(&self->look, &objects[i], 0, STRUCTDB_FORMAT_TEXT, self->error);
    if (*self->error)
      return blame(self, names[i], "; it was written");
    g_string_append_printf(text, "%s = %s\n", names[i], value->str);
  }
  return true;
}

bool structdb_poke(const structdb_db *db, const structdb_peek_options *options, GError **error) {
  g_auto(structdb_peek_target) target = {0};
  if (!structdb_peek_target_open(&target, db, options, error))
    return false;
  g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(change));
  g_autoptr(GString) text = g_string_new(NULL);
  g_array_set_clear_func(changes, clear_change);
  poker self = {.target = &target, .changes = changes, .error = error};
  structdb_peek_target_look(&target, &self.look);
  g_autoptr(GArray) reads = g_array_new(FALSE, FALSE, sizeof(structdb_extent));
  self.look.reads = reads;
  bool ok = poke_all(&self, text) && structdb_probe_end_sample(target.memory.probe, true, error);
  structdb_types_deinit(&self.look.types);
  fputs(text->str, options->out);
  return ok;
}
