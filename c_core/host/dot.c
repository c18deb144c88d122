#include "host/dot.h"

#include "host/files.h"
#include "host/output.h"
#include "host/process.h"

#include <string.h>

void structdb_dot_quote(GString *dot, const char *text) {
  g_string_append_c(dot, '"');
  for (; *text; text++) {
    if (*text == '"' || *text == '\\')
      g_string_append_c(dot, '\\');
    if (*text == '\n')
      g_string_append(dot, "\\n");
    else if (*text == '&')
      g_string_append(dot, "&amp;"); /* Graphviz reads entities even in plain strings */
    else
      g_string_append_c(dot, *text);
  }
  g_string_append_c(dot, '"');
}

GString *structdb_dot_begin(const char *name) {
  GString *dot = g_string_new("digraph ");
  structdb_dot_quote(dot, name);
  return g_string_append(
      dot, " {\n  graph [rankdir=LR, nodesep=0.15, ranksep=0.6, fontname=Helvetica];\n"
           "  node [shape=box, style=\"rounded,filled\", fillcolor=\"#e8f0fb\", color=\"#5b7fb0\", "
           "fontname=Helvetica, fontsize=11, height=0.3];\n"
           "  edge [color=\"#66707c\", arrowsize=0.7, fontname=Helvetica, fontsize=9];\n");
}

static bool draw(const char *dot, const char *path, const char *format, GError **error) {
  g_autofree char *program = g_find_program_in_path("dot");
  if (!program)
    return structdb_fail(error, "drawing needs Graphviz: install the package graphviz, or ask for "
                                "DOT output, which works without it");
  g_autofree char *folder = g_dir_make_tmp("structdb-dot-XXXXXX", error);
  if (!folder)
    return false;
  g_autofree char *input = g_build_filename(folder, "in", NULL);
  g_autofree char *output = g_build_filename(folder, "out", NULL);
  g_autoptr(GPtrArray) command = structdb_words_new();
  structdb_words_add(command, program, "-T", format, "-o", output, input, NULL);
  g_autofree char *complaint = NULL;
  g_autofree char *picture = NULL;
  gsize size_bytes = 0;
  bool ok = g_file_set_contents_full(input, dot, -1, 0, 0600, error);
  if (ok && !structdb_process_run(command, NULL, NULL, &complaint, NULL))
    ok = structdb_fail(error, "Graphviz failed: %s", complaint ? g_strchomp(complaint) : program);
  ok = ok && g_file_get_contents(output, &picture, &size_bytes, error) &&
       structdb_output_write(path, picture, size_bytes, error);
  structdb_folder_prune(folder, 0);
  return ok;
}

bool structdb_dot_write(const char *dot, const char *path, const char *format, GError **error) {
  const char *extension = path ? strrchr(path, '.') : NULL;
  g_autofree char *kind = g_ascii_strdown(format ? format : extension ? extension + 1 : "dot", -1);
  if (!strcmp(kind, "dot") || !strcmp(kind, "gv"))
    return structdb_output_write(path, dot, strlen(dot), error);
  if (strcmp(kind, "svg") != 0 && strcmp(kind, "png") != 0)
    return structdb_fail(error, "cannot draw '%s'; the formats are dot, svg and png", kind);
  return draw(dot, path, kind, error);
}
