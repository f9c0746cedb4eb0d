#include "tools/rig/rig.h"

#include "proto/platform/platform.h"
#include "tools/rig/seat.h"

#include <stdlib.h>
#include <string.h>

#define SLICE_SECONDS 0.001

const fh_seat *fh_rig_seat_of(const fh_rig *rig, fh_pawn_id pawn) {
    for (int i = 0; i < rig->def.seat_count; i++) {
        if (rig->seats[i].pawn == pawn) {
            return &rig->seats[i];
        }
    }
    return NULL;
}

static void spawned(void *user, fh_pawn_id pawn, const char *name, fh_state *state) {
    fh_rig *rig = user;
    for (int i = 0; i < rig->def.seat_count; i++) {
        fh_seat *seat = &rig->seats[i];
        if (seat->client && strcmp(seat->name, name) == 0) {
            seat->pawn = pawn;
            if (rig->def.observer.spawned) {
                rig->def.observer.spawned(rig->def.observer.user, seat, state);
            }
        }
    }
}

/* The observer runs inside the server's tick, but its time is not the server's. */
static void before_tick(void *user, fh_world *world, fh_tick tick) {
    fh_rig *rig = user;
    if (rig->def.observer.before_tick) {
        rig->observer_seconds -= fh_clock_now();
        rig->def.observer.before_tick(rig->def.observer.user, world, tick);
        rig->observer_seconds += fh_clock_now();
    }
}

static void stepped(void *user, const fh_world *world, const fh_pawn_step *step) {
    fh_rig *rig = user;
    rig->observer_seconds -= fh_clock_now();
    const fh_seat *seat = fh_rig_seat_of(rig, step->pawn);
    if (seat && rig->def.observer.stepped) {
        rig->def.observer.stepped(rig->def.observer.user, world, seat, step);
    }
    rig->observer_seconds += fh_clock_now();
}

static void after_tick(void *user, const fh_world *world, fh_tick tick) {
    fh_rig *rig = user;
    if (rig->def.observer.after_tick) {
        rig->observer_seconds -= fh_clock_now();
        rig->def.observer.after_tick(rig->def.observer.user, world, tick);
        rig->observer_seconds += fh_clock_now();
    }
}

static bool open_server(fh_rig *rig, fh_error *error) {
    fh_server_def def = rig->def.server;
    def.address = "127.0.0.1";
    def.port = 0;
    def.max_players_per_address = 0;
    def.seed = rig->def.seed;
    def.reveal_state = true;
    rig->server = fh_server_create(&def, error);
    fh_server_probe probe = {.spawned = spawned,
                             .before_tick = before_tick,
                             .stepped = stepped,
                             .after_tick = after_tick,
                             .user = rig};
    return rig->server && fh_server_add_probe(rig->server, &probe);
}

fh_rig_def fh_rig_defaults(int seat_count, const fh_link_spec *link) {
    fh_rig_def def = {.seat_count = seat_count,
                      .link = *link,
                      .server = fh_server_defaults(),
                      .client = fh_client_defaults()};
    def.server.max_players = seat_count;
    /* A second more for each percent of loss, and five round trips. */
    def.client.connect_seconds += link->loss_percent + 5 * link->rtt_ms / 1000;
    return def;
}

fh_rig *fh_rig_create(const fh_rig_def *def, fh_error *error) {
    fh_rig *rig = calloc(1, sizeof *rig);
    fh_seat *seats = calloc((size_t)def->seat_count, sizeof *seats);
    if (!rig || !seats) {
        free(rig);
        free(seats);
        fh_error_set(error, FH_ERROR_MEMORY, "out of memory for the clients");
        return NULL;
    }
    rig->def = *def;
    rig->seats = seats;
    rig->network = def->real_sockets ? NULL : fh_virtual_create(def->seed, error);
    bool opened = (def->real_sockets || rig->network) && (def->connect || open_server(rig, error));
    for (int i = 0; opened && i < def->seat_count; i++) {
        opened = fh_seat_open(&rig->seats[i], rig, i, error);
    }
    rig->clock_origin = fh_clock_now();
    if (!opened) {
        fh_rig_destroy(rig);
        return NULL;
    }
    return rig;
}

void fh_rig_destroy(fh_rig *rig) {
    if (!rig) {
        return;
    }
    for (int i = 0; i < rig->def.seat_count; i++) {
        fh_seat_close(&rig->seats[i]);
    }
    fh_server_destroy(rig->server);
    fh_virtual_destroy(rig->network);
    free(rig->seats);
    free(rig);
}

static void update_server(fh_rig *rig) {
    fh_tick first = fh_world_tick(fh_server_world(rig->server));
    rig->observer_seconds = 0;
    double began = fh_clock_now();
    fh_server_update(rig->server, rig->now);
    double seconds = fh_clock_now() - began - rig->observer_seconds;
    fh_tick ticks = fh_world_tick(fh_server_world(rig->server)) - first;
    if (rig->counting && ticks > 0) {
        fh_histogram_add(&rig->tick_us, seconds * 1e6 / (double)ticks);
    }
    rig->next_server_update = fh_server_next_update(rig->server);
}

static void pass_time(fh_rig *rig) {
    double next = rig->now + SLICE_SECONDS;
    if (rig->server && rig->next_server_update > rig->now) {
        next = fmin(next, rig->next_server_update);
    }
    if (rig->network) {
        fh_virtual_advance_to(rig->network, next);
        rig->now = next;
        return;
    }
    double early = next - (fh_clock_now() - rig->clock_origin);
    if (early > 0) {
        fh_sleep(early);
    }
    rig->now = fh_clock_now() - rig->clock_origin;
}

void fh_rig_advance(fh_rig *rig) {
    pass_time(rig);
    if (rig->server && rig->now >= rig->next_server_update) {
        update_server(rig);
    }
    for (int i = 0; i < rig->def.seat_count; i++) {
        if (rig->seats[i].client && rig->now >= rig->seats[i].next_frame) {
            fh_seat_update(&rig->seats[i]);
        }
    }
}

static bool is_unsettled(const fh_seat *seat) {
    return seat->client && !fh_client_settled(seat->client);
}

bool fh_rig_settle(fh_rig *rig, double patience_seconds) {
    const fh_rig_observer *observer = &rig->def.observer;
    uint64_t disconnects = rig->disconnects;
    double deadline = rig->now + patience_seconds;
    while (rig->now < deadline) {
        int ready = 0;
        for (int i = 0; i < rig->def.seat_count; i++) {
            ready += !is_unsettled(&rig->seats[i]);
        }
        if (ready == rig->def.seat_count) {
            break;
        }
        if (observer->waiting &&
            !observer->waiting(observer->user, (double)ready / rig->def.seat_count)) {
            return false;
        }
        fh_rig_advance(rig);
    }
    for (int i = 0; i < rig->def.seat_count; i++) {
        if (is_unsettled(&rig->seats[i])) {
            fh_seat_give_up(&rig->seats[i]);
        }
    }
    return rig->disconnects == disconnects;
}

/* The rig's own server knows some things better than its clients do. */
static fh_totals totals_so_far(const fh_rig *rig) {
    fh_totals totals = rig->clients;
    double *of = totals.of;
    of[FH_TOTAL_SECONDS] = rig->now;
    if (rig->server) {
        fh_server_stats stats = fh_server_statistics(rig->server);
        of[FH_TOTAL_SERVER_TICKS] = (double)stats.ticks;
        of[FH_TOTAL_CLIENT_TICKS] = (double)stats.counts.ticks;
        of[FH_TOTAL_MISSED_INPUTS] = (double)stats.counts.missed_inputs;
        of[FH_TOTAL_INPUTS] = (double)stats.counts.inputs;
        of[FH_TOTAL_INPUT_WAIT] = stats.counts.input_wait_ticks;
        of[FH_TOTAL_BYTES_DOWN] = (double)stats.counts.bytes_sent;
        of[FH_TOTAL_REMOTE_UPDATES] = (double)stats.counts.remote_updates;
        of[FH_TOTAL_REMOTE_UPDATE_BITS] = (double)stats.counts.remote_update_bits;
    } else {
        of[FH_TOTAL_SERVER_TICKS] = round(of[FH_TOTAL_CLIENT_TICKS] / rig->def.seat_count);
    }
    return totals;
}

void fh_rig_start_counting(fh_rig *rig) {
    rig->counting = true;
    rig->at_start = totals_so_far(rig);
    for (int i = 0; i < rig->def.seat_count; i++) {
        fh_seat_arm_outages(&rig->seats[i]);
    }
}

fh_totals fh_rig_totals(const fh_rig *rig) {
    return rig->counting ? fh_totals_since(totals_so_far(rig), &rig->at_start) : (fh_totals){0};
}
