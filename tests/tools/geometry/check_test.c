/* The check is shown steps that no mover made. */
#include "shared/base/hash.h"
#include "shared/world/bodies.h"
#include "shared/world/timeline.h"
#include "tests/support/course.h"
#include "tools/geometry/distance.h"

static fh_course *scene(void) {
    fh_course *course = fh_course_open();
    fh_course_floor(course);
    fh_course_quad(course, XYZ(-3, 0, -5), XYZ(3, 0, -5), XYZ(3, 4, -5), XYZ(-3, 4, -5));
    fh_course_box(course, XYZ(10, 0, -5), XYZ(20, 10, 5))->label.name = "block";
    fh_course_box(course, XYZ(-20, 0, -5), XYZ(-10, 10, 5))->layers = 0;
    fh_course_start(course, XYZ(0, 0, 0), 0);
    return course;
}

static fh_geometry_finding judge(fh_course *course, fh_triple from, fh_triple to, bool warped) {
    fh_state before = course->state;
    fh_state after = course->state;
    before.core.position = fh_course_point(course, from);
    after.core.position = fh_course_point(course, to);
    after.core.warps += warped;
    return fh_geometry_check(course->geometry, course->world, course->pawn.id, &before, &after);
}

Test(geometry, finds_a_pawn_over_a_centimetre_inside) {
    fh_course *course = scene();
    cr_assert_not(judge(course, XYZ(0, 0, -4.6), XYZ(0, 0, -4.709), false).violation);
    fh_geometry_finding finding = judge(course, XYZ(0, 0, -4.6), XYZ(0, 0, -4.712), false);
    cr_assert(finding.violation && !finding.passed_through && finding.solid == 2);
    fh_assert_near(finding.depth, 0.012, 0.0005);
    cr_assert(judge(course, XYZ(0, 0, 0), XYZ(0, -0.02, 0), false).violation);
    cr_assert(judge(course, XYZ(0, 0, 0), XYZ(15, 3, 0), true).violation, "wholly inside");
    cr_assert_not(judge(course, XYZ(0, 0, 0), XYZ(-15, 3, 0), true).violation, "on no layer");
    fh_course_close(course);
}

Test(geometry, tells_passing_through_from_going_round) {
    fh_course *course = scene();
    cr_assert(judge(course, XYZ(0, 0, -4.6), XYZ(0, 0, -5.4), false).passed_through);
    cr_assert(judge(course, XYZ(0, 0.5, 0), XYZ(0, -5, 0), false).passed_through);
    cr_assert_not(judge(course, XYZ(0, 0, -4.6), XYZ(0, 0, -5.4), true).violation, "a teleport");
    cr_assert_not(judge(course, XYZ(3, 0, -4.6), XYZ(3.2, 0, -5.4), false).violation);
    fh_course_close(course);
}

Test(geometry, an_overlap_is_excused_only_while_it_shrinks) {
    fh_course *course = scene();
    cr_assert_not(judge(course, XYZ(0, -0.1, 0), XYZ(0, -0.05, 0), false).violation);
    cr_assert(judge(course, XYZ(0, -0.1, 0), XYZ(0.1, -0.1, 0), false).violation);
    fh_course_close(course);
}

Test(geometry, follows_solids_that_are_switched_moved_and_added) {
    fh_course *course = scene();
    fh_solid_def added = fh_solid_defaults(FH_SHAPE_BOX);
    added.label.name = "added";
    added.shape.position[2] = 30;
    cr_assert(fh_world_send_solid(course->world, 0, "block", fh_point_at(15, 5, 40), 0, NULL));
    cr_assert(fh_world_add_solid(course->world, 0, &added, NULL));
    cr_assert_not(judge(course, XYZ(15, 3, 0), XYZ(15, 3, 0), false).violation);
    cr_assert_eq(judge(course, XYZ(15, 3, 40), XYZ(15, 3, 40), false).solid, 3);
    cr_assert_eq(judge(course, XYZ(0, 0.1, 30), XYZ(0, 0.1, 30), false).solid, 5);
    cr_assert(fh_world_switch_solid(course->world, 0, "block", false, NULL));
    cr_assert_not(judge(course, XYZ(15, 3, 40), XYZ(15, 3, 40), false).violation);
    fh_course_close(course);
}

Test(geometry, a_crushed_pawn_may_warp_only_through_its_crusher) {
    for (int slides = 0; slides <= 1; slides++) {
        fh_course *course = fh_course_open();
        fh_course_floor(course);
        fh_solid_def *wall = fh_course_box(course, XYZ(0, 0, -15), XYZ(0.1, 6, 15));
        if (slides) {
            fh_course_shuttle(wall, XYZ(0, 0, 1), 0.2);
        }
        fh_course_shuttle(fh_course_box(course, XYZ(-0.9, 0, -9), XYZ(-0.61, 6, 9)), XYZ(1, 0, 0),
                          2);
        fh_course_start(course, XYZ(0, 0, 0), 0);
        fh_geometry_finding finding = judge(course, XYZ(-0.305, 0, 0), XYZ(0.41, 0, 0), true);
        cr_assert(finding.violation && finding.passed_through && finding.solid == 2);
        cr_assert_not(judge(course, XYZ(-0.305, 0, 0), XYZ(-1.2, 0, 0), true).violation);
        cr_assert_not(judge(course, XYZ(-0.305, 0, 12), XYZ(0.41, 0, 12), true).violation,
                      "a warp that no crusher caused");
        fh_course_close(course);
    }
}

Test(geometry, a_crushed_pawn_may_stay_only_if_it_has_no_way_out) {
    for (int open_side = -1; open_side < 4; open_side++) {
        fh_course *course = fh_course_open();
        fh_course_floor(course);
        fh_course_box(course, XYZ(-9, 2, -9), XYZ(9, 2.1, 9));
        for (int side = 0; side < 4; side++) {
            double at = side < 2 ? -1 : 1;
            if (side != open_side) {
                fh_course_solid(course, FH_SHAPE_BOX, side % 2 ? XYZ(at, 1, 0) : XYZ(0, 1, at),
                                side % 2 ? XYZ(0.1, 2, 18) : XYZ(18, 2, 0.1));
            }
        }
        fh_course_box(course, XYZ(-2, 1.7, -2), XYZ(2, 1.9, 2))->motion.spin = 10;
        fh_course_start(course, XYZ(20, 0, 0), 0);
        fh_geometry_finding finding = judge(course, XYZ(0, 0.002, 0), XYZ(0, 0.002, 0), false);
        fh_assert_near(finding.depth, 0.102, 0.002);
        cr_assert_eq(finding.violation, open_side >= 0, "side %d", open_side);
        fh_course_close(course);
    }
}

static fh_dvec anywhere(fh_random *random) {
    fh_dvec point;
    point.x = fh_random_between(random, -1, 1);
    point.y = fh_random_between(random, -1, 1);
    point.z = fh_random_between(random, -1, 1);
    return point;
}

static double sampled_distance(fh_dvec from, fh_dvec to, const fh_dvec corners[3], int steps) {
    double least = INFINITY;
    for (int s = 0; s <= steps; s++) {
        fh_dvec on_segment = fh_dadd_scaled(from, fh_dsub(to, from), (double)s / steps);
        for (int u = 0; u <= steps; u++) {
            fh_dvec on_edge =
                fh_dadd_scaled(corners[0], fh_dsub(corners[1], corners[0]), (double)u / steps);
            for (int v = 0; u + v <= steps; v++) {
                fh_dvec on_face =
                    fh_dadd_scaled(on_edge, fh_dsub(corners[2], corners[0]), (double)v / steps);
                least = fmin(least, fh_dvec_distance(on_segment, on_face));
            }
        }
    }
    return least;
}

Test(geometry, the_distance_to_a_triangle_agrees_with_sampling) {
    fh_random random = fh_random_from(1, 0);
    for (int round = 0; round < 100; round++) {
        fh_dvec points[5];
        for (int i = 0; i < FH_COUNT(points); i++) {
            points[i] = anywhere(&random);
        }
        double exact = fh_segment_triangle_distance(points[3], points[4], points);
        double sampled = sampled_distance(points[3], points[4], points, 30);
        cr_assert(exact <= sampled + 1e-9 && exact > sampled - 0.06, "%g, not %g", exact, sampled);
    }
}

/* ---- Solids that tilt, and bodies ---- */

Test(geometry, judges_a_solid_as_it_has_tilted) {
    fh_course *course = fh_course_open();
    fh_course_box(course, XYZ(-0.05, 0, -2), XYZ(0.05, 6, 2))->motion =
        (fh_motion_def){.spin = 90, .has_pivot = true, .axis = {0, 0, 1}};
    fh_course_start(course, XYZ(9, 0, 0), 0);
    /* It leans west by half a right angle, and so meets a pawn's head before its feet. */
    fh_world_seek(course->world, 29);
    const double clear = -1.5 - 0.35 * sqrt(2);
    cr_assert_not(judge(course, XYZ(-3, 0, 0), XYZ(clear, 0, 0), false).violation);
    fh_assert_near(judge(course, XYZ(-3, 0, 0), XYZ(clear + 0.1, 0, 0), false).depth, 0.0707,
                   0.001);
    cr_assert(judge(course, XYZ(-2.2, 0, 0), XYZ(-0.5, 1.2, 0), false).passed_through);
    fh_course_close(course);
}

static fh_course *yard(void) {
    fh_course *course = fh_course_open();
    fh_course_floor(course);
    fh_course_quad(course, XYZ(-9, 0, -5), XYZ(9, 0, -5), XYZ(9, 9, -5), XYZ(-9, 9, -5));
    fh_course_add_body(course, FH_SHAPE_BOX, XYZ(0, 1, 0), XYZ(1, 2, 1));
    fh_course_add_body(course, FH_SHAPE_SPHERE, XYZ(5, 1, 0), XYZ(1, 1, 1));
    fh_course_start(course, XYZ(0, 0, 9), 0);
    return course;
}

static fh_body_pose standing_at(double y, double z) {
    return (fh_body_pose){fh_point_at(0, y, z), {0, 0, 0, FH_ROTATION_UNITS}};
}

/* The crate goes north from one place to another, and the pawn stays where it is. */
static fh_geometry_finding judge_crate(fh_course *course, double pawn, double from, double to) {
    fh_state state = course->state;
    state.core.position = fh_point_at(0, 0.002, pawn);
    state.core.age = FH_AGE_STEPPED;
    fh_body_input input = {1, .near = {{1, 0, {standing_at(1, from), standing_at(1, to)}}}};
    return fh_geometry_check_among_bodies(course->geometry, course->world, 1, &state, &state,
                                          &input);
}

Test(geometry, finds_a_pawn_in_a_body_unless_it_has_no_room_and_only_for_a_while) {
    fh_course *course = yard();
    cr_assert_not(judge_crate(course, 0, 1, 0.795).violation);
    fh_geometry_finding finding = judge_crate(course, 0, 1, 0.75);
    cr_assert(finding.violation && finding.solid == fh_solid_of_body(1));
    fh_assert_near(finding.depth, 0.05, 0.001);
    cr_assert_not(judge_crate(course, -4.698, -3.8, -4.1).violation, "against the wall");
    fh_tick tick = 0;
    while (tick < 200 && !judge_crate(course, -4.698, -4.1, -4.1).violation) {
        fh_world_seek(course->world, ++tick);
    }
    cr_assert_eq(tick, 121);
    fh_course_close(course);
}

Test(geometry, finds_a_body_in_a_wall_or_through_it) {
    fh_course *course = yard();
    for (fh_body_id body = 1; body <= 2; body++) {
        const double rows[][4] = {/* from, to, depth, and whether it is a violation */
                                  {-4, -4.54, 0, 0},
                                  {-4, -4.6, 0.1, 1},
                                  {-4, -6, 0, 1},
                                  {-4.8, -4.7, 0.2, 0},
                                  {0, -4.4, 0, 0}};
        for (int i = 0; i < FH_COUNT(rows); i++) {
            fh_body_pose from = standing_at(1, rows[i][0]), to = standing_at(1, rows[i][1]);
            fh_geometry_finding finding =
                fh_geometry_check_body(course->geometry, course->world, body, &from, &to);
            cr_assert_eq(finding.violation, rows[i][3] != 0, "body %d, row %d", body, i);
            cr_assert_eq(finding.passed_through, i == 2);
            cr_assert(rows[i][2] == 0 || fabs(finding.depth - rows[i][2]) < 0.002);
        }
    }
    /* Only a corner of the crate, turned on its edge, is in the floor. */
    fh_body_pose from = standing_at(1.2, 0), to = standing_at(0.9, 0);
    fh_pack_rotation(fh_quat_about(fh_vec(0, 0, 1), 45), to.rotation);
    fh_assert_near(fh_geometry_check_body(course->geometry, course->world, 1, &from, &to).depth,
                   (1.5 / sqrt(2) - 0.9) / sqrt(2), 0.002);
    fh_course_close(course);
}
