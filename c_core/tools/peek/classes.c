#include "tools/peek/classes.h"

static const structdb_type *record_of(const structdb_use *use) {
  return structdb_use_is_record(use) ? use->ref : NULL;
}

bool structdb_peek_check_target(const structdb_use *target, GError **error) {
  const structdb_type *record = record_of(target);
  for (size_t i = 0; record && i < record->member_count; i++)
    if (record->members[i].role == STRUCTDB_ROLE_VIRTUAL_BASE)
      return structdb_fail(error,
                           "'%s' has a virtual base class, whose place a pointer does not tell; "
                           "name the variable itself",
                           record->key);
  return true;
}

typedef struct base_search {
  const char *key;
  unsigned found;
  bool is_virtual;
  uint64_t offset_bytes;
} base_search;

static void find_base(base_search *search, const structdb_type *record, uint64_t offset_bytes,
                      bool is_virtual) {
  for (size_t i = 0; i < record->member_count && search->found < 2; i++) {
    const structdb_member *member = &record->members[i];
    const structdb_type *base = record_of(member->use);
    if (!base || member->role == STRUCTDB_ROLE_FIELD)
      continue;
    uint64_t start_bytes = offset_bytes + member->offset_bits / 8;
    bool may_move = is_virtual || member->role == STRUCTDB_ROLE_VIRTUAL_BASE;
    if (!strcmp(base->key, search->key))
      *search = (base_search){search->key, search->found + 1, may_move, start_bytes};
    else
      find_base(search, base, start_bytes, may_move);
  }
}

bool structdb_peek_cast_distance(const structdb_use *from, const structdb_use *to,
                                 uint64_t *distance_bytes, GError **error) {
  const structdb_type *source = record_of(from);
  const structdb_type *result = record_of(to);
  *distance_bytes = 0;
  if (!source || !result)
    return true;
  base_search upward = {.key = result->key};
  base_search downward = {.key = source->key};
  find_base(&upward, source, 0, false);
  find_base(&downward, result, 0, false);
  if (upward.found > 1 || downward.found > 1 || upward.is_virtual || downward.is_virtual)
    return structdb_fail(error, "a cast from '%s' to '%s' crosses a virtual or repeated base class",
                         source->key, result->key);
  *distance_bytes = upward.offset_bytes - downward.offset_bytes;
  return true;
}
