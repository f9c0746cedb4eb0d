/* What the window draws for a level's actions and bodies. */
#include "client/window/action_shapes.h"
#include "client/window/body_shapes.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <foothold/solo.h>

static fh_game_drawing drawing;
static fh_solo *solo;

static void shape(void *user, const fh_region *drawn, uint32_t color) {
    fh_game_drawing_add_shape(user, drawn, color);
}

static const fh_debug_draw draw = {.user = &drawing, .shape = shape};
static fh_frame frame = {.draw = &draw};

static char *read_text(void *user, const char *path, size_t *size, fh_error *error) {
    (void)path, (void)error;
    *size = strlen(user);
    return strdup(user);
}

/* On a floor, beside a wall whose face is at x = 5. */
static void open_solids_and(const char *solids, const char *rest) {
    const char *text = fh_test_format(
        "{\"version\": 2, \"solids\": [{\"shape\": \"box\", \"size\": [50, 1, 50], "
        "\"position\": [0, -0.5, 0]},"
        "{\"shape\": \"box\", \"size\": [2, 8, 9], \"position\": [6, 4, 0]}, %s], %s}",
        solids, rest);
    fh_error error;
    fh_level *level = fh_level_parse("level", &(fh_level_source){read_text, (char *)text}, &error);
    cr_assert_not_null(level, "%s", error.message);
    fh_solo_def def = fh_solo_defaults();
    def.level = level;
    solo = fh_solo_create(&def, NULL);
    fh_level_destroy(level);
    fh_solo_tick(solo);
    frame.world = fh_solo_world(solo);
    fh_game_drawing_begin(&drawing, &frame);
}

static void open_level(const char *rest) {
    open_solids_and("", rest);
}

static void close_level(void) {
    fh_solo_destroy(solo);
    fh_game_drawing_free(&drawing);
}

static const fh_colored_shape *shape_at(int index) {
    cr_assert_lt(index, drawing.shapes.count);
    return (const fh_colored_shape *)drawing.shapes.items + index;
}

TestSuite(level_shapes, .fini = close_level);

Test(level_shapes, a_ladder_stands_against_its_wall_however_its_volume_is_turned) {
    open_level("\"volumes\": [{\"shape\": \"box\", \"size\": [1, 1.4, 4], \"rotation\": [90, 0, 0],"
               "\"position\": [4.6, 2, 0], \"action\": {\"type\": \"ladder\"}}]");
    fh_draw_actions(&frame);
    cr_assert_gt(drawing.shapes.count, 10);
    for (int i = 0; i < drawing.shapes.count; i++) {
        const fh_region *bar = &shape_at(i)->shape;
        cr_assert_float_eq(fh_metres(bar->centre.x), 4.95, 0.04);
        cr_assert_gt(fabsf(i < 2 ? bar->axes[1].y : bar->axes[1].z), 0.99F, "rails, then rungs");
    }
}

Test(level_shapes, only_a_volume_that_acts_and_is_visible_is_shown) {
    open_level("\"volumes\": [{\"shape\": \"box\", \"tags\": [\"ladder\"]},"
               "{\"shape\": \"box\", \"position\": [0, 0, 3], \"action\": {\"type\": \"respawn\"}},"
               "{\"shape\": \"box\", \"action\": {\"type\": \"respawn\"},"
               "\"properties\": {\"visible\": false}}]");
    fh_draw_actions(&frame);
    cr_assert(drawing.shapes.count == 1 && drawing.opaque_count == 0);
    cr_assert_eq(fh_metres(shape_at(0)->shape.centre.z), 3);
}

Test(level_shapes, a_ladder_lies_on_the_open_face_of_one_that_is_modelled) {
    open_solids_and("{\"shape\": \"box\", \"size\": [0.06, 3, 0.8], \"position\": [4.97, 1.5, 0]}",
                    "\"volumes\": [{\"shape\": \"box\", \"size\": [0.66, 3.2, 1.4], \"position\": "
                    "[4.98, 1.5, 0], \"action\": {\"type\": \"ladder\"}}]");
    fh_draw_actions(&frame);
    for (int rail = 0; rail < 2; rail++) {
        cr_assert_float_eq(fh_metres(shape_at(rail)->shape.centre.x), 4.88, 0.01);
    }
}

Test(level_shapes, a_crate_does_not_move_a_ladder) {
    open_level("\"volumes\": [{\"shape\": \"box\", \"size\": [1.4, 1, 1], \"position\": [4.3, 0.5, "
               "0], \"action\": {\"type\": \"ladder\"}}],"
               "\"bodies\": [{\"shape\": \"box\", \"size\": [0.4, 1, 2], \"position\": [4.4, 0.5, "
               "0], \"mass\": 9}]");
    fh_draw_actions(&frame);
    cr_assert_float_eq(fh_metres(shape_at(0)->shape.centre.x), 4.95, 0.04);
}

static void draw_bodies(void) {
    static fh_wheel_angles angles;
    fh_camera camera = fh_camera_from(FH_CAMERA_ORBIT);
    fh_game_drawing_begin(&drawing, &frame);
    fh_draw_bodies(&drawing, &camera, &angles);
}

Test(level_shapes, the_spots_of_a_ball_turn_as_it_rolls) {
    open_level("\"bodies\": [{\"shape\": \"sphere\", \"radius\": 0.5, \"position\": [0, 0.5, 0], "
               "\"mass\": 1, \"color\": \"#102030\", \"velocity\": [-2, 0, 0]},"
               "{\"shape\": \"box\", \"position\": [0, 1, 9], \"mass\": 1, \"properties\": "
               "{\"visible\": false}}]");
    for (int i = 0; i < 20; i++) {
        fh_solo_tick(solo);
    }
    draw_bodies();
    cr_assert_eq(drawing.shapes.count, 7, "the ball and its spots, but not the box");
    const fh_region *ball = &shape_at(0)->shape, *spot = &shape_at(1)->shape;
    cr_assert(shape_at(0)->color == 0x102030FF && ball->radius == 0.5F);
    fh_vec3 way = fh_between(ball->centre, spot->centre);
    cr_assert_gt(fh_length(way) + spot->radius, ball->radius, "it shows");
    cr_assert_gt(fh_unit(way).y, 0.3F, "it began at the back, and has come up");
}

Test(level_shapes, a_car_stands_on_four_wheels) {
    open_level("\"bodies\": [{\"shape\": \"box\", \"size\": [1.8, 0.6, 4], \"position\": [0, 0.6, "
               "0], \"mass\": 1000, \"drive\": \"car\"}]");
    draw_bodies();
    int wheels = 0;
    for (int i = 0; i < drawing.shapes.count; i++) {
        const fh_region *wheel = &shape_at(i)->shape;
        if (shape_at(i)->is_cylinder) {
            cr_assert_float_eq(fh_metres(wheel->centre.y), wheel->half_size.x, 0.01);
            cr_assert_gt(fabsf(wheel->axes[1].x), 0.99F);
            wheels++;
        }
    }
    cr_assert_eq(wheels, 4);
}
