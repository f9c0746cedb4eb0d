/* A game's drawing calls, which only pass things on to whatever shows the frame. */
#include "shared/debug/draw.h"

#include <foothold/window.h>

enum { TEXT_BYTES = 256 };

typedef struct printable {
    char text[TEXT_BYTES];
} printable;

static printable printable_from(const char *text) {
    printable copy;
    (void)snprintf(copy.text, sizeof copy.text, "%s", text ? text : "");
    fh_make_printable(copy.text);
    return copy;
}

static void draw_shape(const fh_frame *frame, fh_region shape, uint32_t color) {
    if (frame->draw->shape) {
        frame->draw->shape(frame->draw->user, &shape, color);
    }
}

void fh_draw_box(const fh_frame *frame, fh_point centre, fh_vec3 size, float yaw, uint32_t color) {
    fh_region box = {centre,
                     {fh_turn(fh_vec(1, 0, 0), yaw), {0, 1, 0}, fh_turn(fh_vec(0, 0, 1), yaw)},
                     fh_scale(size, 0.5F)};
    draw_shape(frame, box, color);
}

void fh_draw_sphere(const fh_frame *frame, fh_point centre, float radius, uint32_t color) {
    fh_draw_capsule(frame, centre, centre, radius, color);
}

void fh_draw_capsule(const fh_frame *frame, fh_point from, fh_point to, float radius,
                     uint32_t color) {
    fh_vec3 half = fh_scale(fh_between(from, to), 0.5F);
    fh_vec3 along = fh_is_zero(half) ? fh_vec(0, 1, 0) : fh_unit(half);
    fh_vec3 side = fh_turn(fh_vec(1, 0, 0), fh_yaw_of(along));
    fh_region capsule = {fh_point_offset(from, half),
                         {side, along, fh_cross(side, along)},
                         {0, fh_length(half), 0},
                         radius};
    draw_shape(frame, capsule, color);
}

void fh_draw_line(const fh_frame *frame, fh_point from, fh_point to, uint32_t color) {
    fh_debug_line(frame->draw, from, to, color);
}

void fh_draw_label(const fh_frame *frame, fh_point at, const char *text, uint32_t color) {
    if (frame->draw->label) {
        frame->draw->label(frame->draw->user, at, printable_from(text).text, color);
    }
}

void fh_draw_rectangle(const fh_frame *frame, float x, float y, float width, float height,
                       uint32_t color) {
    if (frame->draw->rectangle) {
        frame->draw->rectangle(frame->draw->user, x, y, width, height, color);
    }
}

void fh_draw_text(const fh_frame *frame, float x, float y, float size, fh_align align,
                  const char *text, uint32_t color) {
    if (frame->draw->text) {
        frame->draw->text(frame->draw->user, x, y, size, align, printable_from(text).text, color);
    }
}

void fh_draw_pawn_color(const fh_frame *frame, fh_pawn_id pawn, uint32_t color) {
    if (frame->draw->pawn_color) {
        frame->draw->pawn_color(frame->draw->user, pawn, color);
    }
}

void fh_draw_instead_of(const fh_frame *frame, const fh_object *object) {
    if (frame->draw->hide_object) {
        frame->draw->hide_object(frame->draw->user, object);
    }
}
