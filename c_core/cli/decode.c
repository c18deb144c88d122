#include "cli/cli.h"
#include "tools/decode/choose.h"
#include "tools/decode/stream.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_TRAILER_BYTES = 1 << 26 };

typedef struct request {
  char *format, *framing, *offset, *count, *trailer, *baud, *fingerprint, *only, *fields;
  char *id, *length, *sync;
  char **maps;
  gboolean hex, padded, length_includes_header;
} request;

/* Sixteen lower-case digits, however the user wrote them. */
static char *parse_fingerprint(structdb_call *call, const char *text) {
  guint64 number = 0;
  const char *digits = text + (g_ascii_strncasecmp(text, "0x", 2) ? 0 : 2);
  if (g_ascii_string_to_unsigned(digits, 16, 0, G_MAXUINT64, &number, NULL))
    return g_strdup_printf("%016" PRIx64, (uint64_t)number);
  structdb_cli_misuse(call, "a fingerprint is 16 hexadecimal digits, not '%s'", text);
  return NULL;
}

static structdb_db *open_database(structdb_call *call, const char *path, const char *fingerprint) {
  bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
  if (!fingerprint && is_folder) {
    structdb_cli_misuse(call, "%s is a folder; --fingerprint picks a database from it", path);
    return NULL;
  }
  if (!fingerprint)
    return structdb_cli_open(call, path);
  g_autofree char *wanted = parse_fingerprint(call, fingerprint);
  if (!wanted)
    return NULL;
  g_autofree char *chosen =
      is_folder ? structdb_choose_database(path, wanted, &call->error) : g_strdup(path);
  structdb_db *db = chosen ? structdb_cli_open(call, chosen) : NULL;
  if (!db || !strcmp(structdb_db_fingerprint(db), wanted))
    return db;
  structdb_error_set(&call->error, "%s has the fingerprint %s, not %s: it is for other firmware",
                     path, structdb_db_fingerprint(db), wanted);
  structdb_db_close(db);
  return NULL;
}

static void report(const char *severity, const char *message) {
  fprintf(stderr, "structdb: %s: %s\n", severity, message);
}

static void check_combination(structdb_call *call, const request *asked, structdb_format format) {
  bool describes_header = asked->length || asked->length_includes_header;
  bool names_messages = asked->maps || asked->only;
  if (!asked->id && (describes_header || names_messages))
    structdb_cli_misuse(call,
                        "a mixed stream needs --id, the header's member that names the payload");
  bool needs_one_type = asked->fields || format == STRUCTDB_FORMAT_CSV;
  if (asked->id && !asked->only && needs_one_type)
    structdb_cli_misuse(call,
                        "in a mixed stream, --fields and CSV need --only to pick one message");
}

static bool read_options(structdb_call *call, const request *asked,
                         structdb_stream_options *options) {
  int format = structdb_cli_choice(call, "--format", asked->format,
                                   (const char *const[]){"text", "json", "csv", NULL});
  int framing = structdb_cli_choice(call, "--framing", asked->framing,
                                    (const char *const[]){"none", "cobs", "slip", NULL});
  *options =
      (structdb_stream_options){.parser = {.id = asked->id,
                                           .length = asked->length,
                                           .sync = asked->sync,
                                           .maps = (const char *const *)asked->maps,
                                           .framing = (structdb_framing)MAX(framing, 0),
                                           .length_includes_header = asked->length_includes_header,
                                           .padded = asked->padded},
                                .path = call->operands[2],
                                .hex = asked->hex,
                                .count = UINT64_MAX,
                                .fields = asked->fields,
                                .format = (structdb_format)MAX(format, 0),
                                .out = stdout,
                                .report = report};
  uint64_t trailer_bytes = 0;
  structdb_cli_number(call, "--count", asked->count, &options->count);
  structdb_cli_number(call, "--trailer", asked->trailer, &trailer_bytes);
  if (trailer_bytes > MAX_TRAILER_BYTES)
    structdb_cli_misuse(call, "--trailer is beyond the limit of %d bytes", MAX_TRAILER_BYTES);
  options->parser.trailer_bytes = (size_t)trailer_bytes;
  check_combination(call, asked, options->format);
  structdb_cli_number(call, "--offset", asked->offset, &options->offset_bytes);
  structdb_cli_number(call, "--baud", asked->baud, &options->baud);
  return !call->error;
}

static bool decode(structdb_call *call, const structdb_db *db, const char *only,
                   structdb_stream_options *options) {
  if (!structdb_succeeded(structdb_db_find(db, call->operands[1], &options->parser.type),
                          &call->error))
    return false;
  if (only && !structdb_succeeded(structdb_db_find(db, only, &options->only), &call->error))
    return false;
  static char buffer[1 << 16];
  setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
  return structdb_stream_decode(db, options, &call->error);
}

static int run(structdb_call *call) {
  request asked = {0};
  const GOptionEntry entries[] = {
      STRUCTDB_TEXT("format", 'f', &asked.format, "FORMAT", "text (the default), json or csv"),
      STRUCTDB_FLAG("hex", &asked.hex,
                    "The input is hexadecimal text, or a dump by xxd or hexdump -C"),
      STRUCTDB_TEXT("offset", 0, &asked.offset, "BYTES", "Skip this much input first"),
      STRUCTDB_TEXT("count", 0, &asked.count, "N", "Stop after N records"),
      STRUCTDB_TEXT("fields", 0, &asked.fields, "PATHS",
                    "Print only these, as in speed,phase[2].amps"),
      STRUCTDB_TEXT("baud", 0, &asked.baud, "RATE", "The speed of a serial device"),
      STRUCTDB_TEXT("fingerprint", 0, &asked.fingerprint, "HEX",
                    "Check DB against this, or pick it from a folder"),
      STRUCTDB_FLAG("padded", &asked.padded, "A flexible record takes sizeof plus its elements"),
      STRUCTDB_TEXT("framing", 0, &asked.framing, "KIND", "none (the default), cobs or slip"),
      STRUCTDB_TEXT("sync", 0, &asked.sync, "[MEMBER=]VALUE",
                    "What TYPE's first member, or MEMBER, always holds"),
      STRUCTDB_TEXT("trailer", 0, &asked.trailer, "BYTES",
                    "Pass over this much after each record, such as a CRC"),
      STRUCTDB_TEXT("id", 0, &asked.id, "MEMBER",
                    "TYPE is a header, and this member names the payload"),
      STRUCTDB_TEXT("length", 0, &asked.length, "MEMBER",
                    "The header's member that counts the payload's bytes"),
      STRUCTDB_FLAG("length-includes-header", &asked.length_includes_header,
                    "That count includes the header"),
      STRUCTDB_LIST("map", &asked.maps, "ID=TYPE",
                    "The payload for an id, in place of a hint; repeatable"),
      STRUCTDB_TEXT("only", 0, &asked.only, "TYPE", "Print only this message's payloads"),
      {0}};
  structdb_stream_options options;
  if (!structdb_cli_parse(call, entries, 2, 3) || !read_options(call, &asked, &options))
    return STRUCTDB_EXIT_FAILED;
  structdb_db *db = open_database(call, call->operands[0], asked.fingerprint);
  bool ok = db && decode(call, db, asked.only, &options);
  structdb_db_close(db);
  return ok ? STRUCTDB_EXIT_OK : STRUCTDB_EXIT_FAILED;
}

const structdb_command structdb_command_decode = {
    "decode", "DB TYPE [FILE]", "Turn device bytes into values",
    "structdb decode firmware.xml motor_status capture.bin --format json\n"
    "  structdb decode firmware.xml frame_header /dev/ttyUSB0 --baud 115200 \\\n"
    "      --id id --length length --sync 0xa55a",
    run};
