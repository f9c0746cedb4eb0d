/* A large match sends its players' snapshots in different ticks, and none of them can tell. */
#include "server/server.h"
#include "tests/support/yard.h"

#include <criterion/criterion.h>

static fh_rig *large_match(int snapshot_rate, const char *level) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.max_players = 2 * FH_PLAYERS_BEFORE_PHASES;
    rig->def.snapshot_rate = snapshot_rate;
    fh_rig_start(rig, level);
    return rig;
}

/* Players who are only counted fill the phases before it. */
static fh_seat *join_phase(fh_rig *rig, int phase, const char *link) {
    fh_snapshots *snapshots = &rig->server->snapshots;
    for (int i = 0; i < phase; i++) {
        snapshots->phases[i].player_count += FH_PLAYERS_BEFORE_PHASES;
    }
    fh_seat *seat = fh_rig_seat(rig, link);
    seat->def.predict_remotes = true;
    fh_rig_connect(seat);
    fh_rig_settle(rig);
    for (int i = 0; i < phase; i++) {
        snapshots->phases[i].player_count -= FH_PLAYERS_BEFORE_PHASES;
    }
    cr_assert_eq(snapshots->phases[phase].player_count, 1);
    return seat;
}

static uint64_t snapshots_sent(const fh_rig *rig) {
    return fh_server_statistics(rig->server).counts.snapshots;
}

Test(phases, every_tick_sends_an_equal_share) {
    for (int count = 2; count <= FH_SNAPSHOT_PHASES; count++) {
        fh_rig *rig = large_match(FH_DEFAULT_TICK_RATE / count, FH_FLOOR);
        for (int phase = 0; phase < count; phase++) {
            join_phase(rig, phase, "lan");
        }
        for (int i = 0; i < 30; i++) {
            fh_tick tick = fh_rig_tick(rig);
            uint64_t sent = snapshots_sent(rig);
            fh_rig_run(rig, 1.0 / FH_DEFAULT_TICK_RATE);
            cr_assert_eq(snapshots_sent(rig) - sent, fh_rig_tick(rig) - tick);
        }
        fh_rig_destroy(rig);
    }
}

Test(phases, few_players_share_the_first) {
    fh_rig *rig = large_match(30, FH_FLOOR);
    fh_seat *leaver = fh_rig_join(rig, "lan");
    fh_rig_join(rig, "lan");
    cr_assert_eq(rig->server->snapshots.phases[0].player_count, 2);
    fh_rig_leave(leaver);
    fh_rig_run(rig, 1);
    cr_assert_eq(rig->server->snapshots.phases[0].player_count, 1);
    fh_rig_destroy(rig);
}

/* Each pushes a crate of its own, with the other near enough to be predicted. */
static void push_side_by_side(fh_rig *rig) {
    fh_seat *seats[] = {join_phase(rig, 0, "rtt=300"), join_phase(rig, 1, "rtt=300")};
    for (int i = 0; i < FH_COUNT(seats); i++) {
        fh_rig_teleport(rig, fh_seat_pawn(seats[i]), 50 + 6 * i, 0, 0);
    }
    fh_rig_run(rig, 2);
    for (int i = 0; i < FH_COUNT(seats); i++) {
        seats[i]->corrections.count = 0;
        seats[i]->input.move = fh_vec(0, 0, -1);
    }
    fh_rig_run(rig, 2);
    for (int i = 0; i < FH_COUNT(seats); i++) {
        fh_client_stats stats = fh_seat_stats(seats[i]);
        cr_assert(stats.malformed == 0 && stats.snapshots_lost == 0);
        cr_assert_eq(stats.predicted_remotes, 1);
        cr_assert_eq(seats[i]->corrections.count, 0);
        cr_assert_lt(fh_metres(fh_body_on_server(rig, 1 + i).position.z), -3);
    }
    fh_rig_destroy(rig);
}

#define TWO_CRATES FH_YARD(FH_CRATE("[50, 0.5, -2]") "," FH_CRATE("[56, 0.5, -2]"), "")

Test(phases, players_predict_each_other_and_bodies_across_them) {
    push_side_by_side(large_match(30, TWO_CRATES));
}

Test(phases, a_baseline_that_its_ring_has_lost_is_done_without) {
    fh_rig *rig = large_match(30, TWO_CRATES);
    fh_state_history *states = &rig->server->snapshots.states;
    states->capacity = 1 + (size_t)states->blocks;
    push_side_by_side(rig);
}

Test(phases, a_state_that_is_held_reads_back_as_it_was) {
    enum { KEPT = 4, ADDED = 400 };
    static fh_state added[ADDED];
    static fh_state_mark marks[ADDED];
    fh_arena arena = {0};
    fh_state_history history;
    cr_assert(fh_state_history_init(&history, &arena, 2, FH_MAX_STATE_WORDS, KEPT));
    fh_random random = fh_random_from(1, 0);
    int most_held = 0;
    for (int i = 0; i < ADDED; i++) {
        int one_in = 1 << i / 10 % 8;
        for (int word = 0; word < FH_MAX_STATE_WORDS; word++) {
            added[i].words[word] = fh_random_below(&random, one_in) == 0 ? -1 - i : 0;
        }
        marks[i] = fh_state_history_add(&history, 0, &added[i]);
        (void)fh_state_history_add(&history, 1, &added[i / 2]);
        int held = 0;
        for (; held <= i && fh_state_history_holds(&history, 0, marks[i - held]); held++) {
            fh_state read;
            fh_state_history_read(&history, 0, marks[i - held], &read);
            cr_assert_arr_eq(read.words, added[i - held].words, sizeof read.words);
        }
        cr_assert(held >= KEPT || held == i + 1);
        most_held = held > most_held ? held : most_held;
    }
    cr_assert_gt(most_held, FH_SNAPSHOT_PHASES * KEPT);
    fh_arena_free(&arena);
}
