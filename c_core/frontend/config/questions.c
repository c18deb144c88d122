#include "frontend/config/questions.h"

#include "frontend/comments/hint.h"
#include "frontend/comments/terms.h"
#include "frontend/config/setting.h"
#include "host/process.h"
#include "host/store.h"
#include "library/base/text.h"
#include "library/model/lookup.h"
#include "library/model/protocol_keys.h"

#include <string.h>

static structdb_questions *create(void) {
  structdb_questions *questions = g_new(structdb_questions, 1);
  *questions = (structdb_questions){structdb_words_new(), structdb_words_new(),
                                    structdb_words_new(), structdb_words_new()};
  return questions;
}

void structdb_questions_free(structdb_questions *questions) {
  g_ptr_array_unref(questions->values);
  g_ptr_array_unref(questions->terms);
  g_ptr_array_unref(questions->patterns);
  g_ptr_array_unref(questions->types);
  g_free(questions);
}

static void ask_value(structdb_questions *self, const char *text) {
  uint64_t number = 0;
  if (text && !structdb_text_number(text, &number))
    structdb_words_add(self->values, text, NULL);
}

static void ask_values(structdb_questions *self, const char *lines) {
  g_auto(GStrv) texts = g_strsplit(lines ? lines : "", "\n", -1);
  for (char **text = texts; *text; text++)
    ask_value(self, *text);
}

/* `text` is a type as a user names it, and perhaps a path to one of its members after that. */
static void ask_type(structdb_questions *self, const char *text) {
  if (text)
    g_ptr_array_add(self->types, g_strndup(text, strcspn(text, ".")));
}

static void ask_terms(structdb_questions *self, const char *text) {
  size_t size_bytes = 0;
  for (const char *at = text; at && (at = structdb_term_next(at, &size_bytes)); at += size_bytes)
    g_ptr_array_add(self->terms, g_strndup(at, size_bytes));
}

static void ask_number(structdb_questions *self, const char *type, const char *text) {
  if (structdb_pattern_is(type) && structdb_pattern_is(text))
    structdb_words_add(self->patterns, type, text, NULL);
  else
    ask_value(self, text);
}

/* `type` is a message's, or NULL. */
static void ask_of_keys(structdb_questions *self, const GArray *pairs, unsigned parts,
                        const char *type) {
  for (const structdb_key *key = structdb_keys; key->attribute; key++) {
    const char *text = key->part & parts ? structdb_setting_find(pairs, key->name).text : NULL;
    if (key->form == STRUCTDB_KEY_EXPRESSION)
      ask_terms(self, text);
    else if (key->form == STRUCTDB_KEY_BYTES)
      ask_values(self, text);
    else if (!key->words && key->form < STRUCTDB_KEY_TEXT)
      ask_number(self, type, text);
  }
}

static void ask_of_protocol(structdb_questions *self, const structdb_protocol_entry *entry) {
  ask_type(self, structdb_setting_find(entry->keys, "header").text);
  ask_of_keys(self, entry->keys, STRUCTDB_KEYS_OF_PROTOCOL, NULL);
  ask_of_keys(self, entry->checksum, STRUCTDB_KEYS_OF_CHECKSUM, NULL);
  for (size_t i = 0; i < entry->syncs->len; i++)
    ask_value(self, g_array_index(entry->syncs, structdb_setting_pair, i).value.text);
  for (size_t i = 0; i < entry->defaults->len; i++)
    ask_value(self, g_array_index(entry->defaults, structdb_setting_pair, i).value.text);
  for (size_t i = 0; entry->messages && i < entry->messages->len; i++) {
    const GArray *message = entry->messages->pdata[i];
    const char *type = structdb_setting_find(message, "type").text;
    ask_type(self, type);
    ask_number(self, type, structdb_setting_find(message, "id").text);
    ask_of_keys(self, message, STRUCTDB_KEY_OF_MESSAGE, type);
  }
}

static char *note_expression(void *self, const char *expression) {
  ask_value(self, expression);
  return g_strdup("1");
}

static structdb_type *note_enumeration(void *self, const char *name) {
  if (strchr(name, '*'))
    structdb_words_add(((structdb_questions *)self)->terms, name, NULL);
  else
    ask_type(self, name);
  return NULL;
}

static bool may_be_constant(G_GNUC_UNUSED void *self, G_GNUC_UNUSED const char *name) {
  return false;
}

static void sort_and_thin(GPtrArray *texts) {
  g_ptr_array_sort(texts, structdb_text_compare);
  for (unsigned i = texts->len; i-- > 1;)
    if (g_str_equal(texts->pdata[i], texts->pdata[i - 1]))
      g_ptr_array_remove_index(texts, i);
}

structdb_questions *structdb_questions_of(const structdb_config *config) {
  structdb_questions *self = create();
  structdb_names recorder = {self, note_expression, note_enumeration, may_be_constant};
  structdb_arena scratch;
  structdb_arena_init(&scratch);
  for (size_t i = 0; i < config->hints->len; i++) {
    const structdb_setting_pair *hint = &g_array_index(config->hints, structdb_setting_pair, i);
    ask_type(self, hint->key.text);
    structdb_hints_read_pairs(hint->value.text, &structdb_no_hints,
                              STRUCTDB_PLACE_MEMBER | STRUCTDB_PLACE_RECORD, &recorder, &scratch);
  }
  structdb_arena_deinit(&scratch);
  for (size_t i = 0; i < config->protocols->len; i++)
    ask_of_protocol(self, config->protocols->pdata[i]);
  sort_and_thin(self->values);
  sort_and_thin(self->terms);
  sort_and_thin(self->types);
  return self;
}

/* "status" for "struct hal::status". */
static const char *last_word(const char *text) {
  const char *start = text + strlen(text);
  while (start > text && !strchr(" :", start[-1]))
    start--;
  return start;
}

bool structdb_questions_name_type(const structdb_questions *questions, const char *name) {
  for (size_t i = 0; i < questions->types->len; i++) {
    const char *wanted = last_word(questions->types->pdata[i]);
    g_autofree char *part =
        structdb_pattern_is(wanted) ? structdb_pattern_match(wanted, name) : NULL;
    if (part || !strcmp(wanted, name))
      return true;
  }
  return false;
}

void structdb_questions_narrow_types(structdb_questions *questions, const GPtrArray *names) {
  for (unsigned i = questions->types->len; i-- > 0;) {
    const char *type = questions->types->pdata[i];
    bool is_named =
        names && g_ptr_array_find_with_equal_func((GPtrArray *)names, type, g_str_equal, NULL);
    if (!is_named && !structdb_pattern_is(type))
      g_ptr_array_remove_index(questions->types, i);
  }
}

void structdb_questions_find_absent_types(const structdb_questions *questions,
                                          const structdb_db *db, GPtrArray *names) {
  for (size_t i = 0; i < questions->types->len; i++) {
    char *name = questions->types->pdata[i];
    if (structdb_pattern_is(name))
      continue;
    g_autoptr(GPtrArray) found = structdb_db_messages(db, false, (char *[]){name, NULL}, NULL);
    if (!found || ((const structdb_type *)found->pdata[0])->incomplete)
      structdb_words_add(names, name, NULL);
  }
}

bool structdb_questions_write(const structdb_questions *questions, const char *folder, char **path,
                              GError **error) {
  if (!questions->values->len && !questions->terms->len && !questions->patterns->len &&
      !questions->types->len)
    return true;
  GVariant *stored = g_variant_new("(@aay@aay@aay@aay)", structdb_store_words(questions->values),
                                   structdb_store_words(questions->terms),
                                   structdb_store_words(questions->patterns),
                                   structdb_store_words(questions->types));
  *path = structdb_store_add(stored, folder, "questions", error);
  return *path != NULL;
}

structdb_questions *structdb_questions_read(const char *path, GError **error) {
  g_autoptr(GVariant) stored = structdb_store_read(path, "(aayaayaayaay)", error);
  if (!stored)
    return NULL;
  structdb_questions *self = create();
  GPtrArray *lists[] = {self->values, self->terms, self->patterns, self->types};
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
    g_autoptr(GVariant) part = g_variant_get_child_value(stored, i);
    structdb_store_take_words(part, lists[i]);
  }
  return self;
}
