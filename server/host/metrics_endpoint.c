#include "server/host/metrics_endpoint.h"

#include "platform/platform.h"
#include "shared/base/report.h"

#include <microhttpd.h>
#include <netdb.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

struct fh_metrics_endpoint {
    struct MHD_Daemon *daemon;
    fh_shared_metrics *shared_metrics;
    double started_at;
    char address[NI_MAXHOST + NI_MAXSERV + 4];
};

static struct addrinfo *resolve(const char *address, fh_error *error) {
    const char *colon = strrchr(address, ':');
    const char *port = colon ? colon + 1 : address;
    char host[256] = "127.0.0.1";
    if (colon) {
        int brackets = *address == '[' && colon[-1] == ']';
        (void)snprintf(host, sizeof host, "%.*s", (int)(colon - address) - 2 * brackets,
                       address + brackets);
    }
    if (!*host || !*port || port[strspn(port, "0123456789")] ||
        strtol(port, NULL, 10) > UINT16_MAX) {
        fh_error_set(error, FH_ERROR_INVALID,
                     "metrics: expected ADDR:PORT, such as 127.0.0.1:9777, not \"%s\"", address);
        return NULL;
    }
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found = NULL;
    int failure = getaddrinfo(host, port, &hints, &found);
    if (failure) {
        fh_error_set(error, FH_ERROR_INVALID, "metrics: %s: %s", host, gai_strerror(failure));
    }
    return failure ? NULL : found;
}

bool fh_metrics_endpoint_check_address(const char *address, fh_error *error) {
    struct addrinfo *found = resolve(address, error);
    if (found) {
        freeaddrinfo(found);
    }
    return found != NULL;
}

static void note_address(fh_metrics_endpoint *endpoint, int listener) {
    struct sockaddr_storage bound = {0};
    socklen_t size = sizeof bound;
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    (void)getsockname(listener, (struct sockaddr *)&bound, &size);
    (void)getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
                      NI_NUMERICHOST | NI_NUMERICSERV);
    (void)snprintf(endpoint->address, sizeof endpoint->address,
                   bound.ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host, port);
}

/* Opened here, since the library does not say why it could not. */
static int open_listener(const char *address, fh_error *error) {
    struct addrinfo *found = resolve(address, error);
    if (!found) {
        return -1;
    }
    int listener = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0 ||
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(listener, found->ai_addr, found->ai_addrlen) != 0 ||
        listen(listener, FH_MAX_METRICS_CONNECTIONS) != 0) {
        fh_error_set(error, FH_ERROR_NETWORK, "cannot serve metrics on %s: %s", address,
                     fh_socket_failure());
        if (listener >= 0) {
            (void)close(listener);
        }
        listener = -1;
    }
    freeaddrinfo(found);
    return listener;
}

/* Writes the body, and returns the status. */
static unsigned route(const fh_metrics_endpoint *endpoint, const char *method, const char *path,
                      FILE *out) {
    if (strcmp(method, MHD_HTTP_METHOD_GET) != 0 && strcmp(method, MHD_HTTP_METHOD_HEAD) != 0) {
        (void)fputs("only GET and HEAD are served\n", out);
        return MHD_HTTP_METHOD_NOT_ALLOWED;
    }
    fh_metrics metrics = fh_metrics_read(endpoint->shared_metrics);
    if (strcmp(path, "/metrics") == 0) {
        fh_metrics_endpoint_write(out, &metrics, endpoint->started_at);
        return MHD_HTTP_OK;
    }
    if (strcmp(path, "/healthz") == 0) {
        bool is_healthy = fh_metrics_are_fresh(&metrics);
        (void)fputs(is_healthy ? "ok\n" : "ticks are not advancing\n", out);
        return is_healthy ? MHD_HTTP_OK : MHD_HTTP_SERVICE_UNAVAILABLE;
    }
    (void)fputs("try /metrics or /healthz\n", out);
    return MHD_HTTP_NOT_FOUND;
}

static enum MHD_Result answer(void *user, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_size, void **state) {
    (void)version, (void)upload, (void)state;
    *upload_size = 0;
    char *body = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&body, &size);
    if (!out) {
        return MHD_NO;
    }
    unsigned status = route(user, method, path, out);
    struct MHD_Response *response =
        fclose(out) == 0 ? MHD_create_response_from_buffer(size, body, MHD_RESPMEM_MUST_COPY)
                         : NULL;
    free(body);
    if (!response) {
        return MHD_NO;
    }
    (void)MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE,
                                  "text/plain; version=0.0.4; charset=utf-8");
    (void)MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

static struct MHD_Daemon *start_daemon(fh_metrics_endpoint *endpoint, int listener) {
    /* Its thread inherits this mask, which leaves signals to the thread that ticks. */
    sigset_t all, before;
    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_SETMASK, &all, &before);
    struct MHD_Daemon *daemon =
        MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, answer,
                         endpoint, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_LIMIT,
                         (unsigned)FH_MAX_METRICS_CONNECTIONS, MHD_OPTION_PER_IP_CONNECTION_LIMIT,
                         (unsigned)FH_MAX_METRICS_CONNECTIONS / 2, MHD_OPTION_CONNECTION_TIMEOUT,
                         (unsigned)FH_METRICS_STALL_SECONDS, MHD_OPTION_END);
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    return daemon;
}

fh_metrics_endpoint *fh_metrics_endpoint_start(const char *address,
                                               fh_shared_metrics *shared_metrics, fh_error *error) {
    fh_metrics_endpoint *endpoint = calloc(1, sizeof *endpoint);
    if (!endpoint) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    *endpoint =
        (fh_metrics_endpoint){.shared_metrics = shared_metrics, .started_at = (double)time(NULL)};
    int listener = open_listener(address, error);
    if (listener >= 0) {
        note_address(endpoint, listener);
        endpoint->daemon = start_daemon(endpoint, listener);
        if (endpoint->daemon) {
            return endpoint;
        }
        fh_error_set(error, FH_ERROR_NETWORK, "cannot start the HTTP server on %s", address);
    }
    free(endpoint);
    return NULL;
}

void fh_metrics_endpoint_stop(fh_metrics_endpoint *endpoint) {
    if (endpoint) {
        MHD_stop_daemon(endpoint->daemon);
        free(endpoint);
    }
}

const char *fh_metrics_endpoint_address(const fh_metrics_endpoint *endpoint) {
    return endpoint->address;
}
