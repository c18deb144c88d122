#include "tools/migrate/migrate.h"
#include "cli/subject.h"
#include "tools/diff/renames.h"

typedef struct request {
  char *base, *output, *offset, *count;
  char **renames;
  gboolean hex, raw, round, allows_uncertain;
} request;

/* A rename covers every element of an array, so "phase[].amps" is "phase.amps". */
static char *without_brackets(const char *path) {
  g_auto(GStrv) pieces = g_strsplit(path, "[]", -1);
  return g_strjoinv("", pieces);
}

static void read_renames(structdb_call *call, char *const *given, GHashTable *renames) {
  for (; given && *given; given++) {
    g_auto(GStrv) names = g_strsplit(*given, "=", 2);
    if (g_strv_length(names) != 2 || !*names[0])
      structdb_cli_misuse(call, "--rename takes OLD=NEW, not '%s'", *given);
    else if (strchr(*given, '[') && g_regex_match_simple("\\[[^]]", *given, G_REGEX_RAW, 0))
      structdb_cli_misuse(call, "--rename covers all of an array, so '%s' cannot have an index",
                          *given);
    else if (!g_hash_table_insert(renames, without_brackets(names[0]), without_brackets(names[1])))
      structdb_cli_misuse(call, "'%s' is renamed twice", names[0]);
  }
}

static bool find_type(structdb_call *call, const structdb_db *db, const char *path,
                      const char *name, const structdb_type **type) {
  if (!structdb_succeeded(structdb_db_find(db, name, type), &call->error))
    g_prefix_error(&call->error, "%s: ", path);
  return !call->error;
}

/* The type of `db` that is `known` under its later name, or else its earlier one; or NULL. */
static const structdb_type *find_renamed(const structdb_db *db, const structdb_type *known,
                                         bool is_later) {
  for (size_t i = 0; i < db->types->len; i++) {
    const structdb_type *each = structdb_db_type(db, i);
    if (each->kind == known->kind && !each->incomplete &&
        (is_later ? structdb_type_is_renamed(known, each) : structdb_type_is_renamed(each, known)))
      return each;
  }
  return NULL;
}

static bool find_types(structdb_call *call, structdb_migration *migration) {
  const char *name = call->operands[2];
  const structdb_type *old = NULL;
  const structdb_type *new = NULL;
  structdb_error *lacks_old = structdb_db_find(migration->old_db, name, &old);
  structdb_error *lacks_new = structdb_db_find(migration->new_db, name, &new);
  migration->old_type = !structdb_succeeded(lacks_old, NULL) && new
                            ? find_renamed(migration->old_db, new, false)
                            : old;
  migration->new_type = !structdb_succeeded(lacks_new, NULL) && old
                            ? find_renamed(migration->new_db, old, true)
                            : new;
  if (!migration->old_type)
    return find_type(call, migration->old_db, call->operands[0], name, &migration->old_type);
  /* A member may have the type's name, so the rename is the type's only if it gives a type. */
  const char *renamed = g_hash_table_lookup(migration->renames, name);
  if (renamed &&
      structdb_succeeded(structdb_db_find(migration->new_db, renamed, &migration->new_type), NULL))
    return g_hash_table_remove(migration->renames, name);
  return migration->new_type ||
         find_type(call, migration->new_db, call->operands[1], name, &migration->new_type);
}

static bool migrate(structdb_call *call, const request *asked, structdb_migration *migration) {
  structdb_writer writer;
  if (!find_types(call, migration) ||
      !structdb_succeeded(structdb_encoder_create(migration->new_db, migration->new_type,
                                                  migration->flags, &migration->encoder),
                          &call->error) ||
      !structdb_cli_set_base(call, migration->encoder, asked->base))
    return false;
  for (unsigned i = 0; i < call->operand_count; i++)
    if (i != 2 && !structdb_cli_protect(call, asked->output, call->operands[i]))
      return false;
  if (!structdb_writer_open(&writer, asked->output, asked->hex, &call->error))
    return false;
  structdb_migration whole = *migration;
  whole.writer = &writer;
  return structdb_writer_close(&writer, structdb_migrate(&whole, &call->error), &call->error);
}

static int run(structdb_call *call) {
  request asked = {0};
  const GOptionEntry entries[] = {
      STRUCTDB_LIST("rename", &asked.renames, "OLD=NEW",
                    "A member's path, an enumerator or TYPE has a new name; repeatable"),
      STRUCTDB_TEXT("base", 0, &asked.base, "FILE",
                    "A record in the new layout that supplies the new members"),
      STRUCTDB_FLAG("hex", &asked.hex, "Read and print hexadecimal text"),
      STRUCTDB_TEXT("offset", 0, &asked.offset, "BYTES", "Skip this much input first"),
      STRUCTDB_TEXT("count", 0, &asked.count, "N", "Stop after N records"),
      STRUCTDB_FLAG("raw", &asked.raw,
                    "Carry numbers as they are stored, whatever their scales and units"),
      STRUCTDB_FLAG("round", &asked.round, "Store the nearest value where the exact one cannot be"),
      STRUCTDB_ALLOW_UNCERTAIN(&asked.allows_uncertain),
      STRUCTDB_TEXT("output", 'o', &asked.output, "FILE",
                    "Where the records go (default: standard output)"),
      {0}};
  if (!structdb_cli_parse(call, entries, 3, 4))
    return STRUCTDB_EXIT_FAILED;
  g_autoptr(GHashTable) renames = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  structdb_migration migration = {
      .flags = (asked.raw ? STRUCTDB_ENCODE_RAW : 0U) | (asked.round ? STRUCTDB_ENCODE_ROUND : 0U) |
               (asked.allows_uncertain ? STRUCTDB_ENCODE_ALLOW_UNCERTAIN : 0U),
      .renames = renames,
      .path = call->operands[3],
      .hex = asked.hex,
      .offset_bytes = structdb_cli_number(call, "--offset", asked.offset, 0, UINT64_MAX),
      .count = structdb_cli_count(call, asked.count),
      .report = structdb_cli_report};
  read_renames(call, asked.renames, renames);
  g_autoptr(structdb_db) old_db = structdb_cli_open(call, call->operands[0]);
  g_autoptr(structdb_db) new_db = structdb_cli_open(call, call->operands[1]);
  migration.old_db = old_db;
  migration.new_db = new_db;
  bool ok = new_db && migrate(call, &asked, &migration);
  structdb_encoder_destroy(migration.encoder);
  return ok ? STRUCTDB_EXIT_OK : STRUCTDB_EXIT_FAILED;
}

const structdb_command structdb_command_migrate = {
    "migrate", "OLD NEW TYPE [FILE]", "Rewrite records from one layout into another",
    "structdb migrate v1.xml v2.xml settings old.bin --rename gain=pid.kp -o new.bin", run};
