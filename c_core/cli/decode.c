#include "base/files.h"
#include "base/process.h"
#include "cli/cli.h"
#include "stream/stream.h"
#include "xml/xml.h"

#include <inttypes.h>
#include <unistd.h>

typedef struct request {
  structdb_stream_options stream;
  char *format, *framing, *offset, *count, *trailer, *baud, *fingerprint, *only;
  gboolean hex;
} request;

static structdb_db *pick_from_folder(structdb_call *call, const char *folder, const char *wanted) {
  g_autoptr(GPtrArray) paths = structdb_words_new();
  if (!structdb_files_find(folder, structdb_file_is_xml, paths, &call->error))
    return NULL;
  g_autoptr(GString) seen = g_string_new(NULL);
  for (size_t i = 0; i < paths->len; i++) {
    g_autoptr(GError) unreadable = NULL;
    g_autoptr(structdb_db) db = structdb_xml_read_file(paths->pdata[i], &unreadable);
    if (db && !strcmp(db->fingerprint, wanted))
      return structdb_cli_open(call, paths->pdata[i]);
    if (db)
      g_string_append_printf(seen, "\n  %s  %s", db->fingerprint, (char *)paths->pdata[i]);
    else
      g_string_append_printf(seen, "\n  %s", unreadable->message);
  }
  structdb_error_set(&call->error, "no database in %s has the fingerprint %s%s", folder, wanted,
                     seen->str);
  return NULL;
}

static structdb_db *open_database(structdb_call *call, const char *path, const char *fingerprint) {
  bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
  if (!fingerprint) {
    if (is_folder)
      structdb_cli_misuse(call, "%s is a folder; --fingerprint picks a database from it", path);
    return is_folder ? NULL : structdb_cli_open(call, path);
  }
  guint64 number = 0;
  const char *digits = fingerprint + (g_ascii_strncasecmp(fingerprint, "0x", 2) ? 0 : 2);
  if (!g_ascii_string_to_unsigned(digits, 16, 0, G_MAXUINT64, &number, NULL)) {
    structdb_cli_misuse(call, "a fingerprint is 16 hexadecimal digits, not '%s'", fingerprint);
    return NULL;
  }
  g_autofree char *wanted = g_strdup_printf("%016" PRIx64, (uint64_t)number);
  g_autoptr(structdb_db) db =
      is_folder ? pick_from_folder(call, path, wanted) : structdb_cli_open(call, path);
  if (!db || !strcmp(db->fingerprint, wanted))
    return g_steal_pointer(&db);
  structdb_error_set(&call->error, "%s has the fingerprint %s, not %s: it is for other firmware",
                     path, db->fingerprint, wanted);
  return NULL;
}

static void report(const char *problem) {
  fprintf(stderr, "structdb: error: %s\n", problem);
}

static void warn_if_uncertain(G_GNUC_UNUSED void *id, void *message, G_GNUC_UNUSED void *context) {
  const structdb_type *type = ((structdb_message *)message)->decoder->type;
  if (type->uncertain)
    fprintf(stderr, "structdb: warning: the layout of '%s' is uncertain: %s\n", type->id,
            type->uncertain);
}

static bool read_choices(structdb_call *call, request *asked) {
  structdb_stream_options *options = &asked->stream;
  int format = structdb_cli_choice(call, "--format", asked->format,
                                   (const char *const[]){"text", "json", "csv", NULL});
  int framing = structdb_cli_choice(call, "--framing", asked->framing,
                                    (const char *const[]){"none", "cobs", "slip", NULL});
  structdb_cli_number(call, "--count", asked->count, &options->count);
  structdb_cli_number(call, "--trailer", asked->trailer, &options->trailer_bytes);
  if (options->trailer_bytes > STRUCTDB_MAX_RECORD_BYTES)
    structdb_cli_misuse(call, "--trailer is beyond the limit of %d bytes",
                        STRUCTDB_MAX_RECORD_BYTES);
  if (!options->id &&
      (options->length || options->maps || asked->only || options->length_includes_header))
    structdb_cli_misuse(call,
                        "a mixed stream needs --id, the header's member that names the payload");
  if (options->id && !asked->only && (options->fields || format == STRUCTDB_FORMAT_CSV))
    structdb_cli_misuse(call,
                        "in a mixed stream, --fields and CSV need --only to pick one message");
  options->format = (structdb_format)MAX(format, 0);
  options->framing = (structdb_framing)MAX(framing, 0);
  return !call->error;
}

static int decode(structdb_call *call, const structdb_db *db, const request *asked) {
  uint64_t offset = 0;
  uint64_t baud = 0;
  structdb_stream stream = {0};
  structdb_input input = {0};
  bool ok = structdb_cli_number(call, "--offset", asked->offset, &offset) &&
            structdb_cli_number(call, "--baud", asked->baud, &baud) &&
            structdb_stream_init(&stream, db, &asked->stream, &call->error) &&
            structdb_input_open(&input, call->operands[2], asked->hex, baud, &call->error);
  if (ok && !structdb_input_skip(&input, offset) && !input.error)
    ok = structdb_fail(&call->error, "--offset is %" PRIu64 ", but %s has only %" PRIu64 " bytes",
                       offset, input.name, input.offset);
  if (ok) {
    warn_if_uncertain(NULL, &(structdb_message){.decoder = stream.decoder}, NULL);
    if (stream.messages)
      g_hash_table_foreach(stream.messages, warn_if_uncertain, NULL);
    static char buffer[1 << 16];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    ok = structdb_stream_run(&stream, &input);
  }
  structdb_input_close(&input);
  structdb_stream_deinit(&stream);
  return ok ? STRUCTDB_EXIT_OK : STRUCTDB_EXIT_FAILED;
}

static int run(structdb_call *call) {
  request asked = {.stream = {.count = UINT64_MAX, .out = stdout, .report = report}};
  structdb_stream_options *options = &asked.stream;
  const GOptionEntry entries[] = {
      STRUCTDB_TEXT("format", 'f', &asked.format, "FORMAT", "text (the default), json or csv"),
      STRUCTDB_FLAG("hex", &asked.hex,
                    "The input is hexadecimal text, or a dump by xxd or hexdump -C"),
      STRUCTDB_TEXT("offset", 0, &asked.offset, "BYTES", "Skip this much input first"),
      STRUCTDB_TEXT("count", 0, &asked.count, "N", "Stop after N records"),
      STRUCTDB_TEXT("fields", 0, &options->fields, "PATHS",
                    "Print only these, as in speed,phase[2].amps"),
      STRUCTDB_TEXT("baud", 0, &asked.baud, "RATE", "The speed of a serial device"),
      STRUCTDB_TEXT("fingerprint", 0, &asked.fingerprint, "HEX",
                    "Check DB against this, or pick it from a folder"),
      STRUCTDB_FLAG("padded", &options->padded, "A flexible record takes sizeof plus its elements"),
      STRUCTDB_TEXT("framing", 0, &asked.framing, "KIND", "none (the default), cobs or slip"),
      STRUCTDB_TEXT("sync", 0, &options->sync, "[MEMBER=]VALUE",
                    "What TYPE's first member, or MEMBER, always holds"),
      STRUCTDB_TEXT("trailer", 0, &asked.trailer, "BYTES",
                    "Pass over this much after each record, such as a CRC"),
      STRUCTDB_TEXT("id", 0, &options->id, "MEMBER",
                    "TYPE is a header, and this member names the payload"),
      STRUCTDB_TEXT("length", 0, &options->length, "MEMBER",
                    "The header's member that counts the payload's bytes"),
      STRUCTDB_FLAG("length-includes-header", &options->length_includes_header,
                    "That count includes the header"),
      STRUCTDB_LIST("map", &options->maps, "ID=TYPE",
                    "The payload for an id, in place of a hint; repeatable"),
      STRUCTDB_TEXT("only", 0, &asked.only, "TYPE", "Print only this message's payloads"),
      {0}};
  if (!structdb_cli_parse(call, entries, NULL, 2, 3) || !read_choices(call, &asked))
    return STRUCTDB_EXIT_FAILED;
  g_autoptr(structdb_db) db = open_database(call, call->operands[0], asked.fingerprint);
  if (!db || !(options->type = structdb_db_lookup(db, call->operands[1], &call->error)) ||
      (asked.only && !(options->only = structdb_db_lookup(db, asked.only, &call->error))))
    return STRUCTDB_EXIT_FAILED;
  return decode(call, db, &asked);
}

const structdb_command structdb_command_decode = {
    "decode", "DB TYPE [FILE]", "Turn device bytes into values",
    "structdb decode firmware.xml motor_status capture.bin --format json\n"
    "  structdb decode firmware.xml frame_header /dev/ttyUSB0 --baud 115200 \\\n"
    "      --id id --length length --sync 0xa55a",
    run};
