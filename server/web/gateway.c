#include "server/web/gateway.h"

#include "server/web/websockets.h"
#include "shared/base/report.h"

#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>

enum { UPGRADES_A_POLL = 16 };

struct fh_gateway {
    fh_transport transport;
    fh_site site;
    fh_browsers browsers;
    fh_webrtc *webrtc;
    int poller; /* of the WebSockets */
    fh_http_def http_def;
    fh_http *http;
    fh_address_text address;
};

static void receive(void *user) {
    fh_gateway *gateway = user;
    gateway->browsers.now = fh_clock_now();
    fh_upgraded upgraded;
    for (int i = 0; i < UPGRADES_A_POLL && fh_http_take_upgraded(gateway->http, &upgraded); i++) {
        fh_websockets_add(&gateway->browsers, gateway->poller, upgraded);
    }
    if (gateway->browsers.stats.connections[FH_WEBSOCKET] > 0) {
        fh_websockets_receive(gateway->poller);
    }
}

static bool claim(void *user, fh_datagram_ends ends, const uint8_t *bytes, size_t size) {
    return fh_webrtc_claim(((fh_gateway *)user)->webrtc, ends, bytes, size);
}

static void tend(void *user) {
    fh_browsers_tend(&((fh_gateway *)user)->browsers);
}

static void detach(void *user) {
    fh_gateway *gateway = user;
    fh_browsers_free(&gateway->browsers);
    fh_http_stop(gateway->http);
    gateway->http = NULL;
}

/* A browser takes up to two descriptors, and the usual soft limit is 1,024. */
static void allow_more_descriptors(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        (void)setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static bool attach(fh_gateway *gateway, fh_host *host, fh_error *error) {
    fh_host_info bound;
    gateway->transport.host_info(host, &bound);
    fh_http_def *def = &gateway->http_def;
    if (!def->is_udp_exact) {
        (void)enet_address_set_host_ip(&def->udp, bound.host);
    }
    def->udp.port = def->udp.port ? def->udp.port : (uint16_t)bound.port;
    gateway->browsers.host = host;
    fh_host_gateway hooks = {receive, claim, tend, detach, gateway->poller, gateway};
    if (!fh_browsers_init(&gateway->browsers, error) ||
        !fh_host_attach_gateway(host, &hooks, error)) {
        return false;
    }
    allow_more_descriptors();
    def->max_websockets = gateway->browsers.capacity;
    gateway->http = fh_http_start(def, error);
    if (gateway->http) {
        gateway->address = fh_address_describe(fh_http_address(gateway->http));
    }
    return gateway->http != NULL;
}

static void *open_listening(void *user, const fh_host_def *def, fh_error *error) {
    const fh_transport *enet = fh_enet_transport();
    void *host = enet->listen(enet->user, def, error);
    if (host && !attach(user, host, error)) {
        enet->close(host);
        return NULL;
    }
    return host;
}

static bool parse_address(const char *text, ENetAddress *address, fh_error *error) {
    if (strchr(text, ':')) {
        return fh_address_parse(text, 0, address, error);
    }
    char whole[32];
    (void)snprintf(whole, sizeof whole, "127.0.0.1:%s", text);
    return fh_address_parse(whole, 0, address, NULL) ||
           fh_fail(error, FH_ERROR_INVALID,
                   "expected ADDR:PORT, such as 127.0.0.1:8080, not \"%s\"", text);
}

static bool parse_public_udp(const char *text, ENetAddress *address, fh_error *error) {
    return !text || (fh_address_parse(text, 0, address, error) &&
                     (address->host != ENET_HOST_ANY ||
                      fh_fail(error, FH_ERROR_INVALID, "no browser can send to 0.0.0.0")));
}

static bool blame(const char *key, fh_error *error) {
    fh_error_prefix(error, "%s", key);
    return false;
}

static bool prepare(fh_gateway *gateway, const fh_gateway_def *def, fh_error *error) {
    fh_http_def *http = &gateway->http_def;
    *http = (fh_http_def){
        .site = &gateway->site, .is_udp_exact = def->public_udp != NULL, .logger = def->logger};
    if (!parse_address(def->address, &http->address, error)) {
        return blame("web", error);
    }
    if (!fh_proxies_parse(def->proxies, &http->proxies, error)) {
        return blame("web_proxy", error);
    }
    if (!parse_public_udp(def->public_udp, &http->udp, error)) {
        return blame("web_public_udp", error);
    }
    if (!fh_site_load(&gateway->site, def->root, error)) {
        return blame("web_root", error);
    }
    if (gateway->site.files.count == 0) {
        fh_log(def->logger, FH_LOG_WARNING, FH_NO_PAGE_ADVICE);
    }
    http->webrtc = gateway->webrtc = fh_webrtc_create(&gateway->browsers, error);
    return gateway->webrtc != NULL;
}

fh_gateway *fh_gateway_create(const fh_gateway_def *def, fh_error *error) {
    fh_gateway *gateway = fh_allocate(sizeof *gateway, error);
    if (!gateway) {
        return NULL;
    }
    gateway->transport = *fh_enet_transport();
    gateway->transport.listen = open_listening;
    gateway->transport.user = gateway;
    gateway->browsers.max_players = def->max_players;
    gateway->browsers.max_players_per_address = def->max_players_per_address;
    gateway->browsers.logger = def->logger;
    gateway->poller = epoll_create1(EPOLL_CLOEXEC);
    if (gateway->poller >= 0
            ? prepare(gateway, def, error)
            : fh_fail(error, FH_ERROR_NETWORK, "cannot watch sockets: %s", fh_socket_failure())) {
        return gateway;
    }
    fh_gateway_destroy(gateway);
    return NULL;
}

void fh_gateway_destroy(fh_gateway *gateway) {
    if (gateway) {
        fh_browsers_free(&gateway->browsers);
        fh_webrtc_destroy(gateway->webrtc);
        fh_site_free(&gateway->site);
        if (gateway->poller >= 0) {
            (void)close(gateway->poller);
        }
        free(gateway);
    }
}

const fh_transport *fh_gateway_transport(const fh_gateway *gateway) {
    return &gateway->transport;
}

const char *fh_gateway_address(const fh_gateway *gateway) {
    return gateway->address.text;
}

fh_web_stats fh_gateway_statistics(const fh_gateway *gateway) {
    fh_web_stats stats = gateway->browsers.stats;
    stats.requests = gateway->http ? fh_http_requests(gateway->http) : 0;
    return stats;
}
