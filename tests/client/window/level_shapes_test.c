/* What the window draws for a level's actions. */
#include "client/window/action_shapes.h"
#include "client/window/game_drawing.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <foothold/solo.h>

static fh_game_drawing drawing;
static fh_solo *solo;

static void shape(void *user, const fh_debug_shape *drawn, uint32_t color) {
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
static void open_level(const char *rest) {
    const char *text = fh_test_format(
        "{\"solids\": [{\"shape\": \"box\", \"size\": [50, 1, 50], \"position\": [0, -0.5, 0]},"
        "{\"shape\": \"box\", \"size\": [2, 8, 9], \"position\": [6, 4, 0]}], %s}",
        rest);
    fh_error error;
    fh_level *level = fh_level_parse("level", &(fh_level_source){read_text, (char *)text}, &error);
    cr_assert_not_null(level, "%s", error.message);
    fh_solo_def def = fh_solo_defaults();
    def.level = level;
    solo = fh_solo_create(&def, NULL);
    fh_level_destroy(level);
    frame.world = fh_solo_world(solo);
    fh_game_drawing_begin(&drawing, &frame);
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
        const fh_debug_shape *bar = &shape_at(i)->shape;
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
