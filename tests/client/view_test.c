/* What a player sees. */
#include "tests/support/rig.h"

#include <criterion/criterion.h>
#include <foothold/parts.h>

#define CAROUSEL                                                                                   \
    ",{\"shape\": \"box\", \"size\": [12, 0.4, 12], \"position\": [0, 1, -20], \"motion\": "       \
    "{\"to\": [6, 3, -20], \"speed\": 2, \"pause\": 0.5, \"spin\": 30}}"

/* One pawn's drawn positions. */
typedef struct film {
    fh_pawn_id pawn;
    fh_point frames[2048];
    int count;
} film;

static void shoot(fh_seat *seat) {
    film *reel = seat->user;
    fh_pawn pawn;
    if (reel->count < FH_COUNT(reel->frames) && fh_seat_sees(seat, reel->pawn, &pawn)) {
        reel->frames[reel->count++] = pawn.position;
    }
}

static void start_filming(fh_seat *seat, fh_pawn_id pawn, film *reel) {
    *reel = (film){.pawn = pawn};
    seat->user = reel;
    seat->after_frame = shoot;
}

static float stride(const film *reel, int frame) {
    return fh_length(fh_between(reel->frames[frame - 1], reel->frames[frame]));
}

static float longest_stride(const film *reel) {
    float longest = 0;
    for (int i = 1; i < reel->count; i++) {
        longest = fh_max(longest, stride(reel, i));
    }
    return longest;
}

Test(view, pawns_move_evenly_at_a_frame_rate_that_is_not_the_tick_rate) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *runner = fh_rig_join(rig, "wifi");
    fh_seat *observer = fh_rig_join(rig, "wifi");
    runner->frame_seconds = observer->frame_seconds = 1.0 / 144;
    runner->input.move = fh_vec(0, 0, -1);
    fh_rig_run(rig, 1);
    film own, other;
    start_filming(runner, fh_seat_pawn(runner), &own);
    start_filming(observer, fh_seat_pawn(runner), &other);
    fh_rig_run(rig, 4);
    cr_assert(own.count > 500 && other.count > 500);
    for (int i = 1; i < 500; i++) {
        cr_assert_float_eq(stride(&own, i) * 144, 6, 0.35);
        cr_assert_float_eq(stride(&other, i) * 144, 6, 1.2);
    }
    fh_pawn seen;
    cr_assert(fh_seat_sees(observer, fh_seat_pawn(runner), &seen));
    cr_assert(!seen.is_local && seen.mode == &fh_mode_walking);
    cr_assert_str_eq(seen.name, "player");
    cr_assert_float_eq(seen.velocity.z, -6, 0.3);
    fh_rig_destroy(rig);
}

static float longest_stride_after_a_shove(bool smoothing) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "rtt=300");
    fh_client_switch(seat->client, (fh_client_switches){true, smoothing, false});
    film reel;
    start_filming(seat, fh_seat_pawn(seat), &reel);
    fh_rig_effect(rig, fh_seat_pawn(seat), 0, &fh_effect_velocity,
                  &(fh_impulse){.velocity = {9, 0, 0}});
    fh_rig_run(rig, 1.5);
    cr_assert_lt(fh_length(fh_between(reel.frames[reel.count - 1], fh_seat_position(seat))), 1e-3);
    fh_rig_destroy(rig);
    return longest_stride(&reel);
}

Test(view, a_correction_fades_out) {
    float jump = longest_stride_after_a_shove(false);
    cr_assert_gt(jump, 0.8);
    cr_assert_lt(longest_stride_after_a_shove(true), jump / 4);
}

Test(view, nobody_draws_a_point_between_the_ends_of_a_teleport) {
    const double distances[] = {1, 100};
    for (int i = 0; i < 2 * FH_COUNT(distances); i++) {
        fh_rig *rig = fh_rig_hosting(FH_FLOOR);
        film reels[2];
        for (int seat = 0; seat < 2; seat++) {
            fh_rig_seat(rig, "rtt=150")->def.predict_remotes = i % 2;
            fh_rig_connect(&rig->seats[seat]);
            fh_rig_settle(rig);
        }
        fh_pawn_id pawn = fh_seat_pawn(&rig->seats[0]);
        fh_rig_teleport(rig, fh_seat_pawn(&rig->seats[1]), 3, 0, 0);
        fh_rig_run(rig, 1);
        for (int seat = 0; seat < 2; seat++) {
            start_filming(&rig->seats[seat], pawn, &reels[seat]);
            fh_machine_block(rig->seats[seat].machine, FH_DOWN, 0.05);
        }
        fh_rig_teleport(rig, pawn, 0, 0, -distances[i / 2]);
        fh_rig_run(rig, 1.5);
        for (int seat = 0; seat < 2; seat++) {
            double gone = 0;
            for (int frame = 0; frame < reels[seat].count; frame++) {
                gone = -fh_metres(reels[seat].frames[frame].z);
                cr_assert(fabs(gone) < 0.01 || fabs(gone - distances[i / 2]) < 0.01, "%g", gone);
            }
            cr_assert_gt(gone, 0.9);
        }
        fh_rig_destroy(rig);
    }
}

static void shoot_in_the_platforms_frame(fh_seat *seat) {
    film *reel = seat->user;
    fh_pawn pawn = {0};
    fh_solid_info platform = {0};
    cr_assert(fh_seat_sees(seat, reel->pawn, &pawn) && fh_client_solid(seat->client, 2, &platform));
    fh_vec3 local = fh_turn(fh_between(platform.position, pawn.position), -platform.yaw);
    reel->frames[reel->count++] = fh_point_offset((fh_point){0}, local);
}

Test(view, riding_a_turning_platform_corrects_nobody_and_does_not_slip) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR_WITH(CAROUSEL, ""));
    fh_seat *rider = fh_rig_join(rig, "rtt=200");
    fh_seat *observer = fh_rig_join(rig, "rtt=200,jitter=15,loss=5");
    fh_pawn_id pawn = fh_seat_pawn(rider);
    fh_teleport aboard = {.position = fh_point_at(3, 3.4, -18)};
    fh_rig_effect(rig, pawn, fh_server_safe_tick(rig->server, pawn), &fh_effect_teleport, &aboard);
    fh_rig_run(rig, 3);

    film reels[2];
    for (int i = 0; i < 2; i++) {
        start_filming(&rig->seats[i], pawn, &reels[i]);
        rig->seats[i].after_frame = shoot_in_the_platforms_frame;
    }
    fh_rig_run(rig, 9);
    for (int i = 0; i < 2; i++) {
        for (int frame = 0; frame < reels[i].count; frame++) {
            cr_assert_lt(fh_length(fh_between(reels[i].frames[0], reels[i].frames[frame])), 0.01);
        }
    }

    start_filming(observer, pawn, &reels[1]);
    rider->input.jump = true;
    fh_rig_run(rig, 2);
    rider->input.move = fh_vec(0, 0, 1);
    fh_rig_run(rig, 4);
    cr_assert_lt(longest_stride(&reels[1]), 0.3);
    cr_assert_geq(fh_count_events(&rig->events, pawn, &fh_event_base, FH_EVENT_FINAL), 4);
    cr_assert_eq(rider->corrections.count, 0);
    fh_rig_destroy(rig);
}

Test(view, extrapolation_stops_after_a_quarter_of_a_second) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_pawn_id runner = fh_server_spawn(rig->server, NULL, fh_point_at(3, 0, 0), 0, NULL);
    fh_seat *seat = fh_rig_join(rig, "lan");
    fh_server_input(rig->server, runner, &(fh_input){.move = {0, 0, -1}}, NULL);
    fh_rig_run(rig, 1);
    fh_pawn last_sent, drawn;
    cr_assert(fh_server_pawn(rig->server, runner, &last_sent));
    fh_machine_block(seat->machine, FH_DOWN, 1.5);
    fh_rig_run(rig, 1.2);
    cr_assert(fh_seat_sees(seat, runner, &drawn));
    cr_assert_float_eq(fh_length(fh_between(last_sent.position, drawn.position)), 1.5, 0.2);
    fh_rig_destroy(rig);
}

Test(view, the_delay_follows_the_link) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *good = fh_rig_join(rig, "lan");
    fh_seat *rough = fh_rig_join(rig, "rtt=200,jitter=60,loss=10");
    fh_rig_run(rig, 10);
    cr_assert_lt(fh_seat_stats(good).interpolation_ms, 45);
    cr_assert_gt(fh_seat_stats(rough).interpolation_ms, 100);
    fh_rig_destroy(rig);
}

Test(view, without_prediction_the_own_pawn_lags_by_the_round_trip) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_seat *seat = fh_rig_join(rig, "rtt=300");
    seat->input.move = fh_vec(0, 0, -1);
    fh_rig_run(rig, 2);
    fh_pawn predicted, lagging;
    cr_assert(fh_seat_sees(seat, fh_seat_pawn(seat), &predicted));
    fh_client_switch(seat->client, (fh_client_switches){.smoothing = true});
    cr_assert(fh_seat_sees(seat, fh_seat_pawn(seat), &lagging));
    cr_assert_float_eq(fh_between(predicted.position, lagging.position).z, 6 * 0.37, 0.3);
    fh_rig_destroy(rig);
}

Test(view, a_runner_does_not_stop_while_the_snapshots_of_its_teleport_are_lost) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_pawn_id runner = fh_server_spawn(rig->server, NULL, fh_point_at(3, 0, 0), 0, NULL);
    fh_seat *seat = fh_rig_join(rig, "wifi,loss=0");
    fh_server_input(rig->server, runner, &(fh_input){.move = {0, 0, -1}}, NULL);
    fh_rig_run(rig, 1);
    film reel;
    start_filming(seat, runner, &reel);
    fh_machine_block(seat->machine, FH_DOWN, 0.05);
    fh_teleport teleport = {.position = fh_point_at(-9, 0.002, 0), .keep_velocity = true};
    fh_rig_effect(rig, runner, 0, &fh_effect_teleport, &teleport);
    fh_rig_run(rig, 0.5);
    int before_teleport = 0;
    for (int i = 1; i < reel.count && reel.frames[i].x > 0; i++, before_teleport++) {
        cr_assert_gt(stride(&reel, i), 0.05);
    }
    cr_assert(before_teleport > 5 && before_teleport < reel.count - 5);
    fh_rig_destroy(rig);
}
