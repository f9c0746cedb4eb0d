/* A shooter aims at a pawn as it draws it, and the server casts each shot as a game would. */
#include "client/client.h"
#include "shared/base/hash.h"
#include "tests/support/game.h"

#include <criterion/criterion.h>

static const float eye_height = 1.5F;

typedef struct range {
    fh_rig *rig;
    fh_seat *shooter;
    fh_pawn_id target;
    fh_random random;
    bool target_dodges, shooter_runs, holds, uncompensated;
    float beyond_edge; /* how far outside the capsule to aim; NAN for its centre */
    float radius;      /* of what is cast */
    int input_delay;
    void (*tamper)(fh_aim_report *report);
    int frames, wanted, fired, cast, hits;
    double longest_rewind;
    /* The shooter's own cast of each shot, by the event's occurrence. */
    int events_read, foreseen_hits, disagreements;
    fh_cast_hit foreseen[256];
    fh_aim foreseen_aims[256];
} range;

static range shoot;

static void steer_target(fh_server *server, fh_tick tick) {
    fh_pawn pawn;
    if (!fh_server_pawn(server, shoot.target, &pawn) ||
        (shoot.target_dodges && fh_random_below(&shoot.random, 15) > 0)) {
        return;
    }
    fh_input input = {.move = {0, 0, -1}, .view_yaw = (float)(tick % 720) / 2};
    if (shoot.target_dodges) {
        fh_vec3 home = fh_between(pawn.position, fh_point_at(0, 0, -20));
        input.view_yaw =
            fh_length(home) > 6 ? fh_yaw_of(home) : (float)fh_random_below(&shoot.random, 360);
        input.jump = fh_random_below(&shoot.random, 6) == 0;
        input.dash = fh_random_below(&shoot.random, 12) == 0;
    }
    fh_server_input(server, shoot.target, &input, NULL);
}

static fh_cast cast_of(const fh_aim *aim) {
    return (fh_cast){fh_point_offset(aim->position, fh_vec(0, eye_height, 0)),
                     fh_scale(aim->direction, 200), shoot.radius, .ignore = aim->pawn,
                     .aim = shoot.uncompensated ? NULL : aim};
}

static void foresee_hits(fh_seat *seat) {
    for (; shoot.events_read < seat->events.count; shoot.events_read++) {
        const fh_event *event = (const fh_event *)seat->events.items + shoot.events_read;
        if (event->type == &fh_toy_fired && event->certainty == FH_EVENT_PREDICTED) {
            fh_aim *aim = &shoot.foreseen_aims[event->occurrence];
            fh_cast_hit *hit = &shoot.foreseen[event->occurrence];
            cr_assert(fh_client_aim(seat->client, event->tick, aim));
            fh_cast cast = cast_of(aim);
            *hit = (fh_cast_hit){0};
            shoot.foreseen_hits +=
                fh_client_cast(seat->client, &cast, hit) && hit->pawn == shoot.target;
        }
    }
}

/* A report carries places to a millimetre, which a grazing ray makes more of. */
static bool was_foreseen(const fh_event *event, const fh_aim *aim, const fh_cast_hit *hit) {
    const fh_aim *own = &shoot.foreseen_aims[event->occurrence];
    const fh_cast_hit *seen = &shoot.foreseen[event->occurrence];
    return own->tick == aim->tick && own->view_yaw == aim->view_yaw &&
           own->view_pitch == aim->view_pitch &&
           fabs(own->rewind_seconds - aim->rewind_seconds) < 0.001 && seen->pawn == hit->pawn &&
           fh_length(fh_between(seen->hit.point, hit->hit.point)) < 0.005;
}

static void referee(void *user, fh_server *server, fh_tick tick) {
    fh_list *events = &((fh_rig *)user)->events;
    for (int i = 0; i < events->count; i++) {
        const fh_event *event = (const fh_event *)events->items + i;
        fh_aim aim;
        if (event->type == &fh_toy_fired &&
            fh_server_aim(server, event->pawn, event->tick, &aim, NULL)) {
            fh_cast cast = cast_of(&aim);
            fh_cast_hit hit = {0};
            shoot.hits += fh_server_cast(server, &cast, &hit) && hit.pawn == shoot.target;
            shoot.cast++;
            shoot.disagreements += !was_foreseen(event, &aim, &hit);
            shoot.longest_rewind = fmax(shoot.longest_rewind, aim.rewind_seconds);
        }
    }
    events->count = 0;
    steer_target(server, tick);
}

/* The shots that should miss go round the capsule: left, right, over and under. */
static fh_vec3 line_to(const fh_pawn *target, fh_point eye) {
    fh_vec3 foot = fh_between(eye, target->position);
    if (isnan(shoot.beyond_edge)) {
        return fh_add(foot, fh_vec(0, target->height / 2, 0));
    }
    const float heights[] = {target->height / 2, target->height / 2,
                             target->height - target->radius, target->radius};
    int side = shoot.fired % 4;
    fh_vec3 axis = fh_add(foot, fh_vec(0, heights[side], 0));
    fh_vec3 right = fh_unit(fh_cross(axis, fh_vec(0, 1, 0)));
    fh_vec3 outward = side < 2 ? right : fh_unit(fh_cross(right, axis));
    return fh_add_scaled(axis, outward,
                         (target->radius + shoot.beyond_edge) * (side % 2 ? -1.0F : 1.0F));
}

static void take_aim(fh_seat *seat) {
    foresee_hits(seat);
    fh_pawn own, target;
    bool fires = shoot.fired < shoot.wanted && (shoot.holds || ++shoot.frames % 7 == 0);
    if (!fh_seat_sees(seat, fh_seat_pawn(seat), &own) ||
        !fh_seat_sees(seat, shoot.target, &target)) {
        cr_assert_fail("the target is out of sight");
        return;
    }
    fh_vec3 line = line_to(&target, fh_point_offset(own.position, fh_vec(0, eye_height, 0)));
    seat->input.view_yaw = fh_yaw_of(line);
    seat->input.view_pitch = fh_atan2(line.y, fh_length(fh_flat(line)));
    seat->input.move.x = shoot.shooter_runs ? (float)(fh_rig_tick(seat->rig) / 50 % 2) * 2 - 1 : 0;
    fh_client_input(seat->client, &seat->input);
    fh_client_input_block(seat->client, &fh_toy_trigger_block,
                          &(fh_toy_trigger){fires && !shoot.holds, fires && shoot.holds});
    shoot.fired += fires;
    if (fires && shoot.tamper) {
        fh_aims_note(&seat->client->aims, &seat->client->match->view);
        shoot.tamper(&seat->client->aims.noted);
    }
}

static void open_range(const char *level, const char *link, range how) {
    shoot = how;
    shoot.random = fh_random_from(1, 0);
    shoot.rig = fh_toy_rig(1);
    shoot.rig->def.on_tick = referee;
    shoot.rig->def.reveal_state = true;
    fh_rig_start(shoot.rig, level);
    shoot.target = fh_server_spawn(shoot.rig->server, "target", fh_point_at(12, 0.5, -25), 0, NULL);
    shoot.shooter = fh_toy_seat(shoot.rig, link);
    shoot.shooter->def.input_delay_ticks = how.input_delay;
    fh_rig_connect(shoot.shooter);
    fh_rig_settle(shoot.rig);
    fh_rig_run(shoot.rig, 2);
}

/* Returns the hits. */
static int fire(int count, float beyond_edge) {
    shoot.fired = shoot.cast = shoot.hits = shoot.foreseen_hits = shoot.disagreements = 0;
    shoot.wanted = count;
    shoot.beyond_edge = beyond_edge;
    shoot.shooter->after_frame = take_aim;
    while (shoot.fired < count) {
        fh_rig_run(shoot.rig, 0.5);
    }
    fh_rig_run(shoot.rig, 1);
    cr_assert(shoot.holds || shoot.cast == count, "%d of %d shots were cast", shoot.cast, count);
    return shoot.hits;
}

static void assert_exact(int count) {
    int hits = fire(count, NAN);
    cr_assert_eq(hits, shoot.cast, "%d of %d at the centre hit", hits, shoot.cast);
    hits = fire(count, 0.05F);
    cr_assert_eq(hits, 0, "%d that were 5 cm outside hit", hits);
    hits = fire(count, -0.05F);
    cr_assert_eq(hits, shoot.cast, "%d of %d that were 5 cm inside hit", hits, shoot.cast);
    fh_toy_destroy(shoot.rig);
}

#define LINK "rtt=200,jitter=20,loss=5"

Test(rewind, a_thousand_rays_at_a_running_pawn_hit_and_none_5_cm_outside) {
    open_range(FH_FLOOR, LINK, (range){0});
    assert_exact(1000);
}

Test(rewind, likewise_while_it_dodges_and_the_shooter_runs_at_144_frames_a_second) {
    open_range(FH_FLOOR, "rtt=200,jitter=20,loss=10",
               (range){.target_dodges = true, .shooter_runs = true});
    shoot.shooter->frame_seconds = 1.0 / 144;
    assert_exact(1000);
}

Test(rewind, likewise_with_a_trigger_that_is_held) {
    open_range(FH_FLOOR, LINK, (range){.target_dodges = true, .shooter_runs = true, .holds = true});
    assert_exact(500);
}

Test(rewind, likewise_on_a_turning_platform) {
    open_range(
        FH_FLOOR_WITH(", {\"shape\": \"box\", \"size\": [70, 0.2, 70], \"position\": [0, 0.1, -20],"
                      " \"motion\": {\"to\": [4, 0.1, -20], \"speed\": 2, \"spin\": 15}}",
                      ""),
        LINK, (range){.target_dodges = true});
    assert_exact(200);
}

static void assert_exact_at_a_predicted_pawn(int input_delay) {
    open_range(FH_FLOOR, LINK, (range){.input_delay = input_delay});
    fh_client_switch(shoot.shooter->client, (fh_client_switches){true, true, true});
    fh_rig_teleport(shoot.rig, shoot.target, 0, 0, -4);
    fh_world_set(fh_server_world(shoot.rig->server), 0, shoot.target,
                 (fh_setting){"max_speed", "0.8"}, NULL);
    fh_rig_run(shoot.rig, 2);
    cr_assert(fh_client_predicts(shoot.shooter->client, shoot.target));
    assert_exact(60);
}

Test(rewind, likewise_at_a_pawn_that_the_shooter_predicts) {
    assert_exact_at_a_predicted_pawn(0);
}

Test(rewind, likewise_with_an_input_delay) {
    assert_exact_at_a_predicted_pawn(10);
}

Test(rewind, the_shooters_own_cast_is_the_servers) {
    const float edges[] = {NAN, 0.05F, -0.05F};
    for (int i = 0; i < 2 * FH_COUNT(edges); i++) {
        if (i % FH_COUNT(edges) == 0) {
            open_range(FH_FLOOR, "rtt=200,jitter=20",
                       (range){.target_dodges = true, .shooter_runs = true});
            shoot.shooter->frame_seconds = i == 0 ? 1.0 / 144 : 1.0 / 25;
        }
        int hits = fire(100, edges[i % FH_COUNT(edges)]);
        cr_assert(hits == (i % 3 == 1 ? 0 : 100) && shoot.foreseen_hits == hits, "%d: %d and %d", i,
                  hits, shoot.foreseen_hits);
        cr_assert_eq(shoot.disagreements, 0, "%d: %d", i, shoot.disagreements);
        if (i % FH_COUNT(edges) == FH_COUNT(edges) - 1) {
            fh_toy_destroy(shoot.rig);
        }
    }
}

Test(rewind, with_no_aim_a_client_casts_at_what_it_draws_now_and_at_solids) {
    open_range(FH_FLOOR, LINK, (range){0});
    fh_client *client = shoot.shooter->client;
    fh_pawn target;
    cr_assert(fh_seat_sees(shoot.shooter, shoot.target, &target));
    fh_cast down = {fh_point_offset(target.position, fh_vec(0, 10, 0)), fh_vec(0, -20, 0),
                    .layers = FH_ALL_LAYERS};
    fh_cast_hit hit;
    cr_assert(fh_client_cast(client, &down, &hit) && hit.pawn == shoot.target);
    cr_assert_float_eq(fh_between(target.position, hit.hit.point).y, target.height, 0.001);
    down.ignore = shoot.target;
    cr_assert(fh_client_cast(client, &down, &hit) && hit.pawn == 0 && hit.hit.solid == 1);
    down.travel.x = NAN;
    cr_assert_not(fh_client_cast(client, &down, NULL));

    fh_aim aim;
    cr_assert(fh_client_aim(client, fh_rig_tick(shoot.rig), &aim) && aim.rewind_seconds == 0);
    down = (fh_cast){fh_point_offset(aim.position, fh_vec(0, 10, 0)), fh_vec(0, -20, 0)};
    cr_assert(fh_client_cast(client, &down, &hit) && hit.pawn == aim.pawn);
    down.aim = &aim;
    cr_assert_not(fh_client_cast(client, &down, &hit));
    fh_toy_destroy(shoot.rig);
}

Test(rewind, a_swept_sphere_reaches_as_much_further_as_its_radius) {
    open_range(FH_FLOOR, LINK, (range){.radius = 0.2F});
    cr_assert_eq(fire(50, 0.15F), 50);
    cr_assert_eq(fire(50, 0.25F), 0);
    fh_toy_destroy(shoot.rig);
}

Test(rewind, without_it_most_of_those_rays_miss) {
    open_range(FH_FLOOR, LINK, (range){.uncompensated = true});
    cr_assert_lt(fire(200, NAN), 60);
    fh_toy_destroy(shoot.rig);
}

Test(rewind, it_stops_at_the_cap) {
    open_range(FH_FLOOR, "rtt=800", (range){0});
    cr_assert_lt(fire(200, NAN), 60);
    cr_assert_eq(shoot.longest_rewind, fh_server_defaults().max_rewind_seconds);
    fh_toy_destroy(shoot.rig);
}

static void claim_it_was_nearer(fh_aim_report *report) {
    fh_pawn target = {0};
    fh_seat_sees(shoot.shooter, shoot.target, &target);
    fh_vec3 line = fh_view_direction((float)report->yaw * 360 / 65536, 0);
    fh_vec3 to_target = fh_flat(fh_between(fh_seat_position(shoot.shooter), target.position));
    fh_vec3 aside = fh_sub(fh_scale(line, fh_dot(line, to_target)), to_target);
    report->drawn[0].spot = fh_wrapped_point_of(fh_point_offset(target.position, aside));
    report->own =
        fh_wrapped_point_of(fh_point_offset(fh_seat_position(shoot.shooter), fh_scale(aside, -1)));
}

Test(rewind, a_client_cannot_move_a_still_pawn_into_its_sights) {
    open_range(FH_FLOOR, "rtt=200", (range){.tamper = claim_it_was_nearer});
    fh_world_set(fh_server_world(shoot.rig->server), 0, shoot.target,
                 (fh_setting){"max_speed", "0"}, NULL);
    fh_rig_run(shoot.rig, 2);
    cr_assert_eq(fire(40, 0.06F), 0);
    cr_assert_eq(fire(40, 0.02F), 20, "to the sides, it is believed as far as rounding goes");
    fh_toy_destroy(shoot.rig);
}
