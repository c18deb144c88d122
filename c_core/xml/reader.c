/* Feeds libxml2's SAX events to the builder. No tree is built, and no DTD is ever read. */
#include "xml/elements.h"
#include "xml/xml.h"

#include <errno.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <string.h>

enum { MAX_ATTRIBUTES = 32, SAX_ATTRIBUTE_FIELDS = 5 };

typedef struct reader {
  structdb_builder builder;
  xmlParserCtxt *parser;
  uint32_t error_line;
} reader;

static void stop_on_error(reader *self) {
  if (!self->builder.error || self->error_line)
    return;
  self->error_line = (uint32_t)xmlSAX2GetLineNumber(self->parser);
  xmlStopParser(self->parser);
}

static void on_start(void *context, const xmlChar *name, G_GNUC_UNUSED const xmlChar *prefix,
                     G_GNUC_UNUSED const xmlChar *uri, G_GNUC_UNUSED int namespace_count,
                     G_GNUC_UNUSED const xmlChar **namespaces, int count,
                     G_GNUC_UNUSED int defaulted, const xmlChar **fields) {
  reader *self = context;
  structdb_attribute attributes[MAX_ATTRIBUTES];
  if (count > MAX_ATTRIBUTES)
    structdb_error_set(&self->builder.error, "more than %d attributes", MAX_ATTRIBUTES);
  if (!self->builder.error) {
    for (int i = 0; i < count; i++, fields += SAX_ATTRIBUTE_FIELDS)
      attributes[i] = (structdb_attribute){(const char *)fields[0], (const char *)fields[3],
                                           (size_t)(fields[4] - fields[3])};
    structdb_element element = {(const char *)name, attributes, (size_t)count,
                                (uint32_t)xmlSAX2GetLineNumber(self->parser)};
    structdb_builder_open(&self->builder, &element);
  }
  stop_on_error(self);
}

static void on_end(void *context, G_GNUC_UNUSED const xmlChar *name,
                   G_GNUC_UNUSED const xmlChar *prefix, G_GNUC_UNUSED const xmlChar *uri) {
  reader *self = context;
  if (!self->builder.error)
    structdb_builder_close(&self->builder);
  stop_on_error(self);
}

static void on_doctype(void *context, G_GNUC_UNUSED const xmlChar *name,
                       G_GNUC_UNUSED const xmlChar *public_id,
                       G_GNUC_UNUSED const xmlChar *system_id) {
  reader *self = context;
  structdb_error_set(&self->builder.error, "a database cannot have a DOCTYPE or entities");
  stop_on_error(self);
}

static void on_error(void *context, xmlErrorPtr problem) {
  reader *self = context;
  if (problem->level < XML_ERR_ERROR || self->builder.error)
    return;
  const char *message = problem->message ? problem->message : "";
  structdb_error_set(&self->builder.error, "not well-formed XML: %.*s", (int)strcspn(message, "\n"),
                     message);
  self->error_line = (uint32_t)MAX(problem->line, 1);
}

static int read_bytes(void *stream, char *bytes, int size_bytes) {
  return (int)fread(bytes, 1, (size_t)size_bytes, stream);
}

static void parse(reader *self, FILE *stream) {
  xmlSAXHandler handler = {.initialized = XML_SAX2_MAGIC,
                           .startElementNs = on_start,
                           .endElementNs = on_end,
                           .internalSubset = on_doctype,
                           .serror = on_error};
  xmlInitParser();
  /* Encoding errors bypass the parser's handler and would be printed. These are per thread. */
  xmlStructuredErrorFunc old_handler = xmlStructuredError;
  void *old_context = xmlStructuredErrorContext;
  xmlSetStructuredErrorFunc(self, on_error);
  self->parser =
      xmlCreateIOParserCtxt(&handler, self, read_bytes, NULL, stream, XML_CHAR_ENCODING_NONE);
  xmlCtxtUseOptions(self->parser, XML_PARSE_NOENT | XML_PARSE_NONET);
  if (xmlParseDocument(self->parser) != 0 || !self->builder.db->target.triple)
    structdb_error_set(&self->builder.error, "not well-formed XML");
  xmlFreeDoc(self->parser->myDoc);
  xmlFreeParserCtxt(self->parser);
  xmlSetStructuredErrorFunc(old_context, old_handler);
}

static structdb_db *read_stream(FILE *stream, const char *name, GError **error) {
  if (!stream) {
    structdb_error_set(error, "cannot read %s: %s", name, g_strerror(errno));
    return NULL;
  }
  reader self = {0};
  structdb_builder *builder = &self.builder;
  structdb_builder_init(builder);
  parse(&self, stream);
  structdb_db *db = NULL;
  if (ferror(stream)) {
    structdb_error_set(error, "cannot read %s: %s", name, g_strerror(errno));
  } else if (builder->error || !structdb_drafts_link(builder->db, builder->drafts, &self.error_line,
                                                     &builder->error)) {
    structdb_error_set(error, "%s:%u: %s", name, MAX(self.error_line, 1), builder->error->message);
  } else {
    db = g_steal_pointer(&builder->db);
    structdb_db_seal(db);
  }
  structdb_builder_deinit(builder);
  fclose(stream);
  return db;
}

structdb_db *structdb_xml_read_file(const char *path, GError **error) {
  return read_stream(fopen(path, "rbe"), path, error);
}

structdb_db *structdb_xml_read_memory(const void *bytes, size_t size_bytes, GError **error) {
  return read_stream(fmemopen((void *)bytes, size_bytes, "rb"), "(memory)", error);
}
