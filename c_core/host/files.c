#include "host/files.h"

#include <errno.h>
#include <fts.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static int by_name(const FTSENT **a, const FTSENT **b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool structdb_files_find(const char *path, bool (*wanted)(const char *name), GPtrArray *paths,
                         GError **error) {
  FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL, by_name);
  if (!walk)
    return structdb_fail(error, "cannot read '%s': %s", path, g_strerror(errno));
  bool ok = true;
  for (FTSENT *entry; ok && (entry = fts_read(walk));) {
    bool top = entry->fts_level == FTS_ROOTLEVEL;
    int kind = entry->fts_info;
    bool is_folder = kind == FTS_D || kind == FTS_DP || kind == FTS_DC;
    if (!top && entry->fts_name[0] == '.')
      fts_set(walk, entry, FTS_SKIP);
    else if (kind == FTS_NS || kind == FTS_DNR || kind == FTS_ERR)
      ok =
          structdb_fail(error, "cannot read %s: %s", entry->fts_path, g_strerror(entry->fts_errno));
    else if (!is_folder && (top || wanted(entry->fts_name)))
      g_ptr_array_add(paths, g_strdup(entry->fts_path));
  }
  fts_close(walk);
  return ok;
}

bool structdb_file_is_xml(const char *name) {
  return g_str_has_suffix(name, ".xml");
}

bool structdb_file_is_program(const char *path) {
  return g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) && !g_file_test(path, G_FILE_TEST_IS_DIR);
}

void structdb_folder_prune(const char *folder, int64_t seconds) {
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  time_t now = time(NULL);
  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GStatBuf status;
    if (!seconds || (g_lstat(path, &status) == 0 && now - status.st_mtime >= seconds))
      g_unlink(path);
  }
  g_rmdir(folder);
}

bool structdb_files_are_one(const char *a, const char *b) {
  GStatBuf first;
  GStatBuf second;
  if (!a || !b)
    return false;
  if (g_stat(a, &first) != 0 || g_stat(b, &second) != 0)
    return false;
  return S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

GByteArray *structdb_file_read(const char *path, size_t most_bytes, GError **error) {
  FILE *stream = fopen(path, "rbe");
  g_autoptr(GByteArray) bytes = g_byte_array_sized_new(1);
  uint8_t piece[BUFSIZ];
  while (stream && !feof(stream) && !ferror(stream) && bytes->len <= most_bytes)
    g_byte_array_append(bytes, piece, (unsigned)fread(piece, 1, sizeof piece, stream));
  bool is_whole = stream && !ferror(stream) && bytes->len <= most_bytes;
  if (bytes->len > most_bytes)
    structdb_error_set(error, "%s is beyond the limit of %zu bytes", path, most_bytes);
  else if (!is_whole)
    structdb_error_set(error, "cannot read %s: %s", path, g_strerror(errno));
  if (stream)
    fclose(stream);
  return is_whole ? g_steal_pointer(&bytes) : NULL;
}
