#include "client/window/game_drawing.h"

#include <criterion/criterion.h>
#include <stdio.h>

typedef struct thing {
    int32_t count;
    fh_point at;
} thing;

static const fh_field fields[] = {{FH_FIELD(thing, count, FH_FIELD_INT)},
                                  {FH_FIELD(thing, at, FH_FIELD_POINT)}};
static const fh_object_type coin = {"coin", FH_TABLE(thing, fields)};
static const fh_object_type score = {"score", {sizeof(thing), fields, 1}};

static fh_game_drawing drawing;
static char labels[200];

static void shape(void *user, const fh_region *drawn, uint32_t color) {
    fh_game_drawing_add_shape(user, drawn, color);
}

static void label(void *user, fh_point at, const char *text, uint32_t color) {
    (void)user, (void)color;
    size_t used = strlen(labels);
    (void)snprintf(labels + used, sizeof labels - used, "%s at %g;", text, fh_metres(at.x));
}

static void hide(void *user, const fh_object *object) {
    fh_game_drawing_take_object(user, object->id);
}

static const fh_debug_draw draw = {
    .label = label, .user = &drawing, .shape = shape, .hide_object = hide};
static const fh_pawn pawns[] = {{.id = 4}, {.id = 9}, {.id = 2, .watching = 4}};
static fh_frame frame = {.pawns = pawns, .pawn_count = 3, .followed = pawns, .draw = &draw};

static const fh_colored_shape *shape_at(int index) {
    cr_assert_lt(index, drawing.shapes.count);
    return (const fh_colored_shape *)drawing.shapes.items + index;
}

static void free_drawing(void) {
    fh_game_drawing_free(&drawing);
}

TestSuite(game_drawing, .fini = free_drawing);

Test(game_drawing, an_object_with_a_place_that_the_game_leaves_is_a_labelled_shape) {
    const thing things[] = {{1, fh_point_at(3, 0, 0)}, {1, fh_point_at(5, 0, 0)}};
    const fh_object objects[] = {
        {30, &coin, &things[0]}, {20, &coin, &things[1]}, {10, &coin, things}, {1, &score, things}};
    frame.objects = objects;
    frame.object_count = FH_COUNT(objects);
    fh_game_drawing_begin(&drawing, &frame);
    fh_draw_instead_of(&frame, &objects[0]);
    fh_draw_instead_of(&frame, &(fh_object){10});
    fh_game_drawing_finish(&drawing);
    cr_assert_eq(drawing.shapes.count, 1);
    cr_assert_eq(shape_at(0)->shape.centre.x, things[1].at.x);
    cr_assert_str_eq(labels, "coin at 5;");

    fh_game_drawing_begin(&drawing, &frame);
    fh_game_drawing_finish(&drawing);
    cr_assert_eq(drawing.shapes.count, 3, "nothing outlasts a frame");
}

Test(game_drawing, shapes_that_are_seen_through_come_last_and_from_far_to_near) {
    fh_game_drawing_begin(&drawing, &frame);
    fh_draw_sphere(&frame, fh_point_at(2, 0, 0), 1, 0x01000080);
    fh_draw_sphere(&frame, fh_point_at(9, 0, 0), 1, 0x02000080);
    fh_draw_sphere(&frame, fh_point_at(5, 0, 0), 1, 0x030000FF);
    fh_draw_sphere(&frame, fh_point_at(5, 0, 0), NAN, 0x040000FF);
    fh_draw_sphere(&frame, fh_point_at(5, 0, 0), 1, 0x05000000);
    fh_game_drawing_finish(&drawing);
    cr_assert(drawing.shapes.count == 3 && drawing.opaque_count == 1);
    for (int i = 0; i < 3; i++) {
        cr_assert_eq(shape_at(i)->color >> 24, 3 - (uint32_t)i);
    }
}

Test(game_drawing, a_capsule_reaches_both_its_ends_whichever_way_it_points) {
    static const fh_vec3 ways[] = {{0, 2, 0}, {0, -2, 0}, {3, 0, 0}, {1, -2, 3}, {0, 0, 0}};
    fh_point from = fh_point_at(1, 2, 3);
    fh_game_drawing_begin(&drawing, &frame);
    for (int i = 0; i < FH_COUNT(ways); i++) {
        fh_draw_capsule(&frame, from, fh_point_offset(from, ways[i]), 0.2F, UINT32_MAX);
        const fh_region *drawn = &shape_at(i)->shape;
        fh_vec3 half = fh_scale(drawn->axes[1], drawn->half_size.y);
        fh_vec3 end = fh_between(from, fh_point_offset(drawn->centre, half));
        cr_assert_lt(fh_length(fh_sub(end, ways[i])), 0.001F);
        /* Otherwise it would be skewed, or inside out. */
        cr_assert_float_eq(fh_dot(fh_cross(drawn->axes[0], drawn->axes[1]), drawn->axes[2]), 1,
                           1e-4);
    }
}

Test(game_drawing, a_pawn_takes_a_colour_or_is_left_out_and_a_spectator_stays_unseen) {
    fh_game_drawing_begin(&drawing, &frame);
    cr_assert(drawing.pawn_colors[0] != 0 && drawing.pawn_colors[2] == 0);
    fh_game_drawing_color_pawn(&drawing, 4, 0);
    fh_game_drawing_color_pawn(&drawing, 9, 0x112233FF);
    fh_game_drawing_color_pawn(&drawing, 2, 0x112233FF);
    cr_assert_arr_eq(drawing.pawn_colors, ((uint32_t[]){0, 0x112233FF, 0}), 3 * sizeof(uint32_t));
}
