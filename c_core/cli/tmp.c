#include "cli/cli.h"
const structdb_command structdb_command_scan_build, structdb_command_callgraph;
