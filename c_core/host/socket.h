/* Sockets, by addresses such as udp://0.0.0.0:14550 and tcp://[::1]:5760. */
#ifndef STRUCTDB_HOST_SOCKET_H
#define STRUCTDB_HOST_SOCKET_H

#include "library/base/fail.h"

bool structdb_socket_is_address(const char *text);

/* Listens on a UDP address, or connects to a TCP one. Returns the descriptor, or -1. */
int structdb_socket_open(const char *address, GError **error);

#endif
