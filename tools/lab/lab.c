#include "tools/lab/lab.h"

#include "proto/message/timeline.h"
#include "proto/platform/platform.h"
#include "tools/lab/station.h"

#include <stdlib.h>
#include <string.h>

#define SLICE_SECONDS 0.001

const fh_station *fh_lab_station_of(const fh_lab *lab, fh_pawn_id pawn) {
    const fh_station *station = lab->station_of_slot[fh_slot_of(pawn)];
    return station && station->pawn == pawn ? station : NULL;
}

static void spawned(void *user, fh_pawn_id pawn, const char *name, fh_state *state) {
    fh_lab *lab = user;
    for (int i = 0; i < lab->def.station_count; i++) {
        fh_station *station = &lab->stations[i];
        if (station->client && strcmp(station->name, name) == 0) {
            station->pawn = pawn;
            lab->station_of_slot[fh_slot_of(pawn)] = station;
            if (lab->def.observer.spawned) {
                lab->def.observer.spawned(lab->def.observer.user, station, state);
            }
        }
    }
}

/* The observer runs inside the server's tick, but its time is not the server's. */
static void before_tick(void *user, fh_world *world, fh_tick tick) {
    fh_lab *lab = user;
    if (lab->def.observer.before_tick) {
        lab->observer_seconds -= fh_clock_now();
        lab->def.observer.before_tick(lab->def.observer.user, world, tick);
        lab->observer_seconds += fh_clock_now();
    }
}

static void stepped(void *user, const fh_world *world, const fh_pawn_step *step) {
    fh_lab *lab = user;
    lab->observer_seconds -= fh_clock_now();
    const fh_station *station = fh_lab_station_of(lab, step->pawn);
    if (station && lab->def.observer.stepped) {
        lab->def.observer.stepped(lab->def.observer.user, world, station, step);
    }
    lab->observer_seconds += fh_clock_now();
}

static void after_tick(void *user, const fh_world *world, fh_tick tick) {
    fh_lab *lab = user;
    if (lab->def.observer.after_tick) {
        lab->observer_seconds -= fh_clock_now();
        lab->def.observer.after_tick(lab->def.observer.user, world, tick);
        lab->observer_seconds += fh_clock_now();
    }
}

static bool open_server(fh_lab *lab, fh_error *error) {
    fh_server_def def = lab->def.server;
    def.address = "127.0.0.1";
    def.port = 0;
    def.max_players_per_address = 0;
    def.seed = lab->def.seed;
    def.reveal_state = true;
    lab->server = fh_server_create(&def, error);
    fh_server_probe probe = {.spawned = spawned,
                             .before_tick = before_tick,
                             .stepped = stepped,
                             .after_tick = after_tick,
                             .user = lab};
    return lab->server && fh_server_add_probe(lab->server, &probe);
}

fh_lab_def fh_lab_defaults(int station_count, const fh_link_spec *link) {
    fh_lab_def def = {.station_count = station_count,
                      .link = *link,
                      .server = fh_server_defaults(),
                      .client = fh_client_defaults()};
    def.server.max_players = station_count;
    /* A second more for each percent of loss, and five round trips. */
    def.client.connect_seconds += link->loss_percent + 5 * link->rtt_ms / 1000;
    return def;
}

fh_lab *fh_lab_create(const fh_lab_def *def, fh_error *error) {
    fh_lab *lab = calloc(1, sizeof *lab);
    fh_station *stations = calloc((size_t)def->station_count, sizeof *stations);
    if (!lab || !stations) {
        free(lab);
        free(stations);
        fh_error_set(error, FH_ERROR_MEMORY, "out of memory for the clients");
        return NULL;
    }
    lab->def = *def;
    lab->stations = stations;
    lab->network = def->real_sockets ? NULL : fh_virtual_create(def->seed, error);
    bool opened = (def->real_sockets || lab->network) && (def->connect || open_server(lab, error));
    for (int i = 0; opened && i < def->station_count; i++) {
        opened = fh_station_open(&lab->stations[i], lab, i, error);
    }
    lab->clock_origin = fh_clock_now();
    if (!opened) {
        fh_lab_destroy(lab);
        return NULL;
    }
    return lab;
}

void fh_lab_destroy(fh_lab *lab) {
    if (!lab) {
        return;
    }
    for (int i = 0; i < lab->def.station_count; i++) {
        fh_station_close(&lab->stations[i]);
    }
    fh_server_destroy(lab->server);
    fh_virtual_destroy(lab->network);
    free(lab->stations);
    free(lab);
}

static void update_server(fh_lab *lab) {
    fh_tick first = fh_world_tick(fh_server_world(lab->server));
    lab->observer_seconds = 0;
    double began = fh_clock_now();
    fh_server_update(lab->server, lab->now);
    double seconds = fh_clock_now() - began - lab->observer_seconds;
    fh_tick ticks = fh_world_tick(fh_server_world(lab->server)) - first;
    if (lab->counting && ticks > 0) {
        fh_histogram_add(&lab->tick_us, seconds * 1e6 / (double)ticks);
    }
    lab->next_server_update = fh_server_next_update(lab->server);
}

static void pass_time(fh_lab *lab) {
    double next = lab->now + SLICE_SECONDS;
    if (lab->server && lab->next_server_update > lab->now) {
        next = fmin(next, lab->next_server_update);
    }
    if (lab->network) {
        fh_virtual_advance_to(lab->network, next);
        lab->now = next;
        return;
    }
    double early = next - (fh_clock_now() - lab->clock_origin);
    if (early > 0) {
        fh_sleep(early);
    }
    lab->now = fh_clock_now() - lab->clock_origin;
}

void fh_lab_advance(fh_lab *lab) {
    pass_time(lab);
    if (lab->server && lab->now >= lab->next_server_update) {
        update_server(lab);
    }
    for (int i = 0; i < lab->def.station_count; i++) {
        if (lab->stations[i].client && lab->now >= lab->stations[i].next_frame) {
            fh_station_update(&lab->stations[i]);
        }
    }
}

static bool is_unsettled(const fh_station *station) {
    return station->client && !fh_client_settled(station->client);
}

bool fh_lab_settle(fh_lab *lab, double patience_seconds) {
    const fh_lab_observer *observer = &lab->def.observer;
    uint64_t disconnects = lab->disconnects;
    double deadline = lab->now + patience_seconds;
    while (lab->now < deadline) {
        int ready = 0;
        for (int i = 0; i < lab->def.station_count; i++) {
            ready += !is_unsettled(&lab->stations[i]);
        }
        if (ready == lab->def.station_count) {
            break;
        }
        if (observer->waiting &&
            !observer->waiting(observer->user, (double)ready / lab->def.station_count)) {
            return false;
        }
        fh_lab_advance(lab);
    }
    for (int i = 0; i < lab->def.station_count; i++) {
        if (is_unsettled(&lab->stations[i])) {
            fh_station_give_up(&lab->stations[i]);
        }
    }
    return lab->disconnects == disconnects;
}

static bool has_confirmed(const fh_station *station, fh_tick tick) {
    fh_tick confirmed = 0;
    return !station->client ||
           (fh_client_server_state(station->client, &confirmed) && confirmed > tick);
}

void fh_lab_confirm(fh_lab *lab, double patience_seconds) {
    fh_tick newest = 0;
    for (int i = 0; i < lab->def.station_count; i++) {
        fh_tick own =
            lab->stations[i].client ? fh_client_local_moment(lab->stations[i].client).tick : 0;
        newest = own > newest ? own : newest;
    }
    double deadline = lab->now + patience_seconds;
    for (int i = 0; i < lab->def.station_count; i++) {
        while (lab->now < deadline && !has_confirmed(&lab->stations[i], newest + 1)) {
            fh_lab_advance(lab);
        }
    }
}

/* The lab's own server knows some things better than its clients do. */
static fh_totals totals_so_far(const fh_lab *lab) {
    fh_totals totals = lab->clients;
    double *of = totals.of;
    of[FH_TOTAL_SECONDS] = lab->now;
    if (lab->server) {
        fh_server_stats stats = fh_server_statistics(lab->server);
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
        of[FH_TOTAL_SERVER_TICKS] = round(of[FH_TOTAL_CLIENT_TICKS] / lab->def.station_count);
    }
    return totals;
}

void fh_lab_start_counting(fh_lab *lab) {
    lab->counting = true;
    lab->at_start = totals_so_far(lab);
    for (int i = 0; i < lab->def.station_count; i++) {
        fh_station_arm_outages(&lab->stations[i]);
    }
}

fh_totals fh_lab_totals(const fh_lab *lab) {
    return lab->counting ? fh_totals_since(totals_so_far(lab), &lab->at_start) : (fh_totals){0};
}
