#include "frontend/config/config.h"

#include "frontend/config/protocol_keys.h"
#include "frontend/toolchain/invocation.h"
#include "host/files.h"
#include "host/path.h"
#include "host/process.h"
#include "ready_made.h"

#include <string.h>

enum { MAX_FILE_BYTES = 16 << 20, MAX_FILES = 100 };

typedef struct reader {
  structdb_config *config;
  GHashTable *paths; /* of the files that are read or being read */
  GError **error;
} reader;

static void read_text(reader *self, const char *path, const char *bytes, size_t size_bytes);

static bool read_file(reader *self, const char *path) {
  g_autoptr(GByteArray) bytes = structdb_file_read(path, MAX_FILE_BYTES, self->error);
  if (!bytes)
    return false;
  g_autofree char *resolved = structdb_path_resolve(path, NULL);
  read_text(self, resolved, (const char *)bytes->data, bytes->len);
  return true;
}

static void use_ready_made(reader *self, structdb_setting name) {
  const char *names[G_N_ELEMENTS(structdb_ready_made)];
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    names[i] = structdb_ready_made[i].name;
  int index = structdb_setting_choose(name, "a ready-made file, nor a path", names,
                                      G_N_ELEMENTS(names), self->error);
  if (index < 0)
    return;
  g_autofree char *path = g_strdup_printf("<%s.yaml>", name.text);
  const char *text = (const char *)structdb_ready_made[index].text;
  read_text(self, path, text, strlen(text));
}

static void read_uses(reader *self, structdb_document *document, const yaml_node_t *node,
                      const char *path) {
  g_autoptr(GPtrArray) items = structdb_document_items(document, node);
  g_autofree char *folder = g_path_get_dirname(path);
  for (size_t i = 0; i < items->len && !*self->error; i++) {
    structdb_setting name = structdb_document_scalar(document, items->pdata[i]);
    g_autofree char *other = structdb_path_resolve(name.text, folder);
    if (!strpbrk(name.text, "./"))
      use_ready_made(self, name);
    else if (!read_file(self, other))
      structdb_setting_blame(name, self->error);
  }
}

static void read_declaration(reader *self, structdb_document *document, const yaml_node_t *node,
                             const char *path) {
  if (structdb_node_is_empty(node))
    return;
  structdb_setting setting = structdb_document_scalar(document, node);
  bool starts_below =
      node->type == YAML_SCALAR_NODE && node->data.scalar.style >= YAML_LITERAL_SCALAR_STYLE;
  structdb_declaration declaration = {setting.text, structdb_arena_text(document->arena, path),
                                      setting.line + starts_below};
  g_array_append_val(self->config->declarations, declaration);
}

static void read_hints(reader *self, structdb_document *document, const yaml_node_t *node) {
  g_autoptr(GArray) fields = structdb_document_fields(document, node);
  for (size_t i = 0; i < fields->len; i++) {
    const structdb_field *field = &g_array_index(fields, structdb_field, i);
    if (field->value->type != YAML_SCALAR_NODE)
      structdb_setting_fail(field->key, self->error,
                            "write hints as in a comment, such as 'scale=0.1 unit=V'");
    structdb_setting_pair hint = {field->key, structdb_document_scalar(document, field->value)};
    g_array_append_val(self->config->hints, hint);
  }
}

static void read_lint(reader *self, structdb_document *document, const yaml_node_t *node) {
  g_autoptr(GArray) fields = structdb_document_fields(document, node);
  for (size_t i = 0; i < fields->len; i++) {
    const structdb_field *field = &g_array_index(fields, structdb_field, i);
    structdb_setting_choose(field->key, "a key of 'lint'", (const char *const[]){"ignore-paths"}, 1,
                            self->error);
    g_autoptr(GPtrArray) items = structdb_document_items(document, field->value);
    for (size_t n = 0; n < items->len; n++)
      g_ptr_array_add(self->config->ignored_paths,
                      (char *)structdb_document_scalar(document, items->pdata[n]).text);
  }
}

/* One text is split as a shell would split it. A list has one word in each item. */
static void read_compiler(reader *self, structdb_document *document, const yaml_node_t *node,
                          const char *path) {
  if (structdb_node_is_empty(node))
    return;
  g_autoptr(GPtrArray) words = structdb_words_new();
  g_autoptr(GPtrArray) items = structdb_document_items(document, node);
  for (size_t i = 0; i < items->len && !*self->error; i++) {
    structdb_setting item = structdb_document_scalar(document, items->pdata[i]);
    g_auto(GStrv) parsed = NULL;
    if (node->type != YAML_SCALAR_NODE)
      structdb_words_add(words, item.text, NULL);
    else if (*self->error || g_shell_parse_argv(item.text, NULL, &parsed, self->error))
      structdb_words_add_vector(words, parsed);
    else
      structdb_setting_blame(item, self->error);
  }
  if (*self->error || !words->len)
    return;
  g_autofree char *folder = g_path_get_dirname(path);
  structdb_command_anchor(words, folder);
  g_clear_pointer(&self->config->compiler, g_ptr_array_unref);
  self->config->compiler = g_steal_pointer(&words);
}

/* The files that it uses come first, wherever the key stands, so that its own words win. */
static void read_sections(reader *self, structdb_document *document, const char *path) {
  enum { USE, COMPILER, DECLARE, HINTS, PROTOCOLS, LINT, SECTION_COUNT };
  static const char *const names[SECTION_COUNT] = {"use",   "compiler",  "declare",
                                                   "hints", "protocols", "lint"};
  const yaml_node_t *sections[SECTION_COUNT] = {0};
  g_autoptr(GArray) fields =
      structdb_document_fields(document, yaml_document_get_root_node(&document->yaml));
  for (size_t i = 0; i < fields->len; i++) {
    const structdb_field *field = &g_array_index(fields, structdb_field, i);
    int index = structdb_setting_choose(field->key, "a key of this file", names, SECTION_COUNT,
                                        self->error);
    if (index >= 0)
      sections[index] = field->value;
  }
  read_uses(self, document, sections[USE], path);
  read_compiler(self, document, sections[COMPILER], path);
  read_declaration(self, document, sections[DECLARE], path);
  read_hints(self, document, sections[HINTS]);
  structdb_config_read_protocols(self->config, document, sections[PROTOCOLS]);
  read_lint(self, document, sections[LINT]);
}

static void read_text(reader *self, const char *path, const char *bytes, size_t size_bytes) {
  if (!g_hash_table_add(self->paths, g_strdup(path)))
    return;
  if (g_hash_table_size(self->paths) > MAX_FILES) {
    structdb_error_set(self->error, "%s is beyond the limit of %d files that one may use", path,
                       MAX_FILES);
    return;
  }
  structdb_arena *arena = &self->config->arena;
  g_autofree char *shown = structdb_path_shown(path, NULL);
  structdb_document document = {
      .file = structdb_arena_text(arena, shown), .arena = arena, .error = self->error};
  if (!structdb_document_load(&document, bytes, size_bytes))
    return;
  read_sections(self, &document, path);
  yaml_document_delete(&document.yaml);
}

structdb_config *structdb_config_read(const char *path, GError **error) {
  g_autoptr(structdb_config) config = g_new(structdb_config, 1);
  *config =
      (structdb_config){.declarations = g_array_new(FALSE, FALSE, sizeof(structdb_declaration)),
                        .hints = g_array_new(FALSE, FALSE, sizeof(structdb_setting_pair)),
                        .protocols = g_ptr_array_new_with_free_func(structdb_protocol_entry_free),
                        .ignored_paths = g_ptr_array_new()};
  structdb_arena_init(&config->arena);
  g_autofree char *resolved = structdb_path_resolve(path, NULL);
  g_autofree char *folder = g_path_get_dirname(resolved);
  config->folder = structdb_arena_text(&config->arena, folder);
  g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  read_file(&(reader){config, paths, error}, path);
  g_ptr_array_add(config->ignored_paths, NULL);
  return *error ? NULL : g_steal_pointer(&config);
}

void structdb_config_free(structdb_config *config) {
  g_clear_pointer(&config->compiler, g_ptr_array_unref);
  g_array_unref(config->declarations);
  g_array_unref(config->hints);
  g_ptr_array_unref(config->protocols);
  g_ptr_array_unref(config->ignored_paths);
  structdb_arena_deinit(&config->arena);
  g_free(config);
}

char *structdb_config_source(const structdb_config *config, const char *root) {
  GString *source = g_string_new(NULL);
  for (size_t i = 0; i < config->declarations->len; i++) {
    const structdb_declaration *each =
        &g_array_index(config->declarations, structdb_declaration, i);
    g_autofree char *stored =
        *each->path == '<' ? g_strdup(each->path) : structdb_path_stored(each->path, root);
    g_autofree char *escaped = g_strescape(stored, NULL);
    if (g_regex_match_simple("\\bu?int\\d+_t\\b", each->text, G_REGEX_RAW, 0))
      g_string_append(source, "\n#include <stdint.h>");
    g_string_append_printf(source, "\n#line %u \"%s\"\n%s\n", each->line, escaped, each->text);
  }
  return g_string_free(source, FALSE);
}
