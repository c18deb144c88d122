#include "frontend/comments/marks.h"

#include <string.h>

static bool is_followed_by_pair(const char *at, const char *end) {
  while (at < end && (g_ascii_isspace(*at) || *at == '*' || *at == '/'))
    at++;
  const char *key = at;
  while (at < end && (g_ascii_isalnum(*at) || *at == '_'))
    at++;
  bool has_key = at > key;
  while (at < end && *at == ' ')
    at++;
  return has_key && at < end && *at == '=';
}

/* "StructDB: do not edit" is prose, structdb::name is C++, and embedded.StructDB:Root= is an
 * option. */
static bool is_marker(const char *begin, const char *at, const char *end) {
  const char *after = at + STRUCTDB_MARKER_BYTES;
  if (g_ascii_strncasecmp(at, "structdb:", STRUCTDB_MARKER_BYTES) != 0 ||
      (after < end && *after == ':'))
    return false;
  if (!memcmp(at, "structdb:", STRUCTDB_MARKER_BYTES))
    return true;
  bool is_checker = at - begin > 1 && at[-1] == '.' && at[-2] == 'd';
  return !is_checker && is_followed_by_pair(after, end);
}

const char *structdb_marker_find(const char *begin, const char *end) {
  for (const char *colon = begin; (colon = memchr(colon, ':', (size_t)(end - colon))); colon++) {
    bool has_room = colon + 1 - begin >= STRUCTDB_MARKER_BYTES;
    if (has_room && is_marker(begin, colon + 1 - STRUCTDB_MARKER_BYTES, end))
      return colon + 1 - STRUCTDB_MARKER_BYTES;
  }
  return NULL;
}

static int compare_places(const void *left, const void *right, G_GNUC_UNUSED void *nothing) {
  return ((uintptr_t)left > (uintptr_t)right) - ((uintptr_t)left < (uintptr_t)right);
}

GTree *structdb_marks_new(void) {
  return g_tree_new_full(compare_places, NULL, NULL, g_free);
}

void structdb_marks_note(GTree *marks, const char *begin, const char *end, uint32_t origin) {
  const char *marker = structdb_marker_find(begin, end);
  if (!marker)
    return;
  structdb_mark mark = {begin, end, origin + (uint32_t)(marker - begin), false};
  g_tree_insert(marks, (char *)begin, g_memdup2(&mark, sizeof mark));
}

structdb_mark *structdb_marks_before(GTree *marks, const char *at) {
  GTreeNode *next = g_tree_lower_bound(marks, at);
  GTreeNode *found = next ? g_tree_node_previous(next) : g_tree_node_last(marks);
  return found ? g_tree_node_value(found) : NULL;
}

GPtrArray *structdb_marks_unclaimed(GTree *marks) {
  GPtrArray *unclaimed = g_ptr_array_new();
  for (GTreeNode *node = g_tree_node_first(marks); node; node = g_tree_node_next(node))
    if (!((structdb_mark *)g_tree_node_value(node))->is_claimed)
      g_ptr_array_add(unclaimed, g_tree_node_value(node));
  return unclaimed;
}
