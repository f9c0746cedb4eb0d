#include "tests/bench/server/load.h"

#include "client/client.h"
#include "platform/platform.h"
#include "shared/level/cooked.h"
#include "tests/bench/server/field.h"
#include "tests/bench/server/light_bot.h"
#include "tests/bench/support/must.h"
#include "tests/bench/support/results.h"

#include <malloc.h>

enum { JOINING_AT_ONCE = 64, MOST_JOINING_TICKS = 600, WARMING_TICKS = 120 };

static const double tick_seconds = 1.0 / FH_DEFAULT_TICK_RATE;

struct load {
    load_def def;
    fh_server *server;
    fh_level *level, *stand_in;
    uint64_t level_hash;
    light_bot *bots;
    int playing;
    double now;
    load_totals totals;
    fh_player_counts at_start;
    double working_since; /* 0 outside that part of an update */
};

/* The transport's functions have no way to be told whose turn it is. */
static load *in_turn;

static bool counted_poll(void *host, double now, fh_net_event *event) {
    bool any = fh_enet_transport()->poll(host, now, event);
    if (!any) {
        in_turn->working_since = fh_clock_now();
    } else if (event->kind == FH_NET_MESSAGE) {
        in_turn->totals.inputs++;
        in_turn->totals.input_bytes += event->size;
    }
    return any;
}

static void stop_working(void) {
    if (in_turn->working_since > 0) {
        double seconds = fh_clock_now() - in_turn->working_since;
        in_turn->totals.working_seconds += seconds;
        in_turn->totals.long_working_ticks += seconds > tick_seconds;
        in_turn->working_since = 0;
    }
}

static bool counted_send(void *host, int peer, fh_delivery delivery, const uint8_t *bytes,
                         size_t size) {
    stop_working();
    in_turn->totals.snapshots++;
    in_turn->totals.snapshot_bytes += size;
    return fh_enet_transport()->send(host, peer, delivery, bytes, size);
}

static void counted_flush(void *host) {
    stop_working();
    fh_enet_transport()->flush(host);
}

static void update_server(load *running) {
    load_totals *totals = &running->totals;
    in_turn = running;
    running->now += tick_seconds;
    double began = fh_clock_now(), cpu_began = fh_cpu_seconds();
    fh_server_update(running->server, running->now);
    for (fh_event event; fh_server_next_event(running->server, &event);) {
    }
    double cpu_seconds = fh_cpu_seconds() - cpu_began;
    totals->cpu_seconds += cpu_seconds;
    totals->heavy_ticks += cpu_seconds > tick_seconds;
    double seconds = fh_clock_now() - began;
    totals->longest_seconds = fmax(totals->longest_seconds, seconds);
    totals->late_ticks += seconds > tick_seconds;
    totals->ticks++;
}

static void bear_witness(load *running, fh_client *client) {
    fh_client_update(client, running->now);
    const fh_client_match *match = client->match;
    for (int i = 0; i < match->view.interpolation.buffers.count; i++) {
        const fh_interpolation_buffer *buffer = fh_interpolation_at(&match->view.interpolation, i);
        int unseen = (int)(match->replication.newest_tick - buffer->ticks[buffer->count - 1]);
        if (unseen > running->totals.longest_unseen_ticks) {
            running->totals.longest_unseen_ticks = unseen;
        }
    }
}

void load_run(load *running, int ticks) {
    for (int i = 0; i < ticks; i++) {
        fh_tick tick = fh_world_tick(fh_server_world(running->server));
        for (int at = 0; at < running->playing; at++) {
            if (at == 0 && running->def.witnessed) {
                bear_witness(running, running->bots[0].client);
            } else {
                light_bot_play(&running->bots[at], running->bots[0].client, tick, running->now);
            }
        }
        update_server(running);
    }
}

/* Those who have joined stay silent meanwhile, which saves most of the time. */
static void admit_some(load *running) {
    int first = running->playing;
    int end = first + JOINING_AT_ONCE < running->def.players ? first + JOINING_AT_ONCE
                                                             : running->def.players;
    bool plays[JOINING_AT_ONCE] = {false};
    for (int i = first; i < end; i++) {
        light_bot_begin(&running->bots[i], i > 0 ? running->bots[0].client : NULL,
                        fh_server_address(running->server), i);
        if (!running->def.witnessed) {
            light_bot_pretend(&running->bots[i], running->level_hash, running->stand_in);
        }
    }
    for (int tick = 0; running->playing < end; tick++) {
        fh_must(tick < MOST_JOINING_TICKS, "the bots could not join");
        for (int i = first; i < end; i++) {
            if (!plays[i - first]) {
                plays[i - first] = light_bot_join(&running->bots[i], running->now);
                running->playing += plays[i - first];
            }
        }
        update_server(running);
    }
    for (int i = first == 0 && running->def.witnessed ? 1 : first; i < end; i++) {
        light_bot_slim(&running->bots[i]);
    }
    load_run(running, 1);
    for (int i = 0; i < end; i++) {
        running->bots[i].ticks_played = 0;
    }
}

static uint64_t hash_of(const fh_level *level) {
    size_t size = 0;
    uint8_t *bytes = fh_level_encode(level, &size, NULL);
    fh_must(bytes != NULL, "the level could not be encoded");
    uint64_t hash = fh_level_hash(bytes, size);
    free(bytes);
    return hash;
}

load *load_create(load_def def) {
    load *running = in_turn = fh_must_allocate(1, sizeof *running);
    running->def = def;
    running->bots = fh_must_allocate(def.players, sizeof *running->bots);
    fh_transport transport = *fh_enet_transport();
    transport.poll = counted_poll;
    transport.send = counted_send;
    transport.flush = counted_flush;
    running->level = field_create(def.players, def.spacing, def.furnished);
    running->stand_in = field_create(1, 1, false);
    running->level_hash = hash_of(running->level);
    fh_server_def server = fh_server_defaults();
    server.port = 0;
    server.max_players = def.players;
    server.max_npcs = 0;
    server.threads = def.threads;
    server.level = running->level;
    server.view_distance = server.near_distance;
    server.transport = &transport;
    fh_error error = {0};
    running->server = fh_server_create(&server, &error);
    fh_must(running->server != NULL, error.message);

    while (running->playing < def.players) {
        admit_some(running);
    }
    load_run(running, WARMING_TICKS);
    load_forget(running);
    return running;
}

void load_forget(load *running) {
    running->totals = (load_totals){0};
    running->at_start = fh_server_statistics(running->server).counts;
}

load_totals load_so_far(const load *running) {
    load_totals totals = running->totals;
    fh_server_stats stats = fh_server_statistics(running->server);
    fh_player_counts counts = stats.counts, at_start = running->at_start;
    uint64_t due = (uint64_t)totals.ticks * (uint64_t)running->def.players;
    fh_must(counts.inputs - at_start.inputs >= due * 99 / 100 && stats.malformed == 0,
            "the server lost inputs; on Linux, run: sysctl -w net.core.rmem_max=4194304");
    fh_must(!running->def.witnessed ||
                running->bots[0].client->match->view.interpolation.buffers.count ==
                    running->def.players,
            "a player was never told of some of the crowd");
    totals.remote_updates = counts.remote_updates - at_start.remote_updates;
    return totals;
}

static size_t bytes_allocated(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

size_t load_destroy(load *running) {
    in_turn = running;
    size_t before = bytes_allocated();
    fh_server_destroy(running->server);
    size_t freed = before - bytes_allocated();
    for (int i = 0; i < running->def.players; i++) {
        fh_client_destroy(running->bots[i].client);
    }
    fh_level_destroy(running->level);
    fh_level_destroy(running->stand_in);
    free(running->bots);
    free(running);
    return freed;
}
