/* Who is told about whom, and how much. */
#include "tests/support/rig.h"

#include "server/server.h"

#include <criterion/criterion.h>
#include <foothold/parts.h>

enum { CROWD = 220 };

typedef struct crowd {
    fh_rig *rig;
    fh_pawn_id pawns[CROWD];
    int count;
} crowd;

/* Each runs round a circle of its own. */
static void steer(void *user, fh_world *world, fh_tick tick) {
    (void)world;
    const crowd *all = user;
    for (int i = 0; i < all->count; i++) {
        fh_input input = {.move = {0, 0, -1}, .view_yaw = (float)(tick % 120 * 3) + 50 * (float)i};
        fh_server_input(all->rig->server, all->pawns[i], &input, NULL);
    }
}

static void gather(crowd *all, int count) {
    *all = (crowd){.rig = fh_rig_create(1), .count = count};
    all->rig->def.max_npcs = count;
    all->rig->def.settings = &(fh_setting){"pawn_collision", "false"};
    all->rig->def.setting_count = 1;
    fh_rig_start(all->rig, FH_FLOOR);
    for (int i = 0; i < count; i++) {
        fh_vec3 at = fh_turn(fh_vec(0, 0, 5 + 0.4F * (float)i), 137 * (float)i);
        all->pawns[i] = fh_server_spawn(all->rig->server, "a runner with a long name",
                                        fh_point_at(at.x, 0, at.z), 0, NULL);
    }
    fh_server_add_probe(all->rig->server, &(fh_server_probe){.before_tick = steer, .user = all});
}

/* How far the worst drawn pawn is from the server's. Each circle is about 4 m across. */
static float worst_lag(const crowd *all, fh_seat *seat) {
    fh_pawn drawn[FH_RIG_VIEW];
    cr_assert_eq(fh_client_view(seat->client, drawn, FH_RIG_VIEW), all->count + 1);
    float worst = 0;
    for (int i = 1; i <= all->count; i++) {
        fh_pawn truth;
        fh_server_pawn(all->rig->server, drawn[i].id, &truth);
        worst = fh_max(worst, fh_length(fh_between(drawn[i].position, truth.position)));
    }
    return worst;
}

static bool note_largest(void *user, fh_way way,
                         uint8_t *bytes, /* NOLINT(readability-non-const-parameter) */
                         size_t *size) { /* NOLINT(readability-non-const-parameter) */
    (void)way;
    (void)bytes;
    *(size_t *)user = *size > *(size_t *)user ? *size : *(size_t *)user;
    return true;
}

Test(relevancy, a_crowd_too_large_for_a_snapshot_fits_datagrams_and_nobody_starves) {
    crowd all;
    gather(&all, CROWD);
    fh_seat *seat = fh_rig_seat(all.rig, "rtt=40,loss=3");
    size_t largest = 0;
    fh_machine_watch(seat->machine, note_largest, &largest);
    fh_rig_connect(seat);
    fh_rig_settle(all.rig);
    fh_rig_run(all.rig, 1);
    for (int i = 0; i < 10; i++) {
        fh_rig_run(all.rig, 0.13);
        cr_assert_lt(worst_lag(&all, seat), 2);
    }
    cr_assert(largest > 1000 && largest <= 1200, "%zu bytes", largest);
    cr_assert_eq(fh_seat_stats(seat).malformed, 0);
    fh_rig_destroy(all.rig);
}

/* In place of the hundreds of players that it would take. */
static void overload(void *user, const fh_world *world, fh_tick tick) {
    (void)world;
    (void)tick;
    ((fh_server *)user)->snapshots.phases[0].relevant_pairs =
        FH_MAX_RELEVANT_PAIRS_A_SECOND / 30 + 1;
}

Test(relevancy, past_the_servers_budget_only_those_in_a_crowd_get_fewer_snapshots) {
    crowd all;
    gather(&all, FH_MAX_REMOTE_UPDATES + 2);
    fh_rig *rig = all.rig;
    fh_seat *among = fh_rig_join(rig, "lan"), *apart = fh_rig_join(rig, "lan");
    fh_rig_teleport(rig, fh_seat_pawn(apart), 190, 0, 190);
    fh_server_add_probe(rig->server,
                        &(fh_server_probe){.after_tick = overload, .user = rig->server});
    fh_rig_run(rig, 1);
    uint64_t before[] = {fh_seat_stats(among).snapshots, fh_seat_stats(apart).snapshots};
    fh_rig_run(rig, 2);
    cr_assert_eq(fh_seat_stats(among).snapshots - before[0], 30);
    cr_assert_eq(fh_seat_stats(apart).snapshots - before[1], 60);
    cr_assert_lt(worst_lag(&all, among), 2);
    cr_assert_eq(among->corrections.count, 0);
    fh_rig_destroy(rig);
}

Test(relevancy, a_thin_link_gets_less_instead_of_a_queue) {
    crowd all;
    gather(&all, 40);
    fh_seat *wide = fh_rig_join(all.rig, "rtt=60");
    fh_seat *thin = fh_rig_join(all.rig, "rtt=60,rate=32");
    fh_rig_run(all.rig, 5);
    uint64_t wide_bytes = fh_seat_stats(wide).bytes_received;
    uint64_t thin_bytes = fh_seat_stats(thin).bytes_received;
    uint64_t dropped = fh_machine_link(thin->machine)->lanes[FH_DOWN].counters.dropped;
    double rtt_ms = 0;
    for (int i = 0; i < 100; i++) {
        fh_rig_run(all.rig, 0.1);
        rtt_ms += fh_seat_stats(thin).rtt_ms / 100;
    }
    cr_assert_gt(fh_seat_stats(wide).bytes_received - wide_bytes, 10 * 5000);
    cr_assert_gt(fh_seat_stats(thin).bytes_received - thin_bytes, 10 * 2000);
    cr_assert_eq(fh_machine_link(thin->machine)->lanes[FH_DOWN].counters.dropped, dropped);
    cr_assert_lt(rtt_ms, 180, "%g ms", rtt_ms);
    cr_assert_eq(thin->corrections.count, 0);
    fh_rig_destroy(all.rig);
}

Test(relevancy, loss_and_jitter_alone_are_not_taken_for_a_thin_link) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "mobile");
    uint64_t snapshots = fh_seat_on_server(seat).counts.snapshots;
    fh_rig_run(rig, 30);
    cr_assert_geq(fh_seat_on_server(seat).counts.snapshots - snapshots, 899);
    fh_rig_destroy(rig);
}

Test(relevancy, a_pawn_leaves_the_view_and_comes_back) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.view_distance = 30;
    fh_rig_start(rig, FH_FLOOR);
    fh_pawn_id far = fh_server_spawn(rig->server, "far", fh_point_at(32, 0, 0), 0, NULL);
    fh_seat *seat = fh_rig_join(rig, "rtt=100,jitter=40,loss=20");
    const struct {
        double x;
        bool in_view;
    } visits[] = {{32, false}, {29, true}, {32, true}, {34, false}, {-29, true}, {-190, false}};
    for (int i = 0; i < FH_COUNT(visits); i++) {
        fh_rig_teleport(rig, far, visits[i].x, 0, 0);
        fh_rig_run(rig, 1);
        fh_pawn pawn;
        cr_assert_eq(fh_seat_sees(seat, far, &pawn), visits[i].in_view, "at %g", visits[i].x);
        if (visits[i].in_view) {
            cr_assert_float_eq(fh_metres(pawn.position.x), visits[i].x, 0.01);
            cr_assert_str_eq(pawn.name, "far");
        }
    }
    fh_rig_destroy(rig);
}

Test(relevancy, pawns_that_come_and_go_quickly_leave_no_ghosts) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_seat(rig, "rtt=150,jitter=60,loss=20,dup=5");
    seat->def.predict_remotes = true;
    fh_rig_connect(seat);
    fh_rig_settle(rig);
    fh_pawn_id pawns[40] = {0};
    fh_random random = fh_random_from(1, 0);
    for (int i = 0; i < 600; i++) {
        fh_pawn_id *pawn = &pawns[fh_random_below(&random, FH_COUNT(pawns))];
        fh_point at = fh_point_at(2 + (double)(pawn - pawns), 0, 0);
        bool removed = fh_server_remove(rig->server, *pawn, NULL);
        *pawn = removed && i % 2 ? 0 : fh_server_spawn(rig->server, NULL, at, 0, NULL);
        fh_rig_run(rig, 0.01);
    }
    fh_rig_run(rig, 2);
    fh_pawn drawn[FH_RIG_VIEW], truth;
    int count = fh_client_view(seat->client, drawn, FH_RIG_VIEW);
    cr_assert_eq(count, fh_server_statistics(rig->server).pawns);
    for (int i = 0; i < count; i++) {
        cr_assert(fh_server_pawn(rig->server, drawn[i].id, &truth));
        cr_assert_lt(fh_length(fh_between(truth.position, drawn[i].position)), 0.01);
    }
    cr_assert_eq(fh_seat_stats(seat).malformed, 0);
    fh_rig_destroy(rig);
}

Test(relevancy, a_pawn_at_rest_costs_a_few_bits) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "lan");
    fh_rig_join(rig, "lan");
    fh_player_counts before = fh_seat_on_server(seat).counts;
    fh_rig_run(rig, 2);
    fh_player_counts after = fh_seat_on_server(seat).counts;
    cr_assert_eq(after.remote_updates - before.remote_updates, 60);
    cr_assert_leq(after.remote_update_bits - before.remote_update_bits, 60 * 3);
    cr_assert_lt(after.bytes_sent - before.bytes_sent, 60 * (32 + FH_SEAL_TAG_BYTES));
    fh_rig_destroy(rig);
}

typedef struct gear {
    fh_vec3 hook;
    float stamina;
} gear;

static const fh_field gear_fields[] = {
    {FH_FIELD(gear, hook, FH_FIELD_VEC3), .flags = FH_FIELD_SHARED},
    {FH_FIELD(gear, stamina, FH_FIELD_FLOAT), .flags = FH_FIELD_SHARED}};
static const fh_block gear_state = {"gear", FH_TABLE(gear, gear_fields)};
static const fh_block gear_input = {"gear_input", FH_TABLE(gear, gear_fields)};

/* Both ways, for a player who runs and jumps beside another pawn. */
static uint64_t bytes_of_a_run(const fh_rules *rules) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.rules = rules;
    fh_rig_start(rig, FH_FLOOR);
    fh_pawn_id other = fh_server_spawn(rig->server, NULL, fh_point_at(5, 0, 0), 0, NULL);
    fh_seat *seat = fh_rig_seat(rig, "rtt=100");
    seat->def.rules = rules;
    fh_rig_connect(seat);
    fh_rig_run(rig, 4);
    fh_client_stats before = fh_seat_stats(seat);
    for (int i = 0; i < 4; i++) {
        seat->input = (fh_input){.move = fh_direction_vector(1 + i), .jump = true};
        cr_assert(fh_server_input(rig->server, other, &seat->input, NULL));
        fh_rig_run(rig, 1.5);
    }
    fh_client_stats after = fh_seat_stats(seat);
    fh_rig_destroy(rig);
    cr_assert_geq(after.snapshots - before.snapshots, 179);
    return after.bytes_sent + after.bytes_received - before.bytes_sent - before.bytes_received;
}

Test(relevancy, parts_that_no_pawn_is_using_cost_no_bytes) {
    fh_rules *rules = fh_rules_create(NULL);
    cr_assert(fh_rules_add_state(rules, &gear_state, NULL));
    cr_assert(fh_rules_add_input(rules, &gear_input, NULL));
    uint64_t with = bytes_of_a_run(rules), without = bytes_of_a_run(NULL);
    cr_assert_eq(with, without, "%d, not %d", (int)with, (int)without);
    fh_rules_destroy(rules);
}
