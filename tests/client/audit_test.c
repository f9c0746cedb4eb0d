/* A fault in the client's own prediction is found, whatever else happens around it. */
#include "tests/support/rig.h"

#include <criterion/criterion.h>
#include <foothold/parts.h>

#define DOOR                                                                                       \
    ",{\"shape\": \"box\", \"name\": \"door\", \"size\": [8, 3, 1], \"position\": [0, 1.5, -1]}"

enum { CHANGE_AT = 15, LAST_FLIP_AT = 35, NEVER = -1 };

static uint64_t unexplained(const fh_seat *seat) {
    return fh_seat_stats(seat).corrections_by_cause[FH_CAUSE_UNEXPLAINED];
}

static void disturb(fh_seat *seat) {
    cr_assert(fh_client_disturb(seat->client));
}

static void flip_whenever_predicted(void *user, fh_tick tick, fh_state *state) {
    state->core.random ^= tick == *(const fh_tick *)user;
}

/* With no audit, a bug has to come back after a rollback to be seen. */
static void plant_bug(fh_seat *seat) {
    fh_tick *tick = seat->user;
    *tick = fh_world_tick(fh_client_world(seat->client));
    fh_client_add_probe(seat->client,
                        &(fh_client_probe){.predicted = flip_whenever_predicted, .user = tick});
}

/* The pawn leans on a door that opens without notice. */
static uint64_t unexplained_around_a_late_change(void (*flip)(fh_seat *), int flip_at) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR_WITH(DOOR, ""));
    fh_seat *seat = fh_rig_join(rig, "rtt=200");
    fh_tick planted_at = 0;
    seat->user = &planted_at;
    seat->input.move = fh_vec(0, 0, -1);
    if (flip == disturb) {
        fh_client_audit(seat->client);
    }
    fh_rig_run(rig, 0.5);
    for (int tick = 0; tick < LAST_FLIP_AT + 30; tick++) {
        if (tick == CHANGE_AT) {
            cr_assert(fh_world_switch_solid(fh_server_world(rig->server), 0, "door", false, NULL));
        }
        if (tick == flip_at) {
            flip(seat);
        }
        fh_rig_run(rig, 1.0 / 60);
    }
    if (flip_at == NEVER) {
        cr_assert_eq(fh_seat_corrected_only_by(seat, FH_CAUSE_WORLD_CHANGE), 1);
    }
    uint64_t count = unexplained(seat);
    fh_rig_destroy(rig);
    return count;
}

Test(audit, one_flipped_bit_is_caught_once_at_every_tick_across_a_late_world_change) {
    for (int tick = NEVER; tick <= LAST_FLIP_AT; tick++) {
        cr_assert_eq(unexplained_around_a_late_change(disturb, tick), tick != NEVER, "%d", tick);
    }
}

Test(audit, a_late_world_change_hides_no_bug_from_a_client_that_is_not_audited) {
    for (int tick = NEVER; tick <= LAST_FLIP_AT; tick++) {
        cr_assert_eq(unexplained_around_a_late_change(plant_bug, tick), tick != NEVER, "%d", tick);
    }
}

Test(audit, a_flip_while_joining_is_not_passed_over) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_seat(rig, "rtt=400");
    fh_rig_connect(seat);
    cr_assert_not(fh_client_disturb(seat->client));
    fh_rig_await(seat, FH_CLIENT_PLAYING, 10);
    disturb(seat);
    fh_rig_settle(rig);
    fh_rig_run(rig, 1);
    cr_assert_eq(fh_seat_corrected_only_by(seat, FH_CAUSE_UNEXPLAINED), 1);
    cr_assert_str_eq(((const fh_correction *)seat->corrections.items)->field, "random");
    fh_rig_destroy(rig);
}

static void stall(fh_seat *seat) {
    fh_seat_stall(seat, 1);
}

static void lose_the_connection(fh_seat *seat) {
    fh_machine_block(seat->machine, FH_UP, 12);
    fh_machine_block(seat->machine, FH_DOWN, 12);
    fh_rig_run(seat->rig, 15);
}

static void change_level(fh_seat *seat) {
    fh_level *level = fh_test_level(FH_FLOOR_WITH(DOOR, ""));
    cr_assert(fh_server_change_level(seat->rig->server, level, NULL));
    fh_level_destroy(level);
}

Test(audit, a_flip_is_caught_though_the_history_is_thrown_away) {
    void (*const endings[])(fh_seat *) = {stall, lose_the_connection, change_level, fh_rig_leave};
    for (int i = 0; i < FH_COUNT(endings); i++) {
        fh_rig *rig = fh_rig_hosting(FH_FLOOR);
        fh_seat *seat = fh_rig_join(rig, "rtt=200");
        disturb(seat);
        endings[i](seat);
        fh_rig_run(rig, 3);
        cr_assert_eq(fh_seat_corrected_only_by(seat, FH_CAUSE_UNEXPLAINED), 1, "ending %d", i);
        fh_rig_destroy(rig);
    }
}

/* The second flip undoes the first before any snapshot is compared. */
Test(audit, a_fault_that_heals_is_caught) {
    fh_rig *rig = fh_rig_create(1);
    rig->def.snapshot_rate = 10;
    fh_rig_start(rig, FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "rtt=200");
    for (uint64_t round = 1; round <= 6; round++) {
        disturb(seat);
        fh_rig_run(rig, 1.0 / 60);
        disturb(seat);
        fh_rig_run(rig, 1);
        cr_assert_eq(unexplained(seat), round);
    }
    fh_rig_destroy(rig);
}
