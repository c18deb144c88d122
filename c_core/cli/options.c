/* Command lines, and the files that they name. */
#include "cli/cli.h"
#include "host/files.h"
#include "library/base/text.h"

#include "cli/progress.h"
#include <inttypes.h>
#include <string.h>

enum { MAX_SECONDS = INT_MAX / 1000 }; /* as milliseconds, it fits the int that poll takes */

int structdb_cli_misuse(structdb_call *call, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  structdb_error_set(&call->error, "%s; see 'structdb %s --help'", message, call->command->name);
  return STRUCTDB_EXIT_FAILED;
}

static void adopt_values(structdb_call *call, const GOptionEntry *entry) {
  for (; entry->long_name; entry++) {
    if (entry->arg == G_OPTION_ARG_FILENAME)
      g_ptr_array_add(call->texts, *(char **)entry->arg_data);
    else if (entry->arg == G_OPTION_ARG_FILENAME_ARRAY)
      g_ptr_array_add(call->lists, *(char ***)entry->arg_data);
  }
}

/* GLib wants a space in -j4, and two dashes in a long option; users of make and of clang-mapper
 * write neither. */
static char **normalise(const structdb_call *call, const GOptionEntry *entries) {
  GPtrArray *words = g_ptr_array_new();
  g_ptr_array_add(words, g_strdup("structdb"));
  for (char **word = call->words; *word; word++) {
    bool is_long = false;
    for (const GOptionEntry *entry = entries; **word == '-' && entry->long_name; entry++)
      is_long |= !strcmp(*word + 1, entry->long_name);
    if (g_str_has_prefix(*word, "-j") && g_ascii_isdigit((*word)[2]))
      g_ptr_array_add(words, g_strconcat("--jobs=", *word + 2, NULL));
    else
      g_ptr_array_add(words, g_strconcat(is_long ? "-" : "", *word, NULL));
  }
  g_ptr_array_add(words, NULL);
  return (char **)g_ptr_array_free(words, FALSE);
}

bool structdb_cli_parse(structdb_call *call, const GOptionEntry *entries, unsigned least_operands,
                        unsigned most_operands) {
  const GOptionEntry *shared =
      call->shared_options ? g_steal_pointer(&call->shared_options) : (const GOptionEntry[]){{0}};
  const structdb_command *command = call->command;
  g_autofree char *name = g_strconcat("structdb ", command->name, NULL);
  g_autofree char *example = g_strconcat("Example:\n  ", command->example, "\n", NULL);
  g_set_prgname(name);
  g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
  g_option_context_set_summary(context, command->summary);
  g_option_context_set_description(context, example);
  g_option_context_add_main_entries(context, entries, NULL);
  g_option_context_add_main_entries(context, shared, NULL);
  char **words = normalise(call, entries);
  g_autoptr(GError) error = NULL;
  bool ok = g_option_context_parse_strv(context, &words, &error);
  g_ptr_array_add(call->lists, words);
  adopt_values(call, entries);
  adopt_values(call, shared);
  call->operands = words + 1;
  call->operand_count = g_strv_length(call->operands);
  if (!ok)
    structdb_cli_misuse(call, "%s", error->message);
  if (call->rest && !call->takes_rest)
    structdb_cli_misuse(call, "this command takes nothing after '--'");
  return structdb_cli_check_operands(call, least_operands, most_operands);
}

bool structdb_cli_check_operands(structdb_call *call, unsigned least, unsigned most) {
  if (call->operand_count < least)
    structdb_cli_misuse(call, "expected %s", call->command->operands);
  else if (call->operand_count > most)
    structdb_cli_misuse(call, "did not expect '%s'", call->operands[most]);
  return !call->error;
}

int structdb_cli_choice(structdb_call *call, const char *option, const char *value,
                        const char *const *choices) {
  for (int i = 0; choices[i]; i++)
    if (!value || !strcmp(value, choices[i]))
      return i;
  g_autofree char *list = g_strjoinv(", ", (char **)choices);
  structdb_cli_misuse(call, "%s cannot be '%s'; it takes %s", option, value, list);
  return 0;
}

structdb_format structdb_cli_format(structdb_call *call, const char *value) {
  return (structdb_format)structdb_cli_choice(call, "--format", value,
                                              (const char *const[]){"text", "json", "csv", NULL});
}

uint64_t structdb_cli_number(structdb_call *call, const char *option, const char *value,
                             uint64_t least, uint64_t most) {
  uint64_t number = 0;
  if (value && (*value == '-' || !structdb_text_number(value, &number)))
    structdb_cli_misuse(call, "%s takes a number that is not negative, not '%s'", option, value);
  else if (value && (number < least || number > most))
    structdb_cli_misuse(call, "%s takes %" PRIu64 " to %" PRIu64 ", not '%s'", option, least, most,
                        value);
  return call->error ? 0 : number;
}

uint64_t structdb_cli_count(structdb_call *call, const char *value) {
  return value ? structdb_cli_number(call, "--count", value, 0, UINT64_MAX) : UINT64_MAX;
}

double structdb_cli_seconds(structdb_call *call, const char *option, const char *value) {
  char *end = NULL;
  double seconds = value ? g_ascii_strtod(value, &end) : 0;
  if (value && (*end || !(seconds >= 0.001 && seconds <= MAX_SECONDS)))
    structdb_cli_misuse(call, "%s takes 0.001 to %d seconds, not '%s'", option, MAX_SECONDS, value);
  return call->error ? 0 : seconds;
}

bool structdb_cli_protect(structdb_call *call, const char *output, const char *input) {
  if (!structdb_files_are_one(output, input))
    return true;
  return structdb_fail(&call->error, "%s is an input; writing to it would destroy it", output);
}

structdb_db *structdb_cli_open(structdb_call *call, const char *path) {
  structdb_db *db = NULL;
  if (call->error || !structdb_succeeded(structdb_db_open(path, &db), &call->error))
    return NULL;
  const char *missing = structdb_db_missing_unit_at(db, 0);
  if (missing)
    fprintf(stderr, "structdb: warning: %s is partial: it lacks types of %s%s\n", path, missing,
            structdb_db_missing_unit_at(db, 1) ? " and more" : "");
  return db;
}

void structdb_cli_report(const char *severity, const char *message) {
  structdb_progress_clear();
  fprintf(stderr, "structdb: %s%s%s\n", severity ? severity : "", severity ? ": " : "", message);
}
