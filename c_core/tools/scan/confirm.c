#include "tools/scan/confirm.h"

#include "frontend/layout/doubt.h"
#include "host/files.h"
#include "host/path.h"
#include "host/process.h"
#include "library/base/text.h"
#include "tools/scan/cover.h"
#include "tools/scan/witness.h"

#include <glib/gstdio.h>
#include <string.h>

enum { NAMES_SHOWN = 5, MAX_SENTENCES = 50 };

typedef struct trial {
  structdb_subject subject;
  unsigned rarity;
  bool is_unproven, was_compiled;
  char *object;
  char *objection; /* the compiler's errors, or the differences */
} trial;

struct structdb_confirmer {
  structdb_cover cover;
  structdb_pool_limits limits;
  GPtrArray *trials;
  GHashTable *by_unit;
};

static void free_trial(void *pointer) {
  trial *each = pointer;
  structdb_subject_deinit(&each->subject);
  g_free(each->object);
  g_free(each->objection);
  g_free(each);
}

structdb_confirmer *structdb_confirmer_create(const char *folder, structdb_pool_limits limits) {
  structdb_confirmer *self = g_new0(structdb_confirmer, 1);
  structdb_cover_init(&self->cover, folder);
  self->limits = limits;
  self->trials = g_ptr_array_new_with_free_func(free_trial);
  self->by_unit = g_hash_table_new(NULL, NULL);
  return self;
}

void structdb_confirmer_free(structdb_confirmer *confirmer) {
  g_ptr_array_unref(confirmer->trials);
  g_hash_table_unref(confirmer->by_unit);
  structdb_cover_deinit(&confirmer->cover);
  g_free(confirmer);
}

static trial *add_trial(structdb_confirmer *self, const structdb_unit *unit,
                        const structdb_setup *setup, const GPtrArray *chunks) {
  trial *added = g_new0(trial, 1);
  added->subject = (structdb_subject){.unit = unit, .setup = setup};
  g_autoptr(GError) error = NULL;
  if (!structdb_subject_init(&added->subject, &self->cover, chunks, &error))
    added->objection = g_strdup(error->message);
  g_ptr_array_add(self->trials, added);
  g_hash_table_insert(self->by_unit, (structdb_unit *)unit, added);
  return added;
}

void structdb_confirmer_add(structdb_confirmer *confirmer, const structdb_unit *unit,
                            const structdb_setup *setup, const GPtrArray *chunks) {
  if (!g_hash_table_contains(confirmer->by_unit, unit))
    add_trial(confirmer, unit, setup, chunks);
}

bool structdb_confirmer_add_unproven(structdb_confirmer *confirmer, const structdb_unit *unit,
                                     const structdb_setup *setup, const GPtrArray *chunks,
                                     GError **error) {
  trial *added = add_trial(confirmer, unit, setup, chunks);
  added->is_unproven = true;
  return !added->objection || structdb_fail(error, "%s", added->objection);
}

static char *join_lines(const GPtrArray *sentences) {
  GString *text = g_string_new(NULL);
  for (size_t i = 0; i < MIN(sentences->len, MAX_SENTENCES); i++)
    g_string_append_printf(text, "%s%s", i ? "\n" : "", (char *)sentences->pdata[i]);
  if (sentences->len > MAX_SENTENCES)
    g_string_append_printf(text, "\nand %u more", sentences->len - MAX_SENTENCES);
  return g_string_free(text, FALSE);
}

static void compare(structdb_confirmer *self, trial *done, GPtrArray *sentences) {
  const structdb_subject *subject = &done->subject;
  g_autoptr(GPtrArray) types = structdb_subject_types(subject);
  g_autoptr(structdb_matcher) matcher = structdb_matcher_create(types, "in the compiler's DWARF");
  g_autoptr(GError) error = NULL;
  if (!structdb_matcher_read(matcher, done->object, &error))
    structdb_words_add(sentences, error->message, NULL);
  g_autoptr(GHashTable) told = structdb_claims_new();
  for (size_t i = 0; i < types->len; i++) {
    const structdb_type *type = types->pdata[i];
    const GPtrArray *differences = structdb_matcher_differences(matcher, type);
    if (differences && structdb_claims_add(told, subject, type))
      structdb_words_extend(sentences, differences);
    if (!differences && structdb_matcher_has_matched(matcher, type))
      structdb_claims_add(self->cover.confirmed, subject, type);
  }
  if (done->is_unproven)
    structdb_witness_list_missing(matcher, subject->unit, subject->setup, sentences);
}

static void on_compiled(void *context, void *pointer, const char *failure, const char *output) {
  trial *done = pointer;
  /* A thorough compile may fail where the build does not. It then only confirms no more. */
  if (failure && done->was_compiled)
    return;
  g_autoptr(GPtrArray) sentences = structdb_words_new();
  if (failure)
    g_ptr_array_add(sentences, g_strconcat("its own compiler fails on it:\n",
                                           *output ? output : failure, NULL));
  else
    compare(context, done, sentences);
  g_unlink(done->object);
  done->was_compiled = true;
  done->objection = sentences->len ? g_strchomp(join_lines(sentences)) : NULL;
}

static bool is_local(const structdb_type *type) {
  return strstr(type->key, "()::") != NULL;
}

/* Whether it has a type that is neither confirmed nor `promised` by a unit before it. */
static bool is_needed(const structdb_confirmer *self, const trial *each, structdb_depth depth,
                      GHashTable *promised) {
  g_autoptr(GPtrArray) types = structdb_subject_types(&each->subject);
  bool needed = false;
  for (size_t i = 0; i < types->len; i++) {
    const structdb_type *type = types->pdata[i];
    bool could_help = depth == STRUCTDB_DEPTH_QUICK || is_local(type);
    if (could_help && !structdb_claims_have(self->cover.confirmed, &each->subject, type))
      needed |= structdb_claims_add(promised, &each->subject, type);
  }
  return needed;
}

static int run_at_depth(structdb_confirmer *self, bool unproven, structdb_depth depth,
                        const char *scratch) {
  g_autoptr(GHashTable) promised = structdb_claims_new();
  structdb_pool *pool = structdb_pool_create(self->limits, on_compiled, self);
  for (size_t i = 0; i < self->trials->len; i++) {
    trial *each = self->trials->pdata[i];
    if (each->is_unproven != unproven || each->objection)
      continue;
    bool must_compile = unproven && !each->was_compiled;
    if (!is_needed(self, each, depth, promised) && !must_compile)
      continue;
    g_free(each->object);
    each->object = g_strdup_printf("%s/%zu.o", scratch, i);
    const structdb_invocation *invocation = each->subject.unit->invocation;
    g_autoptr(GPtrArray) command =
        structdb_witness_command(each->subject.unit, each->subject.setup, depth, each->object);
    if (!structdb_pool_start(pool, command, invocation->folder, invocation->environment, each))
      break;
  }
  return structdb_pool_finish(pool);
}

static int compare_trials(const void *left, const void *right) {
  const trial *a = *(trial *const *)left;
  const trial *b = *(trial *const *)right;
  if (a->rarity != b->rarity)
    return a->rarity < b->rarity ? -1 : 1;
  if (a->subject.chunks->len != b->subject.chunks->len)
    return a->subject.chunks->len > b->subject.chunks->len ? -1 : 1;
  return strcmp(a->subject.unit->path, b->subject.unit->path);
}

int structdb_confirmer_run(structdb_confirmer *confirmer, bool unproven) {
  g_autoptr(GError) error = NULL;
  g_autofree char *scratch = g_dir_make_tmp("structdb-confirm-XXXXXX", &error);
  for (size_t i = 0; i < confirmer->trials->len; i++) {
    trial *each = confirmer->trials->pdata[i];
    each->rarity = structdb_subject_rarity(&confirmer->cover, &each->subject);
    if (!scratch && !each->objection)
      each->objection = g_strdup(error->message);
  }
  if (!scratch)
    return 0;
  g_ptr_array_sort(confirmer->trials, compare_trials);
  int signal = run_at_depth(confirmer, unproven, STRUCTDB_DEPTH_QUICK, scratch);
  if (!signal)
    signal = run_at_depth(confirmer, unproven, STRUCTDB_DEPTH_THOROUGH, scratch);
  structdb_folder_prune(scratch, 0);
  return signal;
}

const char *structdb_confirmer_objection(const structdb_confirmer *confirmer,
                                         const structdb_unit *unit) {
  return ((const trial *)g_hash_table_lookup(confirmer->by_unit, unit))->objection;
}

/* The set of the database's types that some unit has, and the compiler has not confirmed for it. */
static GHashTable *find_unconfirmed(const structdb_confirmer *self, const structdb_db *db,
                                    bool only_unproven) {
  GHashTable *open = g_hash_table_new(NULL, NULL);
  for (size_t i = 0; i < self->trials->len; i++) {
    const trial *each = self->trials->pdata[i];
    if (each->objection || (only_unproven && !each->is_unproven))
      continue;
    g_autoptr(GPtrArray) types = structdb_subject_types(&each->subject);
    for (size_t n = 0; n < types->len; n++) {
      const structdb_type *type = types->pdata[n];
      if (structdb_claims_have(self->cover.confirmed, &each->subject, type))
        continue;
      for (structdb_type *same = structdb_db_definitions(db, type->kind, type->key); same;
           same = same->rival)
        if (same->shape_hash == type->shape_hash)
          g_hash_table_add(open, same);
    }
  }
  return open;
}

void structdb_confirmer_mark_unproven(const structdb_confirmer *confirmer, structdb_db *db,
                                      GPtrArray *findings) {
  g_autoptr(GHashTable) open = find_unconfirmed(confirmer, db, true);
  for (size_t i = 0; i < db->types->len; i++) {
    structdb_type *type = structdb_db_type(db, i);
    if (type->uncertain || structdb_type_is_system(type) || !g_hash_table_contains(open, type))
      continue;
    type->uncertain =
        "Clang found errors in its unit, and the real compiler gave no DWARF to check it by";
    structdb_check_certainty(findings, type);
  }
}

static bool list_objections(const structdb_confirmer *self, GError **error) {
  g_autoptr(GPtrArray) objections = structdb_words_new();
  for (size_t i = 0; i < self->trials->len; i++) {
    const trial *each = self->trials->pdata[i];
    g_autofree char *shown = structdb_path_shown(each->subject.unit->path, NULL);
    if (each->objection && !each->is_unproven)
      g_ptr_array_add(objections, g_strdup_printf("in %s: %s", shown, each->objection));
  }
  g_ptr_array_sort(objections, structdb_text_compare);
  g_autofree char *text = join_lines(objections);
  return !objections->len ||
         structdb_fail(
             error, "the compiler does not confirm the layouts, so nothing was written:\n%s", text);
}

static int compare_depths(const void *left, const void *right) {
  return (int)(*(structdb_type *const *)left)->depth - (int)(*(structdb_type *const *)right)->depth;
}

static void lift_doubts(structdb_db *db, GHashTable *open, GPtrArray *findings) {
  g_autoptr(GHashTable) still_doubted = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GPtrArray) inner_first = g_ptr_array_copy(db->types, NULL, NULL);
  g_ptr_array_sort(inner_first, compare_depths);
  for (size_t i = 0; i < inner_first->len; i++) {
    structdb_type *type = inner_first->pdata[i];
    if (type->uncertain && !g_hash_table_contains(open, type) &&
        structdb_doubt_shows_in_dwarf(type->uncertain))
      type->uncertain = structdb_doubt_inherited(type);
    if (type->uncertain)
      g_hash_table_add(still_doubted, (char *)type->key);
  }
  for (unsigned i = findings->len; i-- > 0;) {
    const structdb_finding *finding = findings->pdata[i];
    if (finding->rule == STRUCTDB_RULE_UNCERTAIN_LAYOUT &&
        !g_hash_table_contains(still_doubted, finding->subject))
      g_ptr_array_remove_index_fast(findings, i);
  }
}

static char *describe_count(const structdb_confirmer *self, const structdb_db *db,
                            GHashTable *open) {
  unsigned compiled = 0;
  for (size_t i = 0; i < self->trials->len; i++)
    compiled += ((const trial *)self->trials->pdata[i])->was_compiled;
  unsigned all = 0;
  unsigned left = 0;
  g_autoptr(GString) names = g_string_new(NULL);
  for (size_t i = 0; i < db->types->len; i++) {
    const structdb_type *type = structdb_db_type(db, i);
    if (type->kind == STRUCTDB_TYPEDEF || type->incomplete)
      continue;
    all++;
    if (g_hash_table_contains(open, type) && ++left <= NAMES_SHOWN)
      g_string_append_printf(names, "%s%s", left > 1 ? ", " : "; it gave no DWARF for ", type->id);
  }
  if (left > NAMES_SHOWN)
    g_string_append_printf(names, " and %u more", left - NAMES_SHOWN);
  return g_strdup_printf(
      "structdb: the compiler confirmed %u of %u records and enums, from %u unit%s%s", all - left,
      all, compiled, structdb_text_plural(compiled), names->str);
}

bool structdb_confirmer_conclude(const structdb_confirmer *confirmer, structdb_db *db,
                                 GPtrArray *findings, GPtrArray *notes, GError **error) {
  if (!list_objections(confirmer, error))
    return false;
  g_autoptr(GHashTable) open = find_unconfirmed(confirmer, db, false);
  lift_doubts(db, open, findings);
  g_ptr_array_add(notes, describe_count(confirmer, db, open));
  return true;
}
