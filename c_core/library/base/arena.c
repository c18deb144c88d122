#include "library/base/arena.h"

#include <string.h>

/* Blocks start small and grow, since a protocol has an arena for each of its messages. */
enum { FIRST_BLOCK_BYTES = 1024, DOUBLINGS = 6, ALIGN_BYTES = 8 };

void structdb_arena_init(structdb_arena *arena) {
  *arena = (structdb_arena){.blocks = g_ptr_array_new_with_free_func(g_free),
                            .strings = g_string_chunk_new(FIRST_BLOCK_BYTES)};
}

void structdb_arena_deinit(structdb_arena *arena) {
  g_ptr_array_unref(arena->blocks);
  g_string_chunk_free(arena->strings);
}

void *structdb_arena_alloc(structdb_arena *arena, size_t count, size_t each_bytes) {
  size_t bytes = (count * each_bytes + ALIGN_BYTES - 1) / ALIGN_BYTES * ALIGN_BYTES;
  if (bytes > arena->left_bytes || !arena->next) {
    arena->left_bytes = MAX(bytes, (size_t)FIRST_BLOCK_BYTES << MIN(arena->blocks->len, DOUBLINGS));
    arena->next = g_malloc0(arena->left_bytes);
    g_ptr_array_add(arena->blocks, arena->next);
  }
  void *memory = arena->next;
  arena->next += bytes;
  arena->left_bytes -= bytes;
  return memory;
}

void *structdb_arena_copy(structdb_arena *arena, const void *from, size_t count,
                          size_t each_bytes) {
  if (!count)
    return NULL;
  return memcpy(structdb_arena_alloc(arena, count, each_bytes), from, count * each_bytes);
}

const char *structdb_arena_text(structdb_arena *arena, const char *text) {
  return text && *text ? g_string_chunk_insert_const(arena->strings, text) : NULL;
}
