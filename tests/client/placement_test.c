/* Whatever is drawn stays out of solids, as judged by the geometry check. */
#include "shared/base/hash.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"
#include "tools/geometry/check.h"

#include <criterion/criterion.h>
#include <foothold/parts.h>
#include <foothold/solo.h>

#define BURSTY "rtt=100,jitter=10,loss=5,burst=3"

static const double deepest_allowed = 0.05;

static const char *box(fh_vec3 size, fh_vec3 at, const char *rest) {
    return fh_test_format(
        ",{\"shape\": \"box\", \"size\": [%g, %g, %g], \"position\": [%g, %g, %g]%s}", size.x,
        size.y, size.z, at.x, at.y, at.z, rest);
}

static const char *level_of(const char *solids) {
    return fh_test_format(
        "{\"spawns\": [{\"position\": [0, 0, 0]}], \"solids\": [{\"shape\": \"box\","
        "\"size\": [99, 1, 99], \"position\": [0, -0.5, 0]}%s]}",
        solids);
}

/* What one test has seen. */
static struct {
    fh_geometry *geometry;
    uint64_t seed;
    fh_random random;
    int drawn, touching;
    fh_pawn_id followed;
    fh_point last;
    float longest_stride, northmost;
} seen;

static void judge(const fh_pawn *pawn, fh_moment moment) {
    double depth = fh_geometry_depth(seen.geometry, pawn, moment);
    cr_assert_leq(depth, deepest_allowed,
                  "seed %d, tick %d: pawn %u is drawn %g m deep at %g, %g, %g", (int)seen.seed,
                  (int)moment.tick, pawn->id, depth, fh_metres(pawn->position.x),
                  fh_metres(pawn->position.y), fh_metres(pawn->position.z));
    seen.drawn++;
    seen.touching += depth > 0.005;
    if (pawn->id == seen.followed) {
        seen.longest_stride =
            fh_max(seen.longest_stride, fh_length(fh_between(seen.last, pawn->position)));
        seen.northmost = fh_min(seen.northmost, (float)fh_metres(pawn->position.z));
        seen.last = pawn->position;
    }
}

static void judge_frame(fh_seat *seat) {
    fh_pawn pawns[FH_RIG_SEATS];
    int count = fh_client_view(seat->client, pawns, FH_COUNT(pawns));
    for (int i = 0; i < count; i++) {
        judge(&pawns[i], fh_client_local_moment(seat->client));
    }
}

static fh_rig *host(const char *solids, uint64_t seed, int tick_rate) {
    fh_rig *rig = fh_rig_create(seed);
    rig->def.tick_rate = tick_rate;
    fh_rig_start(rig, level_of(solids));
    seen.seed = seed;
    seen.geometry = fh_geometry_create(fh_world_level(fh_server_world(rig->server)), NULL);
    return rig;
}

static void finish(fh_rig *rig) {
    fh_geometry_destroy(seen.geometry);
    fh_rig_destroy(rig);
}

static void follow(fh_seat *seat, fh_pawn_id id) {
    fh_pawn pawn;
    cr_assert(fh_seat_sees(seat, id, &pawn));
    seen.followed = id;
    seen.last = pawn.position;
    seat->after_frame = judge_frame;
}

Test(placement, a_dasher_whose_snapshots_are_lost_stops_at_a_slit_that_it_does_not_fit) {
    const fh_vec3 half = {4, 4, 0.02F};
    fh_rig *rig = host(fh_test_format("%s%s", box(half, fh_vec(0.8F, 2, -3), ""),
                                      box(half, fh_vec(5.2F, 2, -3), "")),
                       1, 60);
    fh_pawn_id dasher = fh_server_spawn(rig->server, NULL, fh_point_at(3, 0, 0), 0, NULL);
    fh_seat *seat = fh_rig_join(rig, "lan");
    follow(seat, dasher);
    fh_server_input(rig->server, dasher, &(fh_input){.move = {0, 0, -1}, .dash = true}, NULL);
    fh_rig_run(rig, 0.1);
    fh_machine_block(seat->machine, FH_DOWN, 0.5);
    fh_rig_run(rig, 0.45);
    cr_assert_lt(fh_metres(seen.last.z), -2.7);
    fh_rig_run(rig, 1);
    cr_assert_gt(seen.northmost, -2.8);
    finish(rig);
}

Test(placement, a_pawn_is_drawn_ahead_of_the_thin_wall_that_pushes_it) {
    const char *motion = ", \"motion\": {\"to\": [20, 2, 30], \"speed\": 3}";
    fh_rig *rig = host(box(fh_vec(9, 4, 0.1F), fh_vec(20, 2, -9), motion), 1, 60);
    fh_pawn_id pushed = fh_server_spawn(rig->server, NULL, fh_point_at(20, 0, 5), 0, NULL);
    fh_seat *seat = fh_rig_join(rig, "rtt=200");
    follow(seat, pushed);
    fh_rig_run(rig, 7);
    fh_solid_info wall;
    cr_assert(fh_client_solid(seat->client, 2, &wall) && wall.position.z > 8 * FH_GRID);
    cr_assert_float_eq(fh_between(wall.position, seen.last).z, 0.35, 0.02);
    cr_assert_lt(seen.longest_stride, 0.1);
    finish(rig);
}

Test(placement, a_solid_that_is_switched_on_behind_a_runner_is_not_drawn_around_it) {
    const char *door = ", \"name\": \"door\", \"enabled\": false";
    fh_rig *rig = host(box(fh_vec(4, 4, 0.2F), fh_vec(9, 2, -3), door), 1, 60);
    fh_pawn_id runner = fh_server_spawn(rig->server, NULL, fh_point_at(9, 0, 0), 0, NULL);
    follow(fh_rig_join(rig, "rtt=200"), runner);
    fh_server_input(rig->server, runner, &(fh_input){.move = {0, 0, -1}}, NULL);
    cr_assert(fh_world_switch_solid(fh_server_world(rig->server), fh_rig_tick(rig) + 42, "door",
                                    true, NULL));
    fh_rig_run(rig, 2);
    cr_assert_lt(seen.northmost, -9);
    finish(rig);
}

/* The lift is drawn at rest while its rider, who is drawn from the past, is still going down. */
Test(placement, a_lift_that_sinks_into_the_floor_and_stops_does_not_take_its_rider_along) {
    const char *motion = ", \"motion\": {\"to\": [9, -0.7, 0], \"speed\": 2, \"pause\": 1}";
    fh_rig *rig = host(box(fh_vec(3, 1, 3), fh_vec(9, 1, 0), motion), 1, 60);
    fh_pawn_id rider = fh_server_spawn(rig->server, NULL, fh_point_at(9, 1.6, 0), 0, NULL);
    fh_seat *seat = fh_rig_join(rig, "rtt=200");
    seat->frame_seconds = 1.0 / 144; /* so that frames fall between the ticks */
    follow(seat, rider);
    fh_rig_run(rig, 10);
    cr_assert_gt(seen.drawn, 500);
    finish(rig);
}

static float drift(fh_step *step, const fh_wish *wish) {
    (void)wish;
    fh_step_set_position(step, fh_point_at(9, 0, 0));
    return 0;
}

Test(placement, a_pawn_that_a_game_puts_inside_a_wall_is_drawn_there) {
    static const fh_mode ghost = {"ghost", .open_to_input = true, .execute = drift};
    fh_rules *rules = fh_rules_create(NULL);
    cr_assert(fh_rules_add_mode(rules, &ghost, NULL));
    fh_solo_def def = fh_solo_defaults();
    def.rules = rules;
    fh_level *level = fh_test_level(level_of(box(fh_vec(2, 4, 2), fh_vec(9, 2, 0), "")));
    def.level = level;
    fh_solo *solo = fh_solo_create(&def, NULL);
    fh_solo_input(solo, fh_solo_spawn(solo, fh_point_at(0, 0, 0), 0, NULL),
                  &(fh_input){.mode = &ghost}, NULL);
    fh_solo_tick(solo);
    fh_pawn pawn;
    cr_assert_eq(fh_solo_view(solo, &pawn, 1), 1);
    cr_assert_eq(pawn.position.x, 9 * FH_GRID);
    fh_solo_destroy(solo);
    fh_level_destroy(level);
    fh_rules_destroy(rules);
}

/* ---- Random rooms ---- */

enum { PLAYERS = 5, SEEDS = 12 };

static const int tick_rates[] = {20, 30, 60, 128};

static float between(double low, double high) {
    return (float)fh_random_between(&seen.random, low, high);
}

static bool one_in(int count) {
    return fh_random_below(&seen.random, count) == 0;
}

static fh_vec3 somewhere(float height) {
    float distance = between(3, 6);
    return fh_turn(fh_vec(distance, height, 0), between(0, 360));
}

static const char *sliding(void) {
    fh_vec3 to = somewhere(between(0, 2));
    return fh_test_format(", \"motion\": {\"to\": [%g, %g, %g], \"speed\": %g}", to.x, to.y, to.z,
                          between(0.2, 6));
}

/* Thin walls around a step, a low roof, a pillar, a spinning bar, a deck and a sliding wall. */
static const char *random_room(void) {
    const char *solids[10];
    for (int i = 0; i < 4; i++) {
        solids[i] = box(i % 2 ? fh_vec(0.1F, 30, 17) : fh_vec(17, 30, 0.1F),
                        fh_turn(fh_vec(0, 15, 8), 90 * (float)i), "");
    }
    solids[4] = box(fh_vec(3, 0.35F, 3), somewhere(0.175F), "");
    solids[5] = box(fh_vec(3, 1, 3), somewhere(1.8F), "");
    solids[6] = box(fh_vec(0.4F, 4, 1), somewhere(2), "");
    const char *motion = fh_test_format(", \"motion\": {\"spin\": %g}", between(-200, 200));
    solids[7] = box(fh_vec(5, 2, 0.2F), somewhere(1), motion);
    motion = sliding();
    solids[8] = box(fh_vec(3, 0.3F, 3), somewhere(0.1F), motion);
    motion = sliding();
    solids[9] = box(fh_vec(3, 3, 0.2F), somewhere(1.5F), motion);
    const char *all = "";
    for (int i = 0; i < FH_COUNT(solids); i++) {
        all = fh_test_format("%s%s", all, solids[i]);
    }
    return all;
}

static void steer(fh_input *input) {
    if (one_in(20)) {
        input->move = fh_turn(fh_vec(0, 0, -1), between(0, 360));
        input->crouch = one_in(4);
    }
    input->dash = one_in(25);
    input->jump = one_in(60);
}

/* The server's surprises give the own pawn corrections to fade. */
static void play_frame(fh_seat *seat) {
    judge_frame(seat);
    steer(&seat->input);
    if (one_in(100)) {
        fh_impulse shove = {.velocity = fh_turn(fh_vec(15, 3, 0), between(0, 360))};
        fh_rig_effect(seat->rig, fh_seat_pawn(seat), 0, &fh_effect_velocity, &shove);
    }
}

Test(placement, no_one_in_a_dashing_crowd_on_lossy_links_is_drawn_inside_a_solid) {
    const char *const links[] = {BURSTY, "rtt=250,jitter=40,loss=15,burst=6", "wifi"};
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        seen.random = fh_random_from(seed, 0);
        fh_rig *rig = host(random_room(), seed, tick_rates[seed % FH_COUNT(tick_rates)]);
        for (int i = 0; i < PLAYERS; i++) {
            fh_seat *seat = fh_rig_seat(rig, links[i % FH_COUNT(links)]);
            seat->def.predict_remotes = i >= FH_COUNT(links);
            seat->frame_seconds = 1 / between(30, 144);
            fh_rig_connect(seat);
        }
        fh_rig_settle(rig);
        for (int i = 0; i < PLAYERS; i++) {
            rig->seats[i].after_frame = play_frame;
        }
        fh_rig_run(rig, 10);
        finish(rig);
    }
    cr_assert(seen.drawn > 150000 && seen.touching > 3000, "%d, %d", seen.drawn, seen.touching);
}

Test(placement, nor_is_anyone_between_two_ticks_of_a_standalone_game) {
    for (seen.seed = 1; seen.seed <= SEEDS; seen.seed++) {
        seen.random = fh_random_from(seen.seed, 0);
        fh_level *level = fh_test_level(level_of(random_room()));
        fh_solo_def def = fh_solo_defaults();
        def.level = level;
        def.tick_rate = 20;
        fh_solo *solo = fh_solo_create(&def, NULL);
        seen.geometry = fh_geometry_create(level, NULL);
        fh_pawn_id id = fh_solo_spawn(solo, fh_point_at(0, 5, 0), 0, NULL);
        fh_input input = {0};
        for (int frame = 0; frame < 3000; frame++) {
            steer(&input);
            fh_solo_input(solo, id, &input, NULL);
            /* Four frames to a tick, none of them on one. */
            fh_solo_update(solo, frame == 0 ? 0 : (frame + 0.5) / 80);
            fh_tick tick = fh_world_tick(fh_solo_world(solo));
            fh_pawn pawn;
            cr_assert_eq(fh_solo_view(solo, &pawn, 1), 1);
            judge(&pawn, (fh_moment){tick - (tick > 0), ((float)(frame % 4) + 0.5F) / 4});
        }
        fh_geometry_destroy(seen.geometry);
        fh_solo_destroy(solo);
        fh_level_destroy(level);
    }
}
