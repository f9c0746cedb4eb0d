/* Corners, pits, ceilings and thin panels. */
#include "tests/shared/collision/scene.h"

#define FREE_JUMP_HEIGHT (5 * 5 / (2 * 9.8))

/* Its apex is at the origin, and it opens toward +Z. */
static void push_into_corner(fh_course *course, variant of) {
    fh_course_floor(course);
    for (int side = -1; side <= 1; side += 2) {
        double x = 9.0 * side * fh_sin(of.size / 2);
        double z = 9 * fh_cos(of.size / 2);
        fh_course_quad(course, XYZ(0, 0, 0), XYZ(x, 0, z), XYZ(x, 3, z), XYZ(0, 3, 0));
    }
    fh_course_start(course, XYZ(0.1, 0, 4), 0);
    fh_course_head(course, of.angle);
    run_grounded(course, 240);
    fh_assert_near(course->at.z, 0.302 / fh_sin(of.size / 2), 0.005);
    run_still(course, 30);
    fh_course_head(course, 180);
    fh_course_run(course, 1);
    fh_assert_near(course->moved.z, 40.0 / 60 / 60, 0.001);
}

Test(walls, a_corner_brings_a_pawn_to_rest) {
    const float corners[] = {20, 60, 90, 120, 170};
    for (int i = 0; i < FH_COUNT(corners); i++) {
        play_everywhere(push_into_corner, (variant){0, .size = corners[i]});
        play_everywhere(push_into_corner, (variant){(180 - corners[i]) / 4, .size = corners[i]});
    }
}

/* A steep face rises from sloping ground, and a wall crosses both. */
static void lean_on_bank(fh_course *course, variant of) {
    fh_course_set(course, "acceleration", of.speed > 0 ? "100000" : "40");
    fh_course_quad(course, XYZ(-20, 6, -20), XYZ(-20, -6, 20), XYZ(20, -6, 20), XYZ(20, 6, -20));
    fh_course_quad(course, XYZ(5, -8, -20), XYZ(5, -8, 20), XYZ(-10, 10, 20), XYZ(-10, 10, -20));
    for (int side = -2; side <= 2; side += 4) {
        fh_course_quad(course, XYZ(-9, -9, side - 4), XYZ(9, -9, side + 4), XYZ(9, 9, side + 4),
                       XYZ(-9, 9, side - 4));
    }
    fh_course_start(course, XYZ(-3, 2.5, -1.3), 0);
    fh_course_head(course, of.angle);
    /* Instant steering keeps knocking it against the wall, which slows its way down. */
    fh_course_await(course, &fh_mode_walking, of.speed > 0 ? 300 : 120);
    run_grounded(course, 60);
    for (int tick = 0; tick < 60; tick++) {
        fh_vec3 before = course->moved;
        fh_course_run(course, 1);
        cr_assert_geq(fh_dot(before, course->moved), 0, "it shakes, heading %g", of.angle);
    }
}

Test(walls, a_pawn_neither_clings_to_a_bank_nor_shakes_at_its_foot) {
    for (int yaw = 40; yaw <= 140; yaw += 10) {
        play_everywhere(lean_on_bank, (variant){(float)yaw, (float)(yaw % 20)});
    }
}

enum { TRENCH = 2, PYRAMID = 4, DEEP = 8 };

static void fall_into_pit(fh_course *course, variant of) {
    double rim = 0.5 * tangent(60);
    double length = of.kind & TRENCH ? 5 : 0;
    fh_triple rims[] = {{-0.5, rim, -0.5 - length},
                        {0.5, rim, -0.5 - length},
                        {0.5, rim, 0.5 + length},
                        {-0.5, rim, 0.5 + length}};
    fh_triple feet[] = {{0, 0, -length}, {0, 0, -length}, {0, 0, length}, {0, 0, length}};
    for (int i = 0; i < 4; i++) {
        fh_course_quad(course, rims[i], rims[(i + 1) % 4], feet[(i + 1) % 4], feet[i]);
    }
    fh_course_start(course, XYZ(0.11, 2, 0.05), 0);
    if (of.kind & DEEP) {
        course->allow_overlap = true;
        course->state.core.position = fh_course_point(course, XYZ(0, 0.25, 0));
        fh_course_run(course, 10);
        course->allow_overlap = false;
        fh_course_teleport(course, XYZ(0, 0.25, 0));
    }
    fh_course_run(course, 70);
    fh_assert_mode(course, &fh_mode_walking);
    fh_assert_near(course->at.y, 0.3, 0.02);
    run_still(course, 30);
    fh_assert_near(jump_height(course), FREE_JUMP_HEIGHT, 0.002);
}

Test(walls, steep_faces_hold_a_wedged_pawn) {
    const int kinds[] = {TRENCH, PYRAMID, TRENCH | DEEP, PYRAMID | DEEP};
    for (int i = 0; i < FH_COUNT(kinds); i++) {
        play_everywhere(fall_into_pit, (variant){.kind = kinds[i]});
    }
}

static void jump_along_seam(fh_course *course, variant of) {
    fh_course_floor(course);
    fh_course_box(course, XYZ(-30, 0, -2), XYZ(30, of.size, -1));
    fh_course_box(course, XYZ(-30, of.size, -2), XYZ(30, 6, -1));
    fh_course_start(course, XYZ(0, 0, 0), 0);
    fh_course_head(course, of.angle);
    run_grounded(course, 40);
    fh_assert_near(course->at.y, 0, 0.003);
    fh_assert_near(jump_height(course), FREE_JUMP_HEIGHT, 0.001);
    fh_course_await(course, &fh_mode_walking, 20);
    fh_assert_near(course->at.y, 0, 0.003);
}

Test(walls, a_seam_in_a_wall_is_no_foothold) {
    const float seams[] = {0.2F, 0.3F, 1, 2.2F};
    for (int i = 0; i < FH_COUNT(seams); i++) {
        play_everywhere(jump_along_seam, (variant){0, .size = seams[i]});
        play_everywhere(jump_along_seam, (variant){50, .size = seams[i]});
    }
}

static void bump_head(fh_course *course, variant of) {
    fh_course_floor(course);
    fh_course_box(course, XYZ(-30, 2.2, -30), XYZ(30, 3, 30));
    fh_course_start(course, XYZ(0, 0, 0), 0);
    fh_course_head(course, of.angle);
    fh_course_run(course, 20);
    course->input.jump = true;
    while (course->at.y < 0.397F && course->ticks < 40) {
        fh_course_run(course, 1);
    }
    fh_assert_near(course->at.y, 0.398, 0.001);
    cr_assert_leq(course->pawn.velocity.y, 0);
    fh_assert_near(fh_length(fh_flat(course->pawn.velocity)), 6, 0.001);
    fh_assert_near(fh_length(fh_flat(course->moved)), 0.1, 0.0005);
    cr_assert_eq(fh_course_count(course, &fh_event_impact), 1);
}

Test(walls, a_ceiling_takes_only_upward_speed) {
    play_everywhere(bump_head, (variant){0});
    play_everywhere(bump_head, (variant){33});
}

static void crawl_through_tunnel(fh_course *course, variant of) {
    fh_course_floor(course);
    fh_course_box(course, XYZ(-9, 1.3, -3), XYZ(9, 3, -1));
    fh_course_start(course, XYZ(0, 0, 0), 0);
    course->input.crouch = true;
    fh_course_head(course, of.angle);
    run_grounded(course, 45);
    course->input.crouch = false;
    for (bool fits = false; !fits && course->ticks < 200;) {
        cr_assert(fh_pawn_has_tag(&course->pawn, &fh_tag_crouching));
        fits = course->at.z < -3.2995F;
        run_grounded(course, 1);
    }
    fh_assert_near(course->pawn.height, 1.8, 0.001);
    run_grounded(course, 20);
    cr_assert_eq(fh_course_count(course, &fh_event_stance), 2);
}

Test(walls, a_crouched_pawn_stands_once_as_soon_as_it_fits) {
    play_everywhere(crawl_through_tunnel, (variant){0});
    play_everywhere(crawl_through_tunnel, (variant){30});
}

static void hit_panel(fh_course *course, variant of) {
    fh_course_floor(course);
    fh_course_quad(course, XYZ(-90, 1.4, -5), XYZ(90, 1.4, -5), XYZ(90, 1.7, -5),
                   XYZ(-90, 1.7, -5));
    fh_course_start(course, XYZ(0, 0, 0), 0);
    fh_linear run = {fh_turn(fh_vec(0, 0, -of.speed), of.angle)};
    fh_course_order(course,
                    (fh_order){.move = &fh_move_dash, .data = &run, .duration = 12 / of.speed});
    fh_course_run(course, 2 + (int)(720 / of.speed));
    fh_assert_near(course->at.z, -4.698, 0.002);
}

static void hit_thin_floor(fh_course *course, variant of) {
    fh_course_quad(course, XYZ(-90, 0, -90), XYZ(-90, 0, 90), XYZ(90, 0, 90), XYZ(90, 0, -90));
    fh_course_start(course, XYZ(0, 7, 0), 0);
    fh_course_launch(course, fh_vec(fh_sin(of.angle) * of.speed, -fh_cos(of.angle) * of.speed, 0));
    fh_course_await(course, &fh_mode_walking, 60);
    fh_assert_near(course->at.y, 0.002, 0.001);
}

Test(walls, nothing_is_too_fast_for_a_thin_panel) {
    const float speeds[] = {20, 55, 130, 500};
    for (int i = 0; i < FH_COUNT(speeds); i++) {
        for (int angle = 0; angle < 60; angle += 40) {
            play_everywhere(hit_panel, (variant){(float)angle, speeds[i]});
            play_everywhere(hit_thin_floor, (variant){(float)angle, speeds[i]});
        }
    }
}

Test(walls, a_solid_blocks_only_pawns_that_share_a_layer) {
    const char *const masks[] = {"1", "3"};
    for (int i = 0; i < FH_COUNT(masks); i++) {
        fh_course *course = fh_course_open();
        fh_course_set(course, "layers", masks[i]);
        fh_course_floor(course);
        fh_course_box(course, XYZ(-5, 0, -3), XYZ(5, 4, -2))->layers = 2;
        fh_course_start(course, XYZ(0, 0, 0), 0);
        fh_course_head(course, 0);
        fh_course_run(course, 60);
        cr_assert_eq(course->at.z < -4, i == 0);
        fh_course_close(course);
    }
}
