/* The life of a profile, and its file. */
#include "frontend/toolchain/profile.h"
#include "host/process.h"
#include "host/store.h"

#define STORED_TYPE "(ayayayayaayaayaayaayaaya(ayu)ub)"
#define STORED_PARTS "(^ay^ay^ay^ay@aay@aay@aay@aay@aaya(ayu)ub)"

static int compare_names(const void *a, const void *b, G_GNUC_UNUSED void *context) {
  return strcmp(a, b);
}

structdb_profile *structdb_profile_create(void) {
  structdb_profile *profile = g_new0(structdb_profile, 1);
  profile->folders = structdb_words_new();
  profile->toolchain_folders = structdb_words_new();
  profile->program = structdb_words_new();
  profile->flags = structdb_words_new();
  profile->environment = structdb_words_new();
  profile->facts = g_tree_new_full(compare_names, NULL, g_free, NULL);
  return profile;
}

void structdb_profile_free(structdb_profile *profile) {
  g_free(profile->target);
  g_free(profile->macros);
  g_free(profile->visible_macros);
  g_free(profile->doubt);
  g_free(profile->path);
  g_ptr_array_unref(profile->program);
  g_ptr_array_unref(profile->environment);
  g_ptr_array_unref(profile->folders);
  g_ptr_array_unref(profile->toolchain_folders);
  g_ptr_array_unref(profile->flags);
  g_tree_unref(profile->facts);
  g_free(profile);
}

static gboolean store_fact(void *name, void *value, void *facts) {
  g_variant_builder_add(facts, "(^ayu)", name, GPOINTER_TO_UINT(value));
  return FALSE;
}

char *structdb_profile_write(const structdb_profile *profile, const char *folder, GError **error) {
  g_auto(GVariantBuilder) facts = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayu)"));
  g_tree_foreach(profile->facts, store_fact, &facts);
  GVariant *stored = g_variant_new(
      STORED_PARTS, profile->target, profile->macros, profile->visible_macros, profile->doubt,
      structdb_store_words(profile->folders), structdb_store_words(profile->toolchain_folders),
      structdb_store_words(profile->program), structdb_store_words(profile->flags),
      structdb_store_words(profile->environment), &facts, profile->dialect,
      profile->is_preprocessed);
  return structdb_store_add(stored, folder, "profile", error);
}

structdb_profile *structdb_profile_read(const char *path, GError **error) {
  g_autoptr(GVariant) stored = structdb_store_read(path, STORED_TYPE, error);
  if (!stored)
    return NULL;
  structdb_profile *profile = structdb_profile_create();
  g_autoptr(GVariant) folders = NULL;
  g_autoptr(GVariant) toolchain_folders = NULL;
  g_autoptr(GVariant) program = NULL;
  g_autoptr(GVariant) flags = NULL;
  g_autoptr(GVariant) environment = NULL;
  g_autoptr(GVariantIter) facts = NULL;
  guint32 dialect = 0;
  gboolean is_preprocessed = FALSE;
  g_variant_get(stored, STORED_PARTS, &profile->target, &profile->macros, &profile->visible_macros,
                &profile->doubt, &folders, &toolchain_folders, &program, &flags, &environment,
                &facts, &dialect, &is_preprocessed);
  profile->path = g_strdup(path);
  profile->dialect = dialect;
  profile->is_preprocessed = is_preprocessed;
  structdb_store_take_words(folders, profile->folders);
  structdb_store_take_words(toolchain_folders, profile->toolchain_folders);
  structdb_store_take_words(program, profile->program);
  structdb_store_take_words(flags, profile->flags);
  structdb_store_take_words(environment, profile->environment);
  char *name = NULL;
  guint32 value = 0;
  while (g_variant_iter_next(facts, "(^ayu)", &name, &value))
    g_tree_insert(profile->facts, name, GUINT_TO_POINTER(value));
  return profile;
}
