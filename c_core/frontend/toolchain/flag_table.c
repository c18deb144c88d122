#include "frontend/toolchain/flag_table.h"

#include "host/glob.h"
#include "host/process.h"

#include <string.h>

/* The length of the row's name that the word has, or 0. */
static size_t match(const structdb_flag_row *row, const char *word) {
  bool is_whole = row->shape == STRUCTDB_FLAG_EXACT || row->shape == STRUCTDB_FLAG_NEXT;
  for (const char *name = row->names; *name; name += *name == ' ') {
    size_t name_bytes = strcspn(name, " ");
    if (!strncmp(word, name, name_bytes) && (!is_whole || !word[name_bytes]))
      return name_bytes;
    name += name_bytes;
  }
  return 0;
}

structdb_flag structdb_flag_find(const structdb_flag_row *table, const GPtrArray *words,
                                 size_t index) {
  const char *word = words->pdata[index];
  for (const structdb_flag_row *row = table; row->names; row++) {
    size_t name_bytes = match(row, word);
    if (!name_bytes)
      continue;
    structdb_flag flag = {row->effect, word + name_bytes, name_bytes, 1};
    if (row->shape == STRUCTDB_FLAG_NEXT || (row->shape == STRUCTDB_FLAG_VALUE && !*flag.value)) {
      flag.value = index + 1 < words->len ? words->pdata[index + 1] : NULL;
      flag.word_count += flag.value != NULL;
    }
    return flag;
  }
  return (structdb_flag){.value = "", .word_count = 1};
}

void structdb_flag_keep(structdb_flag flag, const GPtrArray *words, size_t index, GPtrArray *kept) {
  for (size_t i = 0; i < flag.word_count; i++)
    structdb_words_add(kept, words->pdata[index + i], NULL);
}

const char *structdb_flags_last(const GPtrArray *flags, const char *on, const char *off) {
  for (size_t i = flags->len; i-- > 0;) {
    if (structdb_text_matches(on, flags->pdata[i]))
      return flags->pdata[i];
    if (off && structdb_text_matches(off, flags->pdata[i]))
      break;
  }
  return NULL;
}

GPtrArray *structdb_flags_without(const GPtrArray *flags, const char *pattern) {
  g_autoptr(GRegex) unwanted = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  GPtrArray *kept = structdb_words_new();
  for (size_t i = 0; i < flags->len; i++)
    if (!g_regex_match(unwanted, flags->pdata[i], 0, NULL))
      structdb_words_add(kept, flags->pdata[i], NULL);
  return kept;
}
