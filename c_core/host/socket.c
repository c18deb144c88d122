#include "host/socket.h"

#include <errno.h>
#include <netdb.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { CONNECT_SECONDS = 10, RECEIVE_BUFFER_BYTES = 8 << 20 };

bool structdb_socket_is_address(const char *text) {
  return g_str_has_prefix(text, "udp://") || g_str_has_prefix(text, "tcp://");
}

/* Leaves the cause in errno. */
static int open_at(const struct addrinfo *place) {
  int descriptor = socket(place->ai_family, place->ai_socktype | SOCK_CLOEXEC, place->ai_protocol);
  if (descriptor < 0)
    return -1;
  bool listens = place->ai_socktype == SOCK_DGRAM;
  /* Datagrams are lost once this is full. The kernel grants what it can. */
  if (listens)
    setsockopt(descriptor, SOL_SOCKET, SO_RCVBUF, &(int){RECEIVE_BUFFER_BYTES}, sizeof(int));
  setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){CONNECT_SECONDS, 0},
             sizeof(struct timeval));
  if ((listens ? bind : connect)(descriptor, place->ai_addr, place->ai_addrlen) == 0)
    return descriptor;
  int cause = errno == EINPROGRESS ? ETIMEDOUT : errno;
  close(descriptor);
  errno = cause;
  return -1;
}

int structdb_socket_open(const char *address, GError **error) {
  bool listens = g_str_has_prefix(address, "udp://");
  g_autofree char *host = NULL;
  int port = -1;
  if (!g_uri_split_network(address, G_URI_FLAGS_NONE, NULL, &host, &port, NULL) || port <= 0) {
    structdb_error_set(error,
                       "%s is not an address; write %.6sHOST:PORT, with a port from 1 to 65535",
                       address, address);
    return -1;
  }
  g_autofree char *service = g_strdup_printf("%d", port);
  struct addrinfo wanted = {.ai_socktype = listens ? SOCK_DGRAM : SOCK_STREAM,
                            .ai_flags = listens ? AI_PASSIVE : 0};
  struct addrinfo *places = NULL;
  int failure = getaddrinfo(*host ? host : NULL, service, &wanted, &places);
  if (failure) {
    structdb_error_set(error, "cannot find the host of %s: %s", address, gai_strerror(failure));
    return -1;
  }
  int descriptor = -1;
  for (const struct addrinfo *place = places; place && descriptor < 0; place = place->ai_next)
    descriptor = open_at(place);
  if (descriptor < 0)
    structdb_error_set(error, "cannot %s %s: %s", listens ? "listen on" : "connect to", address,
                       g_strerror(errno));
  freeaddrinfo(places);
  return descriptor;
}
