#include "server/host/agones.h"

#include "platform/cli/flags.h"
#include "platform/platform.h"
#include "server/host/sidecar.h"
#include "server/host/worker.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define PORT_VARIABLE "AGONES_SDK_HTTP_PORT"
#define COUNTER "/v1beta1/counters/players"

static const double health_seconds = 2, retry_seconds = 0.25, shutdown_seconds = 2;
/* A refused counter is most likely missing from the Fleet, which will not change soon. */
static const double refused_counter_seconds = 10;

struct fh_agones {
    fh_worker worker;
    int port;
    fh_metrics_board *board;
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

/* Of a run of failures, only the first is logged. */
static bool post(fh_agones *agones, const char *path) {
    fh_error error;
    bool is_taken = fh_sidecar_call(agones->port, "POST", path, "{}", &error);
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
    if (fh_sidecar_call(agones->port, "PATCH", COUNTER, body, &error)) {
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

static void keep_up(fh_agones *agones) {
    fh_metrics metrics = fh_metrics_read(agones->board);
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
static bool pause_until(fh_worker *worker, double until) {
    fh_worker_lock(worker);
    while (!worker->is_stopping && fh_clock_now() < until) {
        fh_worker_wait(worker, until);
    }
    bool goes_on = !worker->is_stopping;
    fh_worker_unlock(worker);
    return goes_on;
}

static void run(void *user) {
    fh_agones *agones = user;
    for (double next = 0; pause_until(&agones->worker, next);) {
        keep_up(agones);
        double now = fh_clock_now();
        next = fmin(now + retry_seconds, agones->health_due > now ? agones->health_due : INFINITY);
    }
    double deadline = fh_clock_now() + shutdown_seconds;
    while (!post(agones, "/shutdown") && fh_clock_now() + retry_seconds < deadline) {
        fh_sleep(retry_seconds);
    }
}

fh_agones *fh_agones_start(int port, fh_metrics_board *board, fh_logger logger, fh_error *error) {
    fh_agones *agones = malloc(sizeof *agones);
    if (!agones) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    *agones = (fh_agones){
        .port = port, .board = board, .logger = logger, .told_capacity = -1, .told_count = -1};
    if (!fh_worker_start(&agones->worker, run, agones, error)) {
        free(agones);
        return NULL;
    }
    return agones;
}

void fh_agones_stop(fh_agones *agones) {
    /* Every call has a time limit, so the thread does end. */
    if (agones && fh_worker_stop(&agones->worker, INFINITY)) {
        free(agones);
    }
}
