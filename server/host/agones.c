#include "server/host/agones.h"

#include "platform/cli/flags.h"
#include "platform/platform.h"
#include "shared/base/report.h"

#include <errno.h>
#include <math.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PORT_VARIABLE "AGONES_SDK_HTTP_PORT"
#define COUNTER "/v1beta1/counters/players"

static const double health_seconds = 2, retry_seconds = 0.25, shutdown_seconds = 2;
/* A refused counter is most likely missing from the Fleet, which will not change soon. */
static const double refused_counter_seconds = 10;

struct fh_agones {
    fh_thread *thread;
    int port;
    fh_shared_metrics *shared_metrics;
    fh_logger logger;
    bool is_ready, is_failing, counter_was_refused;
    double health_due, counter_due;
    int told_capacity, told_count; /* -1 at first */
};

bool fh_agones_port(int *port, fh_error *error) {
    const char *text = getenv(PORT_VARIABLE);
    *port = 0;
    if (text && *text &&
        !fh_flag_store(&(fh_flag){.integer = port, .min = 1, .max = UINT16_MAX}, text, error)) {
        fh_error_prefix(error, PORT_VARIABLE);
        return false;
    }
    return true;
}

static bool await(int connection, short events, double deadline) {
    int wait_ms = (int)((deadline - fh_clock_now()) * 1000);
    errno = ETIMEDOUT;
    return wait_ms > 0 && poll(&(struct pollfd){connection, events}, 1, wait_ms) > 0;
}

/* A request is far smaller than a socket's buffer, so it goes whole or not at all. */
static bool send_request(int connection, int port, const char *request, double deadline) {
    struct sockaddr_in address = {AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}};
    return (connect(connection, (struct sockaddr *)&address, sizeof address) == 0 ||
            errno == EINPROGRESS) &&
           await(connection, POLLOUT, deadline) &&
           send(connection, request, strlen(request), MSG_NOSIGNAL) > 0;
}

/* Reads until the sidecar hangs up, since leaving earlier may cancel what it is doing. Returns the
 * status, or 0. */
static int read_status(int connection, double deadline) {
    char reply[2048] = "";
    size_t size = 0;
    for (ssize_t got = 1; got > 0 && size + 1 < sizeof reply && await(connection, POLLIN, deadline);
         size += got > 0 ? (size_t)got : 0) {
        errno = EPROTO;
        got = recv(connection, reply + size, sizeof reply - 1 - size, 0);
    }
    const char *space = strchr(reply, ' ');
    return strncmp(reply, "HTTP/", 5) == 0 && space ? (int)strtol(space, NULL, 10) : 0;
}

/* Sends JSON to 127.0.0.1, and takes a second at most. It fails with FH_ERROR_REFUSED if the status
 * is not 2xx, and with FH_ERROR_NETWORK if there is no answer. */
static bool call_sidecar(int port, const char *method, const char *path, const char *json,
                         fh_error *error) {
    char request[512];
    (void)snprintf(request, sizeof request,
                   "%s %s HTTP/1.1\r\nHost: localhost:%d\r\nContent-Type: application/json\r\n"
                   "Content-Length: %zu\r\nConnection: close\r\n\r\n%s",
                   method, path, port, strlen(json), json);
    double deadline = fh_clock_now() + 1;
    int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    int status = connection >= 0 && send_request(connection, port, request, deadline)
                     ? read_status(connection, deadline)
                     : 0;
    if (status == 0) {
        fh_error_set(error, FH_ERROR_NETWORK, "no answer to %s on port %d: %s", path, port,
                     strerror(errno));
    } else if (status / 100 != 2) {
        fh_error_set(error, FH_ERROR_REFUSED, "%s was answered with status %d", path, status);
    }
    if (connection >= 0) {
        (void)close(connection);
    }
    return status / 100 == 2;
}

/* Of a run of failures, only the first is logged. */
static bool post(fh_agones *agones, const char *path) {
    fh_error error;
    bool is_taken = call_sidecar(agones->port, "POST", path, "{}", &error);
    if (!is_taken && !agones->is_failing) {
        fh_log(agones->logger, FH_LOG_WARNING, "Agones: %s; trying again", error.message);
    } else if (is_taken && agones->is_failing) {
        fh_log(agones->logger, FH_LOG_INFO, "Agones: the sidecar answers now");
    }
    agones->is_failing = !is_taken;
    return is_taken;
}

/* The sidecar takes one member in a request, and 64-bit numbers as text. */
static bool tell_counter(fh_agones *agones, const char *member, int value, int *told) {
    if (value == *told) {
        return true;
    }
    char body[64];
    (void)snprintf(body, sizeof body, "{\"%s\":\"%d\"}", member, value);
    fh_error error;
    if (call_sidecar(agones->port, "PATCH", COUNTER, body, &error)) {
        *told = value;
        return true;
    }
    if (error.status == FH_ERROR_REFUSED) {
        agones->counter_due = fh_clock_now() + refused_counter_seconds;
        if (!agones->counter_was_refused) {
            fh_log(agones->logger, FH_LOG_WARNING,
                   "Agones: %s; does the GameServer have a counter named players?", error.message);
        }
        agones->counter_was_refused = true;
    }
    return false;
}

static void update_sidecar(fh_agones *agones) {
    fh_metrics metrics = fh_metrics_read(agones->shared_metrics);
    if (!fh_metrics_are_fresh(&metrics)) {
        return;
    }
    if (!agones->is_ready && !metrics.is_draining && post(agones, "/ready")) {
        agones->is_ready = true;
        fh_log(agones->logger, FH_LOG_INFO, "Agones: ready");
    }
    double now = fh_clock_now();
    if (now >= agones->health_due && post(agones, "/health")) {
        agones->health_due = now + health_seconds;
    }
    if (!agones->is_failing && now >= agones->counter_due &&
        tell_counter(agones, "capacity", metrics.max_players, &agones->told_capacity)) {
        (void)tell_counter(agones, "count", metrics.stats.players, &agones->told_count);
    }
}

/* False once it is time to stop. */
static bool pause_until(fh_thread *thread, double until) {
    fh_thread_lock(thread);
    while (!fh_thread_is_stopping(thread) && fh_clock_now() < until) {
        fh_thread_wait(thread, until);
    }
    fh_thread_unlock(thread);
    return !fh_thread_is_stopping(thread);
}

static void run(fh_thread *thread, void *user) {
    fh_agones *agones = user;
    for (double next = 0; pause_until(thread, next);) {
        update_sidecar(agones);
        double now = fh_clock_now();
        next = fmin(now + retry_seconds, agones->health_due > now ? agones->health_due : INFINITY);
    }
    double deadline = fh_clock_now() + shutdown_seconds;
    while (!post(agones, "/shutdown") && fh_clock_now() + retry_seconds < deadline) {
        fh_sleep(retry_seconds);
    }
}

fh_agones *fh_agones_start(int port, fh_shared_metrics *shared_metrics, fh_logger logger,
                           fh_error *error) {
    fh_agones *agones = malloc(sizeof *agones);
    if (!agones) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    *agones = (fh_agones){.port = port,
                          .shared_metrics = shared_metrics,
                          .logger = logger,
                          .told_capacity = -1,
                          .told_count = -1};
    agones->thread = fh_thread_start(run, agones, error);
    if (!agones->thread) {
        free(agones);
        return NULL;
    }
    return agones;
}

void fh_agones_stop(fh_agones *agones) {
    /* Every call has a time limit, so the thread does end. */
    if (agones) {
        fh_thread_join(agones->thread);
        free(agones);
    }
}
