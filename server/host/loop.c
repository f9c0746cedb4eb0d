/* The loop: tick, housekeeping, sleep. */
#include "server/host/service.h"

#include "platform/platform.h"
#include "server/host/game.h"

#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

static const double housekeeping_seconds = 0.05;
/* Well within what one update catches up, so that an empty server's clock loses no ticks. */
static const double idle_sleep_seconds = FH_MAX_CATCH_UP_MS * 0.0006;
/* How long traffic keeps an empty server at its tick rate, for somebody who may be joining. */
static const double awake_seconds = 1;
/* Time to repeat the reason for leaving, should a link lose it. */
static const double linger_seconds = 1;

static atomic_int stops_asked;
static atomic_bool reload_asked;

typedef struct loop {
    fh_service *service;
    double housekeeping_due, awake_until, drain_until;
    double left_empty_at; /* infinite until a player has come and gone */
} loop;

/* Linux drops an unhandled signal to PID 1, even its own, so that process has to exit instead. */
static void end_process(int number) {
    sigset_t only;
    (void)sigemptyset(&only);
    (void)sigaddset(&only, number);
    (void)signal(number, SIG_DFL);
    (void)pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    (void)raise(number);
    _exit(128 + number);
}

void fh_service_stay_stoppable(void) {
    if (getpid() == 1) {
        struct sigaction end = {.sa_handler = end_process};
        (void)sigaction(SIGINT, &end, NULL);
        (void)sigaction(SIGTERM, &end, NULL);
    }
}

static void note_signal(int number) {
    if (number == SIGHUP) {
        reload_asked = true;
    } else if (++stops_asked > 2) {
        /* The loop is not getting round to it, as when a file that it reads never ends. */
        end_process(number);
    }
}

void fh_service_catch_signals(void) {
    struct sigaction note = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    (void)sigaction(SIGHUP, &note, NULL);
    (void)sigaction(SIGINT, &note, NULL);
    (void)sigaction(SIGTERM, &note, NULL);
}

static fh_tick tick_of(const fh_service *service) {
    return fh_world_tick(fh_server_world(service->server));
}

/* When the last tick of the match is due, or infinity. In a slowed match it is later. */
static double last_tick_time(const fh_service *service) {
    const fh_config *config = &service->first_setup->config;
    double ticks = config->duration > 0 ? ceil(config->duration * config->tick_rate) : INFINITY;
    return fh_server_next_update(service->server) +
           (ticks - 1 - (double)tick_of(service)) / config->tick_rate;
}

static bool has_played_its_time(const fh_service *service) {
    return last_tick_time(service) < fh_server_next_update(service->server);
}

static void update(fh_service *service) {
    fh_tick before = tick_of(service);
    double now = fh_clock_now();
    fh_server_update(service->server, before == 0 ? now : fmin(now, last_tick_time(service)));
    if (tick_of(service) > before) {
        service->metrics.ticked_at = fh_clock_now();
        fh_tick_times_add(&service->metrics.tick_times, tick_of(service) - before,
                          service->metrics.ticked_at - now);
        fh_systemd_feed_watchdog(&service->systemd, now);
    }
}

static void take_metrics(fh_service *service) {
    fh_metrics *metrics = &service->metrics;
    int players = metrics->stats.players;
    metrics->stats = fh_server_statistics(service->server);
    fh_game_metrics_take(service->server, metrics->of_game);
    metrics->bans = fh_bans_count(&service->setup->bans, time(NULL));
    metrics->has_web = service->gateway != NULL;
    if (service->gateway) {
        metrics->web = fh_gateway_statistics(service->gateway);
    }
    metrics->is_recording = service->recording && fh_recording_is_running(service->recording);
    (void)snprintf(metrics->level, sizeof metrics->level, "%s",
                   fh_level_name(fh_world_level(fh_server_world(service->server))));
    fh_metrics_publish(&service->shared_metrics, metrics);
    if (metrics->stats.players != players) {
        fh_systemd_tell(&service->systemd, "STATUS=%d of %d players", metrics->stats.players,
                        metrics->max_players);
    }
}

static void housekeep(loop *self, double now) {
    fh_service *service = self->service;
    self->housekeeping_due = now + housekeeping_seconds;
    fh_service_poll_jobs(service, now);
    if (!service->job && atomic_exchange(&reload_asked, false)) {
        fh_service_reload(service);
    }
    take_metrics(service);
    if (service->admin) {
        fh_admin_serve(service->admin, now, fh_service_take_request, service);
    }
    const fh_server_stats *stats = &service->metrics.stats;
    bool is_empty = stats->joins > 0 && stats->players == 0;
    self->left_empty_at = is_empty ? fmin(self->left_empty_at, now) : INFINITY;
}

static void begin_draining(loop *self, double now) {
    fh_service *service = self->service;
    double seconds = service->setup->config.drain;
    self->drain_until = now + seconds;
    service->metrics.is_draining = true;
    take_metrics(service);
    fh_systemd_tell(&service->systemd, "STOPPING=1\nEXTEND_TIMEOUT_USEC=%.0f",
                    (seconds + 10) * 1e6);
    if (seconds > 0 && service->metrics.stats.players > 0) {
        fh_log(service->logger, FH_LOG_INFO,
               "draining: nobody new may join, and the match ends within %g s; a second signal "
               "ends it now",
               seconds);
    }
}

/* NULL while the match goes on. */
static const char *reason_to_stop(loop *self, double now) {
    const fh_service *service = self->service;
    if (stops_asked > 0 && !service->metrics.is_draining) {
        begin_draining(self, now);
    }
    if (service->metrics.is_draining &&
        (stops_asked > 1 || now >= self->drain_until || service->metrics.stats.players == 0)) {
        return "a signal asked for it";
    }
    double patience = service->setup->config.stop_when_empty;
    if (patience > 0 && now >= self->left_empty_at + patience) {
        return "the last player has left";
    }
    return has_played_its_time(service) ? "the duration is over" : NULL;
}

static void sleep_until_due(loop *self) {
    fh_service *service = self->service;
    double now = fh_clock_now();
    double until = fmin(now + idle_sleep_seconds, last_tick_time(service));
    bool may_idle = service->metrics.stats.pawns == 0 && !service->job && now >= self->awake_until;
    if (may_idle && fh_server_wait(service->server, until - now)) {
        now = fh_clock_now();
        self->awake_until = now < until - 0.002 ? now + awake_seconds : 0;
    }
    fh_sleep(fh_server_next_update(service->server) - now);
}

static void disconnect_players(fh_service *service) {
    service->is_closing = true;
    if (fh_service_kick_all(service, FH_REASON_SHUTDOWN) == 0) {
        return;
    }
    for (double end = fh_clock_now() + linger_seconds; fh_clock_now() < end;) {
        fh_server_update(service->server, fh_clock_now());
        fh_sleep(fh_server_next_update(service->server) - fh_clock_now());
    }
}

void fh_service_run(fh_service *service) {
    loop self = {service, .left_empty_at = INFINITY};
    fh_systemd_tell(&service->systemd, "READY=1\nSTATUS=0 of %d players",
                    service->metrics.max_players);
    for (;; sleep_until_due(&self)) {
        update(service);
        double now = fh_clock_now();
        if (now >= self.housekeeping_due) {
            housekeep(&self, now);
        }
        const char *reason = reason_to_stop(&self, now);
        if (reason) {
            fh_log(service->logger, FH_LOG_INFO, "stopping: %s", reason);
            break;
        }
    }
    take_metrics(service);
    fh_systemd_tell(&service->systemd, "STOPPING=1");
    service->report = fh_service_report(service);
    disconnect_players(service);
}
