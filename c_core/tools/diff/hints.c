#include "tools/diff/hints.h"

#include "library/model/hint_keys.h"
#include "tools/diff/expressions.h"
#include "tools/diff/uses.h"

#include <string.h>

void structdb_diff_note_hint(const structdb_pairing *pairing, const structdb_leaf *new,
                             structdb_hint_change change) {
  if (change.is_harmless && !g_strcmp0(change.before, change.after))
    return;
  structdb_diff_note(pairing->differ, change.is_harmless ? STRUCTDB_COMPATIBLE : STRUCTDB_BREAKING,
                     STRUCTDB_CHANGE_HINT_CHANGED, pairing->after, new->member,
                     "the hint %s= on '%s' changed from %s to %s", change.key,
                     structdb_member_label(new->member), change.before ? change.before : "nothing",
                     change.after ? change.after : "nothing");
}

static bool is_text(const structdb_member *member) {
  const structdb_use *element = structdb_use_element(member->use);
  structdb_view view = structdb_member_view(member);
  bool is_plain_text = element != member->use && structdb_encoding_is_char(element->encoding) &&
                       !member->hints->enumeration;
  return view == STRUCTDB_VIEW_PLAIN ? is_plain_text : view == STRUCTDB_VIEW_TEXT;
}

static bool is_one_unsigned_number(const structdb_member *member) {
  bool is_unsigned = member->use->kind == STRUCTDB_USE_BUILTIN &&
                     member->use->encoding == STRUCTDB_ENCODING_UNSIGNED;
  return structdb_member_reads_as_integer(member) && !member->is_bitfield &&
         (is_unsigned || structdb_member_is_joined(member));
}

bool structdb_hints_make_alike(const structdb_member *old, const structdb_member *new) {
  if (old->use->size_bits != new->use->size_bits || old->hints->view == new->hints->view)
    return false;
  if (is_text(old) && is_text(new))
    return !old->use->inner->inner && !new->use->inner->inner;
  return is_one_unsigned_number(old) && is_one_unsigned_number(new) &&
         structdb_member_reads_big_endian(old) == structdb_member_reads_big_endian(new);
}

static bool have_one_view(const structdb_member *old, const structdb_member *new) {
  return old->hints->view == new->hints->view || structdb_hints_make_alike(old, new) ||
         (is_text(old) == is_text(new) &&
          structdb_member_is_joined(old) == structdb_member_is_joined(new) &&
          structdb_member_reads_big_endian(old) == structdb_member_reads_big_endian(new));
}

static const structdb_type *enum_of(const structdb_member *member) {
  if (member->hints->enumeration)
    return member->hints->enumeration;
  const structdb_use *element = structdb_use_element(member->use);
  return element->kind == STRUCTDB_USE_ENUM ? element->ref : NULL;
}

static void compare_enums(const structdb_pairing *pairing, const structdb_leaf *old,
                          const structdb_leaf *new) {
  const structdb_hints *old_hints = old->member->hints;
  const structdb_type *before = enum_of(old->member);
  const structdb_type *after = enum_of(new->member);
  bool is_hinted = old_hints->enumeration || new->member->hints->enumeration;
  bool is_same_number = structdb_use_element(old->member->use)->encoding ==
                        structdb_use_element(new->member->use)->encoding;
  /* Without a hint, all but a change between an enum and its integer is found with the types. */
  if (!is_hinted && (!before == !after || !is_same_number))
    return;
  if (before && after && !structdb_diff_is_other_type(pairing->differ, before, after)) {
    pairing->differ->compare_held(pairing->differ, before, after);
    return;
  }
  bool only_adds_names =
      !before && !is_text(old->member) && !old_hints->scale.exact && !old_hints->offset.exact;
  structdb_diff_note_hint(pairing, new,
                          (structdb_hint_change){"enum", before ? before->key : NULL,
                                                 after ? after->key : NULL, only_adds_names});
}

/* A first select= only hides a union's other members, unless it decides how many bytes are sent. */
static bool only_hides_members(const structdb_pairing *pairing, const structdb_leaf *old,
                               const structdb_leaf *new) {
  return !old->member->hints->select && !pairing->is_wired[1] &&
         !structdb_member_has_own_size(new->member, pairing->differ->own_sizes);
}

/* Under 'wire', only the elements in use and the live member of a union are sent. */
static void compare_extents(const structdb_pairing *pairing, const structdb_leaf *new) {
  const structdb_hints *hints = new->member->hints;
  bool can_be_short =
      hints->select || (structdb_hints_length(hints) && !structdb_use_is_open(new->member->use));
  if (can_be_short && pairing->is_wired[0] != pairing->is_wired[1])
    structdb_diff_note(pairing->differ, STRUCTDB_BREAKING, STRUCTDB_CHANGE_MEMBER_RESIZED,
                       pairing->after, new->member, "member '%s' is now sent %s",
                       structdb_member_label(new->member),
                       pairing->is_wired[1] ? "only as far as it is in use" : "whole");
}

/* Ids and cases are compared with the messages and the unions that they belong to. */
void structdb_diff_hints(const structdb_pairing *pairing, const structdb_leaf *old,
                         const structdb_leaf *new) {
  for (const structdb_hint_key *key = structdb_hint_keys; key->name; key++) {
    const char *before = structdb_hint_meaning(key, old->member->hints);
    const char *after = structdb_hint_meaning(key, new->member->hints);
    structdb_hint_change change = {key->name, before, after, false};
    switch (key->form) {
    case STRUCTDB_HINT_RATIO:
      change.is_harmless = !strcmp(before ? before : key->neutral, after ? after : key->neutral);
      break;
    case STRUCTDB_HINT_WORD:
      change.is_harmless = !before || !after || !strcmp(before, after);
      break;
    case STRUCTDB_HINT_CHECKSUM: change.is_harmless = !before || !g_strcmp0(before, after); break;
    case STRUCTDB_HINT_VIEW: change.is_harmless = have_one_view(old->member, new->member); break;
    case STRUCTDB_HINT_PATH:
    case STRUCTDB_HINT_EXPRESSION:
      if (structdb_diff_mean_the_same(pairing->scopes, before, after, false))
        continue;
      change.is_harmless = key->form == STRUCTDB_HINT_PATH && only_hides_members(pairing, old, new);
      break;
    default: continue;
    }
    structdb_diff_note_hint(pairing, new, change);
  }
  compare_extents(pairing, new);
  compare_enums(pairing, old, new);
}
