#include "client/app/venue/venue.h"

#include "client/app/venue/offline.h"
#include "client/app/venue/online.h"
#include "client/app/venue/playback.h"

#include <stdlib.h>

/* A bot stops pressing this long before the end, so that every press arrives. */
static const double quiet_seconds = 1;

void *fh_venue_allocate(size_t size, const fh_venue_kind *kind, const fh_client_options *options,
                        fh_tally *tally, fh_error *error) {
    fh_venue *venue = calloc(1, size);
    if (!venue) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    venue->kind = kind;
    venue->options = options;
    venue->tally = tally;
    venue->bot = fh_bot_from(options->seed, 0);
    venue->now = NAN;
    venue->pawn_capacity = options->headless ? 1 : FH_MAX_PAWNS;
    if (!options->headless && !(venue->debugger = fh_debugger_create(error))) {
        free(venue);
        return NULL;
    }
    return venue;
}

static void watch(void *user, const fh_pawn *pawn, fh_tick_info info) {
    const fh_venue *venue = user;
    if (venue->debugger && pawn->is_local) {
        fh_debugger_watch(venue->debugger, pawn, info);
    }
}

fh_hooks fh_venue_hooks(fh_venue *venue) {
    return (fh_hooks){.after_tick = watch, .user = venue};
}

fh_venue *fh_venue_open(const fh_client_options *options, fh_tally *tally, fh_error *error) {
    fh_tally_restart(tally, options->seed);
    if (options->replay) {
        return fh_playback_open(options, tally, error);
    }
    return options->offline ? fh_offline_open(options, tally, error)
                            : fh_online_open(options, tally, error);
}

void fh_venue_close(fh_venue *venue) {
    if (!venue) {
        return;
    }
    if (venue->pawn_count > 0) {
        fh_tally_pawn(venue->tally, venue->pawns);
    }
    venue->kind->close(venue);
    fh_debugger_destroy(venue->debugger);
    free(venue);
}

const fh_pawn *fh_venue_followed(const fh_venue *venue) {
    if (!venue || venue->pawn_count == 0) {
        return NULL;
    }
    for (int i = 1; venue->pawns->watching && i < venue->pawn_count; i++) {
        if (venue->pawns[i].id == venue->pawns->watching) {
            return &venue->pawns[i];
        }
    }
    return venue->pawns;
}

void fh_venue_update(fh_venue *venue, const fh_input *input, double now) {
    venue->elapsed = fmax(now - venue->now, 0);
    venue->now = now;
    venue->input = *input;
    if (venue->options->bot && venue->pawn_count > 0) {
        venue->bot.may_press = venue->options->duration - venue->seconds_played > quiet_seconds;
        venue->input = fh_bot_play(&venue->bot, venue->pawns, (float)fmin(venue->elapsed, 0.25));
    }
    venue->kind->update(venue, now);
}
