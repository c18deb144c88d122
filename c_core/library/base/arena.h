/* Zeroed memory and shared strings that are freed all at once. */
#ifndef STRUCTDB_LIBRARY_BASE_ARENA_H
#define STRUCTDB_LIBRARY_BASE_ARENA_H

#include <glib.h>

G_BEGIN_DECLS

typedef struct structdb_arena {
  GPtrArray *blocks;
  GStringChunk *strings;
  char *next;
  size_t left_bytes;
} structdb_arena;

void structdb_arena_init(structdb_arena *arena);
void structdb_arena_deinit(structdb_arena *arena);
void *structdb_arena_alloc(structdb_arena *arena, size_t count, size_t each_bytes);
void *structdb_arena_copy(structdb_arena *arena, const void *from, size_t count, size_t each_bytes);

/* Equal texts share one copy. NULL and "" give NULL. */
const char *structdb_arena_text(structdb_arena *arena, const char *text);

G_END_DECLS
#endif
