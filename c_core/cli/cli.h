/* What the commands share. Data goes to standard output, and all else to standard error. */
#ifndef STRUCTDB_CLI_CLI_H
#define STRUCTDB_CLI_CLI_H

#include "library/base/fail.h"
#include "structdb/database.h"
#include "structdb/decode.h"

#include <stdio.h>

enum { STRUCTDB_EXIT_OK = 0, STRUCTDB_EXIT_FOUND = 1, STRUCTDB_EXIT_FAILED = 2 };

typedef struct structdb_command structdb_command;

/* One run of one command. It owns whatever the option parser stores. */
typedef struct structdb_call {
  const structdb_command *command;
  char **words;    /* before "--", after the command's name */
  char **rest;     /* after "--"; NULL if there is none */
  char **operands; /* once parsed; never NULL */
  unsigned operand_count;
  const GOptionEntry *shared_options; /* that other commands have too, until parsed; or NULL */
  bool takes_rest;
  GPtrArray *texts, *lists;
  GError *error;
} structdb_call;

struct structdb_command {
  const char *name;
  const char *operands;
  const char *summary;
  const char *example;
  int (*run)(structdb_call *call); /* returns the exit status; main prints call->error */
};

extern const structdb_command structdb_command_scan, structdb_command_scan_build,
    structdb_command_merge, structdb_command_lint, structdb_command_diff, structdb_command_verify,
    structdb_command_decode, structdb_command_encode, structdb_command_migrate,
    structdb_command_peek, structdb_command_poke, structdb_command_monitor, structdb_command_export,
    structdb_command_fingerprint, structdb_command_show, structdb_command_report,
    structdb_command_graph, structdb_command_callgraph, structdb_command_doctor,
    structdb_command_plugin_path;

/* Option tables. Every value is taken as a file name, so that no locale can refuse its bytes. */
#define STRUCTDB_TEXT(name, letter, target, value, help)                                           \
  { name, letter, 0, G_OPTION_ARG_FILENAME, target, help, value }
#define STRUCTDB_LIST(name, target, value, help)                                                   \
  { name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, target, help, value }
#define STRUCTDB_FLAG(name, target, help)                                                          \
  { name, 0, 0, G_OPTION_ARG_NONE, target, help, NULL }

#define STRUCTDB_ALLOW_UNCERTAIN(target)                                                           \
  STRUCTDB_FLAG("allow-uncertain", target, "Use a type even if its layout is uncertain")

/* Parses the options in `entries` and the call's shared ones, and checks the number of operands. */
bool structdb_cli_parse(structdb_call *call, const GOptionEntry *entries, unsigned least_operands,
                        unsigned most_operands);

/* Checks that number alone. */
bool structdb_cli_check_operands(structdb_call *call, unsigned least, unsigned most);

/* Sets a usage error, and returns the exit status for it. */
int structdb_cli_misuse(structdb_call *call, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* These read an option's value, which is NULL if the option is not given. They give 0 for that, and
 * for a misuse, which sets the call's error. */

/* The index of `value` among `choices`, which end with NULL. */
int structdb_cli_choice(structdb_call *call, const char *option, const char *value,
                        const char *const *choices);
structdb_format structdb_cli_format(structdb_call *call, const char *value);
uint64_t structdb_cli_number(structdb_call *call, const char *option, const char *value,
                             uint64_t least, uint64_t most);
double structdb_cli_seconds(structdb_call *call, const char *option, const char *value);

/* The value of --count, which has no limit if it is not given. */
uint64_t structdb_cli_count(structdb_call *call, const char *value);

/* Fails if `output` is the same file as `input`, which writing would destroy. */
bool structdb_cli_protect(structdb_call *call, const char *output, const char *input);

/* Reads a database, and warns if it is partial. It gives NULL if the call has an error already. */
structdb_db *structdb_cli_open(structdb_call *call, const char *path);

/* Prints a line on standard error. `severity` is "error", "warning", "note" or NULL. */
void structdb_cli_report(const char *severity, const char *message);

#endif
