#include "host/database_file.h"

#include "host/output.h"
#include "library/xml/xml.h"

bool structdb_xml_write_file(const structdb_db *db, const char *path, GError **error) {
  structdb_output output;
  if (!structdb_output_open(&output, path, error))
    return false;
  structdb_xml_write(db, output.stream);
  return structdb_output_commit(&output, error);
}
