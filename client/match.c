#include "client/internal.h"

#include "shared/base/report.h"

#include <stdlib.h>

enum {
    REORDERED_SNAPSHOTS = 16,
    SETTLING_SAMPLES = 20,
    STRANDED_SECONDS = 10,
};

fh_client_match *fh_match_create(const fh_client *client, fh_world *world,
                                 const fh_level_offer *offer) {
    fh_client_match *match = calloc(1, sizeof *match);
    if (!match) {
        fh_world_destroy(world);
        return NULL;
    }
    match->world = world;
    match->offer = *offer;
    match->buffer_samples = 8 + offer->snapshot_rate / 2;
    match->history_size = fh_history_ticks(offer->tick_rate);
    match->history = calloc((size_t)match->history_size, sizeof *match->history);
    match->actual = calloc((size_t)match->history_size, sizeof *match->actual);
    int size = fh_baseline_window(offer->snapshot_rate) + REORDERED_SNAPSHOTS;
    match->received = calloc((size_t)size, sizeof *match->received);
    bool whole = match->history && match->actual && match->received;
    while (whole && match->received_size < size) {
        fh_received *received = &match->received[match->received_size++];
        received->coarse = malloc(FH_MAX_REMOTE_UPDATES * fh_delta_bytes(&client->codecs.coarse));
        whole = received->coarse != NULL;
    }
    if (!whole) {
        fh_match_destroy(match);
        return NULL;
    }
    return match;
}

void fh_match_destroy(fh_client_match *match) {
    if (!match) {
        return;
    }
    for (int i = 0; i < match->received_size; i++) {
        free(match->received[i].coarse);
        free(match->received[i].predicted_remotes);
    }
    fh_interpolation_free(match);
    free(match->observed.items);
    free(match->received);
    free(match->history);
    free(match->actual);
    fh_world_destroy(match->world);
    free(match);
}

static void advance_clock(fh_client *client, double seconds) {
    fh_client_match *match = client->match;
    fh_clock *clock = &client->clock;
    /* Snapshots that come in a heap say only how long the heap was held up. */
    if (match->has_news) {
        double time = fh_clock_reading(match, match->newest_tick) / clock->tick_rate;
        fh_estimate_add(&clock->downlink, time - client->now);
    }
    if (match->running) {
        fh_clock_advance(clock, client->now, seconds);
        double delay = client->now + clock->downlink.mean - clock->remote / clock->tick_rate;
        client->stats.interpolation_ms = delay * 1000;
        client->interpolation.sum += delay * seconds;
        client->interpolation.weight += seconds;
    }
}

/* Whether the ticks that are due, or the wait for the next, would be too many to make up. */
static bool has_lost_its_place(const fh_client *client) {
    const fh_clock *clock = &client->clock;
    double limit = 1 + fh_ticks_in_ms(clock->tick_rate, FH_MAX_CATCH_UP_MS);
    return !client->match->running ||
           clock->local - fh_clock_reading(client->match, client->match->head) > limit ||
           clock->local - fh_clock_target(clock, client->now) > limit;
}

static int predict_due_ticks(fh_client *client) {
    fh_client_match *match = client->match;
    int count = 0;
    while (fh_clock_reading(match, match->head) <= client->clock.local &&
           match->head - match->confirmed_tick < (fh_tick)match->history_size - 1) {
        fh_inputs_produce(client);
        fh_predict_tick(client, (fh_tick_info){.tick = match->head});
        count++;
    }
    client->stats.ticks += (uint64_t)count;
    return count;
}

static void note_play(fh_client *client) {
    fh_client_match *match = client->match;
    if (client->reconnecting && match->has_news) {
        client->reconnecting = false;
        client->stats.reconnects++;
        fh_log(client->def.logger, FH_LOG_INFO, "the server at %s is back", client->def.address);
    }
    if (match->has_news) {
        fh_session_meter(&client->session, &client->stats.bytes_sent,
                         &client->stats.bytes_received);
    }
    client->has_played = true;
    client->pawn = match->pawn;
    double error = fh_clock_target(&client->clock, client->now) - client->clock.local;
    match->settled |= match->timing_samples >= SETTLING_SAMPLES && fabs(error) < 1 &&
                      match->confirmed_tick >= match->start;
}

/* Snapshots come, but each is older than the history can bridge. */
static void mind_stranding(fh_client *client, bool in_place) {
    fh_client_match *match = client->match;
    bool is_far = client->clock.rtt.mean > FH_HISTORY_SECONDS / 2.0;
    match->stranded_snapshots =
        !in_place && is_far ? match->stranded_snapshots + match->has_news : 0;
    if (match->stranded_snapshots * client->clock.snapshot_interval > STRANDED_SECONDS) {
        fh_error_set(&client->detail, FH_ERROR_NETWORK,
                     "a round trip of %.0f ms is too long to predict across",
                     client->clock.rtt.mean * 1000);
        fh_client_connection_close(client, FH_REASON_TOO_SLOW);
    }
}

void fh_match_update(fh_client *client, double seconds) {
    fh_client_match *match = client->match;
    advance_clock(client, seconds);
    bool in_place = !has_lost_its_place(client);
    if (in_place) {
        fh_reconcile(client);
    } else {
        fh_inputs_discard(client, seconds);
        in_place = fh_restart(client);
    }
    if (in_place) {
        fh_inputs_send(client, predict_due_ticks(client));
        note_play(client);
    }
    mind_stranding(client, in_place);
    match->has_news = false;
    if (match->running) {
        fh_interpolation_advance(client, seconds);
        fh_events_release(client);
        fh_call_hook(client, client->def.hooks.frame_final, (fh_tick_info){.tick = match->head});
    }
}
