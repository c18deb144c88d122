#include "tools/scan/confirm.h"

#include "host/files.h"
#include "host/process.h"
#include "tools/scan/confirm_cache.h"
#include "tools/scan/debug_build.h"

#include <glib/gstdio.h>
#include <string.h>

enum { MAX_SENTENCES = 50 };

/* One unit, and what compiling it has shown so far. */
typedef struct trial {
  structdb_subject subject;
  unsigned rarity;
  bool is_unproven;
  bool was_checked;  /* a compile has succeeded, in this scan or an earlier one */
  bool was_compiled; /* in this scan */
  unsigned tried;    /* a bit for each structdb_depth */
  char *object, *dependencies, *cache_path; /* of the compile that is running */
  char *mismatch;                           /* the compiler's errors, or the differences */
} trial;

struct structdb_confirmer {
  structdb_cache *cache;
  const char *root;
  structdb_cover cover;
  structdb_pool_limits limits;
  GPtrArray *trials;
  GHashTable *by_unit;
};

static void forget_paths(trial *each) {
  g_clear_pointer(&each->object, g_free);
  g_clear_pointer(&each->dependencies, g_free);
  g_clear_pointer(&each->cache_path, g_free);
}

static void free_trial(void *pointer) {
  trial *each = pointer;
  structdb_subject_deinit(&each->subject);
  forget_paths(each);
  g_free(each->mismatch);
  g_free(each);
}

structdb_confirmer *structdb_confirmer_create(structdb_cache *cache, const char *root,
                                              structdb_pool_limits limits) {
  structdb_confirmer *self = g_new(structdb_confirmer, 1);
  *self = (structdb_confirmer){.cache = cache,
                               .root = root,
                               .limits = limits,
                               .trials = g_ptr_array_new_with_free_func(free_trial),
                               .by_unit = g_hash_table_new(NULL, NULL)};
  structdb_cover_init(&self->cover, cache->folder);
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
  if (!structdb_subject_init(&added->subject, &self->cover, chunks, &error)) {
    added->mismatch = g_strdup(error->message);
    added->tried = G_MAXUINT;
  }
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
  return !added->mismatch || structdb_fail(error, "%s", added->mismatch);
}

static char *join_lines(const GPtrArray *sentences) {
  GString *text = g_string_new(NULL);
  for (size_t i = 0; i < MIN(sentences->len, MAX_SENTENCES); i++)
    g_string_append_printf(text, "%s%s", i ? "\n" : "", (char *)sentences->pdata[i]);
  if (sentences->len > MAX_SENTENCES)
    g_string_append_printf(text, "\nand %u more", sentences->len - MAX_SENTENCES);
  return g_string_free(text, FALSE);
}

static void accept(structdb_confirmer *self, trial *done, const GArray *confirmed) {
  for (size_t i = 0; i < confirmed->len; i++)
    structdb_claims_add(self->cover.confirmed, &done->subject,
                        g_array_index(confirmed, uint64_t, i));
  done->was_checked = true;
  g_clear_pointer(&done->mismatch, g_free);
}

static void compare(structdb_confirmer *self, trial *done) {
  const structdb_subject *subject = &done->subject;
  g_autoptr(GPtrArray) types = structdb_subject_types(subject, NULL);
  g_autoptr(structdb_matcher) matcher = structdb_matcher_create(types, "in the compiler's DWARF");
  g_autoptr(GPtrArray) sentences = structdb_words_new();
  g_autoptr(GError) error = NULL;
  if (!structdb_matcher_read(matcher, done->object, &error))
    structdb_words_add(sentences, error->message, NULL);
  g_autoptr(GArray) confirmed = g_array_new(FALSE, FALSE, sizeof(uint64_t));
  g_autoptr(GHashTable) seen = structdb_claims_new();
  for (size_t i = 0; i < types->len; i++) {
    const structdb_type *type = types->pdata[i];
    if (!structdb_claims_add(seen, subject, type->deep_hash))
      continue;
    const GPtrArray *differences = structdb_matcher_differences(matcher, type);
    if (differences) {
      structdb_words_extend(sentences, differences);
      structdb_claims_add(self->cover.refuted, subject, type->deep_hash);
    } else if (structdb_matcher_has_matched(matcher, type)) {
      g_array_append_val(confirmed, type->deep_hash);
    }
  }
  structdb_debug_build_list_missing(matcher, subject->unit, subject->setup, self->root, sentences);
  accept(self, done, confirmed);
  if (sentences->len)
    done->mismatch = join_lines(sentences);
  else
    structdb_confirm_cache_store(self->cache, done->cache_path, subject, done->dependencies,
                                 confirmed);
}

static void on_compiled(void *context, void *pointer, const char *failure, const char *output) {
  trial *done = pointer;
  done->was_compiled = true;
  if (!failure) {
    compare(context, done);
  } else if (!done->was_checked) {
    /* A thorough compile may fail where the build does not. It then only confirms no more. */
    g_free(done->mismatch);
    done->mismatch = g_strchomp(
        g_strconcat("its own compiler fails on it:\n", *output ? output : failure, NULL));
  }
  g_unlink(done->object);
  forget_paths(done);
}

static bool is_settled(const structdb_confirmer *self, const trial *each,
                       const structdb_type *type) {
  return structdb_claims_have(self->cover.confirmed, &each->subject, type->deep_hash) ||
         structdb_claims_have(self->cover.refuted, &each->subject, type->deep_hash);
}

/* One pass over the units, at one depth. */
typedef struct pass {
  structdb_depth depth;
  GHashTable *promised; /* claims that a unit earlier in the pass will check */
  GHashTable *visited;  /* see structdb_subject_types */
} pass;

static bool has_unpromised_type(const structdb_confirmer *self, const trial *each,
                                const pass *now) {
  g_autoptr(GPtrArray) types = structdb_subject_types(&each->subject, now->visited);
  bool has_one = false;
  for (size_t i = 0; i < types->len; i++) {
    const structdb_type *type = types->pdata[i];
    /* All that a thorough compile adds is the types inside functions. */
    bool could_help = now->depth != STRUCTDB_DEPTH_THOROUGH || strstr(type->key, "()::");
    if (could_help && !is_settled(self, each, type))
      has_one |= structdb_claims_add(now->promised, &each->subject, type->deep_hash);
  }
  return has_one;
}

static bool is_needed(const structdb_confirmer *self, const trial *each, const pass *now) {
  if (each->tried & 1U << now->depth)
    return false;
  /* If the quick compile failed, our own flags may be the cause, so the unit is tried again as the
   * build compiles it. */
  if (now->depth == STRUCTDB_DEPTH_AS_BUILT)
    return each->tried && !each->was_checked;
  if (each->mismatch)
    return false;
  return has_unpromised_type(self, each, now) || (each->is_unproven && !each->was_checked);
}

/* Takes the result from the cache, or starts the compiler. Returns false once a signal has come. */
static bool start(structdb_confirmer *self, structdb_pool *pool, trial *each, structdb_depth depth,
                  const char *output_stem) {
  const structdb_subject *subject = &each->subject;
  each->tried |= 1U << depth;
  g_autoptr(GPtrArray) command = structdb_debug_build_command(subject->unit, subject->setup, depth);
  g_autofree char *path = structdb_confirm_cache_path(self->cache, subject, command, self->root);
  g_autoptr(GArray) confirmed = structdb_confirm_cache_load(self->cache, path, subject);
  if (confirmed) {
    accept(self, each, confirmed);
    return true;
  }
  each->cache_path = g_steal_pointer(&path);
  each->object = g_strconcat(output_stem, ".o", NULL);
  each->dependencies = g_strconcat(output_stem, ".d", NULL);
  structdb_words_add(command, "-o", each->object, "-MD", "-MF", each->dependencies, NULL);
  const structdb_invocation *invocation = subject->unit->invocation;
  return structdb_pool_start(pool, command, invocation->folder, invocation->environment, each);
}

static int run_pass(structdb_confirmer *self, bool unproven, structdb_depth depth,
                    const char *scratch) {
  g_autoptr(GHashTable) promised = structdb_claims_new();
  g_autoptr(GHashTable) visited = structdb_claims_new();
  pass now = {depth, promised, visited};
  /* All are chosen before any result comes, so that the choice does not depend on timing. */
  g_autoptr(GPtrArray) chosen = g_ptr_array_new();
  for (size_t i = 0; i < self->trials->len; i++) {
    trial *each = self->trials->pdata[i];
    if (each->is_unproven == unproven && is_needed(self, each, &now))
      g_ptr_array_add(chosen, each);
  }
  structdb_pool *pool = structdb_pool_create(self->limits, on_compiled, self);
  for (size_t i = 0; i < chosen->len; i++) {
    g_autofree char *stem = g_strdup_printf("%s/%zu", scratch, i);
    if (!start(self, pool, chosen->pdata[i], depth, stem))
      break;
  }
  return structdb_pool_finish(pool);
}

static unsigned count_uncompilable(const structdb_confirmer *self) {
  unsigned count = 0;
  for (size_t i = 0; i < self->trials->len; i++) {
    const trial *each = self->trials->pdata[i];
    count += each->mismatch && !each->was_checked;
  }
  return count;
}

/* Where a unit does not compile, others must cover the types that it was chosen for. */
static int run_passes(structdb_confirmer *self, bool unproven, const char *scratch) {
  int signal = 0;
  unsigned count_before = 0;
  do {
    count_before = count_uncompilable(self);
    signal = run_pass(self, unproven, STRUCTDB_DEPTH_QUICK, scratch);
    if (!signal)
      signal = run_pass(self, unproven, STRUCTDB_DEPTH_AS_BUILT, scratch);
  } while (!signal && count_uncompilable(self) > count_before);
  return signal ? signal : run_pass(self, unproven, STRUCTDB_DEPTH_THOROUGH, scratch);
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
    if (!scratch && !each->mismatch)
      each->mismatch = g_strdup(error->message);
  }
  if (!scratch)
    return 0;
  g_ptr_array_sort(confirmer->trials, compare_trials);
  int signal = run_passes(confirmer, unproven, scratch);
  structdb_folder_prune(scratch, 0);
  return signal;
}

const char *structdb_confirmer_mismatch(const structdb_confirmer *confirmer,
                                        const structdb_unit *unit) {
  const trial *found = g_hash_table_lookup(confirmer->by_unit, unit);
  return found ? found->mismatch : NULL;
}

const char *structdb_confirmer_refusal(const structdb_confirmer *confirmer,
                                       const structdb_unit *unit) {
  const trial *found = g_hash_table_lookup(confirmer->by_unit, unit);
  return found && !found->is_unproven ? found->mismatch : NULL;
}

static bool has_types_of(const trial *each, structdb_type_choice choice) {
  /* An unproven unit with a mismatch has failed, and its types are not in the database. */
  if (each->is_unproven)
    return !each->mismatch && choice != STRUCTDB_TYPES_REFUSED;
  return choice == STRUCTDB_TYPES_UNCONFIRMED ||
         (choice == STRUCTDB_TYPES_REFUSED && each->mismatch);
}

static bool is_chosen(const structdb_confirmer *self, const trial *each, const structdb_type *type,
                      structdb_type_choice choice) {
  bool is_confirmed = structdb_claims_have(self->cover.confirmed, &each->subject, type->deep_hash);
  if (choice != STRUCTDB_TYPES_REFUSED)
    return !is_confirmed;
  return structdb_claims_have(self->cover.refuted, &each->subject, type->deep_hash) ||
         (!is_confirmed && !each->was_checked);
}

GHashTable *structdb_confirmer_find_types(const structdb_confirmer *confirmer,
                                          const structdb_db *db, structdb_type_choice choice) {
  GHashTable *found = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) visited = choice == STRUCTDB_TYPES_REFUSED ? NULL : structdb_claims_new();
  for (size_t i = 0; i < confirmer->trials->len; i++) {
    const trial *each = confirmer->trials->pdata[i];
    if (!has_types_of(each, choice))
      continue;
    g_autoptr(GPtrArray) types = structdb_subject_types(&each->subject, visited);
    for (size_t n = 0; n < types->len; n++) {
      const structdb_type *type = types->pdata[n];
      if (!is_chosen(confirmer, each, type, choice))
        continue;
      for (structdb_type *same = structdb_db_definitions(db, type->kind, type->key); same;
           same = same->rival)
        if (same->shape_hash == type->shape_hash)
          g_hash_table_add(found, same);
    }
  }
  return found;
}

void structdb_confirmer_count_units(const structdb_confirmer *confirmer, unsigned *checked,
                                    unsigned *cached) {
  *checked = *cached = 0;
  for (size_t i = 0; i < confirmer->trials->len; i++) {
    const trial *each = confirmer->trials->pdata[i];
    *checked += each->was_checked;
    *cached += each->was_checked && !each->was_compiled;
  }
}
