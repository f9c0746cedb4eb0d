#include "server/web/http.h"

#include "shared/base/report.h"

#include <microhttpd.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_WAITING_UPGRADES = 256 };

/* It holds the page to its own files and its own server. */
static const char policy[] =
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data: blob:; "
    "base-uri 'none'; form-action 'none'";

/* A connection that is still speaking HTTP. */
typedef struct visitor {
    const struct MHD_Connection *connection; /* NULL if the place is free */
    ENetAddress address, origin;
} visitor;

struct fh_http {
    fh_http_def def;
    struct MHD_Daemon *daemon;
    atomic_uint_fast64_t requests;

    /* For the daemon's thread. */
    visitor visitors[FH_MAX_HTTP_CONNECTIONS];
    bool has_warned_of_proxy;

    pthread_mutex_t lock; /* of the rest */
    bool is_stopping;
    int waiting_count;
    fh_upgraded waiting[MAX_WAITING_UPGRADES];
};

/* ---- Connections ---- */

static ENetAddress address_of(const struct sockaddr *address) {
    struct sockaddr_in inet;
    memcpy(&inet, address, sizeof inet);
    return (ENetAddress){inet.sin_addr.s_addr, ntohs(inet.sin_port)};
}

static visitor *visitor_of(fh_http *http, const struct MHD_Connection *connection) {
    for (int i = 0; i < FH_COUNT(http->visitors); i++) {
        if (http->visitors[i].connection == connection) {
            return &http->visitors[i];
        }
    }
    return NULL;
}

/* The library's own limit for an address would count WebSockets, and make no exception for a proxy.
 */
static enum MHD_Result may_connect(void *user, const struct sockaddr *address, socklen_t size) {
    (void)size;
    fh_http *http = user;
    uint32_t host = address_of(address).host;
    int from_host = 0;
    for (int i = 0; i < FH_COUNT(http->visitors); i++) {
        from_host += http->visitors[i].connection && http->visitors[i].address.host == host;
    }
    bool is_within_limit =
        from_host < FH_MAX_HTTP_CONNECTIONS_AN_ADDRESS || fh_is_proxy(&http->def.proxies, host);
    return is_within_limit && visitor_of(http, NULL) ? MHD_YES : MHD_NO;
}

static void note_connection(void *user, struct MHD_Connection *connection, void **state,
                            enum MHD_ConnectionNotificationCode code) {
    (void)state;
    bool starts = code == MHD_CONNECTION_NOTIFY_STARTED;
    visitor *place = visitor_of(user, starts ? NULL : connection);
    if (place && starts) {
        const union MHD_ConnectionInfo *info =
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS);
        *place = (visitor){connection, address_of(info->client_addr)};
    } else if (place) {
        place->connection = NULL;
    }
}

/* ---- Answers ---- */

static const char *header_of(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* `headers` is names and values in turn, up to a name that is NULL. */
static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status,
                               struct MHD_Response *response, const char *const *headers) {
    if (!response) {
        return MHD_NO;
    }
    for (; *headers; headers += 2) {
        (void)MHD_add_response_header(response, headers[0], headers[1]);
    }
    (void)MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result respond_with(struct MHD_Connection *connection, unsigned status,
                                    const char *type, const char *text) {
    return respond(
        connection, status,
        MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_MUST_COPY),
        (const char *[]){"Content-Type", type, "Cache-Control", "no-store", "Allow", "GET, HEAD",
                         NULL});
}

static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned status, const char *why) {
    return respond_with(connection, status, "text/plain; charset=utf-8", why);
}

/* A browser asks each time whether its copy is current, so a page never lags its server. */
static enum MHD_Result serve_file(struct MHD_Connection *connection, const fh_site_file *file) {
    bool is_packed =
        file->packed.bytes && fh_header_lists(header_of(connection, "Accept-Encoding"), "gzip");
    bool is_cached = fh_header_lists(header_of(connection, "If-None-Match"), file->tag);
    fh_site_body body = is_packed ? file->packed : file->plain;
    return respond(connection, is_cached ? MHD_HTTP_NOT_MODIFIED : MHD_HTTP_OK,
                   MHD_create_response_from_buffer(body.size, body.bytes, MHD_RESPMEM_PERSISTENT),
                   (const char *[]){"Content-Type", file->type, "ETag", file->tag, "Cache-Control",
                                    "no-cache", "Vary", "Accept-Encoding",
                                    "Content-Security-Policy", policy, "Referrer-Policy",
                                    "no-referrer", is_packed ? "Content-Encoding" : NULL, "gzip",
                                    NULL});
}

/* Some browsers take no name for a candidate, so the address that was dialled is given as well. */
static uint32_t udp_host_for(const fh_http *http, struct MHD_Connection *connection,
                             const visitor *from) {
    struct sockaddr_in dialled = {0};
    socklen_t size = sizeof dialled;
    if (http->def.udp.host == ENET_HOST_ANY &&
        !fh_is_proxy(&http->def.proxies, from->address.host)) {
        int socket =
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        (void)getsockname(socket, (struct sockaddr *)&dialled, &size);
        return dialled.sin_addr.s_addr;
    }
    return http->def.udp.host;
}

static enum MHD_Result serve_terms(const fh_http *http, struct MHD_Connection *connection,
                                   const visitor *from) {
    const fh_http_def *def = &http->def;
    ENetAddress udp = {udp_host_for(http, connection, from)};
    char host[INET_ADDRSTRLEN] = "", text[512];
    const char *quote =
        udp.host && enet_address_get_host_ip(&udp, host, sizeof host) == 0 ? "\"" : "";
    fh_ice_credentials credentials = fh_webrtc_new_credentials(def->webrtc);
    (void)snprintf(text, sizeof text,
                   "{\"ufrag\":\"%s\",\"password\":\"%s\",\"fingerprint\":\"%s\","
                   "\"hosts\":[%s%s%s],\"port\":%u,\"exact\":%s,\"same_port\":%s}\n",
                   credentials.ufrag, credentials.password, fh_webrtc_fingerprint(def->webrtc),
                   quote, host, quote, def->udp.port, def->is_udp_exact ? "true" : "false",
                   def->udp.port == def->address.port ? "true" : "false");
    return respond_with(connection, MHD_HTTP_OK, "application/json", text);
}

/* ---- WebSockets ---- */

void fh_upgraded_close(fh_upgraded upgraded) {
    (void)MHD_upgrade_action(upgraded.handle, MHD_UPGRADE_ACTION_CLOSE);
}

/* A client may send nothing before it has read the answer, so there are no early bytes to keep. */
static void hand_over(void *user, struct MHD_Connection *connection, void *state, const char *early,
                      size_t early_size, MHD_socket socket,
                      struct MHD_UpgradeResponseHandle *handle) {
    (void)state, (void)early;
    fh_http *http = user;
    visitor *from = visitor_of(http, connection);
    fh_upgraded upgraded = {socket, from->origin, handle};
    from->connection = NULL;
    (void)pthread_mutex_lock(&http->lock);
    bool is_taken =
        early_size == 0 && !http->is_stopping && http->waiting_count < MAX_WAITING_UPGRADES;
    if (is_taken) {
        http->waiting[http->waiting_count++] = upgraded;
    }
    (void)pthread_mutex_unlock(&http->lock);
    if (!is_taken) {
        fh_upgraded_close(upgraded);
    }
}

bool fh_http_take_upgraded(fh_http *http, fh_upgraded *upgraded) {
    if (pthread_mutex_trylock(&http->lock) != 0) {
        return false;
    }
    bool has_one = http->waiting_count > 0;
    if (has_one) {
        *upgraded = http->waiting[0];
        memmove(http->waiting, http->waiting + 1, (size_t)--http->waiting_count * sizeof *upgraded);
    }
    (void)pthread_mutex_unlock(&http->lock);
    return has_one;
}

/* A proxy may add a line of its own after one that the browser made up. */
static enum MHD_Result keep_last_forwarded(void *last, enum MHD_ValueKind kind, const char *name,
                                           const char *value) {
    (void)kind;
    if (strcasecmp(name, "X-Forwarded-For") == 0) {
        *(const char **)last = value;
    }
    return MHD_YES;
}

static bool find_origin(fh_http *http, struct MHD_Connection *connection, visitor *from) {
    const char *forwarded = NULL;
    (void)MHD_get_connection_values(connection, MHD_HEADER_KIND, keep_last_forwarded, &forwarded);
    if (fh_is_proxy(&http->def.proxies, from->address.host)) {
        fh_forwarded found = {0};
        bool is_found = fh_forwarded_host(&http->def.proxies, forwarded, &found);
        from->origin = (ENetAddress){found.host};
        if (*found.ipv6) {
            fh_log(http->def.logger, FH_LOG_INFO, "WebSocket from %s counts as %s", found.ipv6,
                   fh_address_describe(from->origin).text);
        }
        return is_found;
    }
    if (forwarded && !http->has_warned_of_proxy) {
        http->has_warned_of_proxy = true;
        fh_log(http->def.logger, FH_LOG_WARNING,
               "ignoring X-Forwarded-For from %s; if that is your reverse proxy, name it with "
               "--web-proxy",
               fh_address_describe(from->address).text);
    }
    from->origin = from->address;
    return true;
}

/* A browser does not show a page why its WebSocket was refused, so the log has to. */
static enum MHD_Result refuse_websocket(const fh_http *http, struct MHD_Connection *connection,
                                        const visitor *from, unsigned status, const char *why) {
    fh_log(http->def.logger, FH_LOG_INFO, "WebSocket from %s refused: %s",
           fh_address_describe(from->address).text, why);
    return refuse(connection, status, why);
}

static enum MHD_Result upgrade(fh_http *http, struct MHD_Connection *connection, visitor *from) {
    char accept[FH_WEBSOCKET_ACCEPT_BYTES];
    if (!fh_header_lists(header_of(connection, "Upgrade"), "websocket") ||
        !fh_header_lists(header_of(connection, "Connection"), "upgrade") ||
        !fh_header_lists(header_of(connection, "Sec-WebSocket-Version"), "13") ||
        !fh_websocket_accept(header_of(connection, "Sec-WebSocket-Key"), accept)) {
        return refuse_websocket(http, connection, from, MHD_HTTP_BAD_REQUEST,
                                "the request is no upgrade to version 13; a proxy must pass on the "
                                "Upgrade and Connection headers");
    }
    const char *origin = header_of(connection, "Origin");
    if (origin && !fh_is_same_host(origin, header_of(connection, "Host"))) {
        return refuse_websocket(
            http, connection, from, MHD_HTTP_FORBIDDEN,
            "the page is of another site; a proxy must pass on the Host header");
    }
    if (!find_origin(http, connection, from)) {
        return refuse_websocket(http, connection, from, MHD_HTTP_BAD_REQUEST,
                                "the proxy gave no address in X-Forwarded-For");
    }
    return respond(connection, MHD_HTTP_SWITCHING_PROTOCOLS,
                   MHD_create_response_for_upgrade(hand_over, http),
                   (const char *[]){"Upgrade", "websocket", "Sec-WebSocket-Accept", accept, NULL});
}

/* ---- The daemon ---- */

static enum MHD_Result route(void *user, struct MHD_Connection *connection, const char *path,
                             const char *method, const char *version, const char *upload,
                             size_t *upload_size, /* NOLINT(readability-non-const-parameter) */
                             void **state) {
    (void)version, (void)upload;
    fh_http *http = user;
    bool is_get = strcmp(method, MHD_HTTP_METHOD_GET) == 0;
    if (!is_get && strcmp(method, MHD_HTTP_METHOD_HEAD) != 0) {
        return refuse(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "only GET and HEAD are served\n");
    }
    /* An answer to the first call would cost the connection its keep-alive. */
    if (!*state) {
        *state = http;
        return MHD_YES;
    }
    visitor *from = visitor_of(http, connection);
    if (!from || *upload_size > 0) {
        return MHD_NO;
    }
    http->requests++;
    if (strcmp(path, "/join/webrtc") == 0) {
        return serve_terms(http, connection, from);
    }
    if (is_get && strcmp(path, "/join/websocket") == 0) {
        return upgrade(http, connection, from);
    }
    const fh_site_file *file = fh_site_find(http->def.site, path);
    if (file) {
        return serve_file(connection, file);
    }
    return strcmp(path, "/") == 0
               ? refuse(connection, MHD_HTTP_SERVICE_UNAVAILABLE, FH_NO_PAGE_ADVICE "\n")
               : refuse(connection, MHD_HTTP_NOT_FOUND, "there is no such file\n");
}

/* Opened here, since the library does not say why it could not. Fills in a port of 0. */
static int open_listener(ENetAddress *address, fh_error *error) {
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener >= 0 && enet_socket_set_option(listener, ENET_SOCKOPT_REUSEADDR, 1) == 0 &&
        enet_socket_bind(listener, address) == 0 && enet_socket_listen(listener, -1) == 0 &&
        enet_socket_get_address(listener, address) == 0) {
        return listener;
    }
    const char *cause = fh_socket_failure();
    fh_error_set(error, FH_ERROR_NETWORK, "cannot serve the page on %s: %s",
                 fh_address_describe(*address).text, cause);
    enet_socket_destroy(listener);
    return -1;
}

static struct MHD_Daemon *start_daemon(fh_http *http, int listener) {
    /* Its thread inherits this mask, which leaves signals to the thread that ticks. */
    sigset_t all, before;
    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_SETMASK, &all, &before);
    int most = FH_MAX_HTTP_CONNECTIONS + MAX_WAITING_UPGRADES + http->def.max_websockets;
    struct MHD_Daemon *daemon = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_ALLOW_UPGRADE, 0, may_connect, http, route, http,
        MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_LIMIT, (unsigned)most,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)FH_MAX_HTTP_REQUEST_BYTES,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)FH_HTTP_STALL_SECONDS,
        MHD_OPTION_NOTIFY_CONNECTION, note_connection, http, MHD_OPTION_END);
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    return daemon;
}

fh_http *fh_http_start(const fh_http_def *def, fh_error *error) {
    fh_http *http = fh_allocate(sizeof *http, error);
    if (!http) {
        return NULL;
    }
    *http = (fh_http){*def, .lock = PTHREAD_MUTEX_INITIALIZER};
    int listener = open_listener(&http->def.address, error);
    if (listener >= 0) {
        http->daemon = start_daemon(http, listener);
        if (http->daemon) {
            return http;
        }
        fh_error_set(error, FH_ERROR_NETWORK, "cannot start the HTTP server on %s",
                     fh_address_describe(def->address).text);
    }
    free(http);
    return NULL;
}

void fh_http_stop(fh_http *http) {
    if (!http) {
        return;
    }
    (void)pthread_mutex_lock(&http->lock);
    http->is_stopping = true;
    (void)pthread_mutex_unlock(&http->lock);
    for (int i = 0; i < http->waiting_count; i++) {
        fh_upgraded_close(http->waiting[i]);
    }
    MHD_stop_daemon(http->daemon);
    free(http);
}

ENetAddress fh_http_address(const fh_http *http) {
    return http->def.address;
}

uint64_t fh_http_requests(const fh_http *http) {
    return http->requests;
}
