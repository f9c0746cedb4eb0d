#include "tools/harness/harness.h"

#include "platform/platform.h"
#include "proto/message/protocol.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SLICE_SECONDS 0.001

const fh_test_client *fh_harness_client_of(const fh_harness *harness, fh_pawn_id pawn) {
    const fh_test_client *test_client = harness->client_of_slot[fh_slot_of(pawn)];
    return test_client && test_client->pawn == pawn ? test_client : NULL;
}

static void spawned(void *user, fh_pawn_id pawn, const char *name, fh_state *state) {
    fh_harness *harness = user;
    for (int i = 0; i < harness->def.client_count; i++) {
        fh_test_client *test_client = &harness->clients[i];
        if (test_client->client && strcmp(test_client->name, name) == 0) {
            test_client->pawn = pawn;
            harness->client_of_slot[fh_slot_of(pawn)] = test_client;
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
    const fh_test_client *test_client = fh_harness_client_of(harness, step->pawn);
    if (test_client && harness->def.observer.stepped) {
        harness->def.observer.stepped(harness->def.observer.user, world, test_client, step);
    }
    harness->observer_seconds += fh_clock_now();
}

static void object_stepped(void *user, const fh_world *world, const fh_sim_object *object) {
    const fh_harness_observer *observer = &((const fh_harness *)user)->def.observer;
    if (observer->object_stepped) {
        observer->object_stepped(observer->user, fh_world_tick(world), object);
    }
}

static void after_tick(void *user, const fh_world *world, fh_tick tick) {
    fh_harness *harness = user;
    if (harness->def.observer.after_tick) {
        harness->observer_seconds -= fh_clock_now();
        harness->def.observer.after_tick(harness->def.observer.user, world, tick);
        harness->observer_seconds += fh_clock_now();
    }
}

/* ---- Starting and stopping ---- */

bool fh_harness_start_server(fh_harness *harness, const fh_server_def *def, fh_error *error) {
    harness->server = fh_server_create(def, error);
    harness->next_server_update = harness->now;
    return harness->server != NULL;
}

void fh_harness_stop_server(fh_harness *harness) {
    fh_server_destroy(harness->server);
    harness->server = NULL;
}

static bool start_observed_server(fh_harness *harness, fh_error *error) {
    fh_server_def def = harness->def.server;
    def.address = "127.0.0.1";
    def.port = 0;
    def.max_players_per_address = 0;
    def.seed = harness->def.seed;
    fh_server_probe probe = {.spawned = spawned,
                             .before_tick = before_tick,
                             .stepped = stepped,
                             .object_stepped = object_stepped,
                             .after_tick = after_tick,
                             .user = harness};
    return fh_harness_start_server(harness, &def, error) &&
           fh_server_add_probe(harness->server, &probe);
}

fh_harness_def fh_harness_defaults(int client_count, const fh_link_spec *link) {
    fh_harness_def def = {.client_count = client_count,
                          .link = *link,
                          .server = fh_server_defaults(),
                          .client = fh_client_defaults()};
    def.server.max_players = client_count;
    /* A second more for each percent of loss, and five round trips. */
    def.client.connect_seconds += link->loss_percent + 5 * link->rtt_ms / 1000;
    return def;
}

fh_harness *fh_harness_create_empty(const fh_harness_def *def, fh_error *error) {
    fh_harness *harness =
        calloc(1, sizeof *harness + (size_t)def->client_count * sizeof(fh_test_client));
    if (!harness) {
        fh_error_set(error, FH_ERROR_MEMORY, "out of memory for the clients");
        return NULL;
    }
    harness->def = *def;
    harness->clients = (fh_test_client *)(harness + 1);
    for (int i = 0; i < def->client_count; i++) {
        fh_test_client *test_client = &harness->clients[i];
        *test_client = (fh_test_client){harness, i};
        (void)snprintf(test_client->name, sizeof test_client->name, "bot %d", i);
    }
    harness->network = def->real_sockets ? NULL : fh_virtual_create(def->seed, error);
    if (!def->real_sockets && !harness->network) {
        free(harness);
        return NULL;
    }
    return harness;
}

fh_harness *fh_harness_create(const fh_harness_def *def, fh_error *error) {
    fh_harness *harness = fh_harness_create_empty(def, error);
    bool started = harness && (def->connect || start_observed_server(harness, error));
    fh_link_spec link = def->link;
    link.outage_count = 0; /* until counting starts */
    for (int i = 0; started && i < def->client_count; i++) {
        started = fh_test_client_link(&harness->clients[i], &link, error) &&
                  fh_test_client_join(&harness->clients[i], error);
    }
    if (!started) {
        fh_harness_destroy(harness);
        return NULL;
    }
    harness->clock_origin = fh_clock_now();
    return harness;
}

void fh_harness_destroy(fh_harness *harness) {
    if (!harness) {
        return;
    }
    for (int i = 0; i < harness->def.client_count; i++) {
        fh_test_client_destroy(&harness->clients[i]);
        fh_relay_destroy(harness->clients[i].relay);
    }
    fh_harness_stop_server(harness);
    fh_virtual_destroy(harness->network);
    free(harness);
}

/* ---- As a back end ---- */

static bool give_input(void *user, int player, const fh_block *block, const void *data) {
    const fh_harness *harness = user;
    return fh_client_input_block(harness->clients[player].client, block, data);
}

static fh_handle give_order(void *user, int player, fh_tick tick, const fh_order *order,
                            fh_error *error) {
    const fh_harness *harness = user;
    return fh_server_order(harness->server, harness->clients[player].pawn, tick, order, error);
}

static void set_target(void *user, int player, const fh_point *target) {
    const fh_harness *harness = user;
    fh_server_target(harness->server, harness->clients[player].pawn, target, NULL);
}

static fh_tick safe_tick(void *user, int player) {
    const fh_harness *harness = user;
    return fh_server_safe_tick(harness->server, harness->clients[player].pawn);
}

fh_test_backend fh_harness_backend(fh_harness *harness) {
    return (fh_test_backend){give_input, give_order, set_target, safe_tick, harness};
}

/* ---- Time ---- */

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
    if (harness->def.observer.server_updated) {
        harness->def.observer.server_updated(harness->def.observer.user);
    }
}

static void advance_to(fh_harness *harness, double time) {
    if (harness->network) {
        fh_virtual_advance_to(harness->network, time);
        harness->now = fh_virtual_now(harness->network);
    } else {
        double early = time - (fh_clock_now() - harness->clock_origin);
        if (early > 0) {
            fh_sleep(early);
        }
        harness->now = fh_clock_now() - harness->clock_origin;
    }
    if (harness->server && harness->now >= harness->next_server_update) {
        update_server(harness);
    }
    for (int i = 0; i < harness->def.client_count; i++) {
        fh_test_client *test_client = &harness->clients[i];
        if (test_client->client && harness->now >= test_client->next_frame) {
            fh_test_client_update(test_client);
        }
    }
}

void fh_harness_advance(fh_harness *harness) {
    double next = harness->now + SLICE_SECONDS;
    bool server_waits = harness->server && harness->next_server_update > harness->now;
    advance_to(harness, server_waits ? fmin(next, harness->next_server_update) : next);
}

static double next_due(const fh_harness *harness) {
    double next = harness->server ? harness->next_server_update : (double)INFINITY;
    for (int i = 0; i < harness->def.client_count; i++) {
        const fh_test_client *test_client = &harness->clients[i];
        next = test_client->client ? fmin(next, test_client->next_frame) : next;
    }
    return next;
}

void fh_harness_run(fh_harness *harness, double seconds) {
    double end = harness->now + seconds;
    while (next_due(harness) <= end) {
        advance_to(harness, next_due(harness));
    }
    advance_to(harness, end);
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
        for (int i = 0; i < harness->def.client_count; i++) {
            ready += !is_unsettled(&harness->clients[i]);
        }
        if (ready == harness->def.client_count) {
            break;
        }
        if (observer->waiting &&
            !observer->waiting(observer->user, (double)ready / harness->def.client_count)) {
            return false;
        }
        fh_harness_advance(harness);
    }
    for (int i = 0; i < harness->def.client_count; i++) {
        if (is_unsettled(&harness->clients[i])) {
            fh_test_client_give_up(&harness->clients[i]);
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
    for (int i = 0; i < harness->def.client_count; i++) {
        fh_tick own = harness->clients[i].client
                          ? fh_client_local_moment(harness->clients[i].client).tick
                          : 0;
        newest = own > newest ? own : newest;
    }
    double deadline = harness->now + patience_seconds;
    for (int i = 0; i < harness->def.client_count; i++) {
        while (harness->now < deadline && !has_confirmed(&harness->clients[i], newest + 1)) {
            fh_harness_advance(harness);
        }
    }
    for (int i = 0; i < harness->def.client_count; i++) {
        if (harness->clients[i].client) {
            fh_client_finish_audit(harness->clients[i].client);
        }
    }
}
