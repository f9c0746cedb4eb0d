#include "client/app/headless.h"

#include "client/app/visit.h"
#include "client/bot/bot.h"
#include "client/inspect.h"
#include "proto/platform/platform.h"

/* A bot stops pressing this long before the end, so that every press arrives. */
static const double quiet_seconds = 1;

typedef struct player {
    fh_client *client;
    fh_bot bot;
} player;

static void produce(void *user, fh_tick tick) {
    (void)tick;
    player *self = user;
    fh_pawn pawn;
    if (fh_client_pawn(self->client, &pawn)) {
        fh_input input = fh_bot_play(&self->bot, &pawn, 1 / (float)fh_world_tick_rate(pawn.world));
        (void)fh_client_input(self->client, &input);
    }
}

static double seconds_played(const fh_client *client) {
    const fh_world *world = fh_client_world(client);
    return world ? (double)fh_client_statistics(client).ticks / fh_world_tick_rate(world) : 0;
}

bool fh_play_headless(const fh_client_options *options, fh_tally *tally, fh_error *error) {
    fh_visit *visit = fh_visit_create(options, tally, error);
    if (!visit) {
        return false;
    }
    fh_client *client = visit->client;
    player self = {client, fh_bot_from(options->seed, 0)};
    if (options->bot) {
        (void)fh_client_add_probe(client, &(fh_client_probe){.produce = produce, .user = &self});
    }
    for (;;) {
        fh_visit_update(visit, fh_clock_now());
        fh_client_status status = fh_client_state(client);
        for (fh_event event; fh_client_next_event(client, &event);) {
            if (event.pawn == status.pawn) {
                fh_tally_event(tally, &event);
            }
        }
        double left = options->duration - seconds_played(client);
        if (left <= 0 || status.phase == FH_CLIENT_CLOSED || fh_stop_requested()) {
            break;
        }
        self.bot.may_press = left > quiet_seconds;
        if (isfinite(options->duration) && status.phase == FH_CLIENT_PLAYING) {
            fh_progress_show("playing", 1 - left / options->duration);
        }
        double pause = fmax(fh_client_next_update(client) - fh_clock_now(), 0);
        if (!fh_client_wait(client, pause)) {
            fh_sleep(pause);
        }
    }
    fh_progress_clear();
    fh_visit_report(visit);
    fh_pawn pawn;
    if (fh_client_pawn(client, &pawn)) {
        fh_tally_pawn(tally, &pawn);
    }
    fh_visit_destroy(visit);
    return true;
}
