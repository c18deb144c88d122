#include "host/capture/capture.h"

#include <pcap/pcap.h>
#include <string.h>
#include <unistd.h>

#include "host/capture/fragments.h"
#include "host/capture/ports.h"
#include "host/capture/tcp.h"
#include "library/base/fail.h"
#include "library/packets/queue.h"

struct structdb_capture {
  structdb_input *input;
  size_t used_bytes;          /* of the input's packet */
  structdb_input_event event; /* the input's latest */
  pcap_t *pcap;
  structdb_traffic traffic;
  structdb_ports *ports; /* of all that would do, whatever its port */
  bool is_counting;      /* the ports, and no more */
  bool has_found;
  structdb_fragments fragments;
  structdb_tcp *tcp;
  GQueue *packets;
};

bool structdb_capture_may_start(const uint8_t *start, size_t size_bytes) {
  /* pcap in microseconds and nanoseconds, and pcapng, each in both byte orders. "?" is any byte. */
  static const char marks[][STRUCTDB_CAPTURE_MARK_BYTES + 1] = {
      "\xd4\xc3\xb2\xa1\2\0??????", "\xa1\xb2\xc3\xd4\0\2??????",   "\x4d\x3c\xb2\xa1\2\0??????",
      "\xa1\xb2\x3c\x4d\0\2??????", "\n\r\r\n????\x4d\x3c\x2b\x1a", "\n\r\r\n????\x1a\x2b\x3c\x4d"};
  size_bytes = MIN(size_bytes, STRUCTDB_CAPTURE_MARK_BYTES);
  for (size_t m = 0; m < G_N_ELEMENTS(marks); m++) {
    size_t same_bytes = 0;
    while (same_bytes < size_bytes &&
           (marks[m][same_bytes] == '?' || (uint8_t)marks[m][same_bytes] == start[same_bytes]))
      same_bytes++;
    if (same_bytes == size_bytes)
      return true;
  }
  return false;
}

static bool has_bytes(structdb_capture *self, int patience_ms) {
  if (self->event == STRUCTDB_INPUT_PACKET && self->used_bytes < self->input->packet->size_bytes)
    return true;
  self->used_bytes = 0;
  self->event = structdb_input_next(self->input, patience_ms);
  return self->event == STRUCTDB_INPUT_PACKET;
}

/* libpcap reads a FILE, and this is that file's read. */
static ssize_t read_input(void *pointer, char *buffer, size_t size_bytes) {
  structdb_capture *self = pointer;
  while (!has_bytes(self, STRUCTDB_WAIT_FOREVER))
    if (self->event != STRUCTDB_INPUT_NOTHING)
      return 0;
  const structdb_packet *packet = self->input->packet;
  size_bytes = MIN(size_bytes, packet->size_bytes - self->used_bytes);
  memcpy(buffer, (const char *)packet->bytes + self->used_bytes, size_bytes);
  self->used_bytes += size_bytes;
  return (ssize_t)size_bytes;
}

static bool open_pcap(structdb_capture *self, GError **error) {
  self->event = STRUCTDB_INPUT_NOTHING;
  FILE *stream = fopencookie(self, "r", (cookie_io_functions_t){.read = read_input});
  /* A packet in the stream's buffer would look like a silent link. */
  if (self->input->link.is_live)
    setvbuf(stream, NULL, _IONBF, 0);
  char problem[PCAP_ERRBUF_SIZE];
  self->pcap =
      pcap_fopen_offline_with_tstamp_precision(stream, PCAP_TSTAMP_PRECISION_NANO, problem);
  if (!self->pcap) {
    fclose(stream);
    return structdb_fail(error, "this capture cannot be read: %s", problem);
  }
  int link_type = pcap_datalink(self->pcap);
  return structdb_network_knows(link_type) ||
         structdb_fail(error,
                       "this is a capture of %s; only Ethernet, IP, loopback, Linux's \"any\" and "
                       "SocketCAN are read",
                       pcap_datalink_val_to_description_or_dlt(link_type));
}

static bool needs_choice(const structdb_capture *self) {
  return !self->traffic.has_port && !(self->traffic.needed_flags & STRUCTDB_PACKET_HAS_PORT) &&
         structdb_ports_are_several(self->ports);
}

static bool would_do(const structdb_capture *self, const structdb_captured *each) {
  unsigned has =
      each->kind == STRUCTDB_CAPTURED_CAN ? STRUCTDB_PACKET_IS_CAN : STRUCTDB_PACKET_HAS_PORT;
  has |= each->protocol == STRUCTDB_IP_TCP ? 0 : STRUCTDB_PACKET_IS_BOUNDED;
  return !(self->traffic.needed_flags & ~has);
}

/* Also counts it. */
static bool is_wanted(structdb_capture *self, const structdb_captured *each) {
  if (!would_do(self, each))
    return false;
  bool has_data =
      each->protocol != STRUCTDB_IP_TCP || each->payload.size_bytes || each->payload.missing_bytes;
  if (has_data)
    structdb_ports_add(self->ports, each);
  uint16_t port = self->traffic.port;
  if (self->traffic.has_port && each->from.port != port && each->to.port != port)
    return false;
  self->has_found |= has_data;
  return !self->is_counting && !needs_choice(self);
}

static void add_payload(structdb_capture *self, structdb_packet packet,
                        const structdb_captured *each) {
  if (each->payload.missing_bytes) {
    packet.loss = each->is_fragment ? "the capture lacks a fragment of this datagram"
                                    : "the capture has only the start of this packet";
  } else {
    packet.bytes = each->payload.data;
    packet.size_bytes = each->payload.size_bytes;
  }
  structdb_packets_add(self->packets, &packet);
}

static void take_can(structdb_capture *self, const structdb_captured *each) {
  unsigned flags = STRUCTDB_PACKET_HAS_TIME | STRUCTDB_PACKET_IS_BOUNDED | STRUCTDB_PACKET_IS_CAN |
                   (each->can_id & STRUCTDB_CAN_EXTENDED ? STRUCTDB_PACKET_IS_EXTENDED : 0);
  if (is_wanted(self, each))
    add_payload(self,
                (structdb_packet){.flags = flags,
                                  .channel = *each->bus ? each->bus : NULL,
                                  .time_ns = each->time_ns,
                                  .id = each->can_id & ~STRUCTDB_CAN_EXTENDED},
                each);
}

static void take_ip(void *pointer, structdb_captured *each) {
  structdb_capture *self = pointer;
  char channel[STRUCTDB_CHANNEL_BYTES];
  bool is_cut = each->payload.missing_bytes;
  bool is_udp = each->protocol == STRUCTDB_IP_UDP;
  if (!structdb_network_read_transport(each)) {
    /* With no header, it has no port by which to pass it over. */
    if (is_cut && is_udp && !self->is_counting && would_do(self, each)) {
      each->payload.missing_bytes = 1;
      add_payload(self, structdb_network_packet(each, channel), each);
    }
  } else if (is_udp && each->payload.missing_bytes &&
             !structdb_network_packet(each, channel).channel) {
    if (!self->is_counting)
      structdb_packets_add(
          self->packets,
          &(structdb_packet){.flags = STRUCTDB_PACKET_IS_BOUNDED,
                             .loss = "packets were lost here while this was recorded"});
  } else if (is_wanted(self, each)) {
    if (is_udp)
      add_payload(self, structdb_network_packet(each, channel), each);
    else
      structdb_tcp_add(self->tcp, each);
  }
}

static void take(structdb_capture *self, const struct pcap_pkthdr *header, const uint8_t *data) {
  const int64_t billion = 1000000000;
  structdb_captured each = structdb_network_read(
      pcap_datalink(self->pcap),
      (structdb_span){data, header->caplen, MAX(header->len, header->caplen) - header->caplen});
  each.time_ns =
      CLAMP(header->ts.tv_sec, 0, INT64_MAX / billion - 5) * billion + (uint32_t)header->ts.tv_usec;
  structdb_fragments_expire(&self->fragments, each.time_ns);
  if (each.kind == STRUCTDB_CAPTURED_CAN)
    take_can(self, &each);
  else if (each.kind == STRUCTDB_CAPTURED_IP && each.is_fragment)
    structdb_fragments_add(&self->fragments, &each);
  else if (each.kind == STRUCTDB_CAPTURED_IP)
    take_ip(self, &each);
}

static bool check_choice(const structdb_capture *self, GError **error) {
  if (self->has_found && !needs_choice(self))
    return true;
  g_autofree char *ports = structdb_ports_text(self->ports);
  if (self->has_found)
    return structdb_fail(
        error, "the capture has traffic on several ports, so choose one with --port: %s", ports);
  if (ports)
    return structdb_fail(error, "the capture has nothing on port %u; it has %s", self->traffic.port,
                         ports);
  unsigned needed = self->traffic.needed_flags;
  return structdb_fail(error, "the capture holds no %s",
                       needed & STRUCTDB_PACKET_IS_CAN       ? "CAN frames"
                       : needed & STRUCTDB_PACKET_IS_BOUNDED ? "datagrams"
                                                             : "UDP, TCP or CAN data");
}

/* Gives what still waits for a missing part. */
static structdb_input_event stop_waiting(structdb_capture *self, structdb_input_event event) {
  structdb_fragments_expire(&self->fragments, INT64_MAX);
  g_clear_pointer(&self->tcp, structdb_tcp_end);
  return event;
}

structdb_input_event structdb_capture_read(structdb_capture *capture, int patience_ms,
                                           GError **error) {
  bool is_quiet = capture->event == STRUCTDB_INPUT_STOP ||
                  (capture->input->link.is_live && !has_bytes(capture, patience_ms) &&
                   capture->event != STRUCTDB_INPUT_END);
  if (is_quiet)
    return capture->event == STRUCTDB_INPUT_STOP ? stop_waiting(capture, capture->event)
                                                 : capture->event;
  struct pcap_pkthdr *header = NULL;
  const uint8_t *data = NULL;
  int result = pcap_next_ex(capture->pcap, &header, &data);
  if (result == 1)
    take(capture, header, data);
  if (result == 1 && (capture->is_counting || !needs_choice(capture)))
    return STRUCTDB_INPUT_PACKET;
  if (capture->event == STRUCTDB_INPUT_STOP)
    return stop_waiting(capture, STRUCTDB_INPUT_STOP);
  if (result == PCAP_ERROR)
    structdb_error_set(error, "the rest of the capture cannot be read: %s",
                       pcap_geterr(capture->pcap));
  else
    check_choice(capture, error);
  return stop_waiting(capture, STRUCTDB_INPUT_END);
}

/* A file is read twice, so that nothing is decoded from one whose port must be chosen. */
static bool count_ports(structdb_capture *self, GError **error) {
  const structdb_packet *first = g_queue_peek_head(&self->input->packets);
  uint64_t start = (uint64_t)lseek(self->input->link.descriptor, 0, SEEK_CUR) - first->size_bytes;
  if (!open_pcap(self, error))
    return false;
  self->is_counting = true;
  g_autoptr(GError) ignored = NULL;
  while (structdb_capture_read(self, STRUCTDB_WAIT_FOREVER, &ignored) == STRUCTDB_INPUT_PACKET)
    continue;
  self->is_counting = false;
  g_clear_pointer(&self->pcap, pcap_close);
  if (self->event == STRUCTDB_INPUT_STOP)
    return structdb_fail(error, "stopped before the first packet");
  structdb_input_rewind(self->input, start);
  return !needs_choice(self) || check_choice(self, error);
}

structdb_capture *structdb_capture_open(structdb_input *input, const structdb_traffic *traffic,
                                        GQueue *packets, GError **error) {
  structdb_capture *self = g_new(structdb_capture, 1);
  *self = (structdb_capture){.input = input,
                             .traffic = *traffic,
                             .ports = structdb_ports_new(),
                             .fragments = {.on_packet = take_ip, .context = self},
                             .packets = packets};
  if ((input->link.is_live || traffic->has_port || count_ports(self, error)) &&
      open_pcap(self, error)) {
    self->tcp = structdb_tcp_new(packets);
    return self;
  }
  structdb_capture_close(self);
  return NULL;
}

void structdb_capture_close(structdb_capture *capture) {
  stop_waiting(capture, STRUCTDB_INPUT_END);
  g_clear_pointer(&capture->pcap, pcap_close);
  g_free(capture->ports);
  g_free(capture);
}
