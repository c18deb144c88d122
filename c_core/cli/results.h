/* How commands hand over a database and its findings. */
#ifndef STRUCTDB_CLI_RESULTS_H
#define STRUCTDB_CLI_RESULTS_H

#include "cli/cli.h"

/* In compiler format. Paths are shown from the current folder if `root` is given. */
void structdb_cli_print_findings(const GPtrArray *findings, const char *root, FILE *stream);

/* "3 records, 1 enum, 2 typedefs". The caller frees it. */
char *structdb_cli_census(const structdb_db *db);

/* Writes a database with signals held back, so that Ctrl-C leaves no stray file. */
bool structdb_cli_write(structdb_call *call, const structdb_db *db, const char *path);

#endif
