/* Pours a database into the page that views/page/ holds. */
#include "embedded.h"
#include "library/base/text.h"
#include "tools/views/views.h"

#include <string.h>

/* With no '<' in it, no text from the source can close the element that holds the data. */
static int put_data(const char *bytes, size_t size_bytes, void *stream) {
  for (size_t i = 0; i < size_bytes; i++) {
    if (bytes[i] == '<')
      fputs("\\u003c", stream);
    else
      fputc(bytes[i], stream);
  }
  return 0;
}

static void put_json(json_t *json, FILE *stream) {
  json_dump_callback(json, put_data, stream, JSON_COMPACT);
  json_decref(json);
}

static void write_data(const structdb_db *db, const char *title, FILE *stream) {
  g_autofree char *clean = structdb_text_clean(title, -1);
  json_t *missing = json_array();
  for (size_t i = 0; i < db->missing->len; i++)
    json_array_append_new(missing, json_string(db->missing->pdata[i]));
  fputs("{\"about\":", stream);
  put_json(json_pack("{ss ss ss* ss ss ss* so}", "title", clean, "fingerprint", db->fingerprint,
                     "messagesFingerprint", db->messages_fingerprint, "triple", db->target.triple,
                     "compiler", db->target.compiler, "note", db->target.note, "missing", missing),
           stream);
  json_t *protocols = json_array();
  for (size_t i = 0; i < db->protocols->len; i++)
    json_array_append_new(protocols, structdb_protocol_json(db, db->protocols->pdata[i]));
  fputs(",\"protocols\":", stream);
  put_json(protocols, stream);
  fputs(",\"types\":[", stream);
  for (size_t i = 0; i < db->types->len; i++) {
    fputs(i ? ",\n" : "\n", stream);
    put_json(structdb_type_json(db, structdb_db_type(db, i), true, false), stream);
  }
  fputs("]}", stream);
}

void structdb_report_write(const structdb_db *db, const char *title, FILE *stream) {
  g_auto(GStrv) parts = g_strsplit((const char *)structdb_embedded_html, "%%", -1);
  for (char **part = parts; *part; part++) {
    if (!strcmp(*part, "DATA"))
      write_data(db, title, stream);
    else if (!strcmp(*part, "STYLE"))
      fputs((const char *)structdb_embedded_css, stream);
    else
      fputs(!strcmp(*part, "SCRIPT") ? (const char *)structdb_embedded_js : *part, stream);
  }
}
