/* An expression of `peek`, over a memory that holds the input itself at address 0. */
#include "fuzz.h"
#include "library/xml/xml.h"
#include "tools/peek/expression.h"
#include "tools/peek/show.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
  static structdb_db *db;
  if (!db)
    db = structdb_xml_read_file(COMPAT_DIR "/v1/database.xml", NULL);
  g_autoptr(GArray) symbols = g_array_new(FALSE, FALSE, sizeof(structdb_symbol));
  g_autoptr(GArray) regions = structdb_regions_new();
  structdb_regions_add(regions, (structdb_region){0, size_bytes, g_bytes_new(data, size_bytes)},
                       NULL);
  structdb_program program = {
      .symbols = symbols, .read_only = regions, .initial = regions, .labels = symbols};
  g_autoptr(structdb_linkage) linkage = structdb_linkage_create(db, &program);
  structdb_look look = {
      .memory = &(structdb_memory){.program = &program}, .linkage = linkage, .types.db = db};
  structdb_types_init(&look.types);

  g_autofree char *text = g_strndup((const char *)data, size_bytes);
  g_autoptr(GError) error = NULL;
  structdb_object object;
  bool has_object = structdb_peek_evaluate(&look, text, &object, &error);
  if (has_object == (error != NULL))
    g_error("there must be either an object or an error");
  g_autoptr(GString) shown =
      has_object ? structdb_peek_show(&look, &object, 2, STRUCTDB_FORMAT_TEXT, &error) : NULL;
  if (!shown && !error)
    g_error("there must be a value or an error");
  structdb_types_deinit(&look.types);
  return 0;
}
