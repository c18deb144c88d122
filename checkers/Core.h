// Ownership of what the C core returns.
#ifndef STRUCTDB_CHECKERS_CORE_H
#define STRUCTDB_CHECKERS_CORE_H

#include "base/json.h"
#include "model/model.h"

#include <memory>
#include <string>

namespace structdb {

struct Release {
  void operator()(json_t *Json) const { json_decref(Json); }
  void operator()(structdb_db *Db) const { structdb_db_close(Db); }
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
