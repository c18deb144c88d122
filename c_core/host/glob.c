#include "host/glob.h"

#include <fnmatch.h>

bool structdb_text_matches(const char *pattern, const char *text) {
  return fnmatch(pattern, text, 0) == 0;
}
