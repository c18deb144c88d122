#include "library/model/triple.h"

#include <string.h>

char *structdb_triple_architecture(const char *triple) {
  static const char *const families[][2] = {
      {"arm64", "aarch64"}, {"arm", "arm"},   {"thumb", "arm"}, {"i386", "i386"},
      {"i486", "i386"},     {"i586", "i386"}, {"i686", "i386"}};
  for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
    if (g_str_has_prefix(triple, families[i][0]))
      return g_strdup(families[i][1]);
  return g_strndup(triple, strcspn(triple, "-"));
}
