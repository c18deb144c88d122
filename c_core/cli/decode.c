#include "cli/cli.h"
#include "cli/subject.h"
#include "tools/decode/choose.h"
#include "tools/decode/stream.h"

#include "cli/progress.h"
#include "cli/source.h"
#include "tools/encode/lines.h"
#include <inttypes.h>
#include <sys/stat.h>

enum { MAX_TRAILER_BYTES = 1 << 26 };

typedef struct request {
  structdb_source_request source;
  char *format, *framing, *count, *trailer, *fingerprint, *fields, *id, *length, *sync, *split,
      *where, *send, *erased;
  char **maps, **only;
  gboolean raw, exact, allows_uncertain, padded, length_includes_header, time, header, pace;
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
  g_autoptr(structdb_db) db = chosen ? structdb_cli_open(call, chosen) : NULL;
  if (!db || structdb_has_fingerprint(db, wanted))
    return g_steal_pointer(&db);
  g_autofree char *own = structdb_fingerprints_text(db);
  structdb_error_set(&call->error, "%s has the fingerprint %s, not %s: it is for other firmware",
                     path, own, wanted);
  return NULL;
}

static bool describes_frames(const request *asked) {
  const void *const texts[] = {asked->id,   asked->length,  asked->sync,
                               asked->maps, asked->framing, asked->trailer};
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
    if (texts[i])
      return true;
  return asked->length_includes_header || asked->padded;
}

static void check_combination(structdb_call *call, const request *asked,
                              const structdb_stream_options *options) {
  bool is_mixed = asked->id || options->protocols;
  bool describes_header = asked->length || asked->length_includes_header;
  if (!is_mixed && (describes_header || asked->maps || asked->only))
    structdb_cli_misuse(call,
                        "a mixed stream needs --id, the header's member that names the payload");
  const structdb_printing_options *printing = &options->printing;
  bool needs_one_type = asked->fields || (printing->format == STRUCTDB_FORMAT_CSV && !asked->split);
  if (is_mixed && needs_one_type && (!printing->only[0] || printing->only[1]))
    structdb_cli_misuse(call, "in a mixed stream, --fields and CSV need --only to pick one "
                              "message; --split writes a CSV file for each");
  if (asked->split && printing->format == STRUCTDB_FORMAT_TEXT)
    structdb_cli_misuse(call, "--split writes csv or json");
  if (!is_mixed && asked->header)
    structdb_cli_misuse(call, "plain records have no header");
  if (asked->send && !options->protocols && describes_frames(asked))
    structdb_cli_misuse(call, "--send needs a protocol, or plain records");
}

static void read_printing(structdb_call *call, const request *asked,
                          structdb_printing_options *printing) {
  *printing = (structdb_printing_options){.fields = asked->fields,
                                          .format = structdb_cli_format(call, asked->format),
                                          .has_time = asked->time,
                                          .has_header = asked->header,
                                          .split = asked->split,
                                          .out = stdout};
  if (asked->split && !asked->format)
    printing->format = STRUCTDB_FORMAT_CSV;
  if (asked->exact && !asked->format)
    printing->format = STRUCTDB_FORMAT_JSON;
  if (asked->exact && printing->format != STRUCTDB_FORMAT_JSON)
    structdb_cli_misuse(call, "--exact prints JSON");
}

static bool read_options(structdb_call *call, const request *asked,
                         structdb_stream_options *options) {
  int framing = structdb_cli_choice(call, "--framing", asked->framing,
                                    (const char *const[]){"none", "cobs", "slip", "hdlc", NULL});
  *options = (structdb_stream_options){
      .parser = {.id = asked->id,
                 .length = asked->length,
                 .sync = asked->sync,
                 .maps = (const char *const *)asked->maps,
                 .framing = (structdb_framing)framing,
                 .length_includes_header = asked->length_includes_header,
                 .padded = asked->padded},
      .flags = (asked->raw ? STRUCTDB_DECODE_RAW : 0U) |
               (asked->exact ? STRUCTDB_DECODE_EXACT : 0U) |
               (asked->allows_uncertain ? STRUCTDB_DECODE_ALLOW_UNCERTAIN : 0U),
      .passes_erased = asked->erased,
      .where = asked->where,
      .paces = asked->pace,
      .count = structdb_cli_count(call, asked->count),
      .report = structdb_cli_report};
  read_printing(call, asked, &options->printing);
  options->parser.trailer_bytes =
      (size_t)structdb_cli_number(call, "--trailer", asked->trailer, 0, MAX_TRAILER_BYTES);
  options->erased = (uint8_t)structdb_cli_number(call, "--erased", asked->erased, 0, UINT8_MAX);
  return !call->error;
}

/* A protocol wins over a type of the same name, unless options describe the frames. */
static bool find_subject(structdb_call *call, const structdb_db *db, const request *asked,
                         structdb_stream_options *options) {
  const char *name = call->operands[1];

  if (structdb_cli_names_protocol(db, name) && !describes_frames(asked)) {
    options->protocols = name;
    return true;
  }
  if (structdb_succeeded(structdb_db_find(db, name, &options->parser.type), &call->error))
    return true;
  if (structdb_cli_names_protocol(db, name)) {
    g_clear_error(&call->error);
    structdb_cli_misuse(call,
                        "the protocol '%s' describes its own frames, so options such as --id and "
                        "--sync do not apply",
                        name);
  }
  structdb_cli_mention_protocols(call, db);
  return false;
}

static bool find_messages(structdb_call *call, const structdb_db *db, char *const *names,
                          GPtrArray *types) {
  for (; names && *names; names++) {
    const structdb_type *type = NULL;
    if (!structdb_succeeded(structdb_db_find(db, *names, &type), &call->error))
      return false;
    if (!g_ptr_array_find(types, type, NULL))
      g_ptr_array_add(types, (structdb_type *)type);
  }
  g_ptr_array_add(types, NULL);
  return true;
}

/* All is encoded before the link is opened, so that a bad line sends nothing. */
static bool encode_greeting(structdb_call *call, const structdb_db *db, const request *asked,
                            GPtrArray *frames) {
  structdb_encoder *encoder =
      structdb_cli_encoder(call, db, call->operands[1],
                           (asked->raw ? STRUCTDB_ENCODE_RAW : 0U) |
                               (asked->allows_uncertain ? STRUCTDB_ENCODE_ALLOW_UNCERTAIN : 0U));
  bool ok = encoder && structdb_cli_protect(call, asked->source.record, asked->send) &&
            structdb_encode_lines(encoder, asked->send, &(structdb_writer){.kept = frames},
                                  structdb_cli_report, &call->error);
  structdb_encoder_destroy(encoder);
  return ok;
}

static bool decode(structdb_call *call, const structdb_db *db, const request *asked,
                   structdb_stream_options options) {
  g_autoptr(GPtrArray) only = g_ptr_array_new();
  g_autoptr(GPtrArray) greeting = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  if (!find_subject(call, db, asked, &options) || !find_messages(call, db, asked->only, only))
    return false;
  const char *kept[] = {call->operands[0], call->operands[2] ? call->operands[2] : "/dev/stdin",
                        asked->send, NULL};
  options.printing.only = (const structdb_type *const *)only->pdata;
  options.printing.kept = kept;
  check_combination(call, asked, &options);
  if (call->error || (asked->send && !encode_greeting(call, db, asked, greeting)) ||
      !structdb_cli_source_options(call, &asked->source, call->operands[2], &options.source))
    return false;
  if (asked->send) {
    options.source.input.link.greeting = greeting;
    options.source.input.link.socket.role = STRUCTDB_UDP_EITHER;
  }
  static char buffer[1 << 16];
  setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
  /* What goes to a pipe may well come out on the same terminal. */
  struct stat status;
  bool writes_files =
      asked->split || (fstat(fileno(stdout), &status) == 0 && S_ISREG(status.st_mode));
  if (writes_files && structdb_progress_is_wanted())
    options.progress = structdb_progress_show;
  bool ok = structdb_stream_decode(db, &options, &call->error);
  structdb_progress_clear();
  return ok;
}

static int run(structdb_call *call) {
  request asked = {0};
  structdb_cli_source_init(call, &asked.source);
  const GOptionEntry entries[] = {
      STRUCTDB_TEXT("format", 'f', &asked.format, "FORMAT", "text (the default), json or csv"),
      STRUCTDB_TEXT("count", 0, &asked.count, "N", "Stop after N records"),
      STRUCTDB_TEXT("fields", 0, &asked.fields, "PATHS",
                    "Print only these, as in speed,phase[2].amps"),
      STRUCTDB_LIST("only", &asked.only, "TYPE", "Print only this message; repeatable"),
      STRUCTDB_TEXT("where", 0, &asked.where, "EXPRESSION",
                    "Print only records for which this holds, as in 'rpm > 900'"),
      STRUCTDB_FLAG("time", &asked.time, "Print each record's time and channel"),
      STRUCTDB_FLAG("header", &asked.header,
                    "Print each frame's header, also with --only and --fields"),
      STRUCTDB_FLAG("pace", &asked.pace, "Replay a capture at its own speed"),
      STRUCTDB_TEXT("send", 0, &asked.send, "FILE",
                    "First encode these JSON lines onto the same link"),
      STRUCTDB_TEXT("erased", 0, &asked.erased, "BYTE", "Pass over records that hold nothing else"),
      STRUCTDB_FLAG("raw", &asked.raw, "Print numbers as they are stored, unscaled"),
      STRUCTDB_FLAG("exact", &asked.exact, "Print JSON that encode turns back into the same bytes"),
      STRUCTDB_ALLOW_UNCERTAIN(&asked.allows_uncertain),
      STRUCTDB_TEXT("split", 0, &asked.split, "DIR",
                    "Write a CSV or JSON file there for each message"),
      STRUCTDB_TEXT("fingerprint", 0, &asked.fingerprint, "HEX",
                    "Check DB against this, or pick it from a folder"),
      STRUCTDB_FLAG("padded", &asked.padded, "A flexible record takes sizeof plus its elements"),
      STRUCTDB_TEXT("framing", 0, &asked.framing, "KIND", "none (the default), cobs, slip or hdlc"),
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
      {0}};
  structdb_stream_options options;
  if (!structdb_cli_parse(call, entries, 2, 3) || !read_options(call, &asked, &options))
    return STRUCTDB_EXIT_FAILED;
  g_autoptr(structdb_db) db = open_database(call, call->operands[0], asked.fingerprint);
  bool ok = db && decode(call, db, &asked, options);
  return ok ? STRUCTDB_EXIT_OK : STRUCTDB_EXIT_FAILED;
}

const structdb_command structdb_command_decode = {
    "decode", "DB TYPE_OR_PROTOCOL [SOURCE]", "Turn device bytes into values",
    "structdb decode firmware.xml motor_status capture.bin --format json\n"
    "  structdb decode firmware.xml link /dev/ttyUSB0 --baud 115200\n"
    "  structdb decode firmware.xml mavlink1,mavlink2 udp://0.0.0.0:14550 --split tables",
    run};
