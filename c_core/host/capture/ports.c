#include "host/capture/ports.h"

#include <inttypes.h>

#include "library/base/text.h"

enum { PORT_COUNT = 65536, MOST_LISTED = 8, NO_PORT = -1 };

struct structdb_ports {
  uint64_t total;
  int common[2];                /* the ports that every packet has */
  unsigned silent_count;        /* of the ports that only get datagrams */
  uint64_t packets[PORT_COUNT]; /* to or from each */
  bool has_sent[PORT_COUNT];
};

structdb_ports *structdb_ports_new(void) {
  return g_new0(structdb_ports, 1);
}

void structdb_ports_add(structdb_ports *ports, const structdb_captured *packet) {
  uint16_t from = packet->from.port;
  uint16_t to = packet->to.port;
  for (size_t i = 0; i < 2; i++)
    if (!ports->total)
      ports->common[i] = i ? to : from;
    else if (ports->common[i] != from && ports->common[i] != to)
      ports->common[i] = NO_PORT;
  ports->total++;
  ports->silent_count -= ports->packets[from]++ && !ports->has_sent[from];
  ports->has_sent[from] = true;
  if (to == from || ports->packets[to]++)
    return;
  ports->has_sent[to] = packet->protocol == STRUCTDB_IP_TCP;
  ports->silent_count += !ports->has_sent[to];
}

bool structdb_ports_are_several(const structdb_ports *ports) {
  return (ports->common[0] == NO_PORT && ports->common[1] == NO_PORT) || ports->silent_count > 1;
}

static int compare_busiest(const void *left, const void *right, void *packets) {
  uint64_t a = ((const uint64_t *)packets)[*(const int *)left];
  uint64_t b = ((const uint64_t *)packets)[*(const int *)right];
  return (a < b) - (a > b);
}

char *structdb_ports_text(const structdb_ports *ports) {
  g_autoptr(GArray) used = g_array_new(FALSE, FALSE, sizeof(int));
  for (int port = 0; port < PORT_COUNT; port++)
    if (ports->packets[port])
      g_array_append_val(used, port);
  g_array_sort_with_data(used, compare_busiest, (void *)ports->packets);
  GString *text = g_string_new(NULL);
  for (size_t i = 0; i < MIN(used->len, MOST_LISTED); i++) {
    int port = g_array_index(used, int, i);
    g_string_append_printf(text, "%s%d (%" PRIu64 " %s%s)", i ? ", " : "", port,
                           ports->packets[port], port ? "packet" : "CAN frame",
                           structdb_text_plural(ports->packets[port]));
  }
  g_string_append(text, used->len > MOST_LISTED ? " and more" : "");
  return g_string_free(text, !used->len);
}
