/* The database as source for the real compiler to check. */
#include "host/path.h"
#include "host/source_names.h"
#include "library/base/text.h"
#include "tools/verify/verify.h"

#include <inttypes.h>
#include <string.h>

static const char opening[] =
    "/* Layout checks written by structdb. Compile this file with the firmware's own compiler and\n"
    " * flags, and the project's root as an include folder. Define STRUCTDB_NO_INCLUDES to append "
    "it\n"
    " * to a file that declares the types already. C cannot assert where a bit-field lies. */\n"
    "#include <stddef.h>\n"
    "#if defined(__cplusplus) && __cplusplus >= 201103L\n"
    "#define STRUCTDB_CHECK(n, test) static_assert(test, #test)\n"
    "#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L\n"
    "#define STRUCTDB_CHECK(n, test) _Static_assert(test, #test)\n"
    "#else\n"
    "#define STRUCTDB_CHECK(n, test) typedef char structdb_check_##n[(test) ? 1 : -1]\n"
    "#endif\n";

typedef struct emitter {
  GString *text;
  unsigned checks;
} emitter;

/* Names come from a file, so only what is plainly a name goes into source. */
static bool is_plain(const char *name) {
  return g_regex_match_simple("^((struct|union|enum) )?[\\w$]+(::[\\w$]+)*$", name, 0, 0);
}

static void emit_members(emitter *self, const char *type_name, const structdb_type *record,
                         const char *prefix, uint64_t base_bits) {
  for (size_t i = 0; i < record->member_count; i++) {
    const structdb_member *member = &record->members[i];
    if (member->role != STRUCTDB_ROLE_FIELD || member->is_bitfield)
      continue;
    if (member->name && !is_plain(member->name))
      continue;
    uint64_t offset_bits = base_bits + member->offset_bits;
    g_autofree char *path = g_strconcat(prefix, member->name, NULL);
    if (member->name)
      g_string_append_printf(self->text, "STRUCTDB_CHECK(%u, offsetof(%s, %s) == %" PRIu64 ");\n",
                             ++self->checks, type_name, path, offset_bits / 8);
    if (member->name && !structdb_use_is_open(member->use))
      g_string_append_printf(self->text,
                             "STRUCTDB_CHECK(%u, sizeof(((%s *)0)->%s) == %" PRIu64 ");\n",
                             ++self->checks, type_name, path, member->use->size_bits / 8);
    const structdb_type *inner = member->use->ref;
    g_autofree char *longer = g_strconcat(path, member->name ? "." : "", NULL);
    if (inner && inner->anonymous == STRUCTDB_ANONYMOUS_MEMBER && self->checks < 10000000)
      emit_members(self, type_name, inner, longer, offset_bits);
  }
}

static void emit_type(emitter *self, const structdb_type *type) {
  g_string_append_printf(self->text, "\nSTRUCTDB_CHECK(%u, sizeof(%s) == %" PRIu64 ");\n",
                         ++self->checks, type->key, type->size_bytes);
  emit_members(self, type->key, type, "", 0);
  for (size_t i = 0; i < type->item_count; i++) {
    const structdb_item *item = &type->items[i];
    if (is_plain(item->name))
      g_string_append_printf(
          self->text,
          "STRUCTDB_CHECK(%u, (unsigned long long)STRUCTDB_ITEM(%s, %s) == %" PRIu64 "ULL);\n",
          ++self->checks, type->name, item->name, item->value);
  }
}

static bool is_own(const structdb_type *type) {
  if (!structdb_type_has_layout(type))
    return false;
  return type->file && !structdb_type_is_system(type) &&
         type->anonymous != STRUCTDB_ANONYMOUS_MEMBER;
}

static bool can_name(const structdb_type *type) {
  if (!is_own(type) || !type->name)
    return false;
  return is_plain(type->key) && is_plain(type->name) && !strchr(type->file, '"');
}

/* Two source files may not compile together, so without a choice they count only if alone. */
static GPtrArray *choose_files(const structdb_db *db, char *const *patterns) {
  GPtrArray *files = g_ptr_array_new();
  g_autoptr(GPtrArray) sources = g_ptr_array_new();
  for (size_t i = 0; i < db->types->len; i++) {
    const structdb_type *type = structdb_db_type(db, i);
    if (!can_name(type))
      continue;
    g_autofree char *rooted = g_canonicalize_filename(type->file, "/");
    GPtrArray *list = patterns || structdb_file_is_header(type->file) ? files : sources;
    if ((!patterns || structdb_path_matches(rooted, patterns, "/")) &&
        !g_ptr_array_find(list, type->file, NULL))
      g_ptr_array_add(list, (char *)type->file);
  }
  g_ptr_array_sort(files, structdb_text_compare);
  if (sources->len == 1)
    g_ptr_array_insert(files, 0, sources->pdata[0]);
  return files;
}

char *structdb_verify_assertions(const structdb_db *db, char *const *files, unsigned *covered,
                                 unsigned *left_out) {
  emitter self = {g_string_new(opening), 0};
  g_string_append(
      self.text,
      "#if defined(__cplusplus) && __cplusplus >= 201103L\n"
      "#define STRUCTDB_ITEM(type, item) type::item\n#else\n"
      "#define STRUCTDB_ITEM(type, item) item\n#endif\n\n#ifndef STRUCTDB_NO_INCLUDES\n");
  g_autoptr(GPtrArray) chosen = choose_files(db, files);
  for (size_t i = 0; i < chosen->len; i++) {
    g_autofree char *clean = structdb_text_clean(chosen->pdata[i], -1);
    g_string_append_printf(self.text, "#include \"%s\"\n", clean);
  }
  g_string_append(self.text, "#endif\n");
  for (size_t i = 0; i < db->types->len; i++) {
    const structdb_type *type = structdb_db_type(db, i);
    bool is_unambiguous = files || type->id == type->key;
    bool wanted = can_name(type) && is_unambiguous && g_ptr_array_find(chosen, type->file, NULL);
    if (wanted)
      emit_type(&self, type);
    *covered += wanted;
    *left_out += !wanted && is_own(type);
  }
  return g_string_free(self.text, FALSE);
}
