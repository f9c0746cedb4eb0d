#include "shared/base/hash.h"
#include "shared/world/timeline.h"
#include "tests/support/course.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

#include <string.h>

#define GATE                                                                                       \
    FH_FLOOR_WITH(", {\"shape\": \"box\", \"name\": \"door\", \"size\": [80, 4, 0.4], "            \
                  "\"position\": [10, 2, -3]}",                                                    \
                  "")

typedef enum opening { SWITCHED_OFF, RAISED, SUNK_AT_ONCE, OPENINGS } opening;

static void open_door(fh_world *world, fh_tick tick, opening how) {
    fh_point to = fh_point_at(10, how == RAISED ? 6 : -3, -3);
    cr_assert(how == SWITCHED_OFF
                  ? fh_world_switch_solid(world, tick, "door", false, NULL)
                  : fh_world_send_solid(world, tick, "door", to, how == RAISED ? 20 : 0, NULL));
}

/* Two players lean on the door until it opens. Returns their corrections. */
static int lean_on_door(opening how, fh_tick notice) {
    fh_rig *rig = fh_rig_hosting(GATE);
    fh_seat *seats[] = {fh_rig_join(rig, "rtt=150,jitter=10"),
                        fh_rig_join(rig, "rtt=470,jitter=20")};
    seats[0]->input.move.z = seats[1]->input.move.z = -1;
    fh_rig_run(rig, 2);
    cr_assert_gt(fh_seat_position(seats[0]).z, -3 * FH_GRID);
    open_door(fh_server_world(rig->server), fh_rig_tick(rig) + notice, how);
    fh_rig_run(rig, 3);
    int corrections = 0;
    for (int i = 0; i < 2; i++) {
        cr_assert_lt(fh_seat_position(seats[i]).z, -8 * FH_GRID);
        corrections += fh_seat_corrected_only_by(seats[i], FH_CAUSE_WORLD_CHANGE);
    }
    fh_rig_destroy(rig);
    return corrections;
}

Test(doors, one_announced_a_second_ahead_corrects_nobody) {
    for (opening how = 0; how < OPENINGS; how++) {
        cr_assert_eq(lean_on_door(how, 60), 0);
    }
}

Test(doors, one_that_opens_at_once_gives_only_world_change_corrections) {
    for (opening how = 0; how < OPENINGS; how++) {
        cr_assert_gt(lean_on_door(how, 0), 0);
    }
}

static fh_solid_def slab(const char *name, double x, double y, double z) {
    fh_solid_def def = fh_solid_defaults(FH_SHAPE_BOX);
    def.label.name = name;
    memcpy(def.shape.position, (double[]){x, y, z}, sizeof def.shape.position);
    memcpy(def.shape.size, (double[]){6, 0.2, 6}, sizeof def.shape.size);
    return def;
}

Test(doors, a_player_who_joins_halfway_rides_an_added_lift_without_a_correction) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    fh_world *world = fh_server_world(rig->server);
    fh_solid_def lift = slab("lift", 0, -0.05, 0);
    lift.motion.spin = 20;
    fh_solid_id id = fh_world_add_solid(world, 30, &lift, NULL);
    cr_assert_eq(id, 2);
    for (int i = 0; i < 40; i++) {
        cr_assert(fh_world_move_solid(
            world, 0, "lift", &(fh_motion_def){{i % 3 - 1, -0.05, 0}, 0.3, 0, 10 + i}, NULL));
        fh_rig_run(rig, 0.3);
    }
    cr_assert(
        fh_world_send_solid(world, fh_rig_tick(rig) + 240, "lift", fh_point_at(3, 5, 0), 2, NULL));
    fh_seat *seat = fh_rig_join(rig, "rtt=200");
    fh_rig_run(rig, 8);
    cr_assert_float_eq(fh_metres(fh_seat_position(seat).y), 5.1, 0.01);
    cr_assert_eq(seat->corrections.count, 0);
    fh_solid_info held, drawn;
    cr_assert(fh_world_solid(world, id, &held) && fh_client_solid(seat->client, id, &drawn));
    cr_assert(held.yaw == drawn.yaw && held.yaw != 0 && drawn.position.x == 3 * FH_GRID);
    cr_assert_str_eq(drawn.label->name, "lift");
    fh_rig_destroy(rig);
}

static fh_world *world_of(const char *text, bool replica) {
    fh_level *level = fh_test_level(text);
    fh_world *world =
        fh_world_create(&(fh_world_def){level, .tick_rate = 60, .replica = replica}, NULL);
    fh_level_destroy(level);
    cr_assert_not_null(world);
    return world;
}

Test(doors, motions_made_in_any_order_never_jump_and_seeking_back_undoes_them) {
    fh_world *world = world_of(GATE, false), *replica = world_of(GATE, true);
    fh_random random = fh_random_from(1, 0);
    for (int i = 0; i < 30; i++) {
        fh_tick tick = 10 + (fh_tick)fh_random_below(&random, 60) * 10;
        fh_motion_def motion = {{fh_random_below(&random, 9), 2, 0}, 3, 0.1, 60};
        cr_assert(i % 2 ? fh_world_move_solid(world, tick, "door", &motion, NULL)
                        : fh_world_send_solid(world, tick, "door", fh_point_at(motion.to[0], 5, 1),
                                              3, NULL));
    }
    uint32_t revision = 0;
    size_t size = 0;
    for (const uint8_t *bytes; (bytes = fh_world_next_change(world, revision, &revision, &size));) {
        cr_assert(fh_world_receive_change(replica, bytes, size, NULL));
    }
    fh_solid_info later = {0};
    for (fh_tick tick = 700; tick-- > 0;) {
        fh_world_seek(replica, tick);
        fh_solid_info info;
        cr_assert(fh_world_solid(replica, 2, &info));
        fh_pose pose = fh_world_pose(world, 2, tick, 0);
        cr_assert(memcmp(&pose.position, &info.position, sizeof info.position) == 0 &&
                  pose.yaw == info.yaw);
        cr_assert(tick == 699 || (fh_length(fh_between(info.position, later.position)) < 0.051F &&
                                  fabsf(fh_wrap_degrees(info.yaw - later.yaw)) < 1.01F),
                  "at tick %d", (int)tick);
        later = info;
    }
    cr_assert(!later.moves && later.position.x == 10 * FH_GRID);
    fh_world_destroy(replica);
    fh_world_destroy(world);
}

Test(doors, bad_changes_are_errors_that_change_nothing) {
    fh_world *world = world_of(GATE, false);
    fh_error error;
    cr_assert(!fh_world_send_solid(world, 0, "dor", (fh_point){0}, 1, &error));
    fh_assert_contains(error.message, "did you mean \"door\"");
    cr_assert(!fh_world_send_solid(world, 0, "door", (fh_point){0}, NAN, &error));
    fh_assert_contains(error.message, "speed");
    fh_solid_def solid = slab("door", 0, 0, 0);
    cr_assert(!fh_world_add_solid(world, 0, &solid, &error));
    fh_assert_contains(error.message, "already a solid");
    solid.label.name = NULL;
    cr_assert(!fh_world_add_solid(world, 0, &solid, NULL));
    solid.label.name = "new";
    solid.motion.pause = -1;
    cr_assert(!fh_world_add_solid(world, 0, &solid, NULL));
    cr_assert_eq(fh_world_revision(world), 0);
    int added = 0;
    for (solid = slab("0", 0, 0, 0); fh_world_add_solid(world, 0, &solid, &error);) {
        solid.label.name = fh_test_format("%d", ++added);
    }
    cr_assert(added == FH_MAX_MOVING_SOLIDS && error.status == FH_ERROR_LIMIT);
    cr_assert(!fh_world_send_solid(world, 0, "door", (fh_point){0}, 1, &error) &&
              error.status == FH_ERROR_LIMIT);
    fh_world_destroy(world);
}

typedef enum wall_kind { BOX_WALL, SHEET_WALL, SHUT_DOOR, WALL_KINDS } wall_kind;

/* A cell 3 m square, with walls 5 cm thick or of none. */
static void build_cell(fh_course *course, wall_kind kind) {
    fh_course_floor(course);
    for (int i = 0; i < 5; i++) {
        double at = i % 2 ? 1.5 : -1.5;
        fh_triple low = i < 2 ? XYZ(at, 0, -2) : XYZ(-2, 0, at),
                  high = i < 2 ? XYZ(at, 3, 2) : XYZ(2, 3, at);
        if (i == 4) {
            fh_course_box(course, XYZ(-2, 3, -2), XYZ(2, 3.05, 2));
        } else if (kind == SHEET_WALL) {
            fh_course_quad(course, low, XYZ(low.x, 3, low.z), high, XYZ(high.x, 0, high.z));
        } else {
            fh_course_box(course, XYZ(low.x - 0.025, 0, low.z - 0.025),
                          XYZ(high.x + 0.025, 3, high.z + 0.025))
                ->label.name = "wall";
        }
    }
}

static void crush(uint64_t seed) {
    fh_random random = fh_random_from(seed, 0);
    fh_course *course = fh_course_open();
    course->allow_overlap = true;
    wall_kind kind = (wall_kind)(seed % WALL_KINDS);
    build_cell(course, kind);
    int way = (int)(seed / WALL_KINDS % 3);
    double half = fh_random_between(&random, 0.1, 2), width = fh_random_between(&random, 0.8, 2.5);
    fh_triple from = way == 0 ? XYZ(-4, 1.5, 0) : XYZ(0, 5, 0),
              to = XYZ(fh_random_between(&random, 0, 1.5), 1.5, 0);
    from = way == 2 ? to : from;
    fh_solid_def *door = fh_course_solid(course, FH_SHAPE_BOX, from, XYZ(2 * half, 3, 2 * width));
    door->label.name = "door";
    door->enabled = way != 2;
    fh_course_start(
        course, XYZ(fh_random_between(&random, -1, 1), 0, fh_random_between(&random, -1, 1)), 0);
    fh_solid_info wall;
    if (kind == SHUT_DOOR &&
        fh_world_solid(course->world, fh_world_find_solid(course->world, "wall"), &wall)) {
        cr_assert(fh_world_send_solid(course->world, 0, "wall", wall.position, 1, NULL));
    }
    double speed = seed % 5 ? exp(fh_random_between(&random, 1, 4)) : 0;
    cr_assert(way == 2 ? fh_world_switch_solid(course->world, 5, "door", true, NULL)
                       : fh_world_send_solid(course->world, 5, "door", fh_course_point(course, to),
                                             speed, NULL));
    if (seed % 2) {
        fh_course_head(course, (float)fh_random_below(&random, 360));
    }
    for (int tick = 0; tick < 130; tick++) {
        fh_course_run(course, 1);
        fh_vec3 at = course->at;
        if (fabsf(at.x) >= 1.5F || fabsf(at.z) >= 1.5F || at.y < -0.5F || at.y > 2.5F) {
            cr_assert_fail("seed %d, tick %d: at (%.2f, %.2f, %.2f)", (int)seed, tick, at.x, at.y,
                           at.z);
        }
    }
    fh_course_close(course);
}

Test(doors, a_solid_that_closes_on_a_pawn_never_puts_it_through_a_wall) {
    for (uint64_t seed = 0; seed < 90; seed++) {
        crush(seed);
    }
}
