#include "tools/harness/harness.h"

#include "platform/platform.h"
#include "proto/message/protocol.h"
#include "tools/harness/test_client.h"

#include <stdlib.h>
#include <string.h>

#define SLICE_SECONDS 0.001

const fh_test_client *fh_harness_test_client_of(const fh_harness *harness, fh_pawn_id pawn) {
    const fh_test_client *test_client = harness->test_client_of_slot[fh_slot_of(pawn)];
    return test_client && test_client->pawn == pawn ? test_client : NULL;
}

static void spawned(void *user, fh_pawn_id pawn, const char *name, fh_state *state) {
    fh_harness *harness = user;
    for (int i = 0; i < harness->def.test_client_count; i++) {
        fh_test_client *test_client = &harness->test_clients[i];
        if (test_client->client && strcmp(test_client->name, name) == 0) {
            test_client->pawn = pawn;
            harness->test_client_of_slot[fh_slot_of(pawn)] = test_client;
            if (harness->def.observer.spawned) {
                harness->def.observer.spawned(harness->def.observer.user, test_client, state);
            }
        }
    }
}

/* The observer runs inside the server's tick, but its time is not the server's. */
static void before_tick(void *user, fh_world *world, fh_tick tick) {
    fh_harness *harness = user;
    if (harness->def.observer.before_tick) {
        harness->observer_seconds -= fh_clock_now();
        harness->def.observer.before_tick(harness->def.observer.user, world, tick);
        harness->observer_seconds += fh_clock_now();
    }
}

static void stepped(void *user, const fh_world *world, const fh_pawn_step *step) {
    fh_harness *harness = user;
    harness->observer_seconds -= fh_clock_now();
    const fh_test_client *test_client = fh_harness_test_client_of(harness, step->pawn);
    if (test_client && harness->def.observer.stepped) {
        harness->def.observer.stepped(harness->def.observer.user, world, test_client, step);
    }
    harness->observer_seconds += fh_clock_now();
}

static void after_tick(void *user, const fh_world *world, fh_tick tick) {
    fh_harness *harness = user;
    if (harness->def.observer.after_tick) {
        harness->observer_seconds -= fh_clock_now();
        harness->def.observer.after_tick(harness->def.observer.user, world, tick);
        harness->observer_seconds += fh_clock_now();
    }
}

static bool open_server(fh_harness *harness, fh_error *error) {
    fh_server_def def = harness->def.server;
    def.address = "127.0.0.1";
    def.port = 0;
    def.max_players_per_address = 0;
    def.seed = harness->def.seed;
    def.reveal_state = true;
    harness->server = fh_server_create(&def, error);
    fh_server_probe probe = {.spawned = spawned,
                             .before_tick = before_tick,
                             .stepped = stepped,
                             .after_tick = after_tick,
                             .user = harness};
    return harness->server && fh_server_add_probe(harness->server, &probe);
}

fh_harness_def fh_harness_defaults(int test_client_count, const fh_link_spec *link) {
    fh_harness_def def = {.test_client_count = test_client_count,
                          .link = *link,
                          .server = fh_server_defaults(),
                          .client = fh_client_defaults()};
    def.server.max_players = test_client_count;
    /* A second more for each percent of loss, and five round trips. */
    def.client.connect_seconds += link->loss_percent + 5 * link->rtt_ms / 1000;
    return def;
}

fh_harness *fh_harness_create(const fh_harness_def *def, fh_error *error) {
    fh_harness *harness = calloc(1, sizeof *harness);
    fh_test_client *test_clients = calloc((size_t)def->test_client_count, sizeof *test_clients);
    if (!harness || !test_clients) {
        free(harness);
        free(test_clients);
        fh_error_set(error, FH_ERROR_MEMORY, "out of memory for the clients");
        return NULL;
    }
    harness->def = *def;
    harness->test_clients = test_clients;
    harness->network = def->real_sockets ? NULL : fh_virtual_create(def->seed, error);
    bool opened =
        (def->real_sockets || harness->network) && (def->connect || open_server(harness, error));
    for (int i = 0; opened && i < def->test_client_count; i++) {
        opened = fh_test_client_open(&harness->test_clients[i], harness, i, error);
    }
    harness->clock_origin = fh_clock_now();
    if (!opened) {
        fh_harness_destroy(harness);
        return NULL;
    }
    return harness;
}

void fh_harness_destroy(fh_harness *harness) {
    if (!harness) {
        return;
    }
    for (int i = 0; i < harness->def.test_client_count; i++) {
        fh_test_client_close(&harness->test_clients[i]);
    }
    fh_server_destroy(harness->server);
    fh_virtual_destroy(harness->network);
    free(harness->test_clients);
    free(harness);
}

static void update_server(fh_harness *harness) {
    fh_tick first = fh_world_tick(fh_server_world(harness->server));
    harness->observer_seconds = 0;
    double began = fh_clock_now();
    fh_server_update(harness->server, harness->now);
    double seconds = fh_clock_now() - began - harness->observer_seconds;
    fh_tick ticks = fh_world_tick(fh_server_world(harness->server)) - first;
    if (harness->counting && ticks > 0) {
        fh_histogram_add(&harness->tick_us, seconds * 1e6 / (double)ticks);
    }
    harness->next_server_update = fh_server_next_update(harness->server);
}

static void pass_time(fh_harness *harness) {
    double next = harness->now + SLICE_SECONDS;
    if (harness->server && harness->next_server_update > harness->now) {
        next = fmin(next, harness->next_server_update);
    }
    if (harness->network) {
        fh_virtual_advance_to(harness->network, next);
        harness->now = next;
        return;
    }
    double early = next - (fh_clock_now() - harness->clock_origin);
    if (early > 0) {
        fh_sleep(early);
    }
    harness->now = fh_clock_now() - harness->clock_origin;
}

void fh_harness_advance(fh_harness *harness) {
    pass_time(harness);
    if (harness->server && harness->now >= harness->next_server_update) {
        update_server(harness);
    }
    for (int i = 0; i < harness->def.test_client_count; i++) {
        if (harness->test_clients[i].client &&
            harness->now >= harness->test_clients[i].next_frame) {
            fh_test_client_update(&harness->test_clients[i]);
        }
    }
}

static bool is_unsettled(const fh_test_client *test_client) {
    return test_client->client && !fh_client_settled(test_client->client);
}

bool fh_harness_settle(fh_harness *harness, double patience_seconds) {
    const fh_harness_observer *observer = &harness->def.observer;
    uint64_t disconnects = harness->disconnects;
    double deadline = harness->now + patience_seconds;
    while (harness->now < deadline) {
        int ready = 0;
        for (int i = 0; i < harness->def.test_client_count; i++) {
            ready += !is_unsettled(&harness->test_clients[i]);
        }
        if (ready == harness->def.test_client_count) {
            break;
        }
        if (observer->waiting &&
            !observer->waiting(observer->user, (double)ready / harness->def.test_client_count)) {
            return false;
        }
        fh_harness_advance(harness);
    }
    for (int i = 0; i < harness->def.test_client_count; i++) {
        if (is_unsettled(&harness->test_clients[i])) {
            fh_test_client_give_up(&harness->test_clients[i]);
        }
    }
    return harness->disconnects == disconnects;
}

static bool has_confirmed(const fh_test_client *test_client, fh_tick tick) {
    fh_tick confirmed = 0;
    return !test_client->client ||
           (fh_client_server_state(test_client->client, &confirmed) && confirmed > tick);
}

void fh_harness_confirm(fh_harness *harness, double patience_seconds) {
    fh_tick newest = 0;
    for (int i = 0; i < harness->def.test_client_count; i++) {
        fh_tick own = harness->test_clients[i].client
                          ? fh_client_local_moment(harness->test_clients[i].client).tick
                          : 0;
        newest = own > newest ? own : newest;
    }
    double deadline = harness->now + patience_seconds;
    for (int i = 0; i < harness->def.test_client_count; i++) {
        while (harness->now < deadline && !has_confirmed(&harness->test_clients[i], newest + 1)) {
            fh_harness_advance(harness);
        }
    }
}

/* The harness's own server knows some things better than its clients do. */
static fh_totals totals_so_far(const fh_harness *harness) {
    fh_totals totals = harness->clients;
    double *of = totals.of;
    of[FH_TOTAL_SECONDS] = harness->now;
    if (harness->server) {
        fh_server_stats stats = fh_server_statistics(harness->server);
        of[FH_TOTAL_SERVER_TICKS] = (double)stats.ticks;
        of[FH_TOTAL_CLIENT_TICKS] = (double)stats.counts.ticks;
        of[FH_TOTAL_MISSED_INPUTS] = (double)stats.counts.missed_inputs;
        of[FH_TOTAL_INPUTS] = (double)stats.counts.inputs;
        of[FH_TOTAL_INPUT_WAIT] = stats.counts.input_wait_ticks;
        of[FH_TOTAL_SNAPSHOTS_SENT] = (double)stats.counts.snapshots;
        of[FH_TOTAL_BYTES_DOWN] = (double)stats.counts.bytes_sent;
        of[FH_TOTAL_REMOTE_UPDATES] = (double)stats.counts.remote_updates;
        of[FH_TOTAL_REMOTE_UPDATE_BITS] = (double)stats.counts.remote_update_bits;
    } else {
        of[FH_TOTAL_SERVER_TICKS] =
            round(of[FH_TOTAL_CLIENT_TICKS] / harness->def.test_client_count);
    }
    return totals;
}

void fh_harness_start_counting(fh_harness *harness) {
    harness->counting = true;
    harness->at_start = totals_so_far(harness);
    for (int i = 0; i < harness->def.test_client_count; i++) {
        fh_test_client_arm_outages(&harness->test_clients[i]);
    }
}

fh_totals fh_harness_totals(const fh_harness *harness) {
    return harness->counting ? fh_totals_since(totals_so_far(harness), &harness->at_start)
                             : (fh_totals){0};
}
