#include "host/text_file.h"

#include <string.h>

char *structdb_text_read(const char *path, size_t *size_bytes, GError **error) {
  char *text = NULL;
  gsize size = 0;
  if (!g_file_get_contents(path, &text, &size, error))
    return NULL;
  if (!strncmp(text, "\xef\xbb\xbf", 3)) {
    size -= 3;
    memmove(text, text + 3, size + 1);
  }
  if (size_bytes)
    *size_bytes = size;
  return text;
}
