/* Feeds libxml2's SAX events to the builder. No tree is built, and no DTD is ever read. */
#include "library/xml/elements.h"
#include "library/xml/xml.h"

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
    structdb_error_set_as(&self->builder.error, STRUCTDB_ERROR_MALFORMED, "more than %d attributes",
                          MAX_ATTRIBUTES);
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
  structdb_error_set_as(&self->builder.error, STRUCTDB_ERROR_MALFORMED,
                        "a database cannot have a DOCTYPE or entities");
  stop_on_error(self);
}

#if LIBXML_VERSION >= 21200
typedef const xmlError xml_problem;
#else
typedef xmlError xml_problem;
#endif

static void on_error(void *context, xml_problem *problem) {
  reader *self = context;
  if (problem->level < XML_ERR_ERROR || self->builder.error)
    return;
  const char *message = problem->message ? problem->message : "";
  structdb_error_set_as(&self->builder.error, STRUCTDB_ERROR_MALFORMED, "not well-formed XML: %.*s",
                        (int)strcspn(message, "\n"), message);
  self->error_line = (uint32_t)MAX(problem->line, 1);
}

static void parse(reader *self, xmlInputReadCallback read, void *source) {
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
  self->parser = xmlCreateIOParserCtxt(&handler, self, read, NULL, source, XML_CHAR_ENCODING_NONE);
  xmlCtxtUseOptions(self->parser, XML_PARSE_NOENT | XML_PARSE_NONET);
  if (xmlParseDocument(self->parser) != 0 || !self->builder.db->target.triple)
    structdb_error_set_as(&self->builder.error, STRUCTDB_ERROR_MALFORMED, "not well-formed XML");
  xmlFreeDoc(self->parser->myDoc);
  xmlFreeParserCtxt(self->parser);
  xmlSetStructuredErrorFunc(old_context, old_handler);
}

static structdb_db *read_database(xmlInputReadCallback read, void *source, const char *name,
                                  GError **error) {
  reader self = {0};
  structdb_builder *builder = &self.builder;
  structdb_builder_init(builder);
  parse(&self, read, source);
  if (!builder->error)
    structdb_drafts_link(builder->db, builder->drafts, builder->protocols, &self.error_line,
                         &builder->error);
  structdb_db *db = NULL;
  if (builder->error) {
    structdb_error_set_as(error, (structdb_code)builder->error->code, "%s:%u: %s", name,
                          MAX(self.error_line, 1), builder->error->message);
  } else {
    db = g_steal_pointer(&builder->db);
    structdb_db_seal(db);
  }
  structdb_builder_deinit(builder);
  return db;
}

typedef struct file_source {
  FILE *stream;
  int failure; /* an errno value, or 0 */
} file_source;

static int read_from_file(void *context, char *bytes, int size_bytes) {
  file_source *file = context;
  size_t count = fread(bytes, 1, (size_t)size_bytes, file->stream);
  if (ferror(file->stream) && !file->failure)
    file->failure = errno;
  return (int)count;
}

structdb_db *structdb_xml_read_file(const char *path, GError **error) {
  file_source file = {.stream = fopen(path, "rb")};
  g_autoptr(GError) malformed = NULL;
  g_autoptr(structdb_db) db = NULL;
  if (file.stream) {
    db = read_database(read_from_file, &file, path, &malformed);
    fclose(file.stream);
  } else {
    file.failure = errno;
  }
  /* A read that fails looks like a file cut short, so the real cause goes first. */
  if (file.failure) {
    structdb_error_set_as(error, STRUCTDB_ERROR_IO, "cannot read %s: %s", path,
                          g_strerror(file.failure));
    return NULL;
  }
  structdb_succeeded((structdb_error *)g_steal_pointer(&malformed), error);
  return g_steal_pointer(&db);
}

typedef struct memory_source {
  const char *next;
  size_t left_bytes;
} memory_source;

static int read_from_memory(void *context, char *bytes, int size_bytes) {
  memory_source *memory = context;
  size_t count = MIN(memory->left_bytes, (size_t)size_bytes);
  if (!count)
    return 0;
  memcpy(bytes, memory->next, count);
  memory->next += count;
  memory->left_bytes -= count;
  return (int)count;
}

structdb_db *structdb_xml_read_memory(const void *bytes, size_t size_bytes, GError **error) {
  memory_source memory = {bytes, size_bytes};
  return read_database(read_from_memory, &memory, "(memory)", error);
}
