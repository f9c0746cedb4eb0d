/* min_tread: trim is part of its wall, and real stairs and beams are ground. */
#include "shared/base/hash.h"
#include "tests/shared/collision/scene.h"

/* Steps 4 m wide that begin at z = -1, and a landing. With a `board`, each is only that thick. */
static void add_flight(fh_course *course, double rise, double run, int count, double board) {
    fh_course_floor(course);
    for (int i = 0; i < count; i++) {
        double top = rise * (i + 1);
        fh_course_box(course, XYZ(-2, board > 0 ? top - board : top - rise, -30),
                      XYZ(2, top, -1 - run * i));
    }
}

static float height_reached(double rise, double run, double board, const char *min_tread,
                            float speed) {
    fh_course *course = fh_course_open();
    fh_course_set(course, "min_tread", min_tread);
    add_flight(course, rise, run, 8, board);
    fh_course_start(course, XYZ(0, 0.002, -0.5), 0);
    fh_course_head(course, 0);
    course->input.move = fh_scale(course->input.move, speed / 6);
    run_grounded(course, 20 + (int)(60 * (1 + 8 * run) / speed));
    float height = course->at.y;
    fh_course_close(course);
    return height;
}

Test(slivers, a_tread_is_a_step_from_min_tread_on) {
    const float speeds[] = {0.5F, 6};
    for (int i = 0; i < 2 * FH_COUNT(speeds); i++) {
        double board = i % 2 ? 0.04 : 0;
        float speed = speeds[i / 2];
        fh_assert_near(height_reached(0.35, 0.005, board, "0.1", speed), 0, 0.02);
        fh_assert_near(height_reached(0.35, 0.095, board, "0.1", speed), 0, 0.02);
        fh_assert_near(height_reached(0.35, 0.1, board, "0.1", speed), 2.8, 0.02);
        fh_assert_near(height_reached(0.22, 0.12, board, "0.1", speed), 1.76, 0.02);
        fh_assert_near(height_reached(0.35, 0.05, board, "0.04", speed), 2.8, 0.02);
        fh_assert_near(height_reached(0.35, 0.2, board, "0.25", speed), 0, 0.02);
    }
}

static void step_over_trim(fh_course *course, variant of) {
    fh_course_floor(course);
    fh_course_box(course, XYZ(-9, 0, -9), XYZ(9, of.size, -0.4));
    fh_course_box(course, XYZ(-9, 0, -9), XYZ(9, 0.38, -0.43));
    fh_course_start(course, XYZ(0, 0, 0), 0);
    fh_course_head(course, of.angle);
    course->input.move = fh_scale(course->input.move, of.speed / 6);
    run_grounded(course, (int)(100 / of.speed));
    fh_assert_near(course->at.y, 0.38, 0.02);
}

Test(slivers, trim_on_a_step_does_not_stop_a_walker) {
    const float heights[] = {0.1F, 0.25F, 0.35F, 0.37F};
    for (int i = 0; i < 2 * FH_COUNT(heights); i++) {
        play_everywhere(step_over_trim, (variant){(float)(i % 2) * 45, 0.5F, heights[i / 2]});
        play_everywhere(step_over_trim, (variant){(float)(i % 2) * 45, 6, heights[i / 2]});
    }
}

static void walk_along_beam(fh_course *course, variant of) {
    fh_course_floor(course);
    fh_course_box(course, XYZ(-0.01, 0, -9), XYZ(0.01, 2, 1));
    fh_course_start(course, XYZ(of.size, 2.1, 0), 0);
    fh_course_run(course, 30);
    fh_course_head(course, 0);
    run_grounded(course, 60);
    cr_assert_gt(course->at.y, 1.7);
    cr_assert_lt(course->at.z, -5);
}

Test(slivers, a_narrow_beam_holds_a_pawn) {
    play_everywhere(walk_along_beam, (variant){.size = 0});
    play_everywhere(walk_along_beam, (variant){.size = 0.25F});
}

/* ---- Random walls of trim ---- */

enum { ROWS = 24, BLOCKS = 0, BOARDS, MOULDINGS, STYLES };

/* A wall 3 m wide that is turned by `yaw` about the origin, which its foot passes 1 m from. Up to
 * 8 cm of each row shows in front of the next. */
static void add_trim_wall(fh_course *course, fh_random *chance, float yaw) {
    int style = fh_random_below(chance, STYLES);
    double deepest = fh_random_between(chance, 0, 1);
    deepest = 0.001 + 0.079 * deepest * deepest;
    double rise = fh_random_between(chance, 0.2, 0.9);
    double front = 1;
    for (int row = 0; row < ROWS; row++) {
        double depth = fh_random_between(chance, 0.3 * deepest, deepest);
        double thickness = style == BOARDS ? 0.04 : rise;
        front = style == MOULDINGS ? 1 + (row % 2) * depth : front + depth;
        fh_vec3 middle = fh_turn(fh_vec(0, 0, (float)(-front - 20)), yaw);
        fh_course_solid(course, FH_SHAPE_BOX,
                        XYZ(middle.x, rise * (row + 1) - thickness / 2, middle.z),
                        XYZ(3, thickness, 40))
            ->shape.rotation[1] = yaw;
    }
}

static void leap_at_trim(int seed) {
    static const char *const radii[] = {"0.2", "0.3", "0.3", "0.5"};
    fh_random chance = fh_random_from((uint64_t)seed, 0);
    fh_course *course = fh_course_open();
    course->seed = seed;
    int rate = course->tick_rate = 20 + fh_random_below(&chance, 109);
    fh_course_set(course, "radius", radii[seed % FH_COUNT(radii)]);
    fh_course_set(course, "coyote_time", seed % 3 ? "0" : "0.1");
    fh_course_floor(course);
    float yaw = (float)fh_random_between(&chance, -180, 180);
    add_trim_wall(course, &chance, yaw);
    float corner = fh_random_below(&chance, 2) ? (float)fh_random_between(&chance, 40, 130) : 0;
    if (corner > 0) {
        add_trim_wall(course, &chance, yaw + corner);
    }
    fh_course_start(course, XYZ(0, 0.002, 0), yaw);
    for (int tick = 0; tick < 6 * rate; tick++) {
        if (tick % (rate / 2) == 0) {
            /* Back toward the wall, or its ends, from wherever it has got to. */
            fh_vec3 aim = fh_turn(fh_vec((float)fh_random_between(&chance, -1.7, 1.7), 0, -1.4F),
                                  yaw + corner / 2);
            fh_course_head(course, fh_yaw_of(fh_sub(aim, course->at)));
        }
        course->input.jump = tick > rate && fh_random_below(&chance, 4) == 0;
        course->input.dash = fh_random_below(&chance, 2 * rate) == 0;
        fh_course_run(course, 1);
        /* A jump is 1.28 m, and the rim of the lowest row may be under the foot. */
        cr_assert_lt(course->at.y, course->pawn.mode == &fh_mode_falling ? 1.4 : 0.1,
                     "seed %d: %s at %.2f m", seed, course->pawn.mode->name, course->at.y);
    }
    course->input = (fh_input){.move = {0, 0, 0}};
    fh_course_await(course, &fh_mode_walking, 3 * rate);
    fh_course_close(course);
}

Test(slivers, no_pawn_gains_height_on_a_wall_of_trim) {
    for (int seed = 1; seed <= fh_test_seeds(24); seed++) {
        leap_at_trim(seed);
    }
}

Test(slivers, no_mantle_ends_on_a_sliver_at_the_end_of_a_stack_of_boards) {
    leap_at_trim(420);
}
