/* Which types a list shows, and in what order. */
#include "host/glob.h"
#include "tools/views/views.h"

#include <string.h>

static uint64_t weight(const structdb_type *type, structdb_order order) {
  if (order == STRUCTDB_BY_SIZE)
    return structdb_type_size_bytes(type);
  if (order == STRUCTDB_BY_WASTE && structdb_type_is_record(type))
    return structdb_record_wasted_bits(type);
  return 0;
}

static int heaviest_first(const void *left, const void *right, void *order) {
  const structdb_type *a = *(const structdb_type *const *)left;
  const structdb_type *b = *(const structdb_type *const *)right;
  uint64_t first = weight(a, *(structdb_order *)order);
  uint64_t second = weight(b, *(structdb_order *)order);
  if (first != second)
    return first < second ? 1 : -1;
  return strcmp(a->id, b->id);
}

static bool fits(const structdb_type *type, const char *pattern) {
  if (!pattern || structdb_text_matches(pattern, type->id))
    return true;
  return type->name && structdb_text_matches(pattern, type->name);
}

static bool is_minor(const structdb_type *type) {
  return type->kind == STRUCTDB_TYPEDEF || type->incomplete ||
         type->anonymous == STRUCTDB_ANONYMOUS_MEMBER;
}

GPtrArray *structdb_select_types(const structdb_db *db, const char *pattern, bool all,
                                 structdb_order order) {
  GPtrArray *types = g_ptr_array_new();
  for (size_t i = 0; i < db->types->len; i++) {
    structdb_type *type = structdb_db_type(db, i);
    if (fits(type, pattern) && (all || !is_minor(type)))
      g_ptr_array_add(types, type);
  }
  g_ptr_array_sort_with_data(types, heaviest_first, &order);
  return types;
}
