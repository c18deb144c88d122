#include "library/model/lookup.h"
#include "tools/diff/diff.h"

/* A type may be in either database alone: then it was added or removed. */
bool structdb_diff_find_roots(structdb_db *const dbs[2], bool messages, char **names,
                              GPtrArray *roots[2], GError **error) {
  for (int side = 0; side < 2; side++)
    roots[side] = structdb_db_messages(dbs[side], messages, NULL, NULL);
  for (; names && *names; names++) {
    g_autoptr(GError) unknown = NULL;
    bool found = false;
    for (int side = 0; side < 2; side++) {
      GPtrArray *types = structdb_db_messages(dbs[side], false, (char *[]){*names, NULL}, &unknown);
      found |= types != NULL;
      if (types)
        g_ptr_array_extend_and_steal(roots[side], types);
    }
    if (!found)
      return structdb_fail(error, "%s", unknown->message);
  }
  return roots[0]->len || roots[1]->len ||
         structdb_fail(error, "neither database has an id= hint or a protocol, so --messages would "
                              "compare nothing; use --type");
}
