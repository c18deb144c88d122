#include "library/base/fail.h"

void structdb_error_set_as(GError **error, structdb_code code, const char *format, ...) {
  if (!error || *error)
    return;
  va_list arguments;
  va_start(arguments, format);
  *error = g_error_new_valist(g_quark_from_static_string("structdb"), (int)code, format, arguments);
  va_end(arguments);
}

bool structdb_succeeded(structdb_error *result, GError **error) {
  if (!result)
    return true;
  structdb_error_set_as(error, structdb_error_code(result), "%s", structdb_error_message(result));
  structdb_error_free(result);
  return false;
}

structdb_code structdb_error_code(const structdb_error *error) {
  return error ? (structdb_code)((const GError *)error)->code : STRUCTDB_OK;
}

const char *structdb_error_message(const structdb_error *error) {
  return ((const GError *)error)->message;
}

void structdb_error_free(structdb_error *error) {
  if (error)
    g_error_free((GError *)error);
}
