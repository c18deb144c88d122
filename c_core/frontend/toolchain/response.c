#include "frontend/toolchain/response.h"

#include "host/path.h"
#include "host/process.h"
#include "host/text_file.h"

enum { MAX_RESPONSE_FILES = 256 };

typedef struct expansion {
  const char *folder;
  GPtrArray *words;
  unsigned files;
} expansion;

static const char *read_word(const char *at, GString *word) {
  char quote = 0;
  for (; *at && (quote || !g_ascii_isspace(*at)); at++) {
    if (*at == '\\' && at[1])
      g_string_append_c(word, *++at);
    else if (*at == quote)
      quote = 0;
    else if (!quote && (*at == '"' || *at == '\''))
      quote = *at;
    else
      g_string_append_c(word, *at);
  }
  return at;
}

char **structdb_response_split(const char *text) {
  GPtrArray *words = g_ptr_array_new();
  while (*text) {
    if (g_ascii_isspace(*text)) {
      text++;
      continue;
    }
    GString *word = g_string_new(NULL);
    text = read_word(text, word);
    g_ptr_array_add(words, g_string_free(word, FALSE));
  }
  g_ptr_array_add(words, NULL);
  return (char **)g_ptr_array_free(words, FALSE);
}

static bool expand(expansion *self, char *const *words, GError **error) {
  for (; *words; words++) {
    if (**words != '@') {
      structdb_words_add(self->words, *words, NULL);
      continue;
    }
    g_autofree char *path = structdb_path_resolve(*words + 1, self->folder);
    if (++self->files > MAX_RESPONSE_FILES)
      return structdb_fail(error, "response file %s includes itself", path);
    g_autofree char *text = structdb_text_read(path, NULL, error);
    if (!text) {
      g_prefix_error(error, "response file %s: ", *words + 1);
      return false;
    }
    g_auto(GStrv) inner = structdb_response_split(text);
    if (!expand(self, inner, error))
      return false;
  }
  return true;
}

bool structdb_responses_expand(char *const *words, const char *folder, GPtrArray *expanded,
                               GError **error) {
  return expand(&(expansion){folder, expanded, 0}, words, error);
}
