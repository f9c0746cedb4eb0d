#include "client/bot/bot.h"
#include "client/window/camera.h"
#include "shared/world/bodies.h"
#include "tests/support/course.h"

#include <foothold/solo.h>

static const float frame = 1.0F / 60;

Test(camera, the_orbit_stays_out_of_walls_wherever_a_bot_goes) {
    fh_solo_def def = fh_solo_defaults();
    fh_solo *solo = fh_solo_create(&def, NULL);
    fh_world *world = fh_solo_world(solo);
    fh_pawn_id id = fh_solo_spawn(solo, fh_world_spawn(world, 0).position, 0, NULL);
    fh_bot bot = fh_bot_from(4, 0);
    fh_camera camera = fh_camera_from(FH_CAMERA_ORBIT);
    int squeezed = 0;
    for (int tick = 0; tick < 3000; tick++) {
        fh_pawn pawn;
        cr_assert(fh_solo_pawn(solo, id, &pawn));
        fh_camera_orbit(&camera, 2.3F, 1.5F * fh_sin((float)tick));
        fh_camera_follow(&camera, world, &pawn, frame);
        /* The walls of the court and the yard go on upward unseen. A camera may pass through those,
         * and through bodies. */
        double x = fh_metres(camera.eye.x);
        fh_world_hide_bodies(world, true);
        if (fabs(fh_metres(camera.eye.z)) < 29.8 &&
            (fh_metres(camera.focus.x) < 30 ? fabs(x) < 29.8 : x > 31.2 && x < 74.8)) {
            fh_capsule lens = {fh_point_offset(camera.eye, fh_vec(0, -0.15F, 0)), 0.15F};
            cr_assert_not(fh_world_overlaps(world, lens, FH_ALL_LAYERS), "tick %d", tick);
            cr_assert_not(fh_world_ray(world, camera.focus, fh_between(camera.focus, camera.eye),
                                       FH_ALL_LAYERS, NULL),
                          "tick %d", tick);
        }
        fh_world_hide_bodies(world, false);
        squeezed += camera.distance < 3;
        fh_input input = fh_bot_play(&bot, &pawn, frame);
        cr_assert(fh_solo_input(solo, id, &input, NULL));
        fh_solo_tick(solo);
    }
    cr_assert(squeezed > 100 && squeezed < 2900, "%d", squeezed);
    fh_solo_destroy(solo);
}

static fh_course *under_a_roof(double half_width, bool is_visible) {
    fh_course *course = fh_course_open();
    fh_course_floor(course);
    fh_course_box(course, XYZ(-half_width, 3, -half_width), XYZ(half_width, 3.5, half_width))
        ->visible = is_visible;
    fh_course_start(course, XYZ(0, 0, 0), 0);
    return course;
}

static fh_vec3 clicked(const fh_course *course, const fh_camera *camera, fh_triple aim) {
    float x = 0, y = 0;
    fh_point found;
    cr_assert(fh_camera_project(camera, fh_course_point(course, aim), 1.5F, &x, &y));
    cr_assert(fh_camera_pick(camera, course->world,
                             fh_scale(fh_camera_ray(camera, x, y, 1.5F), 100), &found));
    return fh_between(fh_course_point(course, aim), found);
}

Test(camera, from_the_top_a_click_goes_through_what_is_not_drawn) {
    for (int is_visible = 0; is_visible <= 1; is_visible++) {
        fh_course *course = under_a_roof(15, is_visible);
        fh_camera camera = fh_camera_from(FH_CAMERA_TOP);
        fh_camera_turn(&camera, 1);
        fh_camera_follow(&camera, course->world, &course->pawn, frame);
        cr_assert_eq(camera.cut_radius > 0, is_visible);
        cr_assert_lt(fh_length(clicked(course, &camera, XYZ(6, 0, -4))), 0.02F);
        fh_course_close(course);
    }
}

Test(camera, a_small_roof_gets_only_a_hole) {
    fh_course *course = under_a_roof(1.5, true);
    fh_camera camera = fh_camera_from(FH_CAMERA_TOP);
    fh_camera_follow(&camera, course->world, &course->pawn, frame);
    cr_assert(fh_camera_cuts_away(&camera, fh_course_point(course, XYZ(0, 3.5, 1))));
    cr_assert_not(fh_camera_cuts_away(&camera, fh_course_point(course, XYZ(8, 3.5, 1))));
    cr_assert_not(fh_camera_cuts_away(&camera, fh_course_point(course, XYZ(0, 1, 1))));
    fh_course_close(course);
}

Test(camera, up_the_screen_is_where_the_up_key_leads) {
    fh_pawn pawn = {.radius = 0.3F, .height = 1.8F, .yaw = 70};
    for (int kind = FH_CAMERA_TOP; kind <= FH_CAMERA_ORBIT; kind++) {
        fh_camera camera = fh_camera_from((fh_camera_kind)kind);
        fh_camera_turn(&camera, 3);
        fh_camera_follow(&camera, NULL, &pawn, frame);
        fh_input input = {0};
        fh_camera_aim(&camera, &input);
        float x = 0, y = 0;
        fh_vec3 way = fh_turn(fh_direction_vector(1), input.view_yaw);
        cr_assert(fh_camera_project(&camera, fh_point_offset(camera.focus, way), 1, &x, &y));
        cr_assert(fabsf(x) < 0.001F && y > 0);
        cr_assert_eq(input.view_pitch, 0);
    }
}

Test(camera, in_first_person_the_input_aims_through_the_middle_of_the_view) {
    fh_pawn pawn = {.position = fh_point_at(5, 1, 2), .radius = 0.3F, .height = 1.8F, .yaw = 70};
    fh_camera camera = fh_camera_from(FH_CAMERA_FIRST);
    camera.eye_height = 1.5F;
    fh_input input = {0};
    fh_camera_aim(&camera, &input);
    cr_assert_not(input.face, "the pawn keeps its yaw until the view has taken it");
    fh_camera_follow(&camera, NULL, &pawn, frame);
    fh_camera_orbit(&camera, 20, -15);
    fh_camera_follow(&camera, NULL, &pawn, frame);
    fh_camera_aim(&camera, &input);
    cr_assert(input.view_yaw == 90 && input.view_pitch == -15 && input.face_yaw == 90);
    cr_assert(input.face);
    cr_assert_lt(fh_length(fh_sub(camera.forward, fh_vec(-fh_cos(15), -fh_sin(15), 0))), 1e-4F);
    cr_assert(fh_is_zero(fh_between(camera.eye, fh_point_at(5, 2.5, 2))));

    fh_pawn beside = pawn;
    beside.position = fh_point_at(5.6, 1, 2);
    cr_assert(!fh_camera_shows(&camera, &pawn) && fh_camera_shows(&camera, &beside));
    pawn.height = 1;
    fh_camera_orbit(&camera, 0, 500);
    fh_camera_follow(&camera, NULL, &pawn, frame);
    cr_assert_float_eq(fh_metres(camera.eye.y), 1.9, 0.001);
    cr_assert_lt(camera.pitch, 90);
}

Test(camera, its_key_goes_round_the_three_kinds_and_first_person_looks_on_the_same_way) {
    fh_camera camera = fh_camera_from(FH_CAMERA_TOP);
    fh_camera_switch(&camera);
    fh_camera_orbit(&camera, 33, 0);
    fh_camera_switch(&camera);
    cr_assert(camera.kind == FH_CAMERA_FIRST && camera.yaw == 33 && camera.pitch == 0);
    fh_camera_switch(&camera);
    cr_assert_eq(camera.kind, FH_CAMERA_TOP);
}

Test(camera, a_free_camera_sets_off_from_where_it_was_and_flies_the_way_it_looks) {
    fh_camera camera = fh_camera_from(FH_CAMERA_TOP);
    fh_camera_follow(&camera, NULL, &(fh_pawn){.radius = 0.3F, .height = 1.8F}, 1);
    fh_camera before = camera;
    fh_camera_fly(&camera, fh_vec(0, 0, -1), 0.1F);
    fh_camera_set_free(&camera, true);
    cr_assert(fh_is_zero(fh_between(before.eye, camera.eye)));
    cr_assert_gt(fh_dot(before.forward, camera.forward), 0.9999F);

    fh_camera_orbit(&camera, 90, -camera.pitch);
    fh_camera_fly(&camera, fh_vec(0, 0, -1), 0.1F);
    cr_assert_lt(fh_length(fh_sub(fh_between(before.eye, camera.eye), fh_vec(-1, 0, 0))), 0.01F);
    fh_camera_switch(&camera);
    cr_assert(!camera.is_free && camera.kind == FH_CAMERA_TOP);
}
