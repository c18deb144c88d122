/* A config's `hints`. */
#include "frontend/comments/hint.h"
#include "frontend/config/steps.h"
#include "frontend/rules/finding.h"
#include "frontend/rules/suitability.h"
#include "library/model/hint_keys.h"
#include "library/model/lookup.h"
#include "library/model/macros.h"
#include "library/model/variable.h"

#include <string.h>

/* What a key of `hints` names. */
typedef struct target {
  const structdb_type *type; /* or the record that the member lies in */
  const structdb_member *member;
  const structdb_item *item;
  bool is_variable; /* `member` is that of its holder */
  GSList *scopes;   /* of structdb_scope: the records around the member, innermost first */
} target;

static void clear_target(void *pointer) {
  g_slist_free_full(((target *)pointer)->scopes, g_free);
}

static void enter(target *self, const structdb_type *record) {
  structdb_scope scope = {record, 0, self->scopes ? self->scopes->data : NULL};
  self->scopes = g_slist_prepend(self->scopes, g_memdup2(&scope, sizeof scope));
  self->type = record;
}

/* Enters the anonymous members and bases that lead to the member. */
static void enter_owner(target *self, const structdb_member *member) {
  const structdb_type *record = self->type;
  for (size_t i = 0; i < record->member_count; i++)
    if (&record->members[i] == member)
      return;
  for (size_t i = 0; i < record->member_count; i++) {
    const structdb_member *each = &record->members[i];
    if (structdb_member_is_transparent(each) &&
        structdb_resolve_member(each->use->ref, member->name, NULL) == member) {
      enter(self, each->use->ref);
      enter_owner(self, member);
      return;
    }
  }
}

static unsigned count_holders(const structdb_db *db, const structdb_type *held) {
  unsigned count = 0;
  for (size_t i = 0; i < db->types->len; i++) {
    const structdb_type *type = structdb_db_type(db, i);
    for (size_t m = 0; m < type->member_count; m++)
      count += structdb_use_element(type->members[m].use)->ref == held;
  }
  return count;
}

/* A hint belongs to a type, so through one holder it would change the others too. */
static bool enter_member(target *self, const structdb_db *db, const char *next_name,
                         GError **error) {
  const structdb_type *held = structdb_use_element(self->member->use)->ref;
  if (!held || !structdb_type_is_record(held))
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID, "'%s' has no members",
                            self->member->name);
  if (held->name && count_holders(db, held) > 1)
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                            "'%s' is held in other places too; to hint them all, write %s.%s",
                            held->key, held->name, next_name);
  if (count_holders(db, held) > 1)
    return structdb_fail_as(
        error, STRUCTDB_ERROR_INVALID,
        "'%s' shares its nameless type with another member, which the hint would change too",
        self->member->name);
  enter(self, held);
  return true;
}

/* An anonymous member has no name, so it goes by its first member's in braces, as its id does. */
static const structdb_member *find_anonymous(const structdb_type *record, const char *name) {
  for (size_t i = 0; i < record->member_count; i++) {
    const structdb_member *member = &record->members[i];
    if (!structdb_member_is_transparent(member))
      continue;
    const char *last = strrchr(member->use->ref->key, '.');
    if (last && !strcmp(last + 1, name))
      return member;
  }
  return NULL;
}

static bool follow(target *self, const structdb_db *db, char *const *names, GError **error) {
  if (self->type->kind == STRUCTDB_ENUM && names[0] && !names[1]) {
    self->item = structdb_enum_item(self->type, *names);
    return self->item || structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                                          "'%s' has no enumerator '%s'", self->type->key, *names);
  }
  for (; *names; names++) {
    if (self->member && !enter_member(self, db, *names, error))
      return false;
    self->member = find_anonymous(self->type, *names);
    if (!self->member)
      self->member = structdb_resolve_member(self->type, *names, error);
    if (!self->member)
      return false;
    enter_owner(self, self->member);
  }
  return true;
}

static void add_variables(const structdb_db *db, const char *name, GArray *targets) {
  for (size_t i = 0; i < db->variables->len; i++) {
    const structdb_type *holder = &structdb_db_variable(db, i)->holder;
    if (strcmp(holder->key, name) != 0)
      continue;
    target next = {.member = holder->members, .is_variable = true};
    enter(&next, holder);
    g_array_append_val(targets, next);
  }
}

/* A name with rival definitions means them all. */
static GArray *find_targets(const structdb_db *db, const char *key, GError **error) {
  g_auto(GStrv) names = g_strsplit(key, ".", -1);
  g_autoptr(GError) unknown = NULL;
  g_autoptr(GPtrArray) types =
      structdb_db_messages(db, false, (char *[]){names[0], NULL}, &unknown);
  g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(target));
  g_array_set_clear_func(targets, clear_target);
  if (!types && !names[1])
    add_variables(db, key, targets);
  if (!types && !targets->len) {
    g_propagate_error(error, g_steal_pointer(&unknown));
    return NULL;
  }
  for (size_t i = 0; types && i < types->len; i++) {
    g_array_append_vals(targets, &(target){0}, 1);
    target *added = &g_array_index(targets, target, i);
    enter(added, types->pdata[i]);
    if (added->type->incomplete)
      structdb_error_set_as(error, STRUCTDB_ERROR_NOT_FOUND, "'%s' has no definition", names[0]);
    if (added->type->incomplete || !follow(added, db, names + 1, error))
      return NULL;
  }
  return g_steal_pointer(&targets);
}

typedef struct lookup {
  structdb_resolver *resolver;
  const target *place;
  GError *error; /* the first */
} lookup;

static char *evaluate(void *context, const char *expression) {
  lookup *self = context;
  g_autoptr(GError) error = NULL;
  char *value = structdb_resolve_number(self->resolver, expression, &error);
  if (!self->error)
    self->error = g_steal_pointer(&error);
  return value;
}

static structdb_type *find_enumeration(void *context, const char *name) {
  lookup *self = context;
  if (strchr(name, '*')) {
    structdb_type *macros = structdb_db_macros(self->resolver->db, name);
    if (!macros)
      structdb_error_set_as(&self->error, STRUCTDB_ERROR_NOT_FOUND,
                            "enum=%s matches no macro that is an integer", name);
    return macros;
  }
  const structdb_type *type = structdb_db_lookup(self->resolver->db, name, &self->error);
  return type && type->kind == STRUCTDB_ENUM && !type->incomplete ? (structdb_type *)type : NULL;
}

static bool is_member(void *context, const char *name) {
  const lookup *self = context;
  return structdb_scope_find(self->place->scopes->data, name, &(structdb_found){0});
}

static unsigned place_of(const target *self) {
  if (self->is_variable || (!self->member && self->type->use))
    return STRUCTDB_PLACE_VALUE;
  if (self->member)
    return STRUCTDB_PLACE_MEMBER;
  return structdb_type_is_record(self->type) ? STRUCTDB_PLACE_RECORD : 0;
}

static bool gather(GHashTable *new_hints, const target *each, const char *text,
                   structdb_resolver *resolver, structdb_arena *arena, GError **error) {
  const void *owner = each->item     ? (const void *)each->item
                      : each->member ? (const void *)each->member
                                     : (const void *)each->type;
  const structdb_hints *base = g_hash_table_lookup(new_hints, owner);
  if (!base)
    base = each->item ? &structdb_no_hints : each->member ? each->member->hints : each->type->hints;
  lookup context = {resolver, each, NULL};
  structdb_names names = {&context, evaluate, find_enumeration, is_member};
  structdb_reading reading = structdb_hints_read_pairs(text, base, place_of(each), &names, arena);
  g_autoptr(GError) cause = context.error;
  if (reading.problem && cause)
    return structdb_fail_as(error, (structdb_code)cause->code, "%s", cause->message);
  if (reading.problem)
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID, "%s", reading.problem);
  g_hash_table_insert(new_hints, (void *)owner,
                      structdb_arena_copy(arena, &reading.hints, 1, sizeof reading.hints));
  return true;
}

/* The typedef that the use, or one of its elements, is written as; or NULL. */
static const structdb_type *typedef_of(const structdb_db *db, const structdb_use *use) {
  for (; use; use = use->kind == STRUCTDB_USE_ARRAY ? use->inner : NULL) {
    const char *space = strrchr(use->written, ' ');
    const structdb_type *found =
        structdb_db_definitions(db, STRUCTDB_TYPEDEF, space ? space + 1 : use->written);
    if (found)
      return found;
  }
  return NULL;
}

/* What the owner has only from a typedef's comment gives way to that typedef's new hints. */
static void pass_on(GHashTable *new_hints, const void *owner, const structdb_use *use,
                    const structdb_hints *old, const structdb_db *db, structdb_arena *arena) {
  const structdb_type *alias = typedef_of(db, use);
  for (unsigned depth = 0; alias && depth < STRUCTDB_MAX_DERIVED;
       alias = typedef_of(db, alias->use), depth++) {
    const structdb_hints *given = g_hash_table_lookup(new_hints, alias);
    if (!given)
      continue;
    const structdb_hints *own = g_hash_table_lookup(new_hints, owner);
    structdb_hints *hints = structdb_arena_copy(arena, own ? own : old, 1, sizeof *hints);
    for (const structdb_hint_key *key = structdb_hint_keys; key->name; key++)
      if (structdb_hint_is_of_value(key) &&
          !g_strcmp0(structdb_hint_text(key, hints), structdb_hint_text(key, alias->hints)))
        structdb_hint_clear(key, hints, arena);
    structdb_hints_inherit(hints, given, arena);
    g_hash_table_insert(new_hints, (void *)owner, hints);
  }
}

static void pass_on_all(GHashTable *new_hints, const structdb_db *db, structdb_arena *arena) {
  for (size_t i = 0; i < db->types->len + db->variables->len; i++) {
    const structdb_type *type = i < db->types->len
                                    ? structdb_db_type(db, i)
                                    : &structdb_db_variable(db, i - db->types->len)->holder;
    for (size_t m = 0; m < type->member_count; m++)
      pass_on(new_hints, &type->members[m], type->members[m].use, type->members[m].hints, db,
              arena);
  }
  for (size_t i = 0; i < db->types->len; i++) {
    const structdb_type *type = structdb_db_type(db, i);
    pass_on(new_hints, type, type->use, type->hints, db, arena);
  }
}

GHashTable *structdb_config_gather_hints(const structdb_config *config, structdb_resolver *resolver,
                                         structdb_coverage seen, structdb_arena *arena,
                                         GError **error) {
  g_autoptr(GHashTable) new_hints = g_hash_table_new(NULL, NULL);
  for (size_t i = 0; i < config->hints->len; i++) {
    const structdb_setting_pair *hint = &g_array_index(config->hints, structdb_setting_pair, i);
    g_autoptr(GArray) targets = find_targets(resolver->db, hint->key.text, error);
    for (size_t t = 0; targets && t < targets->len && !*error; t++)
      gather(new_hints, &g_array_index(targets, target, t), hint->value.text, resolver, arena,
             error);
    if (*error && !structdb_config_excuse(seen, error)) {
      structdb_setting_blame(hint->key, error);
      return NULL;
    }
  }
  if (g_hash_table_size(new_hints))
    pass_on_all(new_hints, resolver->db, arena);
  return g_steal_pointer(&new_hints);
}

/* Whether `words`, which are a hint's, give the key of the first `key=` in `message`. */
static bool gives_key_of(const char *words, const char *message) {
  g_autoptr(GRegex) pair = g_regex_new("\\b(\\w+)=", G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(pair, message, 0, &match))
    return false;
  g_autofree char *key = g_match_info_fetch(match, 1);
  g_autofree char *pattern = g_strdup_printf("\\b%s *=", key);
  return g_regex_match_simple(pattern, words, G_REGEX_RAW, 0);
}

static bool answers(const target *self, const char *words, const structdb_finding *finding) {
  if (!g_str_has_prefix(finding->subject, self->type->key))
    return false;
  const char *rest = finding->subject + strlen(self->type->key);
  if (!self->member && (!*rest || *rest == '.') &&
      structdb_hints_ignore(self->type->hints, finding->rule))
    return true;
  bool is_about_it = self->member
                         ? *rest == '.' && !strcmp(rest + 1, structdb_member_label(self->member))
                         : !*rest;
  if (!is_about_it)
    return false;
  if (self->member && structdb_hints_ignore(self->member->hints, finding->rule))
    return true;
  if (finding->rule == STRUCTDB_RULE_FLEXIBLE_ARRAY)
    return self->member && structdb_hints_length(self->member->hints);
  return finding->rule == STRUCTDB_RULE_BAD_HINT && gives_key_of(words, finding->message);
}

static bool check_member(const target *self, const structdb_setting_pair *hint, GError **error) {
  g_autoptr(GPtrArray) faults = structdb_hint_faults(self->scopes->data, self->member);
  for (size_t i = 0; i < faults->len; i++)
    if (gives_key_of(hint->value.text, faults->pdata[i]))
      return structdb_setting_fail(hint->key, error, "%s", (char *)faults->pdata[i]);
  return true;
}

bool structdb_config_check_hints(const structdb_config *config, const structdb_db *db,
                                 GPtrArray *findings, GError **error) {
  for (size_t i = 0; i < config->hints->len; i++) {
    const structdb_setting_pair *hint = &g_array_index(config->hints, structdb_setting_pair, i);
    g_autoptr(GArray) targets = find_targets(db, hint->key.text, NULL);
    for (size_t t = 0; targets && t < targets->len; t++) {
      const target *each = &g_array_index(targets, target, t);
      if (each->member && !check_member(each, hint, error))
        return false;
      for (unsigned f = findings->len; f-- > 0;)
        if (answers(each, hint->value.text, findings->pdata[f]))
          g_ptr_array_remove_index(findings, f);
    }
  }
  return true;
}
