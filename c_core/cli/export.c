#include "cli/cli.h"
#include "host/output.h"
#include "structdb/decode.h"
#include "tools/export/wireshark.h"

#include <string.h>

static GArray *read_ports(structdb_call *call, const char *option, char *const *given) {
  GArray *ports = g_array_new(FALSE, FALSE, sizeof(uint64_t));
  for (; given && *given; given++) {
    uint64_t port = structdb_cli_number(call, option, *given, 1, UINT16_MAX);
    g_array_append_val(ports, port);
  }
  return ports;
}

static int run(structdb_call *call) {
  char **udp = NULL;
  char **tcp = NULL;
  char *output = NULL;
  gboolean allows_uncertain = FALSE;
  const GOptionEntry entries[] = {
      STRUCTDB_LIST("udp", &udp, "PORT", "Dissect this UDP port; repeatable"),
      STRUCTDB_LIST("tcp", &tcp, "PORT", "Dissect this TCP port; repeatable"),
      STRUCTDB_ALLOW_UNCERTAIN(&allows_uncertain),
      STRUCTDB_TEXT("output", 'o', &output, "FILE",
                    "Where the Lua goes (default: standard output)"),
      {0}};
  if (!structdb_cli_parse(call, entries, 3, 3))
    return STRUCTDB_EXIT_FAILED;
  structdb_cli_choice(call, "what to export", call->operands[0],
                      (const char *const[]){"wireshark", NULL});
  g_autoptr(GArray) udp_ports = read_ports(call, "--udp", udp);
  g_autoptr(GArray) tcp_ports = read_ports(call, "--tcp", tcp);
  if (!structdb_cli_protect(call, output, call->operands[1]))
    return STRUCTDB_EXIT_FAILED;
  g_autoptr(structdb_db) db = structdb_cli_open(call, call->operands[1]);
  structdb_dissector_options options = {call->operands[2], udp_ports, tcp_ports,
                                        allows_uncertain ? STRUCTDB_DECODE_ALLOW_UNCERTAIN : 0U};
  g_autofree char *lua = db ? structdb_wireshark_dissector(db, &options, &call->error) : NULL;
  return lua && structdb_output_write(output, lua, strlen(lua), &call->error)
             ? STRUCTDB_EXIT_OK
             : STRUCTDB_EXIT_FAILED;
}

const structdb_command structdb_command_export = {
    "export", "wireshark DB PROTOCOL[,PROTOCOL]", "Write a Wireshark dissector for a protocol",
    "structdb export wireshark firmware.xml telemetry --udp 5000 -o telemetry.lua\n"
    "  tshark -X lua_script:telemetry.lua -r capture.pcap -Y 'telemetry.motor_status.rpm > 1000'",
    run};
