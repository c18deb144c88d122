#include "library/model/hints.h"

#include "library/base/ratio.h"
#include "library/base/text.h"

#include <string.h>

const structdb_hints structdb_no_hints = {0};
const char *const structdb_view_names[STRUCTDB_VIEW_COUNT] = {NULL, "be", "le", "text", "bytes"};

static const char *const *copy_names(const char *const *names, structdb_arena *arena) {
  size_t count = g_strv_length((char **)names);
  const char **copies = structdb_arena_alloc(arena, count + 1, sizeof *copies);
  for (size_t i = 0; i < count; i++)
    copies[i] = *names[i] ? structdb_arena_text(arena, names[i]) : "";
  return copies;
}

void structdb_hint_set_path(structdb_path_hint *hint, const char *text, structdb_arena *arena) {
  *hint = (structdb_path_hint){.text = structdb_arena_text(arena, text)};
  if (!hint->text)
    return;
  g_auto(GStrv) names = g_strsplit(text, ".", -1);
  hint->names = copy_names((const char *const *)names, arena);
}

bool structdb_hint_set_cases(structdb_case_hint *hint, const char *text, structdb_arena *arena) {
  g_auto(GStrv) words = g_strsplit(text ? text : "", ",", -1);
  uint64_t *values = structdb_arena_alloc(arena, g_strv_length(words), sizeof *values);
  structdb_case_hint parsed = {.text = structdb_arena_text(arena, text), .values = values};
  for (char **word = words; *word; word++) {
    if (!strcmp(*word, "default"))
      parsed.is_default = true;
    else if (structdb_text_number(*word, &values[parsed.value_count]))
      parsed.value_count++;
    else
      return false;
  }
  *hint = parsed;
  return true;
}

bool structdb_hint_set_id(structdb_id_hint *hint, const char *text, structdb_arena *arena) {
  structdb_id_hint parsed = {.text = structdb_arena_text(arena, text)};
  if (parsed.text && !structdb_text_number(text, &parsed.value))
    return false;
  *hint = parsed;
  return true;
}

bool structdb_hint_set_ratio(structdb_ratio_hint *hint, const char *text, structdb_arena *arena) {
  g_autofree char *exact = text && *text ? structdb_ratio_canonical(text) : g_strdup("");
  /* What is stored must read back, so a number of absurd length is refused. */
  g_autofree char *again = exact && *exact ? structdb_ratio_canonical(exact) : g_strdup(exact);
  if (!again)
    return false;
  *hint =
      (structdb_ratio_hint){structdb_arena_text(arena, text), structdb_arena_text(arena, exact)};
  return true;
}

void structdb_hint_set_ignore(structdb_ignore_hint *hint, const char *text, structdb_arena *arena) {
  *hint = (structdb_ignore_hint){.text = structdb_arena_text(arena, text)};
  g_auto(GStrv) names = g_strsplit(text ? text : "", ",", -1);
  for (char **name = names; *name; name++) {
    int rule = structdb_rule_find(*name);
    if (rule >= 0)
      hint->rules |= 1U << rule;
  }
}

static void move_path(structdb_path_hint *hint, structdb_arena *arena) {
  if (!hint->text)
    return;
  hint->text = structdb_arena_text(arena, hint->text);
  hint->names = copy_names(hint->names, arena);
}

structdb_hints *structdb_hints_copy(const structdb_hints *hints, structdb_arena *arena) {
  structdb_hints *copy = structdb_arena_copy(arena, hints, 1, sizeof *hints);
  move_path(&copy->count, arena);
  move_path(&copy->select, arena);
  copy->cases.text = structdb_arena_text(arena, hints->cases.text);
  copy->cases.values =
      structdb_arena_copy(arena, hints->cases.values, hints->cases.value_count, sizeof(uint64_t));
  const char **texts[] = {&copy->id.text,     &copy->ignore.text, &copy->scale.text,
                          &copy->scale.exact, &copy->offset.text, &copy->offset.exact,
                          &copy->unit};
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
    *texts[i] = structdb_arena_text(arena, *texts[i]);
  return copy;
}

bool structdb_hints_need_version_2(const structdb_hints *hints) {
  bool is_scaled = hints->scale.text || hints->offset.text;
  return is_scaled || hints->unit || hints->view != STRUCTDB_VIEW_PLAIN;
}
