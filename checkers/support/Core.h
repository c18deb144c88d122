// Ownership of what the C core returns.
#ifndef STRUCTDB_CHECKERS_SUPPORT_CORE_H
#define STRUCTDB_CHECKERS_SUPPORT_CORE_H

#include "frontend/config/questions.h"
#include "frontend/toolchain/profile.h"
#include "frontend/unit/batch.h"
#include "frontend/unit/manifest.h"
#include "library/model/model.h"

#include <memory>
#include <string>

namespace structdb {

struct Release {
  void operator()(structdb_profile *Profile) const { structdb_profile_free(Profile); }
  void operator()(structdb_manifest *Manifest) const { structdb_manifest_free(Manifest); }
  void operator()(structdb_batch *Batch) const { structdb_batch_free(Batch); }
  void operator()(structdb_db *Db) const { structdb_db_close(Db); }
  void operator()(structdb_config *Config) const { structdb_config_free(Config); }
  void operator()(structdb_questions *Questions) const { structdb_questions_free(Questions); }
  void operator()(GTree *Tree) const { g_tree_unref(Tree); }
  void operator()(GHashTable *Table) const { g_hash_table_unref(Table); }
  void operator()(GPtrArray *Array) const { g_ptr_array_unref(Array); }
  void operator()(GString *Text) const { g_string_free(Text, TRUE); }
};

template <typename T> using Owned = std::unique_ptr<T, Release>;

inline std::string adopt(char *Text) {
  std::string Copy = Text ? Text : "";
  g_free(Text);
  return Copy;
}

} // namespace structdb
#endif
