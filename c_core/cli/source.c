#include "cli/source.h"

static void read_serial(structdb_call *call, const structdb_source_request *asked,
                        structdb_serial_settings *serial) {
  serial->baud = (uint32_t)structdb_cli_number(call, "--baud", asked->baud, 1, UINT32_MAX);
  serial->parity = (structdb_parity)structdb_cli_choice(
      call, "--parity", asked->parity, (const char *const[]){"none", "even", "odd", NULL});
  serial->hardware_flow = structdb_cli_choice(call, "--flow", asked->flow,
                                              (const char *const[]){"none", "rtscts", NULL});
  serial->two_stop_bits = structdb_cli_choice(call, "--stop-bits", asked->stop_bits,
                                              (const char *const[]){"1", "2", NULL});
  serial->is_given = asked->baud || asked->parity || asked->flow || asked->stop_bits;
}

static void read_timeout(structdb_call *call, const char *text, structdb_input_options *input) {
  double seconds = structdb_cli_seconds(call, "--timeout", text);
  input->deadline_us = g_get_monotonic_time() + (int64_t)(seconds * 1e6);
  input->link.socket.patience_ms = (int)(seconds * 1000) + 1;
}

void structdb_cli_source_init(structdb_call *call, structdb_source_request *request) {
  *request = (structdb_source_request){
      .entries = {
          STRUCTDB_FLAG("hex", &request->hex,
                        "The input is text: a list of bytes, a dump, a log, Intel HEX, S-records "
                        "or CAN frames"),
          STRUCTDB_FLAG("packets", &request->packets, "Each line of that text is one packet"),
          STRUCTDB_TEXT("offset", 0, &request->offset, "BYTES", "Skip this much input first"),
          STRUCTDB_TEXT("port", 0, &request->port, "N",
                        "In a pcap file, read this UDP or TCP port; 0 is CAN"),
          STRUCTDB_TEXT("interface", 0, &request->interface, "NAME",
                        "Where to join a multicast group"),
          STRUCTDB_TEXT("baud", 0, &request->baud, "RATE", "The speed of a serial device"),
          STRUCTDB_TEXT("parity", 0, &request->parity, "KIND",
                        "Its parity: none (the default), even or odd"),
          STRUCTDB_TEXT("flow", 0, &request->flow, "KIND",
                        "Its flow control: none (the default) or rtscts"),
          STRUCTDB_TEXT("stop-bits", 0, &request->stop_bits, "N",
                        "Its stop bits: 1 (the default) or 2"),
          STRUCTDB_TEXT("record", 0, &request->record, "FILE",
                        "Keep all that a live source gives, as a pcap file"),
          STRUCTDB_TEXT("timeout", 0, &request->timeout, "SECONDS", "Stop after this long")}};
  call->shared_options = request->entries;
}

bool structdb_cli_source_options(structdb_call *call, const structdb_source_request *request,
                                 const char *path, structdb_source_options *options) {
  uint16_t port = (uint16_t)structdb_cli_number(call, "--port", request->port, 0, UINT16_MAX);
  if (request->packets && !request->hex)
    structdb_cli_misuse(call, "--packets needs --hex");
  if (request->interface && !(path && g_str_has_prefix(path, "udp://")))
    structdb_cli_misuse(call, "--interface needs a udp:// source");
  *options = (structdb_source_options){
      .input = {.link = {.path = path, .socket.interface = request->interface},

                .flushes_output = true},
      .is_hex = request->hex,
      .has_packet_lines = request->packets,
      .traffic = {.has_port = request->port, .port = port},
      .recording = request->record};
  options->offset_bytes = structdb_cli_number(call, "--offset", request->offset, 0, UINT64_MAX);
  read_serial(call, request, &options->input.link.serial);
  if (request->timeout)
    read_timeout(call, request->timeout, &options->input);
  return !call->error && structdb_cli_protect(call, request->record, call->operands[0]);
}
