/* Floors, stairs, ramps and edges. */
#include "tests/shared/collision/scene.h"

enum { ONE_BOX, TILES, T_JUNCTIONS, MESH_TILES };

static void lay_tiles(fh_course *course, int kind) {
    for (int row = -4; row < 4; row++) {
        double shift = kind == TILES ? 0 : 0.37 * (row & 1);
        for (int column = -4; column < 4; column++) {
            double x = column + shift;
            if (kind == MESH_TILES) {
                fh_course_quad(course, XYZ(x, 0, row), XYZ(x, 0, row + 1), XYZ(x + 1, 0, row + 1),
                               XYZ(x + 1, 0, row));
            } else {
                fh_course_box(course, XYZ(x, -1, row), XYZ(x + 1, 0, row + 1));
            }
        }
    }
}

static void cross_floor(fh_course *course, variant of) {
    if (of.kind == ONE_BOX) {
        fh_course_floor(course);
    } else {
        lay_tiles(course, of.kind);
    }
    fh_course_start(course, XYZ(0, 0, 0), 0);
    fh_course_head(course, of.angle);
    run_grounded(course, 36);
}

Test(ground, seams_leave_no_trace) {
    for (int direction = 0; direction < 8; direction++) {
        fh_course *plain = fh_course_open();
        cross_floor(plain, (variant){45.0F * (float)direction});
        cr_assert_gt(fh_length(plain->at), 3);
        for (int kind = TILES; kind <= MESH_TILES; kind++) {
            variant of = {45.0F * (float)direction, .kind = kind};
            fh_course *tiled = fh_course_open();
            cross_floor(tiled, of);
            assert_same_path(plain, tiled);
            fh_course_close(tiled);
            play_everywhere(cross_floor, of);
        }
        fh_course_close(plain);
    }
}

/* The stairs begin at z = -1 and have four steps. */
static void climb_stairs(fh_course *course, variant of) {
    fh_course_floor(course);
    fh_course_solid(course, FH_SHAPE_STAIRS, XYZ(0, 2 * of.size, -1.6), XYZ(60, 4 * of.size, 1.2))
        ->shape.steps = 4;
    fh_course_box(course, XYZ(-30, 0, -9), XYZ(30, 4 * of.size, -2.2));
    fh_course_start(course, XYZ(10, 0, -0.6), 0);
    fh_course_head(course, of.angle);
    course->input.move = fh_scale(course->input.move, of.speed / 6);
    float pace = of.speed * fh_cos(of.angle) / 60;
    run_grounded(course, 10);
    float slowest = pace;
    while (course->at.z > -2.3F && course->pawn.mode == &fh_mode_walking && slowest > pace / 2) {
        fh_course_run(course, 1);
        slowest = fh_min(slowest, -course->moved.z);
    }
    fh_assert_mode(course, &fh_mode_walking);
    cr_assert_gt(slowest, 0.9F * pace, "slowed to %.2f of its pace at z = %.3f, %g degrees, %g m/s",
                 slowest / pace, course->at.z, of.angle, of.speed);
    fh_assert_near(course->at.y, 4 * of.size, 0.02);
    course->input.view_yaw += 180;
    run_grounded(course, 20 + (int)(2 / pace));
    fh_assert_near(course->at.y, 0, 0.02);
}

Test(ground, stairs_never_stall) {
    const float angles[] = {0, 45, 75};
    for (int i = 0; i < FH_COUNT(angles); i++) {
        play_everywhere(climb_stairs, (variant){angles[i], 0.5F, 0.2F});
        play_everywhere(climb_stairs, (variant){angles[i], 6, 0.2F});
        play_everywhere(climb_stairs, (variant){angles[i], 6, 0.35F});
    }
}

static void meet_step(fh_course *course, variant of) {
    fh_course_floor(course);
    fh_course_box(course, XYZ(-50, 0, -30), XYZ(50, of.size, -0.35));
    fh_course_start(course, XYZ(20, 0, 0), 0);
    fh_course_head(course, of.angle);
    course->input.move = fh_scale(course->input.move, of.speed / 6);
    run_grounded(course, 240);
    fh_assert_near(course->at.y, of.size <= 0.4F ? of.size : 0, 0.02);
}

Test(ground, a_step_is_climbed_up_to_step_height) {
    const float heights[] = {0.05F, 0.38F, 0.4F, 0.41F, 0.45F};
    const float angles[] = {0, 45, 75};
    for (int i = 0; i < FH_COUNT(heights); i++) {
        for (int j = 0; j < FH_COUNT(angles); j++) {
            play_everywhere(meet_step, (variant){angles[j], 0.5F, heights[i]});
            play_everywhere(meet_step, (variant){angles[j], 6, heights[i]});
        }
    }
}

/* It begins at z = -1, and a level top follows it. */
static double add_ramp(fh_course *course, double degrees, double length) {
    double height = length * tangent(degrees);
    fh_course_floor(course);
    fh_course_solid(course, FH_SHAPE_RAMP, XYZ(0, height / 2, -1 - length / 2),
                    XYZ(60, height, length));
    fh_course_box(course, XYZ(-30, 0, -30), XYZ(30, height, -1 - length));
    return height;
}

static void cross_crest(fh_course *course, variant of) {
    double height = add_ramp(course, 30, 6);
    fh_course_start(course, XYZ(0, 0, 0), 0);
    fh_course_head(course, of.angle);
    run_grounded(course, 45);
    fh_assert_near(fh_length(fh_flat(course->moved)), 0.1, 0.0005);
    course->input.move = fh_vec(0, 0, 0);
    run_grounded(course, 10);
    run_still(course, 60);
    fh_course_head(course, of.angle);
    run_grounded(course, 80);
    fh_assert_near(course->at.y, height, 0.02);
    fh_course_head(course, of.angle + 180);
    run_grounded(course, 150);
    fh_assert_near(course->at.y, 0, 0.02);
}

Test(ground, a_ramp_neither_slows_nor_flings) {
    play_everywhere(cross_crest, (variant){0});
    play_everywhere(cross_crest, (variant){35});
}

static void meet_slope(fh_course *course, variant of) {
    double height = add_ramp(course, of.size, 3);
    fh_course_start(course, XYZ(0, 0, 0), 0);
    fh_course_head(course, of.angle);
    run_grounded(course, 90);
    fh_assert_near(course->at.y, of.size <= 45 ? height : 0, 0.02);
    fh_assert_near(course->moved.x, -0.1F * fh_sin(of.angle), 0.001);
}

Test(ground, slopes_past_the_limit_are_walls) {
    const float slopes[] = {44, 45, 46, 70};
    for (int i = 0; i < FH_COUNT(slopes); i++) {
        play_everywhere(meet_slope, (variant){0, .size = slopes[i]});
        play_everywhere(meet_slope, (variant){40, .size = slopes[i]});
    }
}

static void drop_on_steep_slope(fh_course *course, variant of) {
    add_ramp(course, of.size, 3);
    fh_course_start(course, XYZ(0, 1.5 * tangent(of.size) + 0.7, -2.5), 0);
    course->input.move = fh_direction_vector(of.kind);
    fh_course_run(course, 1);
    fh_course_await(course, &fh_mode_walking, 110);
    fh_assert_near(course->at.y, 0, 0.02);
}

Test(ground, a_pawn_slides_down_steep_ground_however_it_steers) {
    const float slopes[] = {46, 50, 70};
    for (int i = 0; i < FH_COUNT(slopes); i++) {
        for (int direction = 0; direction <= 3; direction++) {
            play_everywhere(drop_on_steep_slope, (variant){.size = slopes[i], .kind = direction});
        }
    }
}

static void stand_on_edge(fh_course *course, variant of) {
    fh_course_floor(course);
    fh_course_box(course, XYZ(-2, 0, -2), XYZ(2, 2, 0));
    fh_course_start(course, XYZ(0, 2.1, of.size), 0);
    fh_course_run(course, 40);
    fh_assert_mode(course, &fh_mode_walking);
    cr_assert_gt(course->at.y, 1.7);
    run_still(course, 30);
    fh_course_head(course, 180);
    fh_course_await(course, &fh_mode_falling, 20);
    fh_course_await(course, &fh_mode_walking, 60);
    fh_assert_near(course->at.y, 0, 0.02);
}

Test(ground, an_edge_supports_a_pawn_until_it_walks_off) {
    play_everywhere(stand_on_edge, (variant){.size = 0.1F});
    play_everywhere(stand_on_edge, (variant){.size = 0.27F});
}

static void ride_lift(fh_course *course, variant of) {
    fh_course_floor(course);
    fh_course_shuttle(fh_course_box(course, XYZ(-1, 1, -1), XYZ(1, 1.5, 1)), XYZ(0, 2, 0),
                      of.speed);
    fh_course_start(course, XYZ(0.2, 1.502, 0.1), 0);
    fh_course_run(course, 5);
    fh_solid_info lift;
    cr_assert(fh_world_solid(course->world, 2, &lift));
    int32_t gap = course->pawn.position.y - lift.position.y;
    fh_assert_near(fh_metres(gap), 0.25, 0.02);
    for (int i = 0; i < 150; i++) {
        run_grounded(course, 1);
        fh_world_solid(course->world, 2, &lift);
        cr_assert_eq(course->pawn.position.y - lift.position.y, gap);
    }
}

Test(ground, a_lift_that_reverses_at_once_keeps_its_rider) {
    play_everywhere(ride_lift, (variant){.speed = 2});
    play_everywhere(ride_lift, (variant){.speed = 11});
}

/* The water is `kind` centimetres deep. */
static void swim_at_step(fh_course *course, variant of) {
    fh_course_water(course, XYZ(-50, 0, -50), XYZ(50, of.kind / 100.0, 50));
    fh_course_floor(course);
    fh_course_box(course, XYZ(-50, 0, -30), XYZ(50, of.size, -0.5));
    fh_course_start(course, XYZ(20, 0.002, 0), 0);
    fh_course_await(course, &fh_mode_swimming, 2);
    fh_course_head(course, of.angle);
    course->input.move = fh_scale(course->input.move, of.speed / 3);
    fh_course_run(course, (int)(200 / of.speed));
    fh_assert_near(course->at.y, of.size <= 0.4F ? of.size : 0, 0.05);
    cr_assert_eq(course->at.z < -0.6F, of.size <= 0.4F);
}

Test(ground, a_swimmer_takes_the_steps_that_a_walker_does) {
    const float heights[] = {0.25F, 0.38F, 0.4F, 0.41F};
    for (int i = 0; i < 2 * FH_COUNT(heights); i++) {
        int depth = i % 2 ? 100 : 300;
        play_everywhere(swim_at_step, (variant){0, 3, heights[i / 2], depth});
        play_everywhere(swim_at_step, (variant){60, 0.5F, heights[i / 2], depth});
    }
}
