#include "tools/peek/show.h"

#include "library/print/quote.h"
#include "tools/peek/follow.h"

static bool takes_lines(const structdb_items *list) {
  for (size_t i = 0; i < list->count; i++)
    if (list->items[i].list ||
        (list->items[i].node && structdb_kind_is_container(list->items[i].node->kind)))
      return true;
  return false;
}

static void add_name(GString *text, const char *name, bool is_json) {
  g_autofree char *quoted = is_json ? structdb_json_quote(name) : NULL;
  g_string_append_printf(text, is_json ? "%s:" : "%s = ", is_json ? quoted : name);
}

static GString *show_list(structdb_look *look, const structdb_items *list, unsigned depth,
                          structdb_format format, GError **error) {
  bool is_json = format == STRUCTDB_FORMAT_JSON;
  bool has_lines = !is_json && takes_lines(list);
  g_autoptr(GString) text = g_string_new(list->names ? "{" : "[");
  for (size_t i = 0; i < list->count; i++) {
    g_autoptr(GError) problem = NULL;
    g_autoptr(GString) item = structdb_peek_show(look, &list->items[i], depth, format, &problem);
    bool is_final = problem && problem->code != STRUCTDB_ERROR_OTHER;
    if (problem && (!*error || is_final)) {
      g_clear_error(error);
      g_propagate_prefixed_error(error, g_steal_pointer(&problem), "item %zu: ", i);
    }
    if (is_final)
      return NULL;
    g_string_append(text, has_lines ? "\n  " : !i ? "" : is_json ? "," : ", ");
    if (list->names)
      add_name(text, list->names[i], is_json);
    if (item && has_lines)
      g_string_replace(item, "\n", "\n  ", 0);
    g_string_append(text, item ? item->str : is_json ? "null" : "(unreadable)");
  }
  g_string_append(g_string_append(text, has_lines ? "\n" : ""), list->names ? "}" : "]");
  return g_steal_pointer(&text);
}

GString *structdb_peek_show(structdb_look *look, const structdb_object *object, unsigned depth,
                            structdb_format format, GError **error) {
  return object->list ? show_list(look, object->list, depth, format, error)
                      : structdb_peek_show_single(look, object, depth, format, error);
}
