/* A match is the same on any number of threads. */
#include "tests/support/rig.h"

#include "platform/thread_pool.h"
#include "shared/base/hash.h"

#include <criterion/criterion.h>
#include <foothold/parts.h>

enum { ITEMS = 1000, WORKERS = 3, PLAYERS = 6, NPCS = 70 };

typedef struct tally {
    int done[ITEMS];
    int by_worker[WORKERS];
} tally;

static void count_items(void *user, int worker, int first, int end) {
    tally *counts = user;
    counts->by_worker[worker] += end - first;
    for (int i = first; i < end; i++) {
        counts->done[i]++;
    }
}

Test(threads, a_pool_does_each_item_once) {
    fh_thread_pool *pool = fh_thread_pool_create(WORKERS, NULL);
    cr_assert_not_null(pool);
    static tally counts;
    for (int count = 0; count <= ITEMS; count++) {
        fh_thread_pool_run(pool, count_items, &counts, count);
    }
    fh_thread_pool_destroy(pool);
    for (int i = 0; i < ITEMS; i++) {
        cr_assert_eq(counts.done[i], ITEMS - i);
    }
    cr_assert_eq(counts.by_worker[0] + counts.by_worker[1] + counts.by_worker[2],
                 ITEMS * (ITEMS + 1) / 2);
}

typedef struct result {
    uint64_t server, events, views, bytes;
} result;

/* The players are scattered among the other pawns, so that every thread gets some. */
static void gather(fh_rig *rig, fh_pawn_id npcs[NPCS]) {
    for (int i = 0; i < NPCS; i++) {
        fh_place place = fh_world_spawn(fh_server_world(rig->server), (uint32_t)i);
        npcs[i] = fh_server_spawn(rig->server, NULL, place.position, place.yaw, NULL);
        if (i % (NPCS / (PLAYERS - 1)) == 0 || i == NPCS - 1) {
            fh_seat *seat = fh_rig_seat(rig, "rtt=60,jitter=10,loss=3");
            seat->def.predict_remotes = rig->seat_count % 3 == 0;
            seat->def.max_predicted_remotes = 2;
            seat->is_bot = true;
            fh_rig_connect(seat);
            fh_rig_await(seat, FH_CLIENT_PLAYING, 10);
        }
    }
}

static result play(int threads) {
    fh_rig *rig = fh_rig_create(7);
    rig->def.threads = threads;
    rig->def.max_npcs = NPCS;
    fh_rig_start(rig, NULL);
    fh_pawn_id npcs[NPCS];
    gather(rig, npcs);
    for (int turn = 0; turn < 6; turn++) {
        for (int i = 0; i < NPCS; i++) {
            fh_input input = {.move = fh_direction_vector(1 + (i + turn) % 8), .jump = i % 3 == 0};
            cr_assert(fh_server_input(rig->server, npcs[i], &input, NULL));
        }
        fh_rig_run(rig, 0.4);
    }
    result got = {fh_server_hash(rig->server)};
    for (int i = 0; i < rig->events.count; i++) {
        const fh_event *event = (const fh_event *)rig->events.items + i;
        got.events = fh_hash_add(fh_hash_add(got.events, event->pawn), event->tick);
    }
    for (fh_seat *seat = rig->seats; seat < rig->seats + rig->seat_count; seat++) {
        fh_pawn pawns[FH_RIG_VIEW];
        for (int i = fh_client_view(seat->client, pawns, FH_RIG_VIEW) - 1; i >= 0; i--) {
            got.views = fh_hash_bytes(got.views, &pawns[i].position, sizeof(fh_point));
        }
        fh_client_stats stats = fh_seat_stats(seat);
        cr_assert(stats.malformed == 0 && stats.corrections_by_cause[FH_CAUSE_UNEXPLAINED] == 0);
        got.bytes += stats.bytes_received;
    }
    fh_rig_destroy(rig);
    return got;
}

Test(threads, states_events_and_snapshots_do_not_depend_on_their_number) {
    result one = play(1);
    cr_assert(one.events != 0 && one.views != 0 && one.bytes > 0);
    for (int threads = 2; threads <= 5; threads += 3) {
        result many = play(threads);
        cr_assert_eq(many.server, one.server);
        cr_assert_eq(many.events, one.events);
        cr_assert(many.views == one.views && many.bytes == one.bytes);
    }
}
