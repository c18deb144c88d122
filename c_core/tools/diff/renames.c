#include "tools/diff/renames.h"

#include <string.h>

char *structdb_plain_spelling(const char *name) {
  GString *plain = g_string_new(NULL);
  for (const char *at = name; *at; at++) {
    /* `ch1_2` is not `ch12`. */
    bool parts_digits = at > name && g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1]);
    if (*at != '_' || parts_digits)
      g_string_append_c(plain, g_ascii_tolower(*at));
  }
  return g_string_free(plain, FALSE);
}

char *structdb_plain_type_spelling(const char *name) {
  size_t length = strlen(name);
  bool has_suffix = length > 2 && name[length - 2] == '_' && strchr("tse", name[length - 1]);
  g_autofree char *stem = g_strndup(name, has_suffix ? length - 2 : length);
  return structdb_plain_spelling(stem);
}

bool structdb_type_is_renamed(const structdb_type *before, const structdb_type *after) {
  if (!before->name || !after->name)
    return false;
  g_autofree char *old = structdb_plain_type_spelling(before->name);
  g_autofree char *new = structdb_plain_type_spelling(after->name);
  g_autofree char *was = after->hints->was ? structdb_plain_type_spelling(after->hints->was) : NULL;
  return !strcmp(old, new) || !g_strcmp0(old, was);
}

static GArray *enumerator_names(const structdb_type *type) {
  GArray *names = g_array_new(FALSE, FALSE, sizeof(structdb_name));
  for (size_t i = 0; i < type->item_count; i++) {
    const structdb_item *item = &type->items[i];
    g_array_append_vals(names,
                        &(structdb_name){.text = item->name, .was = item->was, .owner = item}, 1);
  }
  return names;
}

static char *as_it_is(const structdb_name *name) {
  return g_strdup(name->text);
}

static char *respelt(const structdb_name *name) {
  return structdb_plain_spelling(name->text + name->stem_bytes);
}

typedef char *name_key(const structdb_name *name);

/* A key to the queue of the names that have it, and have no match yet. */
static GHashTable *index_names(const GArray *names, name_key *key_of) {
  GHashTable *index =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
  for (size_t i = 0; i < names->len; i++) {
    structdb_name *name = structdb_name_at(names, i);
    if (!name->text || name->match)
      continue;
    g_autofree char *key = key_of(name);
    GQueue *queue = g_hash_table_lookup(index, key);
    if (!queue)
      g_hash_table_insert(index, g_steal_pointer(&key), queue = g_queue_new());
    g_queue_push_tail(queue, name);
  }
  return index;
}

static void take_match(structdb_name *new, GQueue *candidates) {
  new->match = candidates ? g_queue_pop_head(candidates) : NULL;
  if (new->match)
    new->match->match = new;
}

static void pair_by(const GArray *old, const GArray *new, name_key *key_of) {
  g_autoptr(GHashTable) index = index_names(old, key_of);
  for (size_t i = 0; i < new->len; i++) {
    structdb_name *name = structdb_name_at(new, i);
    g_autofree char *key = name->text && !name->match ? key_of(name) : NULL;
    if (key)
      take_match(name, g_hash_table_lookup(index, key));
  }
}

static void pair_declared(const GArray *old, const GArray *new) {
  g_autoptr(GHashTable) namesakes = index_names(old, as_it_is);
  g_autoptr(GHashTable) unpaired = index_names(old, as_it_is);
  for (size_t i = 0; i < new->len; i++) {
    structdb_name *name = structdb_name_at(new, i);
    if (!name->text || !name->was || name->match)
      continue;
    GQueue *same = g_hash_table_lookup(namesakes, name->text);
    if (!same || g_strcmp0(((structdb_name *)g_queue_peek_head(same))->was, name->was) != 0)
      take_match(name, g_hash_table_lookup(unpaired, name->was));
  }
}

void structdb_names_pair(GArray *old, GArray *new, bool takes_respellings) {
  pair_declared(old, new);
  pair_by(old, new, as_it_is);
  if (takes_respellings)
    pair_by(old, new, respelt);
}

/* The length of the words that all the names start with, as `MODE_`. A last one may count the
 * others. */
static size_t stem_bytes(const structdb_type *type) {
  size_t count = type->item_count > 2 ? type->item_count - 1 : type->item_count;
  size_t stem = 0;
  for (size_t at = 0; count > 1 && type->items[0].name[at]; at++) {
    for (size_t i = 1; i < count; i++)
      if (type->items[i].name[at] != type->items[0].name[at])
        return stem;
    stem = type->items[0].name[at] == '_' ? at + 1 : stem;
  }
  return stem;
}

static void mark_stem(const structdb_type *type, GArray *names) {
  size_t stem = stem_bytes(type);
  for (size_t i = 0; i < names->len; i++)
    if (!strncmp(type->items[i].name, type->items[0].name, stem))
      structdb_name_at(names, i)->stem_bytes = stem;
}

/* As `MODE_` is in `enum motor_mode`. Another prefix, such as `NOT_`, may change the meaning. */
static bool has_own_name_as_stem(const structdb_type *type) {
  g_autofree char *stem =
      type->item_count ? g_strndup(type->items[0].name, stem_bytes(type)) : g_strdup("");
  g_autofree char *plain_stem = structdb_plain_spelling(stem);
  g_autofree char *name = structdb_plain_type_spelling(type->name ? type->name : "");
  return *plain_stem && strstr(name, plain_stem);
}

const structdb_item **structdb_enum_heirs(const structdb_type *before, const structdb_type *after) {
  g_autoptr(GArray) old = enumerator_names(before);
  g_autoptr(GArray) new = enumerator_names(after);
  structdb_names_pair(old, new, true);
  if (!stem_bytes(before) != !stem_bytes(after) &&
      has_own_name_as_stem(stem_bytes(before) ? before : after)) {
    mark_stem(before, old);
    mark_stem(after, new);
    pair_by(old, new, respelt);
  }
  const structdb_item **heirs = g_new0(const structdb_item *, old->len + 1);
  for (size_t i = 0; i < old->len; i++)
    if (structdb_name_at(old, i)->match)
      heirs[i] = structdb_name_at(old, i)->match->owner;
  return heirs;
}
