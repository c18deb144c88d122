#include "tools/diff/conventions.h"

/* `compiled` is filled once, and stays. */
static bool matches(GRegex **compiled, const char *pattern, const char *name) {
  if (!*compiled)
    *compiled = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
  return name && g_regex_match(*compiled, name, 0, NULL);
}

bool structdb_is_reserved(const structdb_member *member) {
  static GRegex *reserved;
  return !structdb_use_is_open(member->use) &&
         matches(&reserved,
                 "(?i)^_*(reserved|rsvd|rfu|unused|spare|pad|padding)(_?(bits|bytes))?[_\\d]*$",
                 member->name);
}

bool structdb_is_sentinel(const structdb_type *type, const structdb_item *item) {
  static GRegex *counter;
  static GRegex *least;
  static GRegex *most;
  if (type->item_count < 2 || item != &type->items[type->item_count - 1])
    return false;
  if (!matches(
          &counter,
          "(?i:(^|_)(count|cnt|num|max|last|enum_end)_*$|^_*(num|max)_)|[a-z](Count|Max|Last)$",
          item->name))
    return false;
  bool is_max = matches(&most, "(?i)max", item->name);
  int64_t greatest = INT64_MIN;
  for (const structdb_item *other = type->items; other < item; other++) {
    /* In SPEED_MIN, SPEED_MID, SPEED_MAX the last is a speed. */
    if (matches(&least, "(?i:(^|_)min(_|$))|[a-z]Min$", other->name) && is_max)
      return false;
    greatest = MAX(greatest, (int64_t)other->value);
  }
  return item->value - (uint64_t)greatest <= 1;
}
