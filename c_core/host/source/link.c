#include "host/source/link.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/sock_diag.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "library/base/fail.h"
#include "library/packets/queue.h"

enum { READ_BYTES = 65536, GREETING_MS = 10000, SEND_MS = 200 };

/* A serial port would make a plain open wait for its carrier. A FIFO must wait for its writer. */
static int open_path(const char *path, bool writes, GError **error) {
  struct stat status;
  bool is_device = stat(path, &status) == 0 && S_ISCHR(status.st_mode);
  int descriptor = open(path, (writes && is_device ? O_RDWR : O_RDONLY) | O_NOCTTY | O_CLOEXEC |
                                  (is_device ? O_NONBLOCK : 0));
  if (descriptor < 0)
    structdb_error_set(error, "cannot read %s: %s", path, g_strerror(errno));
  return descriptor;
}

/* Returns whether the socket has a peer. */
static bool describe_socket(structdb_link *self) {
  structdb_socket_address own = {0};
  structdb_socket_address peer = {0};
  getsockname(self->descriptor, &own.any, &(socklen_t){sizeof own});
  bool has_peer = getpeername(self->descriptor, &peer.any, &(socklen_t){sizeof peer}) == 0;
  structdb_endpoint from = structdb_endpoint_of(&peer);
  structdb_endpoint to = structdb_endpoint_of(&own);
  structdb_channel_name(&from, &to, self->channel);
  self->facts.channel = self->channel;
  self->facts.port = self->is_datagrams ? to.port : from.port;
  self->facts.flags |=
      STRUCTDB_PACKET_HAS_PORT |
      (self->is_datagrams ? STRUCTDB_PACKET_IS_BOUNDED : STRUCTDB_PACKET_OF_ONLY_CHANNEL);
  return has_peer;
}

/* `to` is for a socket with no peer, and else NULL. Leaves the cause in errno. */
static bool send_all(const structdb_link *self, GBytes *frame, const structdb_socket_address *to,
                     int patience_ms) {
  size_t left_bytes = 0;
  for (const char *at = g_bytes_get_data(frame, &left_bytes); left_bytes;) {
    errno = ETIMEDOUT;
    if (poll(&(struct pollfd){.fd = self->descriptor, .events = POLLOUT}, 1, patience_ms) <= 0)
      return false;
    ssize_t count = self->port ? write(self->descriptor, at, left_bytes)
                               : sendto(self->descriptor, at, left_bytes, MSG_NOSIGNAL,
                                        to ? &to->any : NULL, to ? sizeof *to : 0);
    if (count < 0 && errno != EAGAIN)
      return false;
    at += MAX(count, 0);
    left_bytes -= (size_t)MAX(count, 0);
  }
  return true;
}

static bool greet(structdb_link *self, const structdb_socket_address *to, GError **error) {
  const GPtrArray *frames = g_steal_pointer(&self->greeting);
  for (size_t i = 0; frames && i < frames->len; i++)
    if (!send_all(self, frames->pdata[i], to, GREETING_MS))
      return structdb_fail(error, "cannot send to %s: %s", self->name, g_strerror(errno));
  return true;
}

bool structdb_link_open(structdb_link *link, const structdb_link_options *options, GError **error) {
  const char *path = options->path;
  bool is_standard = !path || !strcmp(path, "-");
  bool is_socket = !is_standard && structdb_socket_is_address(path);
  *link = (structdb_link){.descriptor = STDIN_FILENO,
                          .name = is_standard ? "standard input" : path,
                          .is_datagrams = is_socket && g_str_has_prefix(path, "udp://"),
                          .has_parity = options->serial.parity,
                          .greeting = options->greeting,
                          .buffer = g_malloc(READ_BYTES)};
  g_mutex_init(&link->lock);
  if (!is_standard)
    link->descriptor = is_socket ? structdb_socket_open(path, &options->socket, error)
                                 : open_path(path, options->greeting || options->sends, error);
  if (link->descriptor < 0 ||
      !structdb_serial_begin(link->descriptor, link->name, &options->serial, &link->port, error))
    return false;
  struct stat status;
  link->is_live = fstat(link->descriptor, &status) != 0 || !S_ISREG(status.st_mode);
  link->facts.flags = link->is_live ? STRUCTDB_PACKET_HAS_TIME : 0;
  if ((link->greeting || options->sends) && !is_socket && !link->port)
    return structdb_fail(error, "%s is no socket or serial device, so nothing can be sent to it",
                         link->name);
  link->has_peer = !is_socket || describe_socket(link);
  return !link->has_peer || greet(link, NULL, error);
}

bool structdb_link_send(structdb_link *link, GBytes *frame, GError **error) {
  g_mutex_lock(&link->lock);
  structdb_socket_address to = link->sender;
  g_mutex_unlock(&link->lock);
  if (!link->has_peer && !to.any.sa_family)
    return structdb_fail(error,
                         "nothing has come from the device yet, so its address is not known");
  return send_all(link, frame, link->has_peer ? NULL : &to, SEND_MS) ||
         structdb_fail(error, "cannot send to %s: %s", link->name, g_strerror(errno));
}

void structdb_link_close(structdb_link *link) {
  g_clear_pointer(&link->port, structdb_serial_end);
  if (link->descriptor > STDIN_FILENO)
    close(link->descriptor);
  g_clear_pointer(&link->buffer, g_free);
  g_clear_error(&link->error);
  g_mutex_clear(&link->lock);
}

static void add_bytes(const structdb_link *self, size_t size_bytes, GQueue *packets) {
  structdb_packet packet = self->facts;
  packet.bytes = self->buffer;
  packet.size_bytes = size_bytes;
  if (size_bytes || self->is_datagrams)
    structdb_packets_add(packets, &packet);
}

void structdb_link_note_drops(structdb_link *link, uint64_t count, const char *why,
                              GQueue *packets) {
  if (!count)
    return;

  g_autofree char *loss = g_strdup_printf("%" PRIu64 " %s%s dropped, because %s", count,
                                          link->is_datagrams ? "datagram" : "byte",
                                          count == 1 ? " was" : "s were", why);
  structdb_packets_add(packets,
                       &(structdb_packet){.loss = loss,
                                          .id = (uint32_t)MIN(count, UINT32_MAX),
                                          .flags = link->facts.flags & STRUCTDB_PACKET_IS_BOUNDED});
}

static void note_kernel_drops(structdb_link *self, uint32_t total, GQueue *packets) {
  structdb_link_note_drops(self, total - self->kernel_drops, "the kernel's buffer was full",
                           packets);
  self->kernel_drops = total;
}

void structdb_link_note_last_drops(structdb_link *link, GQueue *packets) {
  uint32_t counts[SK_MEMINFO_VARS];
  if (link->is_datagrams && getsockopt(link->descriptor, SOL_SOCKET, SO_MEMINFO, counts,
                                       &(socklen_t){sizeof counts}) == 0)
    note_kernel_drops(link, counts[SK_MEMINFO_DROPS], packets);
}

static ssize_t receive(structdb_link *self, GQueue *packets) {
  structdb_socket_address sender = {0};
  _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(uint32_t))];
  struct msghdr message = {.msg_name = &sender,
                           .msg_namelen = sizeof sender,
                           .msg_iov = &(struct iovec){self->buffer, READ_BYTES},
                           .msg_iovlen = 1,
                           .msg_control = control,
                           .msg_controllen = sizeof control};
  ssize_t count = recvmsg(self->descriptor, &message, MSG_DONTWAIT);
  if (count < 0)
    return count;
  const struct cmsghdr *drops = CMSG_FIRSTHDR(&message);
  if (drops && drops->cmsg_type == SO_RXQ_OVFL) {
    uint32_t total = 0;
    memcpy(&total, CMSG_DATA(drops), sizeof total);
    note_kernel_drops(self, total, packets);
  }
  g_mutex_lock(&self->lock);
  self->sender = sender;
  g_mutex_unlock(&self->lock);
  structdb_endpoint from = structdb_endpoint_of(&sender);
  structdb_channel_name(&from, NULL, self->channel);
  self->has_ended = !greet(self, &sender, &self->error);
  return count;
}

/* Takes the driver's marks out of the buffer. Each bad byte becomes a loss. */
static void add_checked_bytes(structdb_link *self, size_t size_bytes, GQueue *packets) {
  size_t kept_bytes = 0;
  for (size_t i = 0; i < size_bytes; i++) {
    uint8_t byte = self->buffer[i];
    if (self->marked_bytes == 2) {
      add_bytes(self, kept_bytes, packets);
      structdb_packets_add(packets, &(structdb_packet){.loss = "a byte has the wrong parity"});
      kept_bytes = self->marked_bytes = 0;
    } else if (byte == (self->marked_bytes ? 0 : 0xff)) {
      self->marked_bytes++;
    } else {
      self->buffer[kept_bytes++] = byte;
      self->marked_bytes = 0;
    }
  }
  add_bytes(self, kept_bytes, packets);
}

void structdb_link_read(structdb_link *link, GQueue *packets) {
  ssize_t count = link->is_datagrams ? receive(link, packets)
                                     : read(link->descriptor, link->buffer, READ_BYTES);
  int cause = errno;
  if (count < 0 && (cause == EINTR || cause == EAGAIN))
    return;
  /* A serial device that goes away gives EIO. On a file, that is a real error. */
  if (count < 0 && !(cause == EIO && lseek(link->descriptor, 0, SEEK_CUR) < 0))
    structdb_error_set(&link->error, "%s", g_strerror(cause));
  link->has_ended |= count < 0 || (!count && !link->is_datagrams);
  link->facts.time_ns = link->is_live ? g_get_real_time() * 1000 : 0;
  if (count >= 0 && link->has_parity)
    add_checked_bytes(link, (size_t)count, packets);
  else if (count >= 0)
    add_bytes(link, (size_t)count, packets);
}
