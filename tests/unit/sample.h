/* The version 1 database, and the bytes that arm-none-eabi-gcc laid down for compat/v1/types.c. */
#ifndef STRUCTDB_TESTS_SAMPLE_H
#define STRUCTDB_TESTS_SAMPLE_H

#include "structdb/structdb.h"
#include "unit.h"

#include <glib.h>
#include <string.h>

typedef struct fixture {
  structdb_db *db;
  const structdb_type *type;
  structdb_decoder *decoder;
  char *bytes;
  gsize size_bytes;
} fixture;

static inline int set_up(void **state) {
  fixture *self = *state = g_new0(fixture, 1);
  return structdb_db_open(COMPAT_DIR "/v1/database.xml", &self->db) ||
         structdb_db_find(self->db, "sample_t", &self->type) ||
         structdb_decoder_create(self->db, self->type, NULL, &self->decoder) ||
         !g_file_get_contents(COMPAT_DIR "/v1/sample.bin", &self->bytes, &self->size_bytes, NULL);
}

static inline int tear_down(void **state) {
  fixture *self = *state;
  structdb_decoder_destroy(self->decoder);
  structdb_db_close(self->db);
  g_free(self->bytes);
  g_free(self);
  return 0;
}

static inline void expect_error(structdb_error *error, structdb_code code, const char *words) {
  assert_non_null(error);
  assert_non_null(strstr(structdb_error_message(error), words));
  assert_int_equal(structdb_error_code(error), code);
  structdb_error_free(error);
}

#endif
