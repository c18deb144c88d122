/* Changes as text, as JSON, and as Markdown for a pull request. */
#include "host/json.h"
#include "tools/diff/diff.h"

#include <string.h>

enum { MAX_OTHER_HOLDERS = 8 };

static const char *const severities[] = {"breaking", "growth", "compatible"};

/* Every message is named. The other holders are cut short, because they can be hundreds. */
static char *describe_reach(const structdb_change *change) {
  GString *text = g_string_new(NULL);
  unsigned others = 0;
  for (size_t i = 0; i < change->reaches->len; i++) {
    const structdb_type *type = change->reaches->pdata[i];
    if (!type->hints->id.text && ++others > MAX_OTHER_HOLDERS)
      continue;
    g_string_append_printf(text, "%s%s", i ? ", " : "", type->id);
    if (type->hints->id.text)
      g_string_append_printf(text, " (message %s)", type->hints->id.text);
  }
  if (others > MAX_OTHER_HOLDERS)
    g_string_append_printf(text, " and %u more", others - MAX_OTHER_HOLDERS);
  return g_string_free(text, FALSE);
}

static char *describe_place(const structdb_change *change) {
  if (!change->file)
    return g_strdup("target");
  return change->line ? g_strdup_printf("%s:%u", change->file, change->line)
                      : g_strdup(change->file);
}

static char *summarise(const GPtrArray *changes) {
  unsigned counts[G_N_ELEMENTS(severities)] = {0};
  for (size_t i = 0; i < changes->len; i++)
    counts[((structdb_change *)changes->pdata[i])->severity]++;
  return changes->len ? g_strdup_printf("%u breaking, %u growth, %u compatible", counts[0],
                                        counts[1], counts[2])
                      : g_strdup("no change that affects decoding");
}

static void print_text(const GPtrArray *changes, FILE *stream) {
  for (size_t i = 0; i < changes->len; i++) {
    const structdb_change *change = changes->pdata[i];
    bool more_of_this_type =
        i + 1 < changes->len && ((structdb_change *)changes->pdata[i + 1])->cause == change->cause;
    g_autofree char *place = describe_place(change);
    g_autofree char *reach = describe_reach(change);
    fprintf(stream, "%s: %s: %s%s%s\n", place, severities[change->severity],
            change->type ? change->type : "", change->type ? ": " : "", change->text->str);
    if (*reach && !more_of_this_type)
      fprintf(stream, "  reaches %s\n", reach);
  }
  g_autofree char *summary = summarise(changes);
  fprintf(stream, "%s\n", summary);
}

static void print_json(const GPtrArray *changes, bool passes, FILE *stream) {
  json_t *list = json_array();
  for (size_t i = 0; i < changes->len; i++) {
    const structdb_change *change = changes->pdata[i];
    json_t *reaches = json_array();
    for (size_t r = 0; r < change->reaches->len; r++)
      json_array_append_new(reaches, json_string(((structdb_type *)change->reaches->pdata[r])->id));
    json_array_append_new(
        list, json_pack("{ss ss ss? ss? ss? si ss so}", "class", severities[change->severity],
                        "kind", structdb_change_names[change->kind], "type", change->type, "member",
                        change->member, "file", change->file, "line", change->line, "text",
                        change->text->str, "reaches", reaches));
  }
  g_autoptr(json_t) report = json_pack("{sb so}", "passes", passes, "changes", list);
  json_dumpf(report, stream, JSON_INDENT(2));
  fputc('\n', stream);
}

/* An underscore inside a word is plain text in Markdown, and names are full of them. */
static void print_cell(const char *text, FILE *stream) {
  for (const char *at = text; at && *at; at++) {
    bool in_word = at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
    bool inner = *at == '_' && in_word;
    if (strchr("<>&@#", *at))
      fprintf(stream, "&#%d;", *at);
    else
      fprintf(stream, "%s%c", !inner && strchr("\\`*_[]|~$!", *at) ? "\\" : "",
              *at == '\n' ? ' ' : *at);
  }
  fputs(" | ", stream);
}

static void print_markdown(const GPtrArray *changes, bool passes, FILE *stream) {
  g_autofree char *summary = summarise(changes);
  fprintf(stream, "### StructDB: the check %s\n\n%s.\n", passes ? "passes" : "fails", summary);
  if (changes->len)
    fputs("\n| Class | Type | Change | Where | Reaches |\n|---|---|---|---|---|\n", stream);
  for (size_t i = 0; i < changes->len; i++) {
    const structdb_change *change = changes->pdata[i];
    g_autofree char *place = describe_place(change);
    g_autofree char *reach = describe_reach(change);
    fprintf(stream, change->severity == STRUCTDB_COMPATIBLE ? "| %s | " : "| **%s** | ",
            severities[change->severity]);
    const char *cells[] = {change->type, change->text->str, place, reach};
    for (size_t c = 0; c < G_N_ELEMENTS(cells); c++)
      print_cell(cells[c], stream);
    fputc('\n', stream);
  }
}

void structdb_diff_print(const GPtrArray *changes, bool passes, structdb_diff_format format,
                         FILE *stream) {
  if (format == STRUCTDB_DIFF_JSON)
    print_json(changes, passes, stream);
  else if (format == STRUCTDB_DIFF_MARKDOWN)
    print_markdown(changes, passes, stream);
  else
    print_text(changes, stream);
}
