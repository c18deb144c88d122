/* The options that say how to read a source. */
#ifndef STRUCTDB_CLI_SOURCE_H
#define STRUCTDB_CLI_SOURCE_H

#include "cli/cli.h"
#include "host/source/source.h"

typedef struct structdb_source_request {
  char *offset, *port, *interface, *baud, *parity, *flow, *stop_bits, *record, *timeout;
  gboolean hex, packets;
  GOptionEntry entries[12]; /* which store into the rest */
} structdb_source_request;

/* Makes them the call's shared options. */
void structdb_cli_source_init(structdb_call *call, structdb_source_request *request);

/* The deadline counts from now. */
bool structdb_cli_source_options(structdb_call *call, const structdb_source_request *request,
                                 const char *path, structdb_source_options *options);

#endif
