#include "tools/monitor/http.h"

#include "embedded_monitor.h"
#include "tools/monitor/answers.h"

#include <errno.h>
#include <inttypes.h>
#include <microhttpd.h>
#include <sys/random.h>

enum { MOST_QUESTION_BYTES = 1 << 20, MOST_CONNECTIONS = 64, IDLE_SECONDS = 30 };

struct structdb_http {
  structdb_monitor_state *state;
  struct MHD_Daemon *daemon;
  char *folder; /* "/TOKEN/" */
  char *address;
};

typedef struct reply {
  unsigned status;
  const char *type;
  const char *body;
} reply;

static enum MHD_Result send_reply(struct MHD_Connection *connection, reply it) {
  static const char *const headers[][2] = {
      {"Content-Security-Policy",
       "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src "
       "data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
      {"X-Content-Type-Options", "nosniff"},
      {"Referrer-Policy", "same-origin"},
      {"Cache-Control", "no-store"}};
  struct MHD_Response *response =
      MHD_create_response_from_buffer(strlen(it.body), (char *)it.body, MHD_RESPMEM_MUST_COPY);
  if (!response)
    return MHD_NO;
  for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
    MHD_add_response_header(response, headers[i][0], headers[i][1]);
  MHD_add_response_header(response, "Content-Type",
                          it.type ? it.type : "text/plain; charset=utf-8");
  enum MHD_Result result = MHD_queue_response(connection, it.status, response);
  MHD_destroy_response(response);
  return result;
}

/* It takes as long however much of the token is right. */
static bool has_token(const structdb_http *self, const char *url) {
  size_t size_bytes = strlen(self->folder);
  unsigned differences = strlen(url) < size_bytes;
  for (size_t i = 0, end = differences ? 0 : size_bytes; i < end; i++)
    differences |= (unsigned)(url[i] ^ self->folder[i]);
  return !differences;
}

/* Another name for this address may be one that a web site has pointed here. */
static bool is_own_page(struct MHD_Connection *connection) {
  const char *host = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host");
  const char *origin = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Origin");
  unsigned port =
      MHD_get_daemon_info(MHD_get_connection_info(connection, MHD_CONNECTION_INFO_DAEMON)->daemon,
                          MHD_DAEMON_INFO_BIND_PORT)
          ->port;
  g_autofree char *by_number = g_strdup_printf("127.0.0.1:%u", port);
  g_autofree char *by_name = g_strdup_printf("localhost:%u", port);
  g_autofree char *own_origin = g_strconcat("http://", host, NULL);
  return (!g_strcmp0(host, by_number) || !g_strcmp0(host, by_name)) &&
         (!origin || !strcmp(origin, own_origin));
}

static reply find_file(const char *name) {
  if (!*name)
    return (reply){MHD_HTTP_OK, "text/html; charset=utf-8",
                   (const char *)structdb_embedded_monitor_html};
  if (!strcmp(name, "page.css"))
    return (reply){MHD_HTTP_OK, "text/css; charset=utf-8",
                   (const char *)structdb_embedded_monitor_css};
  if (!strcmp(name, "page.js") || !strcmp(name, "charts.js"))
    return (reply){
        MHD_HTTP_OK, "text/javascript; charset=utf-8",
        (const char *)(*name == 'p' ? structdb_embedded_monitor_js : structdb_embedded_dygraphs)};
  return (reply){MHD_HTTP_NOT_FOUND, NULL, "There is no such page.\n"};
}

static enum MHD_Result answer(const structdb_http *self, struct MHD_Connection *connection,
                              const char *name, const GString *body) {
  g_autoptr(json_t) question = json_loadb(body->str, body->len, 0, NULL);
  g_autofree char *text =
      json_is_object(question) ? structdb_monitor_answer(self->state, name, question) : NULL;
  return send_reply(connection,
                    text ? (reply){MHD_HTTP_OK, "application/json", text}
                         : (reply){MHD_HTTP_BAD_REQUEST, NULL, "There is no such question.\n"});
}

/* It is called once with a request's headers, then with each piece of its body, and then with none.
 */
static enum MHD_Result handle(void *context, struct MHD_Connection *connection, const char *url,
                              const char *method, G_GNUC_UNUSED const char *version,
                              const char *piece, size_t *piece_bytes, void **request) {
  const structdb_http *self = context;
  GString *body = *request;
  if (!body && !(has_token(self, url) && is_own_page(connection)))
    return send_reply(connection, (reply){MHD_HTTP_FORBIDDEN, NULL,
                                          "Open the address that structdb monitor printed.\n"});
  if (!body) {
    *request = g_string_new(NULL);
    return MHD_YES;
  }
  const char *name = url + strlen(self->folder);
  if (!*piece_bytes)
    return strcmp(method, "POST") ? send_reply(connection, find_file(name))
                                  : answer(self, connection, name, body);
  g_string_append_len(body, piece, (gssize)*piece_bytes);
  *piece_bytes = 0;
  return body->len <= MOST_QUESTION_BYTES ? MHD_YES : MHD_NO;
}

static void end_request(G_GNUC_UNUSED void *context,
                        G_GNUC_UNUSED struct MHD_Connection *connection, void **request,
                        G_GNUC_UNUSED enum MHD_RequestTerminationCode why) {
  if (*request)
    g_string_free(*request, TRUE);
}

structdb_http *structdb_http_start(structdb_monitor_state *state, GError **error) {
  uint64_t token[2];
  if (getrandom(token, sizeof token, 0) != sizeof token) {
    structdb_error_set(error, "cannot make a random token: %s", g_strerror(errno));
    return NULL;
  }
  structdb_http *self = g_new(structdb_http, 1);
  *self = (structdb_http){
      .state = state,
      .folder = g_strdup_printf("/%016" PRIx64 "%016" PRIx64 "/", token[0], token[1])};
  uint16_t port = state->options->port;
  struct sockaddr_in loopback = {
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  self->daemon = MHD_start_daemon(
      MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_AUTO | MHD_USE_ITC, port, NULL, NULL, handle, self,
      MHD_OPTION_SOCK_ADDR, &loopback, MHD_OPTION_NOTIFY_COMPLETED, end_request, NULL,
      MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
      (unsigned)IDLE_SECONDS, MHD_OPTION_END);
  if (!self->daemon) {
    structdb_error_set(error, "cannot listen on port %u: %s", port, g_strerror(errno));
    structdb_http_stop(self);
    return NULL;
  }
  self->address = g_strdup_printf(
      "http://127.0.0.1:%u%s", MHD_get_daemon_info(self->daemon, MHD_DAEMON_INFO_BIND_PORT)->port,
      self->folder);
  return self;
}

const char *structdb_http_address(const structdb_http *http) {
  return http->address;
}

void structdb_http_stop(structdb_http *http) {
  if (!http)
    return;
  g_clear_pointer(&http->daemon, MHD_stop_daemon);
  g_free(http->folder);
  g_free(http->address);
  g_free(http);
}
