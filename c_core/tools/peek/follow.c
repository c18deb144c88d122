#include "tools/peek/follow.h"

#include "library/base/text.h"
#include "library/print/print.h"
#include "tools/peek/classes.h"
#include "tools/peek/spaces.h"
#include <elf.h>
#include <inttypes.h>

enum { MAX_TARGETS = 100000, MAX_TEXT_BYTES = 1 << 16, TEXT_PIECE_BYTES = 16 };

/* An object that is being printed. */
typedef struct step {
  structdb_object object;
  GByteArray *bytes;
} step;

typedef struct follower {
  structdb_follower hooks;
  structdb_look *look;
  unsigned depth;
  GArray *trail; /* of steps, from the expression's own value on */
  unsigned targets;
  GError *error;
} follower;

static const step *last_step(const follower *self) {
  return &g_array_index(self->trail, step, self->trail->len - 1);
}

/* Whether one of the objects on the way here is the same. */
static bool closes_cycle(const follower *self, const structdb_object *target) {
  for (size_t i = 0; i < self->trail->len; i++) {
    const structdb_object *earlier = &g_array_index(self->trail, step, i).object;
    bool is_alike = earlier->node->kind == target->node->kind &&
                    earlier->node->use->ref == target->node->use->ref;
    if (is_alike && !earlier->is_computed && structdb_object_address(earlier) == target->address)
      return true;
  }
  return false;
}

/* In small pieces, since the memory may end soon after the NUL. */
static bool read_text(const follower *self, uint64_t address, GByteArray *text, GError **error) {
  size_t most_bytes = TEXT_PIECE_BYTES;
  while (text->len < MAX_TEXT_BYTES) {
    uint8_t piece[TEXT_PIECE_BYTES];
    size_t size_bytes =
        MIN(most_bytes, TEXT_PIECE_BYTES - (address + text->len) % TEXT_PIECE_BYTES);
    if (structdb_memory_read(self->look->memory, address + text->len, piece, size_bytes, error)) {
      g_byte_array_append(text, piece, (unsigned)size_bytes);
      if (memchr(piece, 0, size_bytes))
        return true;
    } else if (size_bytes == 1 || (*error)->code == STRUCTDB_ERROR_IO) {
      return false;
    } else {
      g_clear_error(error);
      most_bytes = 1;
    }
  }
  return structdb_fail(error, "the text has no NUL within the limit of %d bytes", MAX_TEXT_BYTES);
}

static bool open_target(follower *self, step *next, structdb_value *target, GError **error) {
  if (self->targets++ >= MAX_TARGETS)
    return structdb_fail_as(error, STRUCTDB_ERROR_LIMIT,
                            "that is beyond the limit of %d pointers; lower --follow", MAX_TARGETS);
  const structdb_node *node = next->object.node;
  if (!structdb_encoding_is_char(node->encoding) || node->size_bits != 8)
    return structdb_object_fetch(self->look, &next->object, next->bytes, target, error);
  static structdb_node character = {.size_bits = 8};
  static const structdb_node text = {
      .kind = STRUCTDB_VALUE_STRING, .children = &character, .child_count = 1, .takes_rest = true};
  if (!read_text(self, next->object.address, next->bytes, error))
    return false;
  *target = structdb_value_of(&text, (structdb_bytes){next->bytes->data, next->bytes->len});
  return true;
}

/* Void, functions and opaque handles have nothing to show. The same bytes of a union with no
 * selector may be no pointer at all. */
static const structdb_node *plan_target(const follower *self, const structdb_value *pointer) {
  bool has_failed_for_good = self->error && self->error->code != STRUCTDB_ERROR_OTHER;
  if (self->trail->len > self->depth || has_failed_for_good || !structdb_value_bits(pointer))
    return NULL;
  const structdb_object *owner = &last_step(self)->object;
  if (pointer->node->speculative && pointer->node != owner->node)
    return NULL;
  const structdb_type *record = structdb_use_element(owner->node->use)->ref;
  return structdb_types_plan(&self->look->types, pointer->node->use->inner,
                             record ? record->file : owner->file, NULL);
}

static bool enter(structdb_follower *hooks, const structdb_value *pointer, structdb_value *target) {
  follower *self = (follower *)hooks;
  const structdb_object *owner = &last_step(self)->object;
  step next = {.object = {.node = plan_target(self, pointer), .file = owner->file}};
  uint64_t bits = structdb_value_bits(pointer);
  if (!next.object.node || !structdb_peek_check_target(next.object.node->use, NULL) ||
      !structdb_pointer_address(self->look, owner, pointer->node->use, bits, &next.object.address,
                                NULL) ||
      closes_cycle(self, &next.object))
    return false;
  next.bytes = g_byte_array_sized_new(1);
  g_autoptr(GError) error = NULL;
  if (open_target(self, &next, target, &error)) {
    g_array_append_val(self->trail, next);
    return true;
  }
  g_byte_array_unref(next.bytes);
  g_prefix_error(&error, "cannot follow %s to 0x%" PRIx64 ": ",
                 pointer->node->name ? pointer->node->name : "an element", bits);
  if (!self->error || error->code != STRUCTDB_ERROR_OTHER) {
    g_clear_error(&self->error);
    self->error = g_steal_pointer(&error);
  }
  return false;
}

static void label(structdb_follower *hooks, const structdb_value *pointer, structdb_sink *sink) {
  const follower *self = (follower *)hooks;
  const structdb_object *owner = &last_step(self)->object;
  const structdb_use *target = pointer->node->use->inner;
  uint64_t bits = structdb_value_bits(pointer);
  uint64_t address = 0;
  bool is_function = target->kind == STRUCTDB_USE_BUILTIN && !target->encoding &&
                     g_strcmp0(target->base, "void") != 0;
  if (is_function)
    address = structdb_function_address(self->look, bits);
  else if (!structdb_pointer_address(self->look, owner, pointer->node->use, bits, &address, NULL))
    return;
  const structdb_label *found =
      bits ? structdb_program_label(self->look->memory->program, address) : NULL;
  if (!found)
    return;
  /* A `void *` may hold a function too. */
  address -= found->is_function && self->look->memory->program->machine == EM_ARM ? address & 1 : 0;
  g_autofree char *name = structdb_text_clean(found->name, -1);
  g_autofree char *text = address == found->address ? g_strdup_printf(" <%s>", name)
                                                    : g_strdup_printf(" <%s+%" PRIu64 ">", name,
                                                                      address - found->address);
  structdb_sink_text(sink, text);
}

static void leave(structdb_follower *hooks) {
  follower *self = (follower *)hooks;
  g_byte_array_unref(last_step(self)->bytes);
  g_array_set_size(self->trail, self->trail->len - 1);
}

GString *structdb_peek_show_single(structdb_look *look, const structdb_object *object,
                                   unsigned depth, structdb_format format, GError **error) {
  g_autoptr(GByteArray) bytes = g_byte_array_sized_new(1);
  structdb_value value;
  if (!structdb_object_fetch(look, object, bytes, &value, error))
    return NULL;
  g_autoptr(GArray) trail = g_array_new(FALSE, FALSE, sizeof(step));
  g_array_append_vals(trail, &(step){*object, NULL}, 1);
  follower self = {{enter, leave, label}, look, depth, trail, 0, NULL};
  structdb_sink sink;
  structdb_sink_init(&sink, NULL, g_string_new(NULL));
  sink.follower = &self.hooks;
  structdb_print_value(&sink, &value, format);
  structdb_sink_drain(&sink);
  if (self.error)
    g_propagate_error(error, self.error);
  return sink.string;
}
