/* Types as annotated C. */
#include "library/base/text.h"
#include "library/model/hint_keys.h"
#include "tools/views/views.h"

#include <inttypes.h>
#include <string.h>

enum { CODE_COLUMNS = 40, MAX_LINES = 1 << 20 };

typedef struct printer {
  structdb_style style;
  FILE *stream;
  unsigned lines;
} printer;

static const char dim[] = "2";
static const char yellow[] = "33";
static const char green[] = "32";
static const char bold[] = "1";

static void paint(const printer *self, const char *colour, const char *text) {
  g_autofree char *clean = structdb_text_clean(text, -1);
  if (self->style.colour && colour)
    fprintf(self->stream, "\033[%sm%s\033[0m", colour, clean);
  else
    fputs(clean, self->stream);
}

static void print_line(printer *self, const char *offset, const char *size, unsigned depth,
                       const char *code, const char *colour, const char *comment) {
  g_autofree char *margin =
      *offset || *size ? g_strdup_printf("/* %8s %8s */  ", offset, size) : g_strnfill(25, ' ');
  g_autofree char *indented = g_strdup_printf("%*s%s", (int)depth * 4, "", code);
  paint(self, dim, margin);
  paint(self, colour, indented);
  if (comment && *comment) {
    g_autofree char *text = g_strconcat("// ", comment, NULL);
    fprintf(self->stream, "%*s", MAX(CODE_COLUMNS - (int)strlen(indented), 2), "");
    paint(self, green, text);
  }
  fputc('\n', self->stream);
  self->lines++;
}

static void print_span(printer *self, uint64_t offset_bits, uint64_t size_bits, bool in_bits,
                       unsigned depth, const char *code, const char *colour, const char *comment) {
  in_bits |= offset_bits % 8 || size_bits % 8;
  g_autofree char *offset =
      in_bits ? g_strdup_printf("%" PRIu64 ":%u", offset_bits / 8, (unsigned)(offset_bits % 8))
              : g_strdup_printf("%" PRIu64 "  ", offset_bits / 8);
  g_autofree char *size =
      in_bits ? g_strdup_printf("%" PRIu64 " bit%s", size_bits, structdb_text_plural(size_bits))
              : g_strdup_printf("%" PRIu64, size_bits / 8);
  print_line(self, offset, size, depth, code, colour, comment);
}

/* "uint8_t name[4]" for a member or typedef. The caller frees it. */
static char *declarator_of(const structdb_use *use, const char *name) {
  const char *type = use->written;
  if (!name)
    return g_strdup(type);
  const char *after_template = strrchr(type, '>') ? strrchr(type, '>') : type;
  const char *at = after_template + strcspn(after_template, "([");
  bool follows_space = at > type && at[-1] == ' ';
  if (at[0] == '(' && at[1] && strchr("*&^", at[1]))
    at += strcspn(at, ")[");
  else if (at[0] == '(' && !strchr(at, '[') && !follows_space)
    at += strlen(at); /* _Atomic(int) */
  else if (at[0] == '(' && strchr(at, '['))
    at = strchr(at, '[');
  bool spaced = at > type && strchr(" *&", at[-1]);
  return g_strdup_printf("%.*s%s%s%s", (int)(at - type), type, spaced ? "" : " ", name, at);
}

static char *annotation(const char *description, const structdb_hints *hints) {
  GString *text = g_string_new(description);
  for (const structdb_hint_key *key = structdb_hint_keys; key->name; key++) {
    const char *value = key->version ? structdb_hint_text(key, hints) : NULL;
    if (value && key->form == STRUCTDB_HINT_ENUM)
      value = hints->enumeration->name;
    if (value)
      g_string_append_printf(text, "%s[%s=%s]", text->len ? " " : "", key->name, value);
  }
  return g_string_free(text, FALSE);
}

static void print_members(printer *self, const structdb_type *record, uint64_t base_bits,
                          unsigned depth);

static void print_member(printer *self, const structdb_member *member, uint64_t base_bits,
                         unsigned depth) {
  static const char *const roles[STRUCTDB_ROLE_COUNT] = {NULL, "base class", "virtual base class",
                                                         "vtable pointer"};
  uint64_t offset_bits = base_bits + member->offset_bits;
  g_autofree char *comment =
      annotation(member->role ? roles[member->role] : member->description, member->hints);
  const structdb_type *held = structdb_use_element(member->use)->ref;
  bool is_record = held && structdb_type_is_record(held);
  bool opens = is_record && (self->style.expand || !held->name);
  g_autoptr(GString) code = g_string_new(NULL);
  if (opens) {
    g_string_printf(code, "%s {", held->name ? held->key : structdb_kind_names[held->kind]);
    print_span(self, offset_bits, member->use->size_bits, false, depth, code->str, NULL, comment);
    print_members(self, held, offset_bits, depth + 1);
    g_string_printf(code, "}%s%s", member->name ? " " : "", member->name ? member->name : "");
    for (const structdb_use *use = member->use; use->kind == STRUCTDB_USE_ARRAY; use = use->inner)
      g_string_append_printf(code, "[%.0" PRIu64 "]", use->count);
    print_line(self, "", "", depth, g_string_append_c(code, ';')->str, NULL, NULL);
    return;
  }
  g_autofree char *declarator = declarator_of(member->use, member->name);
  g_string_printf(code, member->is_bitfield ? "%s : %u;" : "%s;", declarator, member->width_bits);
  print_span(self, offset_bits, structdb_member_bits(member), member->is_bitfield, depth, code->str,
             NULL, comment);
}

static void print_members(printer *self, const structdb_type *record, uint64_t base_bits,
                          unsigned depth) {
  g_autoptr(GArray) holes = structdb_record_holes(record);
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  size_t next = 0;
  for (size_t i = 0; i <= record->member_count && self->lines < MAX_LINES; i++) {
    for (; next < holes->len; next++) {
      structdb_hole hole = g_array_index(holes, structdb_hole, next);
      if (i < record->member_count && hole.offset_bits >= record->members[i].offset_bits)
        break;
      bool tail = hole.offset_bits + hole.size_bits == record->size_bytes * 8;
      g_autofree char *amount = structdb_bits_text(hole.size_bits);
      g_autofree char *code =
          g_strdup_printf("/* %s: %s */", tail ? "tail padding" : "hole", amount);
      print_span(self, base_bits + hole.offset_bits, hole.size_bits, false, depth, code, yellow,
                 NULL);
    }
    if (i < record->member_count)
      print_member(self, &record->members[i], base_bits, depth);
    if (record->kind != STRUCTDB_UNION && i + 1 < record->member_count &&
        structdb_member_has_own_size(&record->members[i], known))
      print_line(self, "", "", depth, "/* when sent, the rest follows its last element */", yellow,
                 NULL);
  }
}

static void print_note(const printer *self, const char *colour, const char *label,
                       const char *text) {
  if (!text || !*text)
    return;
  g_autofree char *line = g_strconcat("// ", label, text, NULL);
  paint(self, colour, line);
  fputc('\n', self->stream);
}

static void print_record(printer *self, const structdb_type *type, const char *opening) {
  print_line(self, "offset  ", "size", 0, opening, bold, NULL);
  print_members(self, type, 0, 1);
  if (self->lines >= MAX_LINES)
    print_line(self, "", "", 1, "...", yellow, "cut short at the limit of 1048576 lines");
  uint64_t wasted_bits = structdb_record_wasted_bits(type);
  g_autofree char *wasted = structdb_bits_text(wasted_bits);
  g_autofree char *totals = g_strdup_printf(
      "size %" PRIu64 ", align %" PRIu64 ", padding %s%s%s", type->size_bytes, type->align_bytes,
      wasted_bits ? wasted : "none", type->packed ? ", packed" : "",
      type->reversed ? ", reversed byte order" : "");
  print_line(self, "", "", 0, "};", bold, totals);
}

static void print_enum(const printer *self, const structdb_type *type, const char *opening) {
  paint(self, bold, opening);
  for (size_t i = 0; i < type->item_count; i++) {
    g_autofree char *value = structdb_item_value_text(type, &type->items[i]);
    g_autofree char *code = g_strdup_printf("    %s = %s,", type->items[i].name, value);
    fputc('\n', self->stream);
    paint(self, NULL, code);
    if (!type->items[i].description)
      continue;
    fprintf(self->stream, "%*s", MAX(CODE_COLUMNS - (int)strlen(code), 2), "");
    paint(self, green, "// ");
    paint(self, green, type->items[i].description);
  }
  fprintf(self->stream, "\n};  // size %" PRIu64 ", %s\n", type->size_bytes,
          type->is_signed ? "signed" : "unsigned");
}

void structdb_show_type(const structdb_type *type, structdb_style style, FILE *stream) {
  printer self = {style, stream, 0};
  g_autofree char *comment = annotation(type->description, type->hints);
  g_autofree char *place =
      type->line ? g_strdup_printf("%s:%u", type->file, type->line) : g_strdup(type->file);
  print_note(&self, green, "", comment);
  print_note(&self, dim, "", place);
  print_note(&self, yellow, "uncertain: ", type->uncertain);
  const char *kind = structdb_kind_names[type->kind];
  bool has_keyword = g_str_has_prefix(type->id, kind) && type->id[strlen(kind)] == ' ';
  g_autofree char *opening = g_strconcat(has_keyword ? "" : kind, has_keyword ? "" : " ", type->id,
                                         type->incomplete ? ";" : " {", NULL);
  if (type->use) {
    g_autofree char *declarator = declarator_of(type->use, type->key);
    fputs("typedef ", stream);
    paint(&self, bold, declarator);
    g_autofree char *base =
        g_strdup_printf("%s, size %" PRIu64, type->use->base ? type->use->base : type->use->written,
                        type->use->size_bits / 8);
    fputs(";  ", stream);
    print_note(&self, dim, "", base);
  } else if (type->incomplete) {
    paint(&self, bold, opening);
    fputs("  // declared, but never defined\n", stream);
  } else if (type->kind == STRUCTDB_ENUM) {
    print_enum(&self, type, opening);
  } else {
    print_record(&self, type, opening);
  }
}

void structdb_show_list(const GPtrArray *types, structdb_style style, FILE *stream) {
  printer self = {style, stream, 0};
  int width = 4;
  for (size_t i = 0; i < types->len; i++)
    width = MAX(width, (int)MIN(strlen(((structdb_type *)types->pdata[i])->id), 48));
  g_autofree char *heading =
      g_strdup_printf("%-7s  %-*s %8s %8s  %s", "KIND", width, "ID", "SIZE", "WASTED", "WHERE");
  paint(&self, bold, heading);
  fputc('\n', stream);
  for (size_t i = 0; i < types->len; i++) {
    const structdb_type *type = types->pdata[i];
    uint64_t wasted_bits = structdb_type_is_record(type) ? structdb_record_wasted_bits(type) : 0;
    g_autofree char *wasted = g_strdup_printf(wasted_bits % 8 ? "%" PRIu64 ":%u" : "%.0" PRIu64,
                                              wasted_bits / 8, (unsigned)(wasted_bits % 8));
    g_autofree char *line =
        g_strdup_printf("%-7s  %-*s %8" PRIu64 " %8s  %s%s%.0u", structdb_kind_names[type->kind],
                        width, type->id, structdb_type_size_bytes(type), wasted,
                        type->file ? type->file : "", type->line ? ":" : "", type->line);
    paint(&self, NULL, line);
    fputc('\n', stream);
  }
}
