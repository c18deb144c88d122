#include "tools/monitor/reload.h"

#include "library/base/text.h"
#include "tools/diff/diff.h"

enum { LOOK_US = 100000, MOST_LINES = 50 };

static struct stat look(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 ? status : (struct stat){0};
}

static bool is_same(const struct stat *a, const struct stat *b) {
  return a->st_ino == b->st_ino && a->st_size == b->st_size &&
         a->st_mtim.tv_sec == b->st_mtim.tv_sec && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

void structdb_file_watch_init(structdb_file_watch *watch, const char *path) {
  *watch = (structdb_file_watch){look(path), look(path), 0};
}

/* A file that is missing is about to come back, as during a clean build. */
bool structdb_file_watch_fires(structdb_file_watch *watch, const char *path) {
  if (g_get_monotonic_time() - watch->looked_us < LOOK_US)
    return false;
  struct stat before = watch->latest;
  watch->latest = look(path);
  watch->looked_us = g_get_monotonic_time();
  if (!S_ISREG(watch->latest.st_mode) || !is_same(&before, &watch->latest) ||
      is_same(&watch->taken, &watch->latest))
    return false;
  watch->taken = watch->latest;
  return true;
}

static json_t *list_changes(const structdb_revision *old, const structdb_revision *new,
                            const char *subject) {
  json_t *lines = json_array();
  GPtrArray *roots[2] = {NULL, NULL};
  bool has_roots =
      structdb_diff_find_roots((structdb_db *[]){old->db, new->db}, !new->type,
                               new->type ? (char *[]){(char *)subject, NULL} : NULL, roots, NULL);
  g_autoptr(GPtrArray) changes = structdb_diff(old->db, new->db, has_roots ? roots[0] : NULL,
                                               has_roots ? roots[1] : NULL, !new->type);
  for (size_t i = 0; i < MIN(changes->len, MOST_LINES); i++) {
    const structdb_change *change = changes->pdata[i];
    g_autofree char *line = g_strdup_printf("%s: %s", change->type, change->text->str);
    g_autofree char *clean = structdb_text_clean(line, -1);
    json_array_append_new(lines, json_string(clean));
  }
  if (changes->len > MOST_LINES)
    json_array_append_new(lines, json_sprintf("and %u more", changes->len - MOST_LINES));
  for (size_t side = 0; side < G_N_ELEMENTS(roots); side++)
    g_clear_pointer(&roots[side], g_ptr_array_unref);
  return lines;
}

structdb_revision *structdb_reload(structdb_monitor_state *state) {
  g_autoptr(GError) error = NULL;
  structdb_revision *next = structdb_revision_load(state->options, &error);
  json_t *lines = next ? list_changes(state->revision, next, state->options->subject) : NULL;
  g_autofree char *text =
      !next ? g_strdup_printf("The new database cannot be used, so the old one stays: %s",
                              error->message)
            : g_strdup(json_array_size(lines)
                           ? "The database changed."
                           : "The database was replaced. Its messages are as they were.");
  g_mutex_lock(&state->lock);
  structdb_state_notice(state, next ? "note" : "error", text, lines);
  g_mutex_unlock(&state->lock);
  return next;
}
