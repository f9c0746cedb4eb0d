#include "server/host/agones.h"

#include "platform/cli/flags.h"
#include "platform/platform.h"
#include "shared/base/report.h"

#include <cJSON.h>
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
    bool has_told_capacity;
    int told_players; /* when the count was last brought up to date, like the next */
    uint64_t told_departures;
    char reply[2048]; /* the last, with its headers */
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
static int read_status(int connection, char *reply, size_t room, double deadline) {
    memset(reply, 0, room);
    size_t size = 0;
    for (ssize_t got = 1; got > 0 && size + 1 < room && await(connection, POLLIN, deadline);
         size += got > 0 ? (size_t)got : 0) {
        errno = EPROTO;
        got = recv(connection, reply + size, room - 1 - size, 0);
    }
    const char *space = strchr(reply, ' ');
    return strncmp(reply, "HTTP/", 5) == 0 && space ? (int)strtol(space, NULL, 10) : 0;
}

/* Sends JSON to 127.0.0.1, and takes a second at most. It fails with FH_ERROR_REFUSED if the status
 * is not 2xx, and with FH_ERROR_NETWORK if there is no answer. */
static bool call_sidecar(fh_agones *agones, const char *method, const char *path, const char *json,
                         fh_error *error) {
    int port = agones->port;
    char request[512];
    (void)snprintf(request, sizeof request,
                   "%s %s HTTP/1.1\r\nHost: localhost:%d\r\nContent-Type: application/json\r\n"
                   "Content-Length: %zu\r\nConnection: close\r\n\r\n%s",
                   method, path, port, strlen(json), json);
    double deadline = fh_clock_now() + 1;
    int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    int status = connection >= 0 && send_request(connection, port, request, deadline)
                     ? read_status(connection, agones->reply, sizeof agones->reply, deadline)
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
    bool is_taken = call_sidecar(agones, "POST", path, "{}", &error);
    if (!is_taken && !agones->is_failing) {
        fh_log(agones->logger, FH_LOG_WARNING, "Agones: %s; trying again", error.message);
    } else if (is_taken && agones->is_failing) {
        fh_log(agones->logger, FH_LOG_INFO, "Agones: the sidecar answers now");
    }
    agones->is_failing = !is_taken;
    return is_taken;
}

/* The sidecar takes one member in a request, and 64-bit numbers as text. */
static bool change_counter(fh_agones *agones, const char *member, long long value,
                           fh_error *error) {
    char body[64];
    (void)snprintf(body, sizeof body, "{\"%s\":\"%lld\"}", member, value);
    return call_sidecar(agones, "PATCH", COUNTER, body, error);
}

/* A count of 0 may be left out of the reply. */
static bool read_count(fh_agones *agones, long long *count, fh_error *error) {
    if (!call_sidecar(agones, "GET", COUNTER, "", error)) {
        return false;
    }
    cJSON *counter = cJSON_Parse(strchr(agones->reply, '{'));
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(counter, "count"));
    *count = text ? strtoll(text, NULL, 10) : 0;
    bool is_valid = counter && *count >= 0;
    cJSON_Delete(counter);
    return is_valid || fh_fail(error, FH_ERROR_REFUSED, "%s was answered with no count", COUNTER);
}

/* A matchmaker reserves places by adding to the count, at any moment, so the count is only ever
 * changed by a difference. A player who joins takes a reserved place if there is one, and a player
 * who leaves frees one place. */
static bool update_count(fh_agones *agones, const fh_metrics *metrics, fh_error *error) {
    int players = metrics->stats.players;
    uint64_t departures = 0;
    for (int i = 0; i < FH_COUNT(metrics->departures); i++) {
        departures += metrics->departures[i];
    }
    long long count = 0, freed = (long long)(departures - agones->told_departures);
    if (freed == 0 && players == agones->told_players) {
        return true;
    }
    if (!read_count(agones, &count, error)) {
        return false;
    }
    long long difference = count - freed > players ? -freed : players - count;
    bool is_told = difference == 0 || change_counter(agones, "countDiff", difference, error);
    /* A request that got no answer may have been carried out. Freeing the places twice would give
     * away somebody's reservation. */
    if (is_told || error->status == FH_ERROR_NETWORK) {
        agones->told_departures = departures;
    }
    agones->told_players = is_told ? players : -1;
    return is_told;
}

static void update_counter(fh_agones *agones, const fh_metrics *metrics) {
    fh_error error;
    agones->has_told_capacity = agones->has_told_capacity ||
                                change_counter(agones, "capacity", metrics->max_players, &error);
    if ((agones->has_told_capacity && update_count(agones, metrics, &error)) ||
        error.status != FH_ERROR_REFUSED) {
        return;
    }
    /* Once the counter is known to exist, a refusal means that the count changed meanwhile. */
    bool is_missing = !agones->has_told_capacity;
    agones->counter_due = is_missing ? fh_clock_now() + refused_counter_seconds : 0;
    if (!agones->counter_was_refused) {
        fh_log(agones->logger, FH_LOG_WARNING, "Agones: %s; %s", error.message,
               is_missing ? "does the GameServer have a counter named players?" : "trying again");
    }
    agones->counter_was_refused = true;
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
    if (!agones->is_failing && now >= agones->counter_due) {
        update_counter(agones, &metrics);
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
    *agones = (fh_agones){.port = port, .shared_metrics = shared_metrics, .logger = logger};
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
