#include "tools/diff/expressions.h"

#include "library/expression/expression.h"

#include <inttypes.h>
#include <string.h>

static bool is_inside(const structdb_scope *scope, const char *path) {
  structdb_found found;
  return structdb_record_find(scope->record, path, &found);
}

static const char *or_nothing(const char *text) {
  return text ? text : "";
}

/* Where the path's number lies and how it is read; NULL if there is no such member. The caller
 * frees the text. */
static char *describe_number(const structdb_scope *scope, const char *path, bool takes_indices) {
  structdb_found found;
  if (takes_indices ? !structdb_record_find(scope->record, path, &found)
                    : !structdb_scope_find(scope, path, &found))
    return NULL;
  const structdb_member *member = found.member;
  const structdb_use *use = found.use;
  uint64_t size_bits = member->is_bitfield ? structdb_member_bits(member) : use->size_bits;
  bool is_integer = structdb_use_is_integer(use) || structdb_member_is_joined(member);
  bool is_signed = structdb_encoding_is_signed(use->encoding) ||
                   structdb_member_view(member) >= STRUCTDB_VIEW_BIG_ENDIAN_SIGNED;
  bool is_big_endian =
      (size_bits > 8 || member->is_bitfield) && structdb_member_reads_big_endian(member);
  const structdb_hints *hints = member->hints;
  return g_strdup_printf("%" PRIu64 " %" PRIu64 " %d %d %d %u %s %s %s", found.offset_bits,
                         size_bits, is_signed, is_big_endian, is_integer ? -1 : (int)use->encoding,
                         (unsigned)use->fraction_bits, or_nothing(hints->scale.exact),
                         or_nothing(hints->offset.exact), or_nothing(hints->none.exact));
}

/* If a member that keeps its name has changed, that is reported itself. */
static bool read_one_number(const structdb_scope scopes[2], const char *before, const char *after,
                            bool takes_indices) {
  if (!strcmp(before, after))
    return is_inside(&scopes[0], before) || !is_inside(&scopes[1], after);
  g_autofree char *old = describe_number(&scopes[0], before, takes_indices);
  g_autofree char *new = describe_number(&scopes[1], after, takes_indices);
  return old && !g_strcmp0(old, new);
}

bool structdb_diff_mean_the_same(const structdb_scope scopes[2], const char *before,
                                 const char *after, bool takes_indices) {
  if (!before || !after)
    return !before && !after;
  structdb_arena arena;
  structdb_arena_init(&arena);
  const structdb_expression *old = structdb_expression_parse(before, &arena, NULL);
  const structdb_expression *new = structdb_expression_parse(after, &arena, NULL);
  g_autofree char *old_words = old ? structdb_expression_words(old) : g_strdup(before);
  g_autofree char *new_words = new ? structdb_expression_words(new) : g_strdup(after);
  bool is_same = !strcmp(old_words, new_words);
  for (size_t i = 0; is_same && old && new &&i < old->name_count; i++)
    is_same = read_one_number(scopes, old->names[i], new->names[i], takes_indices);
  structdb_arena_deinit(&arena);
  return is_same;
}
