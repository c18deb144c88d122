/* The public face of a filter. It finds what each name of a condition means in each message. */
#include "library/base/nearest.h"
#include "library/base/text.h"
#include "library/decode/number.h"
#include "library/expression/exact.h"
#include "library/model/lookup.h"
#include "library/output/selection.h"
#include "structdb/output.h"

#include <inttypes.h>

/* What a name is, where the message has no such member. */
typedef struct fallback {
  enum { NOTHING, CONSTANT, FACT, TIME } kind;
  int64_t number; /* the constant, or the structdb_fact */
} fallback;

struct structdb_filter {
  const structdb_expression *condition;
  fallback fallbacks[STRUCTDB_MAX_EXPRESSION_NAMES];
  GHashTable *members; /* a message to a structdb_selected_value for each name */
  structdb_arena arena;
  /* While a frame is being judged: */
  const structdb_frame *frame;
  const structdb_selected_value *own_members;
  char text[STRUCTDB_NUMBER_BYTES];
};

static fallback find_fallback(const structdb_db *db, const char *name) {
  uint64_t value = 0;
  int fact = structdb_text_index(name, structdb_fact_names, STRUCTDB_FACT_COUNT);
  if (fact >= 0)
    return (fallback){FACT, fact};
  if (!strcmp(name, "time"))
    return (fallback){TIME, 0};
  if (!strcmp(name, "true") || !strcmp(name, "false"))
    return (fallback){CONSTANT, *name == 't'};
  if (structdb_db_enumerator(db, name, &value, NULL))
    return (fallback){CONSTANT, (int64_t)value};
  return (fallback){NOTHING, 0};
}

/* Sets the bit in `found` of each name that is a number in this message. */
static void add_message(structdb_filter *self, const structdb_request *request, uint32_t *found,
                        uint32_t *unusable) {
  size_t count = self->condition->name_count;
  structdb_selected_value *members = structdb_arena_alloc(&self->arena, count, sizeof *members);
  for (size_t i = 0; i < count; i++) {
    if (!structdb_select_field(request, self->condition->names[i], &members[i], NULL) ||
        !members[i].path.step_count)
      continue;
    bool is_number = structdb_kind_is_number(structdb_path_end(&members[i].path)->kind);
    *(is_number ? found : unusable) |= UINT32_C(1) << i;
    members[i].path.step_count = is_number ? members[i].path.step_count : 0;
  }
  g_hash_table_insert(self->members, (structdb_message *)request->message, members);
}

static bool fail_to_find(const structdb_parser *parser, const char *name, GError **error) {
  bool is_in_header = g_str_has_prefix(name, "header.");
  structdb_nearest search = {.wanted = name + (is_in_header ? strlen("header.") : 0)};
  for (size_t i = 0; i < parser->shown->len; i++) {
    const structdb_protocol_plan *protocol = parser->shown->pdata[i];
    for (size_t m = 0; m < (is_in_header ? 1 : protocol->messages->len); m++) {
      const structdb_decoder *decoder =
          is_in_header ? protocol->header.decoder
                       : ((structdb_message *)protocol->messages->pdata[m])->decoder;
      for (const structdb_node *member = decoder->plan.root.first_named; member;
           member = member->next_named)
        structdb_nearest_offer(&search, member->name);
    }
  }
  g_autofree char *advice = structdb_nearest_advice(&search);
  return structdb_fail_as(error, STRUCTDB_ERROR_NOT_FOUND,
                          "'%s' is no member of a message, and no enumerator that has one value%s",
                          name, advice);
}

static bool find_names(structdb_filter *self, const structdb_parser *parser, GError **error) {
  uint32_t found = 0;
  uint32_t unusable = 0;
  for (size_t i = 0; i < parser->messages->len; i++)
    add_message(self, &(structdb_request){parser, parser->messages->pdata[i], &self->arena}, &found,
                &unusable);
  for (size_t i = 0; i < self->condition->name_count; i++) {
    const char *name = self->condition->names[i];
    if (found >> i & 1)
      continue;
    if (unusable >> i & 1)
      return structdb_fail_as(error, STRUCTDB_ERROR_INVALID, "'%s' is not a number", name);
    self->fallbacks[i] = find_fallback(parser->db, name);
    if (!self->fallbacks[i].kind)
      return fail_to_find(parser, name, error);
  }
  return true;
}

structdb_error *structdb_filter_create(const structdb_parser *parser, const char *expression,
                                       structdb_filter **filter) {
  structdb_filter *self = g_new0(structdb_filter, 1);
  structdb_arena_init(&self->arena);
  self->members = g_hash_table_new(NULL, NULL);
  GError *error = NULL;
  self->condition = structdb_expression_parse_condition(expression, &self->arena, &error);
  if (self->condition && find_names(self, parser, &error))
    *filter = self;
  else
    structdb_filter_destroy(self);
  return (structdb_error *)error;
}

void structdb_filter_destroy(structdb_filter *filter) {
  if (!filter)
    return;
  g_hash_table_unref(filter->members);
  structdb_arena_deinit(&filter->arena);
  g_free(filter);
}

static const char *integer_text(structdb_filter *self, int64_t number) {
  g_snprintf(self->text, sizeof self->text, "%" PRId64, number);
  return self->text;
}

static const char *read_fallback(structdb_filter *self, fallback own) {
  const structdb_frame *frame = self->frame;
  if (own.kind == TIME)
    return frame->time.is_known ? structdb_time_text(frame->time, self->text) : NULL;
  if (own.kind != FACT)
    return own.kind ? integer_text(self, own.number) : NULL;
  structdb_facts facts = *frame->packet;
  size_t header_bytes = frame->protocol->options.is_headless ? 0 : frame->header.size_bytes;
  structdb_facts_set(&facts, STRUCTDB_PAYLOAD_LENGTH, (int64_t)(frame->checksum_at - header_bytes));
  return structdb_facts_have(&facts, (structdb_fact)own.number)
             ? integer_text(self, facts.values[own.number])
             : NULL;
}

static const char *read_name(void *context, size_t index) {
  structdb_filter *self = context;
  structdb_value value;
  if (!structdb_selected_locate(&self->own_members[index], self->frame, &value))
    return read_fallback(self, self->fallbacks[index]);
  if (value.kind == STRUCTDB_VALUE_NONE)
    return NULL;
  if (value.kind == STRUCTDB_VALUE_BOOL)
    return structdb_value_bits(&value) ? "1" : "0";
  structdb_number_text(&value, self->text);
  return self->text;
}

bool structdb_filter_holds(structdb_filter *filter, const structdb_frame *frame) {
  filter->frame = frame;
  filter->own_members = g_hash_table_lookup(filter->members, frame->message);
  return filter->own_members && structdb_condition_holds(filter->condition, read_name, filter);
}
